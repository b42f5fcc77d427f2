/* The back end over MPI ranks: the first deals tasks to free slots, its own and the others'. */
#include "base/alloc.h"
#include "base/progress.h"
#include "par/hosts.h"
#include "par/mail.h"
#include "par/ranks.h"
#include "task/backend.h"
#include "task/shell.h"
#include "task/ticket.h"
#include "task/wire.h"
#include <math.h>
#include <stdlib.h>

struct remote {
	struct executor executor;
	struct executor *own;
	struct tickets waiting;
	ARRAY(int) free_slots; /* the rank of each, but for our own */
	struct buffer sent, received;
};

/* A context is only ever echoed, so its bits can serve as the task's handle. */
static void put_context(struct buffer *message, void *context)
{
	buffer_clear(message);
	pack_u64(message, (uintptr_t)context);
}

static void *get_context(struct unpack *message)
{
	return (void *)(uintptr_t)unpack_u64(message);
}

static int deal(struct remote *remote, struct error *e)
{
	int status = 0;

	while (!status && remote->waiting.count) {
		bool to_self = executor_pending(remote->own) < executor_slots(remote->own);

		if (!to_self && !remote->free_slots.count)
			break;

		struct ticket *ticket = tickets_take(&remote->waiting);

		if (to_self) {
			status = executor_submit(remote->own, &ticket->task, e);
		} else {
			put_context(&remote->sent, ticket->task.context);
			wire_put_task(&remote->sent, &ticket->task);
			mail_send(remote->free_slots.items[--remote->free_slots.count], &remote->sent);
		}
		ticket_free(ticket);
	}
	return status;
}

static int remote_submit(struct executor *executor, const struct task *task, struct error *e)
{
	struct remote *remote = (struct remote *)executor;

	tickets_add(&remote->waiting, ticket_new(task));
	return deal(remote, e);
}

static bool receive_result(struct remote *remote, struct task_result *result)
{
	int from;

	if (!mail_receive(&remote->received, &from))
		return false;

	struct unpack message = unpack_start(remote->received.data, remote->received.size);
	void *context = get_context(&message);

	*result = wire_get_result(&message);
	result->context = context;
	PUSH(&remote->free_slots, from);
	return true;
}

static int remote_wait(struct executor *executor, double timeout_s, struct task_result *result, struct error *e)
{
	struct remote *remote = (struct remote *)executor;
	double until_s = clock_s() + timeout_s;
	int got;

	executor_watch(remote->own, executor->watched_fd);
	do {
		if (deal(remote, e))
			return -1;
		if (receive_result(remote, result))
			return 1;
		got = executor_wait(remote->own, fmin(mail_pause_s(), until_s - clock_s()), result, e);
	} while (!got && clock_s() < until_s && executor->watched_fd < 0);
	return got;
}

static int remote_capacity(const struct executor *executor)
{
	return executor->slots;
}

static int remote_dismiss_workers(struct executor *executor, struct error *e)
{
	return executor_dismiss_workers(((struct remote *)executor)->own, e);
}

static void remote_close(struct executor *executor)
{
	struct remote *remote = (struct remote *)executor;

	buffer_clear(&remote->sent);
	for (int rank = 1; rank < rank_count(); rank++)
		mail_send(rank, &remote->sent);
	executor_close(remote->own);
	mail_close();
	tickets_free(&remote->waiting);
	buffer_free(&remote->sent);
	buffer_free(&remote->received);
	free(remote->free_slots.items);
	free(remote);
}

/* Open each rank's own slots, and count them.  Returns NULL on all ranks or on none. */
static struct executor *open_together(const struct executor_options *options, int *slots, struct error *e)
{
	hosts_survey();
	if (shell_agree(e))
		return NULL;

	struct executor *own = executor_open_local(options, e);

	if (ranks_agree(own ? 0 : -1, e)) {
		executor_close(own);
		return NULL;
	}
	ranks_allgather(&(int){ executor_slots(own) }, sizeof *slots, slots);
	return own;
}

struct executor *executor_open(const struct executor_options *options, struct error *e)
{
	static const struct executor_backend backend = { remote_capacity, remote_submit, remote_wait,
							 remote_dismiss_workers, remote_close };

	if (rank_count() == 1)
		return executor_open_local(options, e);

	int *slots = NEW(int, rank_count());
	struct executor *own = open_together(options, slots, e);
	struct remote *remote = own ? NEW(struct remote, 1) : NULL;

	if (remote) {
		for (int rank = rank_count() - 1; rank > 0; rank--)
			for (int i = 0; i < slots[rank]; i++)
				PUSH(&remote->free_slots, rank);
		remote->own = own;
		remote->executor = (struct executor){ &backend, slots[0] + (int)remote->free_slots.count, 0, -1 };
	}
	free(slots);
	return remote ? &remote->executor : NULL;
}

/* Until an empty message comes. */
static int serve(struct executor *own, struct buffer *text, struct error *e)
{
	struct task_result result;
	int from;

	for (;;) {
		while (mail_receive(text, &from)) {
			if (!text->size)
				return 0;

			struct unpack message = unpack_start(text->data, text->size);
			void *context = get_context(&message);
			struct task task = wire_get_task(&message);

			task.context = context;
			if (executor_submit(own, &task, e))
				return -1;
		}

		int got = executor_wait(own, mail_pause_s(), &result, e);

		if (got < 0)
			return -1;
		if (got) {
			put_context(text, result.context);
			wire_put_result(text, &result);
			mail_send(0, text);
		}
	}
}

int executor_serve(const struct executor_options *options, struct error *e)
{
	int *slots = NEW(int, rank_count());
	struct executor *own = open_together(options, slots, e);
	struct buffer text = { 0 };
	int status = own ? serve(own, &text, e) : -1;

	executor_close(own);
	if (!status)
		mail_close();
	buffer_free(&text);
	free(slots);
	return status;
}
