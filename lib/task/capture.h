/* What a task prints, kept in memory while it is small and in a file in TMPDIR after that. */
#pragma once
#include "base/buffer.h"
#include "task/executor.h"
#include <stdio.h>

/* Linux's default, and a size for bulk that it grants while the user has few such. */
enum { PIPE_SIZE = 1 << 16, WIDE_PIPE_SIZE = 1 << 20 };

/* Starts zeroed. */
struct capture {
	struct buffer memory;
	FILE *file;
	size_t file_size;
	void *mapped;
};

/* Take from a pipe that does not block.  Returns 1 if there may be more, 0, or -1. */
int capture_read(struct capture *, int pipe, struct error *e);

/* All of it in one piece, until capture_free().  Nothing may be read after this. */
int capture_view(struct capture *, struct task_output *, struct error *e);
void capture_free(struct capture *);

/* A file in TMPDIR that has no name, and so is gone when we are. */
FILE *scratch_file(struct error *e);
