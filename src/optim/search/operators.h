/* Genetic operators on coordinates in [0, 1].  Categories are crossed by choice and mutated by a new draw. */
#pragma once
#include "math/random.h"
#include "problem/point.h"

/* Published operators shrink their steps to stay inside the box; clamped ones can land on its faces. */
enum bounding { BOUNDED, CLAMPED };

struct breeder {
	const struct problem *problem;
	struct random *random;
	enum bounding bounding;
};

/* The better of two members of a list that is sorted best first. */
const struct point *tournament(const struct breeder *, const struct points *);

/* Simulated binary crossover (Deb and Agrawal 1995), index 15, of half the variables; sibling may be NULL. */
void cross_binary(const struct breeder *, const double *a, const double *b, double *child, double *sibling);

/* Polynomial mutation (Deb and Goyal 1996), index 20, of one variable in n. */
void mutate_polynomial(const struct breeder *, double *x);

/* Differential evolution (Storn and Price 1997): a share of x, and at least one variable, is base + scale (a - b). */
void cross_differential(const struct breeder *, const double *base, const double *a, const double *b, double scale,
			double share, double *x);

/*
 * Draw one variable anew, most likely one in which the members differ much.  On a front those are the variables that
 * lead along it, so this finds its missing pieces.
 */
void leap(const struct breeder *, const struct points *members, double *x);

/* Change one variable, by a step of any size from a few thousandths of its range to all of it. */
void mutate_one(const struct breeder *, double *x);
