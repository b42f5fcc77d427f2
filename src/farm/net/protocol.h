/* The messages of pools and rings, and what each holds.  A handle is a task's place in its client's order, from 0. */
#pragma once
#include "io/pack.h"

#define PING_INTERVAL_S 0.5
#define DEFAULT_PATIENCE_S 60.0

/* How long a command waits for a binder or peer that may have been started a moment ago. */
#define STARTUP_PATIENCE_S 5.0

enum message_kind {
	/* On any link. */
	MSG_PING = 1, /* a count */
	MSG_PONG,     /* the same */
	MSG_STRANGER, /* answers a ping on a connection that was never introduced */

	/* From a client. */
	MSG_CLIENT,     /* its name, its setup */
	MSG_TASK,       /* handle, task */
	MSG_TASK_AGAIN, /* the same, after a new introduction */
	MSG_SEAL,       /* how many tasks there are */
	MSG_BYE,        /* whether it cancels; from a pilot, whether its lifetime is over */

	/* To a client. */
	MSG_WELCOME, /* slots, patience; also to a pilot */
	MSG_RESULT,  /* handle, result */
	MSG_REFUSAL, /* a sentence; also as an answer */

	/* Between pilot and binder. */
	MSG_PILOT,  /* see pilot.c */
	MSG_SETUP,  /* client, setup */
	MSG_RUN,    /* client, handle, task */
	MSG_RAN,    /* client, handle, result */
	MSG_FORGET, /* client */
	MSG_LEAVE,

	/* Between peers: each starts with the sender's name. */
	MSG_TOKEN,
	MSG_FACTS,
	MSG_BEG,
	MSG_LOAN,

	/* Questions, which need no introduction, and their answer. */
	MSG_STATUS,
	MSG_STOP,
	MSG_MEMBERS,
	MSG_DROP,
	MSG_FETCH,
	MSG_ANSWER,
};

/* What is left of a message is passed on without being looked at. */
static inline size_t rest_size(const struct unpack *message)
{
	return message->end - message->at;
}

static inline void pack_rest(struct buffer *to, const struct unpack *message)
{
	buffer_append(to, message->at, rest_size(message));
}

static inline struct unpack unpack_all(const struct buffer *bytes)
{
	return unpack_start(bytes->data, bytes->size);
}
