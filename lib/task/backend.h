/* What a back end gives the executor.  Its own struct starts with a struct executor. */
#pragma once
#include "task/executor.h"

#define LONGEST_WAIT_S 0.2

struct executor_backend {
	/* How many pending tasks keep all slots busy. */
	int (*capacity)(const struct executor *);
	int (*submit)(struct executor *, const struct task *, struct error *e);
	int (*wait)(struct executor *, double timeout_s, struct task_result *, struct error *e);
	int (*dismiss_workers)(struct executor *, struct error *e);
	void (*close)(struct executor *);
};

struct executor {
	const struct executor_backend *backend;
	int slots, pending, watched_fd;
};
