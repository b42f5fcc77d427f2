/*
 * A series of fields, written by all ranks while a run goes on; every function but frames_mark() is collective.
 * "run.pvd" gets run_0000.vti and so on, and their list; "run.vti" gets the numbered files alone, or itself if the
 * series is one frame.  Any other name, or "-", gets NRRD frames one after another.
 */
#pragma once
#include <stdbool.h>

#include "base/buffer.h"
#include "io/field.h"
#include "par/pieces.h"

struct frames;

enum frames_kind {
	FRAMES_GROWING, /* a NRRD file holds each frame as soon as it is written */
	FRAMES_WHOLE,   /* it appears at the close */
	FRAMES_SINGLE   /* likewise, and there will be just one frame */
};

/* mark is NULL or empty to start afresh; or what frames_mark() gave, to cut a growing series back and carry on. */
struct frames *frames_open(const char *path, enum frames_kind, const struct buffer *mark, struct error *e);

/* Add a frame of one or more fields.  nodes are those of this rank in each field's data; NULL: the first has all. */
int frames_write(struct frames *, const struct field *fields, size_t count, const piece_list *nodes, struct error *e);

/* Append where the series stands to mark, for a checkpoint.  Call frames_sync() first. */
void frames_mark(const struct frames *, struct buffer *mark);
int frames_sync(struct frames *, struct error *e);

/* Frees it. */
int frames_close(struct frames *, struct error *e);
