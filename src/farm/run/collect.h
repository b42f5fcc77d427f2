/* Turning the table that a task printed into rows of the run's one table. */
#pragma once
#include "base/buffer.h"
#include "base/cli.h"
#include "task/executor.h"
#include "task/template.h"

struct collector {
	const text_list *names; /* of the tasks' values */
	struct buffer header;   /* the result's, with its newline */
	struct buffer rows;

	/* What the last header was, and what followed from it. */
	struct buffer printed_header;
	bool *is_added; /* for each name */
	struct buffer prefix, converted;
};

/* Fills header and rows, and returns 1; 0 if the task printed nothing; -1 if what it printed is no table. */
int collect_table(struct collector *, const struct template_values *, struct task_output, struct error *e);
void collector_free(struct collector *);
