/* The compressed archive of trees, which scaleutils-trees(5) defines. */
#pragma once
#include "flow/flow.h"
#include "io/input.h"

enum { ARCHIVE_VERSION = 1, ARCHIVE_BLOCK_BYTES_MAX = 1 << 26 };
#define ARCHIVE_HEAD "trees-head"
#define ARCHIVE_BLOCK "trees-block"
#define ARCHIVE_END "trees-end"

struct consumer *archive_writer(FILE *);

/* One archive or several in a row, to the end of the input.  If it is the only input, progress shows the time left. */
int archive_read(struct input *, bool alone, struct flow *, struct error *e);
