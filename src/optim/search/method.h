/*
 * A search method proposes points and learns from results, in any order.  It must also learn from points that
 * it did not propose: the first design, starting points, migrants, and the rows of a log that is resumed.
 */
#pragma once
#include <stdint.h>

#include "problem/point.h"

struct search_settings {
	const struct problem *problem;
	uint64_t seed, stream; /* of its random numbers */
	size_t width;          /* evaluations that run at once */
	size_t population;     /* 0 for the method's own choice */
	size_t budget;
};

struct method {
	/* Set x and origin.  False if it knows too little yet: the caller then draws a point at random. */
	bool (*ask)(struct method *, struct point *, const struct points *pending);
	/* The point outlives the method. */
	void (*tell)(struct method *, struct point *);
	void (*destroy)(struct method *);
	size_t design;     /* space-filling points that it wants first */
	size_t generation; /* its own batch when synchronous, or 0 */
};

typedef struct method *method_maker(const struct search_settings *);

/* For one objective: CMA-ES with restarts, plain, and ranking by a quadratic model while that agrees. */
method_maker cmaes_create, assisted_cmaes_create;
/* For any problem: a portfolio of genetic operators and searches of a radial basis function model. */
method_maker portfolio_create;
/* The generational genetic algorithm, which for several objectives is NSGA-II. */
method_maker genetic_create;
method_maker differential_create;
/* For one objective: many starts, of which ever fewer are improved for ever longer. */
method_maker race_create;

/* Several copies of a method on a ring, each sending its best to the next now and then. */
struct method *islands_create(const struct search_settings *, method_maker *, size_t count);
