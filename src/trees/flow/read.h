/* Files as a source of trees: archives, or lines of sparse6 and graph6; gzipped or not. */
#pragma once
#include "flow/flow.h"

/*
 * paths ends with NULL; with none, stdin is read.  A file of no bytes may be all that a failed job left, so it is an
 * error unless empty_is_fine.
 */
int read_trees(char **paths, bool empty_is_fine, struct flow *, struct error *e);

/* The number of threads for reading them. */
int read_threads(char **paths, int64_t asked);
