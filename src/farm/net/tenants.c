#include "net/tenants.h"
#include "base/child.h"
#include "net/runner.h"
#include "par/hosts.h"
#include "task/relay.h"
#include "task/wire.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { CANNOT_START = 126 };

struct tenant *tenants_find(struct tenants *tenants, uint64_t name)
{
	for (size_t i = 0; i < tenants->all.count; i++)
		if (tenants->all.items[i].name == name)
			return &tenants->all.items[i];
	return NULL;
}

static void fail_all(struct tenant *tenant, const char *why)
{
	tenant->failure = alloc_printf("%s on %s: %s\n", program_invocation_short_name, host_self()->name, why);
}

struct tenant *tenants_admit(struct tenants *tenants, uint64_t name, struct unpack setup, const char *refuge)
{
	struct tenant tenant = { .name = name };
	struct error e;
	pid_t pid = channel_fork(&tenant.runner, &e);

	if (!pid)
		runner_serve(&tenant.runner, tenants->slots, setup, refuge);
	if (pid < 0)
		fail_all(&tenant, e.text);
	else
		PUSH(&tenants->runners, pid);
	PUSH(&tenants->all, tenant);
	return &tenants->all.items[tenants->all.count - 1];
}

void tenants_run(struct tenants *tenants, struct tenant *tenant, uint64_t handle, struct unpack task)
{
	struct buffer *message = channel_begin(&tenant->runner, RELAY_TASK);

	pack_u64(message, handle);
	pack_rest(message, &task);
	channel_end(&tenant->runner);
	PUSH(&tenant->handles, handle);
	tenants->busy++;
}

static void release(struct tenants *tenants, struct tenant *tenant, uint64_t handle)
{
	for (size_t i = 0; i < tenant->handles.count; i++) {
		if (tenant->handles.items[i] == handle) {
			tenant->handles.items[i] = tenant->handles.items[--tenant->handles.count];
			tenants->busy--;
			return;
		}
	}
}

static struct unpack failed_result(struct tenants *tenants, const char *why)
{
	struct task_result result = {
		.status = CANNOT_START, .start_s = (double)time(NULL), .out = { "", 0 }, .err = { why, strlen(why) }
	};

	buffer_clear(&tenants->failed_result);
	wire_put_result(&tenants->failed_result, &result);
	return unpack_all(&tenants->failed_result);
}

static int next_of(struct tenants *tenants, struct tenant *tenant, struct outcome *outcome)
{
	int kind = tenant->failure ? 0 : channel_next(&tenant->runner, &outcome->result);

	outcome->tenant = tenant->name;
	if (kind == RELAY_ERROR)
		fail_all(tenant, unpack_text(&outcome->result));
	if (kind == RELAY_RESULT) {
		outcome->handle = unpack_u64(&outcome->result);
	} else if (tenant->failure && tenant->handles.count) {
		outcome->handle = tenant->handles.items[0];
		outcome->result = failed_result(tenants, tenant->failure);
	} else {
		return !tenant->failure && tenant->runner.ended ? -1 : 0;
	}
	release(tenants, tenant, outcome->handle);
	return 1;
}

int tenants_next(struct tenants *tenants, struct outcome *outcome)
{
	int got = 0;

	for (size_t i = 0; i < tenants->all.count && !got; i++)
		got = next_of(tenants, &tenants->all.items[i], outcome);
	return got;
}

void tenants_prepare_wait(struct tenants *tenants)
{
	tenants->watch.count = 0;
	for (size_t i = 0; i < tenants->all.count; i++) {
		struct tenant *tenant = &tenants->all.items[i];

		channel_flush(&tenant->runner);
		if (!tenant->failure || tenant->handles.count)
			PUSH(&tenants->watch, channel_watch(&tenant->runner));
	}
	for (size_t i = tenants->runners.count; tenants->runners.count > tenants->all.count && i--;)
		if (waitpid(tenants->runners.items[i], NULL, WNOHANG))
			tenants->runners.items[i] = tenants->runners.items[--tenants->runners.count];
}

void tenants_evict(struct tenants *tenants, uint64_t name)
{
	struct tenant *tenant = tenants_find(tenants, name);

	if (!tenant)
		return;
	tenants->busy -= (int)tenant->handles.count;
	channel_close(&tenant->runner);
	free(tenant->handles.items);
	free(tenant->failure);
	*tenant = tenants->all.items[--tenants->all.count];
}

void tenants_close(struct tenants *tenants)
{
	while (tenants->all.count)
		tenants_evict(tenants, tenants->all.items[0].name);
	while (tenants->runners.count)
		child_wait(tenants->runners.items[--tenants->runners.count]);
}
