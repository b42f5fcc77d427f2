/* Keeps output that must wait for its turn: in memory up to a point, and in a file in TMPDIR beyond it. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts zeroed. */
struct shelf {
	size_t memory_bytes, filed_count;
	FILE *file;
	uint64_t file_bytes;
	bool moved; /* the file is not at its end */
};

/* Returns a handle, or 0. */
uint64_t shelf_put(struct shelf *, const char *bytes, size_t size, struct error *e);

/* Append the bytes to the buffer, if there is one, and forget them. */
int shelf_take(struct shelf *, uint64_t handle, struct buffer *, struct error *e);
void shelf_free(struct shelf *);
