/* The tasks of a run, numbered from 0: each one's values, command and input. */
#pragma once
#include "input/rows.h"
#include "task/template.h"

/* Starts zeroed, and can be used again. */
struct made_task {
	struct row row;
	text_list items; /* into the row */
	struct template_values values;
	struct buffer command; /* for a worker, which has none: the worker's, followed by the values */
	struct span input;     /* in the buffer below, or in the source */
	bool input_lasts;      /* as long as the tasks do */
	struct buffer joined_input;
};

struct tasks;

/* The slots of all ranks matter to -X and -m, which spread the values over them. */
struct tasks *tasks_open(const struct settings *, bool may_stream, int slots, struct error *e);
void tasks_close(struct tasks *);

/* Of a stream, those that have come so far. */
uint64_t tasks_count(const struct tasks *);
bool tasks_all_known(const struct tasks *);

/* Read on in a stream until task i is known.  Earlier ones are then forgotten. */
int tasks_read(struct tasks *, uint64_t i, bool may_wait, struct error *e);

/* With a slot of 0, the command finds its slot out as it runs. */
void tasks_make(struct tasks *, uint64_t i, int slot, struct made_task *);
void made_task_free(struct made_task *);

/* Point the list at each of the values that lie one after another in the text. */
void values_list(const char *text, size_t count, text_list *);

/* For a template, such as a tag, over the same values. */
struct template_options tasks_template_options(const struct tasks *);

/* Of each value in a row: its own name, or else arg1, arg2 ... */
const text_list *tasks_column_names(const struct tasks *);

/* The command that starts a worker. */
const char *tasks_worker(const struct tasks *);
uint64_t tasks_fingerprint(struct tasks *);
