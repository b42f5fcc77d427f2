/*
 * Checkpoints: named arrays in global order, so that a run carries on with any number of ranks.  See
 * scaleutils-checkpoint(5).  Every function but checkpoint_bytes() is collective, and fails on all ranks or none.
 *
 *	struct checkpoint *c = checkpoint_create(path, "tool", key, e);
 *	checkpoint_put_whole(c, "step", &step, sizeof step);
 *	checkpoint_put(c, "v", v, &(struct spread){ nodes, sizeof *v, &my_nodes });
 *	return checkpoint_commit(c, e);
 */
#pragma once
#include <stdbool.h>

#include "par/pieces.h"

struct checkpoint;

/* key fingerprints the inputs and settings (hash_bytes).  An earlier file stays until the new one is whole. */
struct checkpoint *checkpoint_create(const char *path, const char *tool, uint64_t key, struct error *e);

/* A failure shows at the commit.  There is room for 500 arrays. */
void checkpoint_put(struct checkpoint *, const char *name, const void *local, const struct spread *);

/* The first rank's bytes; the other ranks' arguments are ignored. */
void checkpoint_put_whole(struct checkpoint *, const char *name, const void *bytes, size_t size);

/* Frees it. */
int checkpoint_commit(struct checkpoint *, struct error *e);

/* Returns 1 and sets *opened; 0 when there is no such file; -1 for one that is damaged, or of another tool or key. */
int checkpoint_open(struct checkpoint **opened, const char *path, const char *tool, uint64_t key, struct error *e);

/* The size of an array; 0 if there is none of that name. */
uint64_t checkpoint_bytes(const struct checkpoint *, const char *name);

/* Here ranks may ask for the same items, and NULL pieces give every rank the whole.  A failure shows at the close. */
void checkpoint_get(struct checkpoint *, const char *name, void *local, const struct spread *);
void checkpoint_get_whole(struct checkpoint *, const char *name, void *bytes, size_t size);

/* Frees it. */
int checkpoint_close(struct checkpoint *, struct error *e);

enum checkpoint_call { CHECKPOINT_NOT_YET, CHECKPOINT_AND_GO_ON, CHECKPOINT_AND_STOP };

/*
 * Whether to save now: after a stop signal (stop_catch), or when ten minutes, or SCALEUTILS_CHECKPOINT_SECONDS, have
 * passed since *last_s.  That starts at 0, and is kept up to date here.
 */
enum checkpoint_call checkpoint_due(double *last_s);
