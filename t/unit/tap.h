/* Unit tests print TAP.  main() ends with "return tap_finish();". */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static int tap_count, tap_failures;

static inline bool tap_report(bool ok, const char *what, int line)
{
	tap_failures += !ok;
	printf("%sok %d - line %d: %s\n", ok ? "" : "not ", ++tap_count, line, what);
	return ok;
}

static inline bool tap_near(double got, double wanted, double tolerance, const char *what, int line)
{
	bool ok = tap_report(fabs(got - wanted) <= tolerance, what, line);

	if (!ok)
		printf("# got %.17g, wanted %.17g within %g\n", got, wanted, tolerance);
	return ok;
}

#define CHECK(condition) tap_report(condition, #condition, __LINE__)
#define CHECK_NEAR(got, wanted, tolerance) tap_near(got, wanted, tolerance, #got, __LINE__)

static inline int tap_finish(void)
{
	printf("1..%d\n", tap_count);
	return tap_failures || !tap_count;
}
