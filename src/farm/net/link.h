/*
 * The connection of a client or a pilot.  Nothing is lost within one connection, so the only repair is to make a new
 * one and say everything again.
 */
#pragma once
#include "net/post.h"
#include "net/protocol.h"

struct link {
	/* Set by the owner.  locate() gives the address to use now, or "". */
	struct path (*locate)(const char *folder);
	const char *folder;
	double patience_s;

	struct socket *socket;
	struct path address;
	double heard_s, next_ping_s;
	uint64_t pings, pongs; /* whatever was sent before ping N has arrived once pongs reaches N */
	bool forgotten;
};

/* Call it often.  Returns 1 when there is a new connection to introduce oneself on, -1 when patience is over, or 0. */
int link_tend(struct link *);

/* The next message for the owner, or 0. */
int link_receive(struct link *, struct unpack *message);
void link_wait(struct link *, const struct pollfd *, size_t count, double timeout_s);

/* With a last message, which is given time to arrive if the other end seems to be there. */
void link_close(struct link *, const struct buffer *farewell);

/* For the listening end. */
void link_answer_ping(struct socket *, uint64_t route, bool is_known, const struct unpack *ping);
bool link_is_lost(struct socket *, uint64_t route, double silent_s, double patience_s);
void link_refuse(struct socket *, uint64_t route, const char *why);

/* post_start() for a folder that a binder or peer may be about to make. */
int link_await_key(const char *folder, const char *tool, struct error *e);
