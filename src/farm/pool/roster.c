#include "base/progress.h"
#include "net/setup.h"
#include "pool/binder.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For this share of its life a new pilot takes any task, since none could offer more time. */
#define FRESH_SHARE 0.05
#define PAUSE_AFTER_LOSS_S 0.5
enum { MOST_MISFITS = 3 };

struct patron *client_named(struct binder *binder, uint64_t name)
{
	for (size_t i = 0; i < binder->clients.count; i++)
		if (binder->clients.items[i].name == name)
			return &binder->clients.items[i];
	return NULL;
}

struct patron *client_at(struct binder *binder, uint64_t route)
{
	for (size_t i = 0; i < binder->clients.count; i++)
		if (binder->clients.items[i].route == route)
			return &binder->clients.items[i];
	return NULL;
}

struct berth *pilot_at(struct binder *binder, uint64_t route)
{
	for (size_t i = 0; i < binder->pilots.count; i++)
		if (binder->pilots.items[i].route == route)
			return &binder->pilots.items[i];
	return NULL;
}

/* As many as there may come to be. */
static int slots_on_offer(const struct binder *binder)
{
	int slots = (int)(binder->options->most * binder->options->slots);

	for (size_t i = 0; i < binder->pilots.count; i++)
		slots += *binder->pilots.items[i].job ? 0 : binder->pilots.items[i].slots;
	return slots;
}

static void welcome(struct binder *binder, uint64_t route, int slots)
{
	struct buffer *message = post_message(MSG_WELCOME);

	pack_varint(message, slots);
	pack_real(message, binder->options->patience_s);
	post_send(binder->socket, route, message);
}

void client_arrives(struct binder *binder, uint64_t route, struct unpack *introduction)
{
	uint64_t name = unpack_u64(introduction);

	if (!client_named(binder, name)) {
		PUSH(&binder->clients, (struct patron){ .name = name });
		pack_rest(&client_named(binder, name)->setup, introduction);
		/* Whatever kept pilots from starting may have been mended. */
		binder->failures = 0;
		binder->submit_from_s = 0;
	}

	struct patron *client = client_named(binder, name);

	errands_discard(client);
	client->route = route;
	client->heard_s = clock_s();
	welcome(binder, route, client->told_slots = slots_on_offer(binder));
}

static void forget_absent_clients(struct binder *binder)
{
	for (size_t i = 0; i < binder->pilots.count; i++) {
		struct berth *pilot = &binder->pilots.items[i];

		for (size_t k = pilot->clients.count; k--;)
			if (!client_named(binder, pilot->clients.items[k]))
				errands_forget(binder, pilot, k);
	}
}

void client_departs(struct binder *binder, struct patron *client, const char *refusal)
{
	if (refusal)
		link_refuse(binder->socket, client->route, refusal);
	errands_discard(client);
	buffer_free(&client->setup);
	*client = binder->clients.items[--binder->clients.count];
	if (clock_s() >= binder->dealing_from_s)
		forget_absent_clients(binder);
}

static void remove_pilot(struct binder *binder, struct berth *pilot, enum departure how)
{
	errands_recall(binder, pilot, how);
	free(pilot->errands.items);
	free(pilot->clients.items);
	*pilot = binder->pilots.items[--binder->pilots.count];
}

void pilot_departs(struct binder *binder, struct berth *pilot, enum departure how)
{
	struct batch_job *job = batch_find(&binder->batch, pilot->job);

	if (job)
		batch_forget(&binder->batch, job, how == LEFT_UNASKED);
	if (how == LEFT_UNASKED)
		binder->submit_from_s = fmax(binder->submit_from_s, clock_s() + PAUSE_AFTER_LOSS_S);
	remove_pilot(binder, pilot, how);
}

static struct berth read_pilot(struct unpack *introduction)
{
	struct berth pilot = { .name = unpack_u64(introduction), .heard_s = clock_s() };

	snprintf(pilot.job, sizeof pilot.job, "%s", unpack_text(introduction));
	snprintf(pilot.host, sizeof pilot.host, "%s", unpack_text(introduction));
	pilot.slots = (int)unpack_varint(introduction);
	pilot.lifetime_s = unpack_real(introduction);
	pilot.end_s = pilot.heard_s + unpack_real(introduction);
	if (unpack_varint(introduction))
		pilot.fresh_until_s = pilot.heard_s + FRESH_SHARE * pilot.lifetime_s;
	for (uint64_t count = unpack_varint(introduction); count && !introduction->failed; count--)
		PUSH(&pilot.clients, unpack_u64(introduction));
	return pilot;
}

void pilot_arrives(struct binder *binder, uint64_t route, struct unpack *introduction)
{
	struct berth pilot = read_pilot(introduction);
	struct batch_job *job = batch_find(&binder->batch, pilot.job);

	for (size_t i = binder->pilots.count; i--;)
		if (binder->pilots.items[i].name == pilot.name)
			remove_pilot(binder, &binder->pilots.items[i], LEFT_IN_TIME);
	while (rest_size(introduction) && !introduction->failed) {
		uint64_t client = unpack_u64(introduction);

		errand_found(binder, &pilot, client, unpack_varint(introduction));
	}
	if (job) {
		job->joined = binder->proven = true;
		binder->failures = 0;
	}
	pilot.route = route;
	PUSH(&binder->pilots, pilot);
	welcome(binder, route, 0);
}

void pilot_dismiss(struct binder *binder, struct berth *pilot)
{
	if (!pilot->dismissed)
		post_send(binder->socket, pilot->route, post_message(MSG_LEAVE));
	pilot->dismissed = true;
}

void roster_review(struct binder *binder, double now_s)
{
	double patience_s = binder->options->patience_s;
	int slots = slots_on_offer(binder);

	for (size_t i = binder->pilots.count; i--;) {
		struct berth *pilot = &binder->pilots.items[i];

		if (link_is_lost(binder->socket, pilot->route, now_s - pilot->heard_s, patience_s))
			pilot_departs(binder, pilot, LEFT_UNASKED);
	}
	for (size_t i = binder->clients.count; i--;) {
		struct patron *client = &binder->clients.items[i];

		if (link_is_lost(binder->socket, client->route, now_s - client->heard_s, patience_s))
			client_departs(binder, client, NULL);
		else if (client->misfits >= MOST_MISFITS && client->misfits > client->done)
			client_departs(binder, client, "most tasks outlast their pilots; raise workbind's --lifetime");
		else if (client->told_slots != slots)
			welcome(binder, client->route, client->told_slots = slots);
	}
	if (now_s >= binder->dealing_from_s)
		forget_absent_clients(binder);
}

void roster_describe(struct binder *binder, struct buffer *table)
{
	buffer_puts(table, "kind\tname\tplace\tslots\trunning\tqueued\tdone\tleft_s\n");
	for (size_t i = 0; i < binder->clients.count; i++) {
		const struct patron *client = &binder->clients.items[i];
		const char *folder = setup_unpack(unpack_all(&client->setup)).directory;

		buffer_printf(table, "client\t%" PRIx64 "\t%.*s\t0\t%d\t%d\t%" PRIu64 "\tnan\n", client->name,
			      (int)strcspn(folder, "\t\n"), folder, client->running, client->queued, client->done);
	}
	for (size_t i = 0; i < binder->pilots.count; i++) {
		const struct berth *pilot = &binder->pilots.items[i];
		const struct batch_job *job = batch_find(&binder->batch, pilot->job);

		buffer_printf(table, "pilot\t%s\t%s\t%d\t%zu\t0\t%" PRIu64 "\t%.0f\n",
			      job && job->id ? job->id : path_of("%" PRIx64, pilot->name).text, pilot->host,
			      pilot->slots, pilot->errands.count, pilot->done, pilot->end_s - clock_s());
	}
	for (size_t i = 0; i < binder->batch.jobs.count; i++) {
		const struct batch_job *job = &binder->batch.jobs.items[i];

		if (!job->joined)
			buffer_printf(table, "waiting\t%s\t-\t%d\t0\t0\t0\tnan\n", job->id ? job->id : job->tag,
				      (int)binder->options->slots);
	}
}
