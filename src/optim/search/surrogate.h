/* Models of every objective and constraint, and the search of them for points that would extend the front. */
#pragma once
#include "model/rbf.h"
#include "search/operators.h"

struct surrogate {
	const struct breeder *breeder;
	struct rbf models[MAX_OBJECTIVES + 1]; /* one for each objective, and one for all constraints */
	size_t model_count;
	bool fitted;
	double margin[MAX_CONSTRAINTS]; /* added to each predicted constraint */
	struct points training;
	struct points candidates; /* its own points, with predicted results */
};

/* What a candidate is measured against. */
struct standing {
	const struct points *front, *pending, *failures;
	const double *scale; /* of each objective */
};

void surrogate_init(struct surrogate *, const struct breeder *);
void surrogate_free(struct surrogate *);

/* Fit to the training points, of which there may be up to RBF_MOST_POINTS. */
void surrogate_fit(struct surrogate *);

/* Make the candidates by running NSGA-II on the models, from these parents, sorted best first. */
void surrogate_evolve(struct surrogate *, const struct points *parents);

/* The one of the list that promises most, by the models, and is not too like a known point.  NULL if none is. */
struct point *surrogate_choose(const struct surrogate *, const struct points *, const struct standing *);

/*
 * Learn from a result, before it is fitted, how far off the constraints' predictions are.  A single optimum often
 * lies on several constraints, and without margins nearly every point aimed at it would be infeasible.
 */
void surrogate_check(struct surrogate *, const struct point *);

/* Fill in the predicted results. */
void surrogate_predict(const struct surrogate *, struct point *);
