/* GNU parallel's job log: a header, then a line for each task.  See stealrun-joblog(5). */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>

#define JOBLOG_HEADER "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n"

struct joblog_entry {
	uint64_t seq; /* from 1 */
	const char *host;
	double start_s, seconds;
	uint64_t sent_bytes, received_bytes;
	int status, signal;
	const char *command;
};

void joblog_format(const struct joblog_entry *, struct buffer *);

struct joblog;

struct joblog *joblog_open(const char *path, struct error *e);
void joblog_close(struct joblog *);

/* Returns 1, 0 at the end, or -1.  The entry's text lasts until the next call.  A torn last line is passed over. */
int joblog_next(struct joblog *, struct joblog_entry *, struct error *e);

/* Where the header and the entries read so far end. */
uint64_t joblog_offset(const struct joblog *);
