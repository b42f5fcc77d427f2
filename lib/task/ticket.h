/* A submitted task on its way through the queues of a back end. */
#pragma once
#include "task/capture.h"

struct ticket {
	struct ticket *next;
	struct task task;
	int tries;
	struct task_result result;
	struct capture out, err;
	char texts[];
};

/* Holds a copy of the task. */
struct ticket *ticket_new(const struct task *);
void ticket_free(struct ticket *);

/* First in, first out.  Starts zeroed. */
struct tickets {
	struct ticket *first, *last;
	int count;
};

void tickets_add(struct tickets *, struct ticket *);

/* The first, or NULL. */
struct ticket *tickets_take(struct tickets *);

/* Put all of "these" before the others. */
void tickets_put_back(struct tickets *, struct tickets *these);
void tickets_free(struct tickets *);
