/*
 * The clients whose tasks a pilot or peer is running.  Each has a process of its own, which takes on the client's
 * folder and environment.
 */
#pragma once
#include "base/alloc.h"
#include "net/protocol.h"
#include "task/channel.h"

struct tenant {
	uint64_t name;
	struct channel runner;
	ARRAY(uint64_t) handles; /* of the tasks that are running */
	char *failure;           /* why none can */
};

/* Starts zeroed but for slots. */
struct tenants {
	int slots, busy;
	ARRAY(struct tenant) all;
	ARRAY(struct pollfd) watch;
	ARRAY(pid_t) runners;
	struct buffer failed_result;
};

struct outcome {
	uint64_t tenant, handle;
	struct unpack result;
};

struct tenant *tenants_find(struct tenants *, uint64_t name);

/* For the refuge, see setup_adopt(). */
struct tenant *tenants_admit(struct tenants *, uint64_t name, struct unpack setup, const char *refuge);
void tenants_run(struct tenants *, struct tenant *, uint64_t handle, struct unpack task);

/* Returns 1 with an outcome that lasts until the next call, 0, or -1 if that tenant's runner was killed. */
int tenants_next(struct tenants *, struct outcome *);

/* Send what is due, and fill watch. */
void tenants_prepare_wait(struct tenants *);

/* Their tasks are killed.  tenants_close() waits for that. */
void tenants_evict(struct tenants *, uint64_t name);
void tenants_close(struct tenants *);
