#include "matter/root.h"
#include <math.h>

enum { MOST_CALLS = 200 };

bool root_find(struct root root, double *x)
{
	double low = root.low, high = root.high;
	double last_x = NAN, last_value = NAN, last_step = INFINITY, older_step = INFINITY;

	for (int call = 0; call < MOST_CALLS; call++) {
		double slope = NAN;
		double value = root.function(root.context, *x, &slope);

		if (isnan(slope))
			slope = (value - last_value) / (*x - last_x);
		double step = slope > 0 && isfinite(slope) ? -value / slope : NAN;
		if (fabs(value) <= root.close_enough || fabs(step) <= root.tolerance)
			return true;
		*(value > 0 ? &high : &low) = *x;
		bool bracketed = low > root.low && high < root.high;
		if (high - low <= root.tolerance)
			return bracketed;

		if (!(fabs(step) <= root.reach)) {
			step = value > 0 ? -root.reach : root.reach;
			root.reach *= 2;
		}
		bool slow = bracketed && fabs(step) > fabs(older_step) / 2;
		if (slow || *x + step <= low || *x + step >= high)
			step = (low + high) / 2 - *x;
		older_step = last_step;
		last_step = step;
		last_x = *x;
		last_value = value;
		*x += step;
	}
	return false;
}
