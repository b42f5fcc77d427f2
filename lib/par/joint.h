/*
 * One file written by all ranks; every function is collective, and fails on all ranks or none.  Each rank writes its
 * own pieces in place.  A pipe, a .gz, or a file that some rank cannot see goes through the first rank instead.
 */
#pragma once
#include "par/pieces.h"

struct joint;

/* As output_open() and output_append(). */
struct joint *joint_open(const char *path, struct error *e);
struct joint *joint_append(const char *path, uint64_t keep_bytes, struct error *e);

/* Add an array in global order.  For a header, give NULL as the pieces. */
int joint_write(struct joint *, const void *local, const struct spread *, struct error *e);

/* Replace bytes already written with the first rank's; an error for a pipe. */
int joint_rewrite(struct joint *, uint64_t offset, const void *bytes, size_t size, struct error *e);

/* The file's length so far. */
uint64_t joint_size(const struct joint *);

/* Make sure that it is on the disk, as a growing file must be before a checkpoint records its length. */
int joint_sync(struct joint *, struct error *e);

/* Both free it. */
int joint_commit(struct joint *, struct error *e);
void joint_discard(struct joint *);
