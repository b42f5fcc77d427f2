/* What a task prints, kept in memory while it is small and in a file in TMPDIR after that. */
#pragma once
#include "base/buffer.h"
#include "task/executor.h"
#include <stdio.h>

/* Starts zeroed. */
struct capture {
	struct buffer memory;
	FILE *file;
	size_t file_size;
	void *mapped;
};

int capture_append(struct capture *, const char *bytes, size_t size, struct error *e);

/* All of it in one piece, until capture_free().  Nothing may be appended after this. */
int capture_view(struct capture *, struct task_output *, struct error *e);
void capture_free(struct capture *);

/* A file in TMPDIR that has no name, and so is gone when we are. */
FILE *scratch_file(struct error *e);
