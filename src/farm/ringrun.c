/* ringrun: run tasks on a ring of peers with no master. */
#include "base/duration.h"
#include "base/text.h"
#include "net/client.h"
#include "net/link.h"
#include "par/hosts.h"
#include "par/threads.h"
#include "ring/peer.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct ring_options o = { .slots = -1, .patience_s = 5 };

static const struct opt options[] = {
	OPT_TEXT(0, "name", "NAME", &o.name,
		 "The peer to start (default: the host's name), or the one to ask or stop."),
	OPT_INTEGER('j', "jobs", "N", &o.slots, 1, 4096, "Run N tasks at once (default: one for each CPU)."),
	OPT_TEXT(0, "address", "HOST[:PORT]", &o.address, "Listen there instead of on loopback."),
	OPT_LIST(0, "via", "HOST:PORT", &o.via, "Reach the ring through this peer, as well as through those in DIR."),
	OPT_CALL(0, "patience", "TIME", read_duration, &o.patience_s,
		 "Take over the tasks of a peer that is silent for TIME (default: 5)."),
	OPT_OUTPUT(&o.output),
	{ 0 },
};

static void check_name(const char *name)
{
	bool fits = *name && *name != '.' && strlen(name) < PEER_NAME_SIZE;

	for (const char *at = name; *at; at++)
		fits &= isalnum((unsigned char)*at) || strchr("._-", *at);
	if (!fits)
		cli_usage("--name %s: use up to %d letters, digits and . _ -, with no dot first", name,
			  PEER_NAME_SIZE - 1);
}

static void check_via(const char *address, bool starts)
{
	const char *colon = strchr(address, ':');
	int64_t port;

	if (!colon || !parse_integer(colon + 1, &port) || port < 1 || port > UINT16_MAX)
		cli_usage("--via %s: give HOST:PORT, as \"ringrun status\" prints it", address);
	if (starts && !o.address && !text_starts(address, "127.") && !text_starts(address, "localhost:"))
		cli_usage("--via %s needs --address HOST, by which that peer reaches this one", address);
}

static uint64_t read_run(const char *text)
{
	char *end;
	uint64_t run = strtoull(text, &end, 16);

	if (*end || !run)
		cli_usage("\"%s\" is not the name of a run; \"ringrun status\" lists them", text);
	return run;
}

static int start(const struct ring_options *given, struct error *e)
{
	struct ring_options complete = *given;

	complete.name = given->name ? given->name : host_self()->name;
	complete.slots = given->slots > 0 ? given->slots : threads_cpu_count();
	if (given->patience_s < 2 * SPREAD_S)
		cli_usage("--patience must be at least %g s", 2 * SPREAD_S);
	/* A new key would be one that the other peer refuses. */
	if (given->via.count && access(path_of("%s/key", given->folder).text, F_OK))
		return error_system(e, "--via needs a copy of the ring's key in %s/key", given->folder);
	return peer_serve(&complete, e);
}

static const struct command {
	const char *name;
	int (*run)(const struct ring_options *, struct error *e);
	int least_runs, most_runs;
} commands[] = {
	{ "start", start, 0, 0 },    { "status", ring_status, 0, 0 }, { "collect", ring_collect, 0, 1 },
	{ "drop", ring_drop, 1, 1 }, { "stop", ring_stop, 0, 0 },
};

static void obey(const char *word, const char *run)
{
	const struct command *command = commands;
	struct error e;

	while (strcmp(command->name, word))
		if (++command == commands + COUNT_OF(commands))
			cli_usage("unknown command \"%s\": give start, status, collect, drop or stop", word);
	if (!!run < command->least_runs || !!run > command->most_runs)
		cli_usage("%s %s run's name", word, run ? "takes no" : "needs a");
	if (o.name)
		check_name(o.name);
	for (size_t i = 0; i < o.via.count; i++)
		check_via(o.via.items[i], command->run == start);
	o.run = run ? read_run(run) : 0;
	if ((command->run != start && link_await_key(o.folder, "ringrun", &e)) || command->run(&o, &e))
		cli_die(&e);
}

int main(int argc, char **argv)
{
	const struct cli cli = { "run tasks for stealrun and gaopt on a ring of peers with no master",
				 "start|status|collect|drop|stop DIR [RUN]", options, 2, .max_operands = 3 };
	char **operands = cli_parse(&cli, argc, argv);

	o.folder = operands[1];
	if (!strcmp(operands[0], "client"))
		client_serve(o.folder, ring_locate, true);
	else
		obey(operands[0], operands[2]);
	return cli_finish();
}
