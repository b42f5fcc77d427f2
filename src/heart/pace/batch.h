/* Cells that are stepped together, on one CPU thread or on the GPU. */
#pragma once
#include "cell/names.h"
#include "pace/beat.h"

/* An array on the host, and the same one or its twin where the cells are stepped. */
struct mirror {
	void *host, *device;
	size_t bytes;
};

struct batch {
	const struct cell *cell;
	struct cell_bank *bank;
	const struct beat_functions *beat;
	double dt_ms;
	size_t count, capacity;
	int64_t step; /* how many have been taken */

	double *values; /* each cell's states and parameters */
	struct mirror states, v, stimulus, sets, results;
	void *samples; /* where the cells are stepped, as are the beats */
	struct beat_record *beats;
	int64_t beat_step; /* when the present beat began */
};

struct batch *batch_new(const struct cell *, double dt_ms, size_t capacity, struct error *);
void batch_free(struct batch *);
void batch_clear(struct batch *);

/* `level` is that of the model's stimulus variable, or with `in_a_per_f` a current. */
int batch_add(struct batch *, const struct cell_change *, double level, bool in_a_per_f, struct error *);

/* Call after the last batch_add.  It begins a beat. */
int batch_ready(struct batch *, struct error *);

void batch_advance(struct batch *, int64_t steps, bool stimulated);

/* End the present beat and begin the next.  Returns one result for each cell, in steps and in the stored unit of V. */
const struct biomarkers *batch_next_beat(struct batch *);

/* Bring the states in `values` up to date. */
void batch_fetch(struct batch *);

static inline double *batch_values(const struct batch *batch, size_t index)
{
	return batch->values + index * cell_value_count(batch->cell->model);
}
