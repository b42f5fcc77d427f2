/* The task that gives a point's values to a program: on its command line, or as a line to a resident worker. */
#pragma once
#include "base/buffer.h"
#include "problem/point.h"
#include "task/executor.h"

struct command {
	const struct problem *problem;
	struct template *template; /* NULL for a worker */
	struct buffer text;        /* of the latest task; for a worker at first, the shell text that starts it */
};

enum command_kind {
	COMMAND_APPENDING, /* the values follow its words, unless those name some */
	COMMAND_AS_GIVEN,
	COMMAND_WORKER,
};

/* A single word is shell text; several are a program and its arguments. */
int command_parse(struct command *, const struct problem *, const char *const *words, enum command_kind,
		  struct error *e);

/* The task lasts until the next call. */
int command_task(struct command *, const struct point *, struct task *, struct error *e);

/* Returns -1 with how the task failed, or 0 if it did not. */
int task_failure(const struct task_result *, struct error *e);
