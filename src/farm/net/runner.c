#include "net/runner.h"
#include "net/setup.h"
#include "task/omen.h"
#include "task/wire.h"
#include <signal.h>
#include <string.h>
#include <unistd.h>

static int take_tasks(struct channel *channel, struct executor *executor, struct error *e)
{
	struct unpack message;

	while (channel_next(channel, &message)) {
		uint64_t handle = unpack_u64(&message);
		struct task task = wire_get_task(&message);

		task.context = (void *)(uintptr_t)handle;
		if (executor_submit(executor, &task, e))
			return -1;
	}
	return 0;
}

static void report(struct channel *channel, struct task_result result)
{
	struct error complaint;

	omen_await(&result);
	if (result.out.size + result.err.size > RELAY_MOST_BYTES) {
		error_set(&complaint,
			  "task %llu printed %zu bytes, and a pool or ring carries at most %d MiB; write a file\n",
			  (unsigned long long)result.id, result.out.size + result.err.size, RELAY_MOST_MIB);
		result.status += !task_failed(&result);
		result.out = (struct task_output){ "", 0 };
		result.err = (struct task_output){ complaint.text, strlen(complaint.text) };
	}

	struct buffer *message = channel_begin(channel, RELAY_RESULT);

	pack_u64(message, (uintptr_t)result.context);
	wire_put_result(message, &result);
	channel_end(channel);
	channel_drain(channel);
}

static int serve(struct channel *channel, struct executor *executor, struct error *e)
{
	struct task_result result;

	omen_watch();
	executor_watch(executor, channel->fd);
	while (!take_tasks(channel, executor, e)) {
		if (channel->ended)
			return 0;

		int got = executor_wait(executor, INFINITY, &result, e);

		if (got < 0)
			break;
		if (got)
			report(channel, result);
	}
	return -1;
}

void runner_serve(struct channel *channel, int slots, struct unpack packed, const char *refuge)
{
	struct setup setup = setup_unpack(packed);
	struct error e;

	signal(SIGTERM, SIG_DFL);
	signal(SIGINT, SIG_DFL);
	signal(SIGUSR1, SIG_DFL);
	setup.options.slots = slots;

	struct executor *executor = setup_adopt(&setup, refuge, &e) ? NULL : executor_open_local(&setup.options, &e);

	if (!executor || serve(channel, executor, &e)) {
		pack_text(channel_begin(channel, RELAY_ERROR), e.text);
		channel_end(channel);
		channel_drain(channel);
	}
	executor_close(executor);
	_exit(0);
}
