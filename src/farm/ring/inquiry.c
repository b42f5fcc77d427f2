/* The commands that ask a peer. */
#include "base/progress.h"
#include "io/output.h"
#include "net/link.h"
#include "par/nap.h"
#include "ring/journal.h"
#include "ring/ring.h"
#include "task/wire.h"
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define FIRST_TRY_S 0.5
#define POLL_S 0.1
#define STOP_POLL_S 0.01

static text_list peer_homes(const struct ring_options *options)
{
	struct path peers = path_of("%s/peers", options->folder);
	text_list homes = { 0 };

	if (!options->name)
		return private_list(peers.text, "");
	if (!access(path_of("%s/%s", peers.text, options->name).text, F_OK))
		PUSH(&homes, alloc_printf("%s/%s", peers.text, options->name));
	return homes;
}

static text_list addresses_of(const struct ring_options *options)
{
	text_list homes = peer_homes(options), addresses = { 0 };

	for (size_t i = 0; i < options->via.count; i++)
		PUSH(&addresses, alloc_text(options->via.items[i]));
	for (size_t i = 0; i < homes.count; i++) {
		struct path address = private_line(path_of("%s/address", homes.items[i]).text);

		if (*address.text)
			PUSH(&addresses, alloc_text(address.text));
	}
	text_list_free(&homes);
	return addresses;
}

text_list ring_contacts(const struct ring_options *options)
{
	return addresses_of(&(struct ring_options){ .folder = options->folder, .via = options->via });
}

/* The folder is read again for each try, since peers may just be starting. */
static int ask(const struct ring_options *options, const struct buffer *question, double patience_s,
	       struct buffer *answer, struct error *e)
{
	int kind = 0;

	for (double until_s = clock_s() + patience_s, try_s = FIRST_TRY_S; !kind && clock_s() < until_s;) {
		text_list addresses = addresses_of(options);

		if (addresses.count) {
			kind = post_ask(&addresses, question, fmin(try_s, fmax(FIRST_TRY_S, until_s - clock_s())),
					answer);
			try_s *= 2;
		} else {
			nap_s(STOP_POLL_S);
		}
		text_list_free(&addresses);
	}
	if (kind)
		return 0;
	if (options->name)
		return error_set(e, "%s: no peer named %s answers", options->folder, options->name);
	return error_set(e, "%s: no peer with this key answers", options->folder);
}

struct path ring_locate(const char *folder)
{
	struct buffer answer = { 0 };

	ask(&(struct ring_options){ .folder = folder }, post_message(MSG_MEMBERS), 3 * FIRST_TRY_S, &answer,
	    &(struct error){ "" });

	struct unpack members = unpack_all(&answer);
	struct path address = path_of("%s", unpack_text(&members));

	buffer_free(&answer);
	return address;
}

int ring_status(const struct ring_options *options, struct error *e)
{
	struct buffer table = { 0 };
	int status = ask(options, post_message(MSG_STATUS), STARTUP_PATIENCE_S, &table, e);

	if (!status)
		fputs(table.data, stdout);
	buffer_free(&table);
	return status;
}

static int no_such_run(const struct ring_options *options, uint64_t run, struct error *e)
{
	if (!run)
		return error_set(e, "%s: the ring holds no run", options->folder);
	return error_set(e, "%s: the ring holds no run %" PRIx64 "; \"ringrun status\" lists them", options->folder,
			 run);
}

int ring_drop(const struct ring_options *options, struct error *e)
{
	struct buffer *question = post_message(MSG_DROP), answer = { 0 };

	pack_u64(question, options->run);

	int status = ask(options, question, STARTUP_PATIENCE_S, &answer, e);

	if (!status && !*answer.data)
		status = no_such_run(options, options->run, e);
	buffer_free(&answer);
	return status;
}

struct harvest {
	uint64_t run, printed, failed, total;
	bool is_known, sealed, may_grow;
};

static void print_results(struct harvest *harvest, struct unpack answer, FILE *out)
{
	if (!(harvest->is_known = rest_size(&answer)))
		return;
	harvest->run = unpack_u64(&answer);
	harvest->sealed = unpack_varint(&answer);
	harvest->may_grow = unpack_varint(&answer);
	harvest->total = unpack_varint(&answer);
	for (struct fact fact; fact_unpack(&answer, &fact); harvest->printed++) {
		struct task_result result = wire_get_result(&fact.body);

		fwrite(result.out.bytes, 1, result.out.size, out);
		fwrite(result.err.bytes, 1, result.err.size, stderr);
		harvest->failed += task_failed(&result);
		progress_add(1);
	}
	fflush(out);
}

/* A peer may lag behind the others, so bad news is believed only when it lasts. */
static int gather(const struct ring_options *options, struct harvest *harvest, struct output *out, struct error *e)
{
	struct buffer answer = { 0 };
	int status = 0;

	for (double hopeful_s = clock_s(); !status && !(harvest->sealed && harvest->printed == harvest->total);) {
		struct buffer *question = post_message(MSG_FETCH);
		uint64_t before = harvest->printed;

		pack_u64(question, harvest->run);
		pack_varint(question, harvest->printed);
		if ((status = ask(options, question, harvest->is_known ? DEFAULT_PATIENCE_S : STARTUP_PATIENCE_S,
				  &answer, e)))
			break;
		print_results(harvest, unpack_all(&answer), out->file);
		status = output_check(out, e);
		if (harvest->is_known && (harvest->sealed || harvest->may_grow || harvest->printed < harvest->total))
			hopeful_s = clock_s();
		else if (clock_s() - hopeful_s > STARTUP_PATIENCE_S / 2)
			status = harvest->is_known
					 ? error_set(e, "the launcher left after handing over only %" PRIu64 " tasks",
						     harvest->total)
					 : no_such_run(options, harvest->run, e);
		if (harvest->printed == before)
			nap_s(POLL_S);
	}
	buffer_free(&answer);
	return status;
}

int ring_collect(const struct ring_options *options, struct error *e)
{
	struct harvest harvest = { .run = options->run };
	struct output *out = output_open(options->output, OUTPUT_TEXT, e);

	progress_start("tasks", 0);
	if (!out || gather(options, &harvest, out, e) || output_commit(out, e))
		return -1;
	progress_end();
	return harvest.failed ? error_set(e, "%" PRIu64 " of %" PRIu64 " tasks failed", harvest.failed, harvest.total)
			      : 0;
}

static bool tell_to_stop(const char *address, double patience_s)
{
	struct buffer answer = { 0 };
	int kind = post_ask(&(text_list){ &address, 1, 1 }, post_message(MSG_STOP), patience_s, &answer);

	buffer_free(&answer);
	return kind;
}

/* A peer that has not joined yet is known by its lock. */
static int stop_at_home(const char *home, struct error *e)
{
	double until_s = clock_s() + DEFAULT_PATIENCE_S;
	bool told = false;
	int locked;

	while (!(locked = private_lock(home, e)) && clock_s() < until_s) {
		told = told || tell_to_stop(private_line(path_of("%s/address", home).text).text, FIRST_TRY_S);
		nap_s(STOP_POLL_S);
	}
	return locked > 0 ? 0 : locked ? -1 : error_set(e, "%s: the peer has not stopped", home);
}

int ring_stop(const struct ring_options *options, struct error *e)
{
	struct ring_options anyone = { .folder = options->folder, .via = options->via };
	struct buffer answer = { 0 };
	text_list homes = peer_homes(options);
	int status =
		ask(&anyone, post_message(MSG_MEMBERS), homes.count ? 3 * FIRST_TRY_S : STARTUP_PATIENCE_S, &answer, e);
	struct unpack members = unpack_all(&answer);
	size_t found = homes.count;

	status = found ? 0 : status;
	for (unpack_text(&members); rest_size(&members);) {
		const char *name = unpack_text(&members), *address = unpack_text(&members);
		bool is_meant = !options->name || !strcmp(name, options->name);
		bool is_at_home =
			!strcmp(address, private_line(path_of("%s/peers/%s/address", options->folder, name).text).text);

		found += is_meant;
		if (is_meant && !tell_to_stop(address, is_at_home ? FIRST_TRY_S : STARTUP_PATIENCE_S) && !is_at_home)
			status = error_set(e, "%s at %s does not answer", name, address);
	}
	for (size_t i = 0; i < homes.count; i++)
		status |= stop_at_home(homes.items[i], e);
	text_list_free(&homes);
	buffer_free(&answer);
	return status || found ? status : error_set(e, "%s: there is no peer named %s", options->folder, options->name);
}
