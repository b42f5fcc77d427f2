/* Messages between a process and a helper that it starts.  Only channel_drain() ever waits. */
#pragma once
#include "io/pack.h"
#include <poll.h>
#include <sys/types.h>

/* The helper's end is its stdin, and so starts zeroed. */
struct channel {
	int fd;
	bool ended; /* the other side has gone, and all that it sent was read */
	struct buffer in, out;
	size_t taken, sent, begun;
};

/* The helper leads a process group, so that Ctrl-C leaves its fate to us.  Returns its pid, or -1. */
pid_t channel_start(struct channel *, const char *path, const char *const *argv, struct error *e);

/* The same, with a copy of this process as the helper: that gets 0, and keeps no other descriptor but stderr. */
pid_t channel_fork(struct channel *, struct error *e);
void channel_close(struct channel *);

/* Append a message of a kind above 0 to the buffer returned, and end it.  It leaves at a flush. */
struct buffer *channel_begin(struct channel *, int kind);
void channel_end(struct channel *);
void channel_flush(struct channel *);
void channel_drain(struct channel *);

/* The next message's kind, or 0.  The message lasts until the next call. */
int channel_next(struct channel *, struct unpack *message);

/* What to poll for once channel_next() has given 0. */
struct pollfd channel_watch(const struct channel *);
