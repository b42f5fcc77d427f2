/* A model as one graph: each state's derivative in terms of the states, the parameters and the inputs below. */
#pragma once
#include "model/model.h"

/* After the states come the parameters, and after those the columns of tables. */
enum input { IN_TIME, IN_STIMULUS, IN_DT, IN_MID_VOLTAGE /* V after half a step */, IN_STATES };

/* What a node depends on.  dt alone counts as nothing. */
enum dependence { ON_PARAMETER = 1, ON_VOLTAGE = 2, ON_MID_VOLTAGE = 4, ON_OTHER = 8 };

struct quantity {
	const char *name, *unit;
	int node; /* a state's initial value, a parameter's own formula, an output's value */
};

struct system {
	struct expr_graph graph;
	ARRAY(uint8_t) dependences; /* filled on demand */

	int state_count, voltage;
	struct quantity *states;
	int *rates; /* per ms */
	ARRAY(struct quantity) parameters, outputs;
	double *defaults; /* a value for each input */

	double mv_per_unit, mv_at_zero;
	const char *stimulus; /* the variable that IN_STIMULUS has replaced, or NULL */
	int gain;             /* dV/dt in mV/ms when that is 1 */
	struct cell_protocol protocol;
};

/*
 * Order the equations and replace the file's stimulus.  IN_STIMULUS is then in A/F.  The names of the stimulus and
 * the voltage may be NULL.  The system borrows the model's texts.
 */
int system_build(struct system *, const struct model *, const char *stimulus, const char *voltage, struct error *);
void system_free(struct system *);

static inline int system_input_count(const struct system *s)
{
	return IN_STATES + s->state_count + (int)s->parameters.count;
}

/* Some nodes, cut out of the graph to be evaluated many times. */
struct program {
	struct expr_graph graph;
	int *roots, root_count;
	double *values;
};

struct program program_new(const struct system *, const int *roots, int count);
void program_run(const struct program *, const double *inputs, double *results);
void program_free(struct program *);

/* With every input at its default. */
double default_value(const struct system *, int node);
