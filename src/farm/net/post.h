/*
 * Encrypted messages between the processes that hold a folder's key, and no others.  A message starts with its kind.
 * Addresses are HOST:PORT.  This is all that knows ZeroMQ.
 */
#pragma once
#include "io/pack.h"
#include "net/private.h"
#include <poll.h>

struct socket;

/* Once for each process.  With may_create, the folder and its key are made if they are missing. */
int post_start(const char *folder, bool may_create, struct error *e);

/* Give what was sent on closed sockets a moment to leave. */
void post_end(void);

/*
 * Listen on HOST[:PORT], or on loopback if that is NULL, and note the address in the file and in bound.  With no port
 * it takes the one in that file if it can, so that those who knew us find us again.
 */
struct socket *post_listen(const char *wanted, const char *file, struct path *bound, struct error *e);

/* Keeps trying by itself.  With a backlog above 0, messages beyond so many are dropped.  NULL for a bad address. */
struct socket *post_connect(const char *address, int backlog);
void post_close(struct socket *, bool send_the_rest);

/* A buffer to pack a message in, which lasts until the next call. */
struct buffer *post_message(int kind);

/* A listener names its connections by routes, which are never 0.  Returns false if it could not be sent. */
bool post_send(struct socket *, uint64_t route, const struct buffer *message);

/* The next message's kind, or 0.  The message lasts until the next call. */
int post_receive(struct socket *, uint64_t *route, struct unpack *message);

/* Until there is a message, something on a descriptor, or a signal.  The socket may be NULL. */
void post_wait(struct socket *, const struct pollfd *, size_t count, double timeout_s);

/* Send a message to whichever address first connects.  Returns the kind of its answer, or 0. */
int post_ask(const text_list *addresses, const struct buffer *message, double timeout_s, struct buffer *answer);
