/* The binder's loop, and the commands that talk to it. */
#include "pool/binder.h"
#include "base/progress.h"
#include "par/nap.h"
#include "par/stop.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REVIEW_INTERVAL_S 0.1
#define REGROUP_S (3 * PING_INTERVAL_S)
#define STOP_PATIENCE_S 90
#define STOP_POLL_S 0.01

struct path pool_locate(const char *folder)
{
	return private_line(path_of("%s/address", folder).text);
}

static void hear_client(struct binder *binder, struct patron *client, int kind, struct unpack *message)
{
	client->heard_s = clock_s();
	if (kind == MSG_TASK || kind == MSG_TASK_AGAIN)
		errand_queue(binder, client, message, kind == MSG_TASK_AGAIN);
	else if (kind == MSG_BYE)
		client_departs(binder, client, NULL);
}

static void hear_pilot(struct binder *binder, struct berth *pilot, int kind, struct unpack *message)
{
	pilot->heard_s = clock_s();
	if (kind == MSG_RAN)
		errand_done(binder, pilot, message);
	else if (kind == MSG_BYE)
		pilot_departs(binder, pilot,
			      unpack_varint(message) ? LEFT_AT_END_OF_LIFE
			      : pilot->dismissed     ? LEFT_IN_TIME
						     : LEFT_UNASKED);
}

static void answer(struct binder *binder, uint64_t route, int question)
{
	struct buffer *message = post_message(MSG_ANSWER);

	if (question == MSG_STATUS)
		roster_describe(binder, message);
	post_send(binder->socket, route, message);
}

/* Returns false once it is told to stop. */
static bool hear_all(struct binder *binder)
{
	struct unpack message;
	uint64_t route;

	for (int kind; (kind = post_receive(binder->socket, &route, &message));) {
		struct patron *client = client_at(binder, route);
		struct berth *pilot = client ? NULL : pilot_at(binder, route);

		if (kind == MSG_PING)
			link_answer_ping(binder->socket, route, client || pilot, &message);
		if (client)
			hear_client(binder, client, kind, &message);
		else if (pilot)
			hear_pilot(binder, pilot, kind, &message);
		else if (kind == MSG_CLIENT)
			client_arrives(binder, route, &message);
		else if (kind == MSG_PILOT && clock_s() >= binder->pilots_from_s)
			pilot_arrives(binder, route, &message);
		else if (kind == MSG_STATUS || kind == MSG_STOP)
			answer(binder, route, kind);
		if (kind == MSG_STOP)
			return false;
	}
	return !stop_requested();
}

static void bind_work(struct binder *binder)
{
	for (double review_s = 0; hear_all(binder);) {
		double now_s = clock_s();
		bool has_more = false;

		if (now_s >= review_s) {
			roster_review(binder, now_s);
			review_s = now_s + REVIEW_INTERVAL_S;
		}
		if (now_s >= binder->dealing_from_s) {
			errands_deal(binder, now_s);
			has_more = pool_resize(binder, now_s);
		}
		post_wait(binder->socket, NULL, 0, has_more ? 0 : review_s - now_s);
	}
}

static void disband(struct binder *binder)
{
	unlink(path_of("%s/address", binder->options->folder).text);
	for (size_t i = 0; i < binder->pilots.count; i++)
		pilot_dismiss(binder, &binder->pilots.items[i]);
	while (binder->clients.count)
		client_departs(binder, binder->clients.items, "the pool was stopped");
	batch_close(&binder->batch);
	post_close(binder->socket, true);
	post_end();
}

/* Pilots start in other folders, and Slurm's jobs are named after this one. */
static int settle_folder(struct pool_options *options, struct error *e)
{
	const char *whole = realpath(options->folder, NULL);

	if (!whole)
		return error_system(e, "%s", options->folder);
	options->folder = whole;
	return 0;
}

int binder_serve(const struct pool_options *given, struct error *e)
{
	struct pool_options options = *given;
	struct binder binder = { .options = &options };
	struct path address;

	if (post_start(given->folder, true, e) || settle_folder(&options, e))
		return -1;

	int locked = private_lock(options.folder, e);

	if (locked <= 0)
		return locked ? -1 : error_set(e, "%s: a binder is running there already", given->folder);
	if (*pool_locate(options.folder).text) {
		binder.pilots_from_s = clock_s() + REGROUP_S;
		binder.dealing_from_s = binder.pilots_from_s + REGROUP_S;
	}
	stop_catch();
	if (batch_open(&binder.batch, &options, e) ||
	    !(binder.socket = post_listen(options.address, path_of("%s/address", options.folder).text, &address, e)))
		return -1;
	bind_work(&binder);
	disband(&binder);
	return 0;
}

static int ask_binder(const char *folder, int question, double patience_s, struct buffer *answer)
{
	struct path address;
	double until_s = clock_s() + patience_s;

	while (!*(address = pool_locate(folder)).text && clock_s() < until_s)
		nap_s(STOP_POLL_S);
	return post_ask(&(text_list){ (const char *[]){ address.text }, 1, 1 }, post_message(question),
			until_s - clock_s(), answer);
}

int pool_status(const struct pool_options *options, struct error *e)
{
	struct buffer table = { 0 };

	if (link_await_key(options->folder, "workbind", e))
		return -1;
	if (!ask_binder(options->folder, MSG_STATUS, STARTUP_PATIENCE_S, &table))
		return error_set(e, "%s: no binder with this key answers", options->folder);
	fputs(table.data, stdout);
	buffer_free(&table);
	return 0;
}

/* Whoever holds the lock cancels the jobs: the binder, or we if it has died. */
int pool_stop(const struct pool_options *given, struct error *e)
{
	struct pool_options options = *given;
	struct buffer answer = { 0 };
	struct batch batch;
	bool asked = false;
	int locked;

	if (link_await_key(options.folder, "workbind", e) || settle_folder(&options, e))
		return -1;
	for (double until_s = clock_s() + STOP_PATIENCE_S; !(locked = private_lock(options.folder, e));) {
		if (clock_s() > until_s)
			return error_set(e, "%s: the binder has not stopped within %d s", given->folder,
					 STOP_PATIENCE_S);
		asked = asked || ask_binder(options.folder, MSG_STOP, 1, &answer);
		nap_s(STOP_POLL_S);
	}
	/* Where locks hold only within a host, the binder may be alive on another. */
	if (!asked && *pool_locate(options.folder).text)
		ask_binder(options.folder, MSG_STOP, 1, &answer);
	buffer_free(&answer);
	if (locked < 0 || batch_open(&batch, &options, e))
		return -1;
	batch_close(&batch);
	unlink(path_of("%s/address", options.folder).text);
	return 0;
}
