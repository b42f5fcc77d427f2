/* METIS's graph and partition files. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "sched/blocks.h"

#define MAX_GRAPH_WORKERS 1000000

/* A block's work is its vertex weight.  Its size is its vertex size or, where the file has none, its weight too. */
int graph_read(struct blocks *, bool *has_sizes, const char *path, struct error *e);

/* *parts becomes one more than the greatest part.  On failure: NULL. */
int32_t *partition_read(const char *path, int32_t blocks, int32_t *parts, struct error *e);
void partition_write(FILE *, const int32_t *map, int32_t blocks);
