/* The kernel prelude, with loads and stores of a `real` at any address. */
#pragma once
#include "math/kernel.h"

KERNEL real load(const scalar *from)
{
#ifdef KERNEL_VECTORS
	real value;

	memcpy(&value, from, sizeof value);
	return value;
#else
	return *from;
#endif
}

KERNEL void store(scalar *to, real value)
{
#ifdef KERNEL_VECTORS
	memcpy(to, &value, sizeof value);
#else
	*to = value;
#endif
}
