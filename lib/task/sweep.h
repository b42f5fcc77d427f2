/* A grid of parameter values, never listed: any point is worked out from its number.  The last axis runs fastest. */
#pragma once
#include "base/error.h"
#include <stddef.h>
#include <stdint.h>

#define OPT_SWEEP(to) \
	OPT_LIST(0, "sweep", "NAME=VALUES", to, "Add an axis: FROM:TO:STEP, FROM:TO:xFACTOR or a,b,c.  TO is included.")

struct sweep;

/*
 * Each axis is NAME=FROM:TO:STEP, NAME=FROM:TO:xFACTOR or NAME=a,b,c.  With samples above 0 the sweep is a Latin
 * hypercube of that many points of the grid, the same for the same seed.
 */
struct sweep *sweep_parse(const char *const *axes, size_t axis_count, uint64_t samples, uint64_t seed, struct error *e);
void sweep_free(struct sweep *);

uint64_t sweep_point_count(const struct sweep *);
size_t sweep_axis_count(const struct sweep *);
const char *const *sweep_names(const struct sweep *);

/* How many values an axis has, and which of them a point has; points count from 0, so a task's is its Seq - 1. */
uint64_t sweep_axis_size(const struct sweep *, size_t axis);
uint64_t sweep_position(const struct sweep *, uint64_t point, size_t axis);

enum { SWEEP_TEXT_SIZE = 64 };

/* The value at a position along an axis, in text or in memory of the sweep's. */
const char *sweep_value(const struct sweep *, size_t axis, uint64_t position, char text[SWEEP_TEXT_SIZE]);
