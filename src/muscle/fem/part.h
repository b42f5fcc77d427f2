/* One rank's elements, with the cross-bridge models at their integration points. */
#pragma once
#include "bridge/engine.h"
#include "fem/element.h"
#include "problem/problem.h"

enum flaw { FLAW_NONE, FLAW_INVERTED, FLAW_TORN /* the fibre's stretch has leapt */ };

/* What a trial says of an element; its nodal forces follow. */
struct element_tally {
	double flaw;
	double volume, mean_stretch, least_stretch, most_stretch;
	double bridge_stress_mpa; /* a measure of the stresses that were computed in single precision */
	double force_n[];
};

/* What is drawn of an element. */
struct element_view {
	double stress_mpa[STRESS_COMPONENTS];
	double stretch, bridge_stress_mpa, volume_ratio;
	double fibre[3]; /* at rest */
};

struct part {
	const struct problem *problem;
	const struct element_kernels *kernels;
	const int32_t *elements; /* a range of the problem's order */
	size_t count, block_count;
	struct element_job job;

	struct model_pool pool;
	int64_t *first_model; /* of each element; -1 if it has none */
	double *committed_stretch;
	double dt_s; /* of the latest trial */

	size_t tally_size, matrix_size; /* in doubles */
	double *tallies, *matrices;
};

int part_open(struct part *, const struct problem *, const struct engine *, size_t first, size_t count,
	      struct error *e);
void part_close(struct part *);

/* Fill in the tallies for a step of dt_s to these displacements, with an activation for each material. */
int part_try(struct part *, const double *displacement_mm, const float *activation, double dt_s, struct error *e);

/* These follow a trial that had no flaw. */
int part_stiffen(struct part *, bool without_pressure, struct error *e);
int part_commit(struct part *, struct error *e);
struct element_view *part_view(const struct part *);

void part_put_states(struct part *, const struct huxley_state *);
