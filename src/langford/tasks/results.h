/* The tables that tasks print: see langford-tasks(5). */
#pragma once
#include "base/alloc.h"
#include "count/share.h"
#include <stdio.h>

/* "T/D" */
int task_parse(struct task *, const char *text, const struct problem *, struct error *e);
void result_write(FILE *, const struct problem *, struct task, bool raw, struct wide sum);

/* Starts zeroed. */
struct results {
	struct problem problem;
	int depth;
	ARRAY(uint64_t) numbers;
	struct wide total;
};

/* Adds a table's rows, which must be of the same problem and depth as those before. */
int results_read(struct results *, const char *path, struct error *e);

/* Fails, naming them, unless every task is there exactly once. */
int results_check(struct results *, struct error *e);
