/*
 * A counter on each rank, starting at 0, that any rank can add to by passive-target RMA.  Many MPIs answer only while
 * the owner is inside some MPI call, so nothing here waits: every rank is to keep calling mail_receive() or the like.
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct cursors;

/* Both are collective, and for two ranks or more. */
struct cursors *cursors_open(void);
void cursors_close(struct cursors *);

/* One at a time: ask to add, then look until the value from before the addition has come. */
void cursors_claim(struct cursors *, int rank, uint64_t amount);
bool cursors_answer(struct cursors *, uint64_t *before);

/* Declares this rank's counter spent, and tells whether every rank has done so. */
bool cursors_all_spent(struct cursors *);
