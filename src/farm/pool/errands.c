#include "base/progress.h"
#include "pool/binder.h"
#include "task/wire.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TIME_MARGIN 1.1
#define LONG_TASK_DECAY 0.9
enum { MOST_CUTS = 10, STATUS_OUT_OF_TIME = 124 };

static void errand_free(struct errand *errand)
{
	buffer_free(&errand->task);
	free(errand);
}

/* After "before", or first if that is NULL. */
static void link_in(struct patron *client, struct errand *before, struct errand *errand)
{
	struct errand **link = before ? &before->next : &client->first;

	errand->next = *link;
	*link = errand;
	if (!errand->next)
		client->last = errand;
	client->queued++;
}

static struct errand *link_out(struct patron *client, struct errand *before)
{
	struct errand **link = before ? &before->next : &client->first, *errand = *link;

	*link = errand->next;
	if (!errand->next)
		client->last = before;
	client->queued--;
	return errand;
}

void errands_discard(struct patron *client)
{
	while (client->first)
		errand_free(link_out(client, NULL));
}

static struct errand **held_by(struct berth *pilot, uint64_t client, uint64_t handle)
{
	for (size_t i = 0; i < pilot->errands.count; i++)
		if (pilot->errands.items[i]->client == client && pilot->errands.items[i]->handle == handle)
			return &pilot->errands.items[i];
	return NULL;
}

void errand_queue(struct binder *binder, struct patron *client, struct unpack *message, bool again)
{
	uint64_t handle = unpack_varint(message);

	for (size_t i = 0; again && i < binder->pilots.count; i++) {
		struct errand **running = held_by(&binder->pilots.items[i], client->name, handle);

		if (running && !(*running)->task.size) {
			pack_rest(&(*running)->task, message);
			client->running++;
		}
		if (running)
			return;
	}

	struct errand *errand = NEW(struct errand, 1);

	*errand = (struct errand){ .client = client->name, .handle = handle };
	pack_rest(&errand->task, message);
	link_in(client, client->last, errand);
}

static void hand_over(struct patron *client, struct berth *pilot, struct errand *errand, double now_s)
{
	errand->started_s = now_s;
	errand->had_fresh_pilot = now_s <= pilot->fresh_until_s;
	PUSH(&pilot->errands, errand);
	if (errand->task.size)
		client->running++;
}

void errand_found(struct binder *binder, struct berth *pilot, uint64_t name, uint64_t handle)
{
	struct patron *client = client_named(binder, name);
	struct errand *errand = client ? client->first : NULL, *before = NULL;

	for (; errand && errand->handle != handle; errand = errand->next)
		before = errand;
	errand = errand ? link_out(client, before) : NEW(struct errand, 1);
	errand->client = name;
	errand->handle = handle;
	hand_over(client, pilot, errand, clock_s());
}

/* Returns its client, if that is waiting for it. */
static struct patron *take_back(struct binder *binder, struct berth *pilot, struct errand **held)
{
	struct patron *client = (*held)->task.size ? client_named(binder, (*held)->client) : NULL;

	*held = pilot->errands.items[--pilot->errands.count];
	if (client)
		client->running--;
	return client;
}

void errand_done(struct binder *binder, struct berth *pilot, struct unpack *message)
{
	uint64_t name = unpack_u64(message), handle = unpack_varint(message);
	struct errand **held = held_by(pilot, name, handle), *errand = held ? *held : NULL;
	struct patron *client = held ? take_back(binder, pilot, held) : NULL;

	if (client) {
		struct buffer *result = post_message(MSG_RESULT);

		pack_varint(result, handle);
		pack_rest(result, message);
		post_send(binder->socket, client->route, result);
		client->long_task_s = fmax(wire_get_result(message).seconds, LONG_TASK_DECAY * client->long_task_s);
		client->done++;
		pilot->done++;
	}
	if (errand)
		errand_free(errand);
}

static void give_up(struct binder *binder, struct patron *client, struct errand *errand, double ran_s)
{
	struct unpack task = unpack_all(&errand->task);
	struct task_result result = { .id = wire_get_task(&task).id, .status = STATUS_OUT_OF_TIME, .seconds = ran_s };
	struct buffer *message = post_message(MSG_RESULT);
	struct error why;

	if (errand->cuts < MOST_CUTS)
		error_set(&why,
			  "workbind: task %llu does not fit in a pilot's --lifetime: it was cut off after %.1f s\n",
			  (unsigned long long)result.id, ran_s);
	else
		error_set(&why, "workbind: task %llu has lost its pilot %d times; does it need more memory or time?\n",
			  (unsigned long long)result.id, MOST_CUTS);
	result.start_s = (double)time(NULL) - ran_s;
	result.out = (struct task_output){ "", 0 };
	result.err = (struct task_output){ why.text, strlen(why.text) };
	pack_varint(message, errand->handle);
	wire_put_result(message, &result);
	post_send(binder->socket, client->route, message);
	client->misfits++;
	errand_free(errand);
}

void errands_recall(struct binder *binder, struct berth *pilot, enum departure how)
{
	bool had_longest_life = how == LEFT_AT_END_OF_LIFE && pilot->lifetime_s >= 0.999 * binder->options->lifetime_s;

	while (pilot->errands.count) {
		struct errand *errand = pilot->errands.items[0];
		struct patron *client = take_back(binder, pilot, pilot->errands.items);
		double ran_s = clock_s() - errand->started_s;

		errand->cuts += how == LEFT_UNASKED;
		if (how == LEFT_AT_END_OF_LIFE)
			errand->needs_s = fmax(errand->needs_s, 2 * ran_s);
		if (!client)
			errand_free(errand);
		else if ((had_longest_life && errand->had_fresh_pilot) || errand->cuts >= MOST_CUTS)
			give_up(binder, client, errand, ran_s);
		else
			link_in(client, NULL, errand);
	}
}

void errands_forget(struct binder *binder, struct berth *pilot, size_t client_at)
{
	uint64_t name = pilot->clients.items[client_at];
	struct buffer *message = post_message(MSG_FORGET);

	pack_u64(message, name);
	post_send(binder->socket, pilot->route, message);
	pilot->clients.items[client_at] = pilot->clients.items[--pilot->clients.count];
	for (size_t i = pilot->errands.count; i--;) {
		struct errand *errand = pilot->errands.items[i];

		if (errand->client == name) {
			take_back(binder, pilot, &pilot->errands.items[i]);
			errand_free(errand);
		}
	}
}

static void send_errand(struct binder *binder, struct patron *client, struct berth *pilot, struct errand *errand)
{
	struct buffer *message;
	size_t at = 0;

	while (at < pilot->clients.count && pilot->clients.items[at] != client->name)
		at++;
	if (at == pilot->clients.count) {
		PUSH(&pilot->clients, client->name);
		pack_u64(message = post_message(MSG_SETUP), client->name);
		buffer_append(message, client->setup.data, client->setup.size);
		post_send(binder->socket, pilot->route, message);
	}
	pack_u64(message = post_message(MSG_RUN), client->name);
	pack_varint(message, errand->handle);
	buffer_append(message, errand->task.data, errand->task.size);
	post_send(binder->socket, pilot->route, message);
}

/* Whether one of the client's tasks should end in that time, and which it follows in the queue. */
static bool find_fitting(const struct patron *client, double left_s, struct errand **before)
{
	struct errand *errand = left_s > TIME_MARGIN * client->long_task_s ? client->first : NULL;

	for (*before = NULL; errand && errand->needs_s >= left_s; errand = errand->next)
		*before = errand;
	return errand;
}

/* The client with the fewest running goes first, and among equals the one that has waited longest. */
static bool deal_one(struct binder *binder, struct berth *pilot, double now_s)
{
	double left_s = now_s <= pilot->fresh_until_s ? INFINITY : pilot->end_s - now_s;
	struct errand *before = NULL, *candidate;
	struct patron *best = NULL;

	for (size_t i = 0; i < binder->clients.count; i++) {
		struct patron *client = &binder->clients.items[i];
		bool is_next = !best || client->running < best->running ||
			       (client->running == best->running && client->served_s < best->served_s);

		if (is_next && find_fitting(client, left_s, &candidate)) {
			best = client;
			before = candidate;
		}
	}
	if (!best)
		return false;

	struct errand *errand = link_out(best, before);

	best->served_s = now_s;
	hand_over(best, pilot, errand, now_s);
	send_errand(binder, best, pilot, errand);
	return true;
}

void errands_deal(struct binder *binder, double now_s)
{
	int queued = 0;

	for (size_t i = 0; i < binder->clients.count; i++)
		queued += binder->clients.items[i].queued;
	for (size_t i = 0; i < binder->pilots.count && queued; i++) {
		struct berth *pilot = &binder->pilots.items[i];

		while (!pilot->dismissed && (int)pilot->errands.count < pilot->slots && deal_one(binder, pilot, now_s))
			queued--;
	}
	/* A pilot that is still idle has too little time for what waits, and makes way for a fresh one. */
	for (size_t i = 0; i < binder->pilots.count && queued; i++)
		if (!binder->pilots.items[i].errands.count)
			pilot_dismiss(binder, &binder->pilots.items[i]);
}
