/* The fields that a run writes: frames of V, and a map for each beat.  All is collective. */
#pragma once
#include "par/frames.h"
#include "tissue/engine.h"

/* Add the host's V to a series. */
int maps_write_voltage(struct frames *, const struct engine *, struct error *e);

/* Write one of the maps, from the host's arrays.  Beat k of a node is the k-th time that it fired. */
int maps_write(struct engine *, enum map_kind, const char *path, struct error *e);
