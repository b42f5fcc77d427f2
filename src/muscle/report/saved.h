/* musclefe's checkpoints.  Both functions are collective. */
#pragma once
#include "fem/march.h"

struct saved_run {
	const char *path;
	uint64_t key;
	struct march *march;
	struct buffer *table; /* the rows so far, on the first rank */
};

int saved_write(const struct saved_run *, struct error *e);

/* Does nothing if there is no such file. */
int saved_read(const struct saved_run *, struct error *e);
