/*
 * A cell model, ready to step: what cellrun and monodomain use.
 *
 *	cell_open       a model with a method, a precision and a device
 *	cell_bank_new   its parameter sets (one per tissue label, or per cell of a population) at one time step
 *	cell_step       any run of cells, each with its own set
 */
#pragma once
#include "base/params.h"
#include "cell/module.h"

struct cell_choice {
	const char *model;     /* a built-in's name, a .mmt or CellML file, or a module from cellgen */
	const char *method;    /* NULL for the default */
	const char *precision; /* "mixed" or "double"; NULL for the default */
	const char *stimulus;  /* the variable that carries the stimulus; NULL for the file's own */
	const char *voltage;   /* the membrane potential, for a file that does not mark it; else NULL */
	bool no_tables;
	bool gpu;
};

struct cell {
	const struct cell_model *model;
	const struct cell_kernel *kernel;     /* for this CPU; it also fills the tables */
	const struct cell_kernel *gpu_kernel; /* NULL unless chosen */
	bool tables;
	struct cell_names *names;
	void *library;
};

/* Compiles a file on first use; any number of processes may do so at once. */
struct cell *cell_open(const struct cell_choice *, struct error *);
void cell_close(struct cell *);

/* Changes to the model's own initial values and parameters, none so far.  The caller frees the array. */
struct cell_change *cell_changes_new(const struct cell *);

/* Add each "name=value" of sets and "name=factor" of scales; either may be NULL. */
int cell_changes_apply(const struct cell *, struct cell_change *, const text_list *sets, const text_list *scales,
		       struct error *);

/* Constants and voltage tables for up to `capacity` parameter sets.  Sets share a table where they can. */
struct cell_bank;

/* Refuses a step at which the method is unstable. */
struct cell_bank *cell_bank_new(const struct cell *, double dt_ms, size_t capacity, struct error *);
void cell_bank_free(struct cell_bank *);

/*
 * Add a set (NULL: the model's own) and return its number, counted from 0, or -1.
 * `initial` receives its model->state_count initial values, V among them.
 */
int cell_bank_add(struct cell_bank *, const struct cell_change *, double *initial, struct error *);

/* Forget the sets, to add others. */
void cell_bank_clear(struct cell_bank *);
size_t cell_bank_table_bytes(const struct cell_bank *);

/* Call after the last cell_bank_add.  Copies the bank to the GPU if the cell was opened for one. */
int cell_bank_finish(struct cell_bank *, struct error *);

/*
 * Advance run->count cells.  Cheap to call, and safe from many threads on disjoint cells.  On a GPU the pointers in
 * `run` are device pointers, and the launch is asynchronous on the default stream.
 */
void cell_step(const struct cell_bank *, const struct cell_run *run);

/* The states, other than V, of `cells` cells: the same bytes on the host and on the device. */
size_t cell_states_bytes(const struct cell *, size_t cells);

/* Store one cell's model->state_count values.  V itself belongs in the caller's own array. */
void cell_states_put(const struct cell *, void *states, size_t index, const double *values);
void cell_states_get(const struct cell *, const void *states, size_t index, double *values);

/* A cell's kernel->slot_count numbers just as they are stored, for checkpoints that must restore every bit. */
double cell_slot_get(const struct cell *, const void *states, size_t index, int slot);
void cell_slot_put(const struct cell *, void *states, size_t index, int slot, double value);

/* Read what `cellrun --save-state` wrote into model->state_count values. */
int cell_state_read(const struct cell *, const char *path, double *values, struct error *);

/* The stored V of a model is not always in mV (Bueno-Orovio's is u): convert thresholds and results. */
static inline double cell_to_mv(const struct cell_model *model, double stored)
{
	return stored * model->mv_per_unit + model->mv_at_zero;
}

static inline double cell_from_mv(const struct cell_model *model, double mv)
{
	return (mv - model->mv_at_zero) / model->mv_per_unit;
}
