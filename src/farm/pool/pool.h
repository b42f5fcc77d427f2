/* What workbind's commands do. */
#pragma once
#include "net/private.h"

struct pool_options {
	const char *folder, *address;
	bool local, slurm;
	const char *submit, *cancel;
	char **submit_flags; /* ends with NULL */
	int64_t least, most, slots;
	double lifetime_s, idle_s, patience_s;
	const char *job; /* that a worker was submitted as, or NULL */
};

/* These two run until they are stopped. */
int binder_serve(const struct pool_options *, struct error *e);
int pilot_serve(const struct pool_options *, struct error *e);

int pool_status(const struct pool_options *, struct error *e);
int pool_stop(const struct pool_options *, struct error *e);

/* The binder's address, or "". */
struct path pool_locate(const char *folder);
