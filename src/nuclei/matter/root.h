/* The zero of a rising function, by Newton's or the secant method inside a bracket. */
#pragma once
#include <stdbool.h>

struct root {
	/* May leave *slope alone.  A NaN counts as below zero. */
	double (*function)(void *context, double x, double *slope);
	void *context;
	double low, high;    /* never reached; may be infinite */
	double reach;        /* the longest first step; it doubles whenever it is used */
	double tolerance;    /* in x */
	double close_enough; /* in the function's value */
};

/* Starts from *x.  The last call of the function was at the *x returned.  Fails if the zero is beyond low or high. */
bool root_find(struct root, double *x);
