#include "task/relay.h"
#include "base/child.h"
#include "base/progress.h"
#include "par/ranks.h"
#include "par/stop.h"
#include "task/backend.h"
#include "task/channel.h"
#include "task/process.h"
#include "task/wire.h"
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Room is offered a burst at a time, so that large inputs cannot outrun the limit on what is pending. */
enum { BURST = 64, MOST_PENDING_BYTES = 1 << 28 };

struct relay {
	struct executor executor;
	struct channel channel;
	pid_t client;
	int capacity, burst;
	size_t pending_bytes;
	bool sealed;
	double *lane_ends_s;
};

/* Its address is the mark that comes back with the result. */
struct stub {
	void *context;
	size_t bytes;
};

void relay_put_options(struct buffer *to, const struct executor_options *options)
{
	pack_varint(to, options->slots);
	pack_varint(to, options->tries);
	pack_real(to, options->timeout_s);
	wire_put_bytes(to, options->worker, options->worker ? strlen(options->worker) : 0);
	wire_put_bytes(to, options->worker_header, options->worker_header ? strlen(options->worker_header) : 0);
}

struct executor_options relay_get_options(struct unpack *from)
{
	struct executor_options options = { .slots = (int)unpack_varint(from) };

	options.tries = (int)unpack_varint(from);
	options.timeout_s = unpack_real(from);
	options.worker = wire_get_bytes(from).bytes;
	options.worker_header = wire_get_bytes(from).bytes;
	return options;
}

int relay_check(const struct relay_options *relay, bool gpus, struct error *e)
{
	if (relay->pool && relay->ring)
		return error_set(e, "give --pool or --ring, not both");
	if (!relay->ring && (relay->shipped.count || relay->centralised))
		return error_set(e, "--%s needs --ring", relay->centralised ? "centralised" : "ship");
	if (relay_chosen(relay) && rank_count() > 1)
		return error_set(e, "--pool and --ring bring their own slots: run without mpiexec");
	if (relay_chosen(relay) && gpus)
		return error_set(
			e, "--gpus cannot go with --pool or --ring: give each pilot or peer one slot and one GPU");
	return 0;
}

static int relay_capacity(const struct executor *executor)
{
	const struct relay *relay = (const struct relay *)executor;
	int most = executor->pending + (relay->pending_bytes < MOST_PENDING_BYTES ? BURST : 0);

	return relay->capacity < most ? relay->capacity : most;
}

static int relay_submit(struct executor *executor, const struct task *task, struct error *e)
{
	struct relay *relay = (struct relay *)executor;
	struct stub stub = { task->context, task->input_size + (task->command ? strlen(task->command) : 0) };

	if (stub.bytes > RELAY_MOST_BYTES)
		return error_set(e, "task %llu holds %zu bytes, and a pool or ring takes at most %d MiB",
				 (unsigned long long)task->id, stub.bytes, RELAY_MOST_MIB);

	struct buffer *message = channel_begin(&relay->channel, RELAY_TASK);

	pack_u64(message, (uintptr_t)alloc_copy(&stub, 1, sizeof stub));
	wire_put_task(message, task);
	channel_end(&relay->channel);
	if (!relay->burst++)
		channel_flush(&relay->channel);
	relay->pending_bytes += stub.bytes;
	return 0;
}

/* Slots come and go out there, so a result is put in the lane that fell free last before it began. */
static int choose_lane(struct relay *relay, const struct task_result *result)
{
	double *ends_s = relay->lane_ends_s;
	int best = 0;

	for (int lane = 1; lane < relay->executor.slots; lane++)
		if (ends_s[best] > result->start_s ? ends_s[lane] < ends_s[best]
						   : ends_s[lane] > ends_s[best] && ends_s[lane] <= result->start_s)
			best = lane;
	ends_s[best] = result->start_s + result->seconds;
	return best;
}

static void take_result(struct relay *relay, struct unpack *message, struct task_result *result)
{
	struct stub *stub = (struct stub *)(uintptr_t)unpack_u64(message);

	*result = wire_get_result(message);
	result->context = stub->context;
	result->slot = choose_lane(relay, result) + 1;
	relay->pending_bytes -= stub->bytes;
	free(stub);
}

static void take_room(struct relay *relay, struct unpack *message)
{
	int slots = (int)unpack_varint(message);

	relay->capacity = (int)unpack_varint(message);
	if (!relay->executor.slots) {
		relay->executor.slots = slots;
		relay->lane_ends_s = NEW(double, slots);
	}
}

/* Returns whether more came from the client, and nothing else happened. */
static bool await_client(struct relay *relay, double timeout_s)
{
	channel_flush(&relay->channel);

	struct pollfd watch[] = { channel_watch(&relay->channel), { relay->executor.watched_fd, POLLIN, 0 } };

	return poll(watch, 2, (int)ceil(fmax(0, timeout_s) * 1e3)) > 0 && !watch[1].revents;
}

static int relay_wait(struct executor *executor, double timeout_s, struct task_result *result, struct error *e)
{
	struct relay *relay = (struct relay *)executor;
	double until_s = clock_s() + (relay->burst >= BURST ? 0 : timeout_s);
	struct unpack message;

	relay->burst = 0;
	channel_flush(&relay->channel);
	do {
		switch (channel_next(&relay->channel, &message)) {
		case RELAY_RESULT:
			take_result(relay, &message, result);
			return 1;
		case RELAY_ROOM:
			take_room(relay, &message);
			return 0;
		case RELAY_ERROR:
			return error_set(e, "%s", unpack_text(&message));
		default:
			if (relay->channel.ended)
				return error_set(e, "the process that talks to the pool or ring has died");
		}
	} while (await_client(relay, until_s - clock_s()));
	return 0;
}

/* Each pilot or peer dismisses its own, when the run ends. */
static int relay_dismiss_workers(struct executor *executor, struct error *e)
{
	(void)executor, (void)e;
	return 0;
}

static void say(struct relay *relay, enum relay_message kind)
{
	channel_begin(&relay->channel, kind);
	channel_end(&relay->channel);
}

static void relay_close(struct executor *executor)
{
	struct relay *relay = (struct relay *)executor;

	if (executor->pending && !stop_requested())
		say(relay, RELAY_CANCEL);
	channel_drain(&relay->channel);
	shutdown(relay->channel.fd, SHUT_RDWR);
	if (relay->client > 0)
		child_wait(relay->client);
	channel_close(&relay->channel);
	free(relay->lane_ends_s);
	free(relay);
}

static const struct executor_backend backend = { relay_capacity, relay_submit, relay_wait, relay_dismiss_workers,
						 relay_close };

void executor_seal(struct executor *executor)
{
	struct relay *relay = (struct relay *)executor;

	if (executor->backend == &backend && !relay->sealed) {
		relay->sealed = true;
		say(relay, RELAY_SEAL);
	}
}

/* The tools are installed side by side. */
static pid_t start_client(struct relay *relay, const char *tool, const char *folder, struct error *e)
{
	char self[4096] = "";

	process_read_link(getpid(), "exe", self, sizeof self);

	char *path = alloc_printf("%.*s%s", (int)(basename(self) - self), self, tool);
	const char *loud[] = { tool, "--", "client", folder, NULL },
		   *quiet[] = { tool, "--quiet", "--", "client", folder, NULL };
	pid_t pid = access(path, X_OK) ? error_set(e, "%s is missing: it is built with ZeroMQ (libzmq3-dev)", path)
				       : channel_start(&relay->channel, path, cli_quiet ? quiet : loud, e);

	free(path);
	return pid;
}

static void introduce(struct relay *relay, const struct relay_options *where, const struct executor_options *options)
{
	struct buffer *message = channel_begin(&relay->channel, RELAY_OPEN);

	relay_put_options(message, options);
	pack_varint(message, where->centralised || options->slots);
	for (size_t i = 0; i < where->shipped.count; i++)
		pack_text(message, where->shipped.items[i]);
	channel_end(&relay->channel);
}

struct executor *executor_open_relay(const struct relay_options *where, const struct executor_options *options,
				     struct error *e)
{
	struct relay *relay = NEW(struct relay, 1);

	relay->executor = (struct executor){ .backend = &backend, .watched_fd = -1 };
	relay->channel.fd = -1;
	relay->client = where->pool ? start_client(relay, "workbind", where->pool, e)
				    : start_client(relay, "ringrun", where->ring, e);

	int status = relay->client < 0 ? -1 : 0;

	if (!status)
		introduce(relay, where, options);
	while (!status && !relay->executor.slots)
		status = stop_requested() ? error_set(e, "stopped while waiting for slots")
					  : relay_wait(&relay->executor, LONGEST_WAIT_S, &(struct task_result){ 0 }, e);
	if (status)
		relay_close(&relay->executor);
	return status ? NULL : &relay->executor;
}
