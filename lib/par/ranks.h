/*
 * The processes of an MPI job; without a launcher or without MPI, one.  All but send and receive are collective,
 * all are for the main thread, and all nap while they wait.  A rank that fails may just call cli_die(): the job ends
 * with one message and one status.
 */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>

/* Call before cli_parse().  Refuses when a launcher has started several tasks that MPI has not joined together. */
void ranks_start(int *argc, char ***argv);

int rank_self(void);
int rank_count(void);

/* Among the ranks of this host. */
int rank_on_host(void);

/* Returns 0 if every rank gave a status of 0; else -1 on all, with the first failing rank's sentence in e. */
int ranks_agree(int status, struct error *e);
bool ranks_any(bool);
void ranks_barrier(void);

enum ranks_op { RANKS_SUM, RANKS_MIN, RANKS_MAX };

/* In place, with the result on all.  A sum of reals depends on the rank count: use it for reports only. */
void ranks_reduce_integers(int64_t *values, size_t count, enum ranks_op);
void ranks_reduce_reals(double *values, size_t count, enum ranks_op);

void ranks_broadcast(void *bytes, size_t size, int from);

/* all gets size bytes from each rank, in order. */
void ranks_allgather(const void *mine, size_t size, void *all);

/* Any sizes: on the first rank, append every rank's bytes to all, in order. */
void ranks_gather(const void *mine, size_t size, struct buffer *all);

/* A message of any size to another rank.  It may wait for the receiver, who appends it to the buffer. */
void ranks_send(const void *bytes, size_t size, int to);
void ranks_receive(struct buffer *, int from);
