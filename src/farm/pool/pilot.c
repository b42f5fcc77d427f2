/* A pilot runs what the binder gives it, until it is dismissed, its lifetime is over, or the binder stays away. */
#include "base/progress.h"
#include "net/link.h"
#include "net/tenants.h"
#include "par/hosts.h"
#include "par/stop.h"
#include "pool/pool.h"
#include <stdlib.h>
#include <string.h>

/* A result is kept until a later ping shows that the binder has it. */
struct sent {
	uint64_t client, handle, ping;
	struct buffer message;
};

struct pilot {
	const struct pool_options *options;
	struct link link;
	struct tenants tenants;
	ARRAY(struct sent) unconfirmed;
	uint64_t name;
	double end_s;
	bool welcomed, leaving;
};

static void pack_holding(struct buffer *to, uint64_t client, uint64_t handle)
{
	pack_u64(to, client);
	pack_varint(to, handle);
}

static void introduce(struct pilot *pilot)
{
	const struct tenants *tenants = &pilot->tenants;
	struct buffer *message = post_message(MSG_PILOT);

	pack_u64(message, pilot->name);
	pack_text(message, pilot->options->job ? pilot->options->job : "");
	pack_text(message, host_self()->name);
	pack_varint(message, tenants->slots);
	pack_real(message, pilot->options->lifetime_s);
	pack_real(message, pilot->end_s - clock_s());
	pack_varint(message, !pilot->welcomed);
	pack_varint(message, tenants->all.count);
	for (size_t i = 0; i < tenants->all.count; i++)
		pack_u64(message, tenants->all.items[i].name);
	for (size_t i = 0; i < tenants->all.count; i++)
		for (size_t k = 0; k < tenants->all.items[i].handles.count; k++)
			pack_holding(message, tenants->all.items[i].name, tenants->all.items[i].handles.items[k]);
	for (size_t i = 0; i < pilot->unconfirmed.count; i++)
		pack_holding(message, pilot->unconfirmed.items[i].client, pilot->unconfirmed.items[i].handle);
	post_send(pilot->link.socket, 0, message);
	for (size_t i = 0; i < pilot->unconfirmed.count; i++) {
		pilot->unconfirmed.items[i].ping = pilot->link.pings + 1;
		post_send(pilot->link.socket, 0, &pilot->unconfirmed.items[i].message);
	}
}

static void obey(struct pilot *pilot, int kind, struct unpack *message)
{
	if (kind == MSG_WELCOME) {
		unpack_varint(message);
		pilot->link.patience_s = unpack_real(message);
	}
	pilot->welcomed = true;
	pilot->leaving |= kind == MSG_LEAVE;

	uint64_t client = unpack_u64(message);
	struct tenant *tenant = tenants_find(&pilot->tenants, client);

	if (kind == MSG_SETUP && !tenant) {
		tenants_admit(&pilot->tenants, client, *message, NULL);
	} else if (kind == MSG_RUN && tenant) {
		uint64_t handle = unpack_varint(message);

		tenants_run(&pilot->tenants, tenant, handle, *message);
	} else if (kind == MSG_FORGET) {
		tenants_evict(&pilot->tenants, client);
	}
}

static void forget_confirmed(struct pilot *pilot)
{
	struct sent *sent = pilot->unconfirmed.items;
	size_t count = 0;

	while (count < pilot->unconfirmed.count && sent[count].ping <= pilot->link.pongs)
		buffer_free(&sent[count++].message);
	pilot->unconfirmed.count -= count;
	if (count)
		memmove(sent, sent + count, pilot->unconfirmed.count * sizeof *sent);
}

/* What ends once we have been signalled may have been signalled too, and so is left to be run again. */
static void report(struct pilot *pilot)
{
	struct outcome outcome;
	int got;

	while ((got = tenants_next(&pilot->tenants, &outcome)) > 0 && !stop_requested()) {
		struct sent sent = { outcome.tenant, outcome.handle, .ping = pilot->link.pings + 1 };

		pack_varint(&sent.message, MSG_RAN);
		pack_holding(&sent.message, outcome.tenant, outcome.handle);
		pack_rest(&sent.message, &outcome.result);
		post_send(pilot->link.socket, 0, &sent.message);
		PUSH(&pilot->unconfirmed, sent);
	}
	pilot->leaving |= got < 0;
}

static int work(struct pilot *pilot, struct error *e)
{
	struct unpack message;

	for (;;) {
		for (int kind; (kind = link_receive(&pilot->link, &message));)
			obey(pilot, kind, &message);
		forget_confirmed(pilot);
		report(pilot);
		if (pilot->leaving || stop_requested() || clock_s() >= pilot->end_s)
			return 0;

		int news = link_tend(&pilot->link);

		if (news < 0)
			return error_set(e, "%s: no binder with this key has answered for %g s at %s",
					 pilot->link.folder, pilot->link.patience_s,
					 *pilot->link.address.text ? pilot->link.address.text : "all");
		if (news)
			introduce(pilot);
		tenants_prepare_wait(&pilot->tenants);
		link_wait(&pilot->link, pilot->tenants.watch.items, pilot->tenants.watch.count,
			  pilot->end_s - clock_s());
	}
}

int pilot_serve(const struct pool_options *options, struct error *e)
{
	struct pilot pilot = { .options = options,
			       .link = { pool_locate, options->folder, .patience_s = options->patience_s },
			       .tenants.slots = (int)options->slots,
			       .name = random_name(),
			       .end_s = clock_s() + options->lifetime_s };

	if (link_await_key(options->folder, "workbind", e))
		return -1;
	stop_catch();

	int status = work(&pilot, e);
	struct buffer *farewell = post_message(MSG_BYE);

	/* First, so that a task is never running here and elsewhere at once. */
	tenants_close(&pilot.tenants);
	pack_varint(farewell, clock_s() >= pilot.end_s);
	link_close(&pilot.link, farewell);
	post_end();
	return status;
}
