/* Amounts of work from tables: the costs of tasks, and the loads of blocks over time. */
#pragma once
#include <stdint.h>

#include "base/alloc.h"

typedef ARRAY(double) cost_list;

/* The column "cost". */
int costs_read(cost_list *, const char *path, struct error *e);

struct block_load {
	double t, work, size; /* size is NAN where it is not given */
	int32_t block;        /* from 0 */
};

typedef ARRAY(struct block_load) load_record;

/* The columns t, block (from 1), load and, optionally, size.  The record is in order of time, and not empty. */
int loads_read(load_record *, const char *path, int32_t blocks, struct error *e);
