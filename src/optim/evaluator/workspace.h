/* A private folder for each evaluation, named by its id, inside one folder for the whole run. */
#pragma once
#include "base/cli.h"
#include "problem/point.h"

struct workspace {
	char *root;
	text_list copy;     /* the command that fills a folder, but for its last word */
	struct points kept; /* finished points whose folders remain */
};

/* The root is LOG.runs or, with no log, a new folder here.  Each folder starts as a copy of `original`, if any. */
int workspace_open(struct workspace *, const char *original, const char *log_path, struct error *e);

/* The caller frees it.  The name may be NULL, for the folder itself. */
char *workspace_path(const struct workspace *, size_t id, const char *name);

/* Make the folder afresh. */
int workspace_enter(const struct workspace *, size_t id, struct error *e);

/* Note that p has finished, and remove the folders of finished points that are not on the front. */
void workspace_leave(struct workspace *, struct point *p, const struct points *front);

/* Remove every folder but those of these points; with just one, link it as "best". */
int workspace_close(struct workspace *, const struct points *keep, struct error *e);
