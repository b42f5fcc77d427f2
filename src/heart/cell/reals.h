/* Arrays whose precision is chosen at run time. */
#pragma once
#include "math/kernel.h"

KERNEL double real_at(const void *array, int real_bytes, size_t i)
{
	return real_bytes == sizeof(float) ? (double)((const float *)array)[i] : ((const double *)array)[i];
}

KERNEL void real_put(void *array, int real_bytes, size_t i, double value)
{
	if (real_bytes == sizeof(float))
		((float *)array)[i] = (float)value;
	else
		((double *)array)[i] = value;
}
