/* The back end for a pool or a ring.  It talks to "workbind client" or "ringrun client", and they to the network. */
#pragma once
#include "base/cli.h"
#include "io/pack.h"
#include "task/executor.h"

struct relay_options {
	const char *pool, *ring;
	text_list shipped;
	bool centralised;
};

#define OPT_RELAY(to)                                                                                   \
	OPT_TEXT(0, "pool", "DIR", &(to)->pool, "Run on the pool of workbind(1) in DIR."),              \
		OPT_TEXT(0, "ring", "DIR", &(to)->ring, "Run on the ring of ringrun(1) peers in DIR."), \
		OPT_LIST(0, "ship", "FILE", &(to)->shipped, "With --ring: run beside a copy of FILE on each peer.")

static inline bool relay_chosen(const struct relay_options *relay)
{
	return relay->pool || relay->ring;
}

/* Refuses what cannot go together. */
int relay_check(const struct relay_options *, bool gpus, struct error *e);

/* The options' slots, if not 0, are the most tasks at once. */
struct executor *executor_open_relay(const struct relay_options *, const struct executor_options *, struct error *e);

/* No more tasks will come, so a ring can finish the run without us.  Other back ends ignore it. */
void executor_seal(struct executor *);

/* The rest is for the other end of the channel. */

/* The most that a task with its input, a result, or the shipped files may hold. */
enum { RELAY_MOST_MIB = 64, RELAY_MOST_BYTES = RELAY_MOST_MIB << 20 };

enum relay_message {
	RELAY_OPEN = 1, /* options, whether centralised, the names of files to ship */
	RELAY_TASK,     /* a mark of 64 bits, the task */
	RELAY_SEAL,
	RELAY_CANCEL, /* without it, a ring carries on when the channel ends */
	RELAY_ROOM,   /* slots, how many tasks to keep pending */
	RELAY_RESULT, /* the task's mark, the result */
	RELAY_ERROR,  /* a sentence */
};

void relay_put_options(struct buffer *, const struct executor_options *);
struct executor_options relay_get_options(struct unpack *);
