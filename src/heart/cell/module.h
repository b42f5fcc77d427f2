/* The tables of data and functions that a compiled cell model exports, whether built in or loaded. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define CELL_MODULE_VERSION 1

/* States are stored in blocks of this many cells: block, then slot, then cell. */
#define CELL_BLOCK 16

/* A table has a row for each short range of V: a line through the function at two points (Gauss's) within it. */
#define CELL_TABLE_ROWS 1024
#define CELL_ROWS_PER_MV 4
#define CELL_TABLE_LOW_MV (-128)
#define CELL_FIT_LOW 0.2109375
#define CELL_FIT_HIGH 0.7890625

/* Exponentials stop short of infinity, so that a saturated sigmoid and its derivative stay numbers. */
#define CELL_EXP_CEILING_FLOAT 80
#define CELL_EXP_CEILING_DOUBLE 700

struct cell_variable {
	const char *name, *unit;
};

/* A constant becomes `value` (unless that is NaN) times `factor`. */
struct cell_change {
	double value, factor;
};

/* The file's own pacing.  `level` is in the unit of the stimulus variable. */
struct cell_protocol {
	double level, start_ms, pulse_ms, bcl_ms;
};

/* What does not depend on the method or the machine. */
struct cell_model {
	const char *name;
	uint64_t hash; /* of the model's text and of the choice of stimulus and voltage */
	int state_count, parameter_count, output_count;
	const struct cell_variable *variables; /* the states, then the parameters, then the outputs */
	int voltage;                           /* which state V is */
	double mv_per_unit, mv_at_zero;
	const char *stimulus; /* the variable that carries it, or NULL if it is just added to dV/dt */
	struct cell_protocol protocol;

	/* `changes` and `values` each hold the states' initial values, then the parameters. */
	void (*resolve)(const struct cell_change *changes, double *values);
	/* dV/dt in mV/ms for a stimulus variable of 1. */
	double (*stimulus_gain)(const double *values);
	/* From states and parameters: the outputs, then each state's derivative per ms, then the Jacobian's diagonal.
	 */
	void (*observe)(const double *values, double time_ms, double stimulus_a_per_f, double *results);
};

/*
 * Some steps of consecutive cells.  Arrays hold the kernel's numbers (float or double), start at the run's first
 * cell and are aligned to 64 bytes.  A cell's result does not depend on its place in the run.
 */
struct cell_run {
	size_t count; /* a multiple of the kernel's lanes, as CELL_BLOCK always is */
	int steps;    /* 0 counts as 1 */
	void *states; /* at the first cell's block */
	const void *v;
	void *v_next;         /* `count` values for each step; may be v itself when there is one step */
	const void *stimulus; /* for each cell, in A/F, positive to depolarise; NULL for none */
	const uint32_t *sets; /* each cell's parameter set; NULL: they all use `set` */
	uint32_t set;
	double time_ms; /* at the start of the first step */
};

/* What a kernel reads and never writes. */
struct cell_constants {
	const void *sets;   /* constant_count numbers for each set */
	const void *tables; /* NULL: evaluate the functions of V instead */
	double dt_ms;
};

/* One method, in one precision, for one instruction set or for CUDA. */
struct cell_kernel {
	int version;
	const char *method;
	int real_bytes, lanes;
	double stable_dt_ms; /* the longest step that its explicit parts can take */

	/* State i is in slot i, or i - 1 after V.  What a float lost in rounding is in residue_slot[i], unless -1. */
	int slot_count;
	const int *residue_slot;

	/* Of a set's constants, the first is the number of its table, and the next table_constant_count shape that. */
	int constant_count, table_constant_count;
	size_t table_bytes; /* 0 where tables do not pay */

	void (*derive)(const double *values, double dt_ms, double *constants);
	void (*fill_table)(const void *set, void *table);
	void (*step)(const struct cell_constants *, const struct cell_run *);
};
