/*
 * The equations of the whole body.  Each rank computes its own elements; the first adds them up in the problem's order,
 * so that the split does not show, and holds the factor.  All functions are collective, and leave the same on each
 * rank.
 */
#pragma once
#include "base/buffer.h"
#include "fem/part.h"
#include "fem/sparse.h"

/* What acts on the body at the end of a step. */
struct loading {
	double dt_s;
	float *activation; /* of each material */
	double *support;   /* the value of each */
};

/* All zeros. */
struct loading loading_create(const struct problem *);
void loading_free(struct loading *);

/* The outcome of a trial. */
struct balance {
	enum flaw flaw;
	int32_t element; /* that is flawed, or else whose fibres are the furthest from rest length */
	double element_stretch;
	double imbalance_n, tolerance_n;
	double force_n, displacement_mm;                  /* at the gauge */
	double mean_stretch, least_stretch, most_stretch; /* in the muscle */
};

struct body {
	const struct problem *problem;
	struct part part;
	size_t size;             /* the number of equations */
	double *displacement_mm; /* three for each node, as last tried */
	double factor_cost;      /* of a fresh factor, in trials */
	bool indefinite;         /* the latest tangent was not positive definite */

	struct sparse *matrix; /* this and the rest are on the first rank only */
	double *nodal_force_n, *face_area_mm2;
	struct buffer gathered;
};

/* count says how many elements each rank takes.  Fails if the supports let the body drift. */
int body_open(struct body *, const struct problem *, const struct engine *, const uint64_t *count, struct error *e);

/* Fills in the residual, unless there is a flaw. */
int body_try(struct body *, const double *unknowns, const struct loading *, double *residual_n, struct balance *,
	     struct error *e);

/* Factor the consistent tangent of the latest trial, stiffened if need be.  Returns 1, 0 if nothing helps, or -1. */
int body_factor(struct body *, const struct loading *, struct error *e);

/* In place. */
void body_solve(struct body *, double *vector);

/* Bring the moved ends to their places, and the rest of the body along with them as the factor says. */
void body_move_ends(struct body *, double *unknowns, const struct loading *);

/* Of the latest trial: on the first rank, a view of each element in the mesh's order, for the caller to free. */
struct element_view *body_view(struct body *);
