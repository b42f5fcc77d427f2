/* The user's program: how a point reaches it, and how what it prints or writes becomes objectives and constraints. */
#pragma once
#include "evaluator/command.h"
#include "evaluator/form.h"
#include "evaluator/instructions.h"
#include "evaluator/observed.h"
#include "evaluator/workspace.h"

struct evaluator_options {
	const char **words;
	bool worker;
	const char *copy, *observed;
	text_list templates, instructions; /* each FILE or FILE=FILE */
	text_list objective_columns, constraint_columns;
	int metric;
};

struct evaluator {
	const struct evaluator_options *options;
	const struct problem *problem;
	struct command command;
	struct form *forms;
	struct instructions *instructions;
	const char **inputs, **outputs; /* the file of each form and of each set of instructions */
	struct observed observed;
	struct column *columns; /* of the table that it prints, if it does */
	struct workspace workspace;
};

/* Read the files that the options name.  They may settle the problem's objectives, constraints and widths. */
int evaluator_load(struct evaluator *, const struct evaluator_options *, struct problem *, struct error *e);

bool evaluator_needs_folders(const struct evaluator *);

/* Set the options that start it as a worker, if it is one. */
void evaluator_configure(const struct evaluator *, struct executor_options *);

/* Append a line for each setting that decides what a point's results are. */
void evaluator_describe(const struct evaluator *, struct buffer *);

/* Prepare the point's folder, if any, and start its evaluation. */
int evaluator_submit(struct evaluator *, struct executor *, const struct point *, void *context, struct error *e);

/* Set the point's status and results.  If the evaluation failed, returns -1 with the reason. */
int evaluator_collect(const struct evaluator *, const struct task_result *, struct point *, struct error *e);
