/* A set of task numbers, kept as runs, so that it stays small when they come nearly in order. */
#pragma once
#include "base/alloc.h"
#include "io/pack.h"

/* From first to before end. */
struct run_of_tasks {
	uint64_t first, end;
};

/* Starts zeroed. */
struct taskset {
	ARRAY(struct run_of_tasks) runs;
	size_t tidy_count; /* of the runs after the last tidying */
};

void taskset_add(struct taskset *, uint64_t task);
uint64_t taskset_count(struct taskset *);
void taskset_pack(struct taskset *, struct buffer *);
void taskset_unpack(struct taskset *, struct unpack *);
void taskset_free(struct taskset *);

/* The tasks that a set leaves, numbered afresh from 0: their positions. */
struct remainder {
	struct taskset skipped;
	uint64_t *skipped_before; /* for each run, and for the end */
};

/* Unpacks the set. */
void remainder_make(struct remainder *, struct unpack *);
uint64_t remainder_task(const struct remainder *, uint64_t position);

/* How many remain before this task. */
uint64_t remainder_position(const struct remainder *, uint64_t task);
void remainder_free(struct remainder *);
