/* exp and log against libm's long double, in the precision and width that the including file chose. */
#include "math/kernel.h"
#include "tap.h"
#include <float.h>

static double first(real x)
{
	scalar lane;

	memcpy(&lane, &x, sizeof lane);
	return lane;
}

static double worse(double worst, real got, long double right)
{
	double error = (double)fabsl(first(got) / right - 1) / BY_PRECISION(FLT_EPSILON, DBL_EPSILON);

	return error <= worst ? worst : error;
}

static int check_kernel(void)
{
	double of_exp = 0, of_exprel = 0, of_log = 0;

	for (int i = 0; i < 100000; i++) {
		scalar x = (scalar)(i * 0.0016 - 79.9999), y = (scalar)exp(x);

		of_exp = worse(of_exp, kernel_exp(SPLAT(x)), expl(x));
		of_exprel = worse(of_exprel, kernel_exprel(SPLAT(x)), expm1l(x) / x);
		of_log = worse(of_log, kernel_log(SPLAT(y)), logl(y));
	}
	CHECK_NEAR(of_exp, 0, 1);
	CHECK_NEAR(of_exprel, 0, 2);
	CHECK_NEAR(of_log, 0, 1.2);
	CHECK(first(kernel_exp(SPLAT(R(-1e9)))) == 0);
	CHECK(first(kernel_exp(SPLAT(R(1e9)))) == INFINITY);
	CHECK(isnan(first(kernel_exp(SPLAT((scalar)NAN)))));
	CHECK(first(kernel_exprel(SPLAT(R(0.0)))) == 1);
	CHECK(first(kernel_log(SPLAT(R(0.0)))) == -INFINITY);
	CHECK(isnan(first(kernel_log(SPLAT(R(-1.0))))));
	CHECK_NEAR(first(kernel_pow(SPLAT(R(9.0)), SPLAT(R(1.5)))), 27, 1e-5);
	return tap_finish();
}
