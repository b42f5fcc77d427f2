#include "net/client.h"
#include "net/link.h"
#include "net/setup.h"
#include "task/channel.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A ring that is to carry on without us is given this many at once. */
enum { MOST_HANDED_OVER = 1 << 22 };

struct owed {
	uint64_t mark;
	struct buffer task; /* empty once its result is in */
};

struct client {
	struct channel executor;
	struct link link;
	uint64_t name;
	struct buffer setup;
	int most_slots;
	bool is_ring, may_leave, sealed, cancelled;

	ARRAY(struct owed) owed;
	uint64_t first_handle; /* of owed */
	size_t settled;        /* how many at its start are empty */
};

static void send_task(struct client *client, int kind, size_t i)
{
	struct buffer *message = post_message(kind);

	pack_varint(message, client->first_handle + i);
	buffer_append(message, client->owed.items[i].task.data, client->owed.items[i].task.size);
	post_send(client->link.socket, 0, message);
}

static void send_seal(struct client *client)
{
	struct buffer *message = post_message(MSG_SEAL);

	pack_varint(message, client->first_handle + client->owed.count);
	post_send(client->link.socket, 0, message);
}

static void introduce(struct client *client)
{
	struct buffer *message = post_message(MSG_CLIENT);

	/* What a centralised run had done was known only to the peer that we lost, so the rest becomes a new run. */
	if (!client->name || (client->is_ring && !client->may_leave))
		client->name = random_name();
	pack_u64(message, client->name);
	buffer_append(message, client->setup.data, client->setup.size);
	post_send(client->link.socket, 0, message);
	for (size_t i = client->settled; i < client->owed.count; i++)
		if (client->owed.items[i].task.size)
			send_task(client, MSG_TASK_AGAIN, i);
	if (client->sealed)
		send_seal(client);
}

static void hear_executor(struct client *client)
{
	struct unpack message;

	for (int kind; (kind = channel_next(&client->executor, &message));) {
		if (kind == RELAY_TASK) {
			struct owed owed = { .mark = unpack_u64(&message) };

			pack_rest(&owed.task, &message);
			PUSH(&client->owed, owed);
			send_task(client, MSG_TASK, client->owed.count - 1);
		} else if (kind == RELAY_SEAL) {
			client->sealed = true;
			send_seal(client);
		} else {
			client->cancelled = true;
		}
	}
}

static void trim_settled(struct client *client)
{
	while (client->settled < client->owed.count && !client->owed.items[client->settled].task.size)
		client->settled++;
	if (client->settled <= client->owed.count / 2)
		return;
	client->owed.count -= client->settled;
	memmove(client->owed.items, client->owed.items + client->settled, client->owed.count * sizeof(struct owed));
	client->first_handle += client->settled;
	client->settled = 0;
}

/* A task may have run twice, but only its first result gets past here. */
static void deliver(struct client *client, struct unpack *message)
{
	uint64_t i = unpack_varint(message) - client->first_handle;

	if (i >= client->owed.count || !client->owed.items[i].task.size)
		return;

	struct buffer *result = channel_begin(&client->executor, RELAY_RESULT);

	pack_u64(result, client->owed.items[i].mark);
	pack_rest(result, message);
	channel_end(&client->executor);
	buffer_free(&client->owed.items[i].task);
	client->owed.items[i].task.size = 0;
	trim_settled(client);
}

static void offer_room(struct client *client, struct unpack *welcome)
{
	uint64_t slots = unpack_varint(welcome);

	client->link.patience_s = unpack_real(welcome);
	if (client->most_slots)
		slots = client->most_slots;
	if (!slots) {
		cli_note("%s: waiting for a worker to join", client->link.folder);
		return;
	}

	struct buffer *room = channel_begin(&client->executor, RELAY_ROOM);

	pack_varint(room, slots);
	/* Twice the slots, so that the next task is already there when one ends. */
	pack_varint(room, client->most_slots ? slots : client->may_leave ? MOST_HANDED_OVER : 2 * slots);
	channel_end(&client->executor);
}

static int hear_network(struct client *client, struct error *e)
{
	struct unpack message;

	for (int kind; (kind = link_receive(&client->link, &message));) {
		if (kind == MSG_RESULT)
			deliver(client, &message);
		else if (kind == MSG_WELCOME)
			offer_room(client, &message);
		else if (kind == MSG_REFUSAL)
			return error_set(e, "%s: %s", client->link.folder, unpack_text(&message));
	}

	int news = link_tend(&client->link);

	if (news > 0)
		introduce(client);
	if (news >= 0)
		return 0;
	return error_set(e, "%s: no %s with this key has answered for %g s", client->link.folder,
			 client->is_ring ? "peer" : "binder", client->link.patience_s);
}

static int prepare(struct client *client, struct error *e)
{
	struct unpack opening;

	while (!channel_next(&client->executor, &opening)) {
		if (client->executor.ended)
			cli_usage("\"client\" is for stealrun and gaopt to start");
		poll(&(struct pollfd){ .events = POLLIN }, 1, -1);
	}
	if (setup_pack(&client->setup, opening, e))
		return -1;

	struct setup setup = setup_unpack(unpack_all(&client->setup));

	client->most_slots = setup.options.slots;
	client->may_leave = client->is_ring && !setup.centralised;
	return link_await_key(client->link.folder, client->is_ring ? "ringrun" : "workbind", e);
}

static int relay_until_the_end(struct client *client, struct error *e)
{
	for (;;) {
		hear_executor(client);
		if (client->executor.ended)
			return 0;
		if (hear_network(client, e))
			return -1;
		channel_flush(&client->executor);

		struct pollfd executor = channel_watch(&client->executor);

		link_wait(&client->link, &executor, 1, INFINITY);
	}
}

void client_serve(const char *folder, struct path (*locate)(const char *folder), bool is_ring)
{
	struct client client = { .link = { locate, folder, .patience_s = STARTUP_PATIENCE_S }, .is_ring = is_ring };
	struct error e;
	bool failed = prepare(&client, &e) || relay_until_the_end(&client, &e);
	struct buffer *farewell = post_message(MSG_BYE);

	pack_varint(farewell, client.cancelled);
	link_close(&client.link, farewell);
	if (failed) {
		pack_text(channel_begin(&client.executor, RELAY_ERROR), e.text);
		channel_end(&client.executor);
		/* The executor may be writing too, and waiting for us to read. */
		for (struct unpack ignored; client.executor.out.size; channel_flush(&client.executor)) {
			struct pollfd executor = channel_watch(&client.executor);

			poll(&executor, 1, -1);
			while (channel_next(&client.executor, &ignored))
				continue;
		}
	} else if (client.may_leave && !client.cancelled && client.owed.count) {
		cli_note("run %" PRIx64 " goes on: \"ringrun collect\" prints its output, and \"ringrun drop\" ends it",
			 client.name);
	}
	post_end();
}
