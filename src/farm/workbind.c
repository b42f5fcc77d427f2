/* workbind: keep a pool of pilot jobs for stealrun and gaopt. */
#include "base/duration.h"
#include "net/client.h"
#include "net/protocol.h"
#include "par/threads.h"
#include "pool/pool.h"
#include <string.h>

#define DEFAULT_LIFETIME_S 3600
#define MOST_PILOTS 10000
enum { DEFAULT_BATCH_PILOTS = 10 };

static struct pool_options o = { .most = -1, .slots = -1, .idle_s = 30, .patience_s = DEFAULT_PATIENCE_S };

static const struct opt options[] = {
	OPT_FLAG(0, "local", &o.local, "Start pilots as processes on this host."),
	OPT_FLAG(0, "slurm", &o.slurm, "Submit pilots with sbatch, and give it the flags after --."),
	OPT_TEXT(0, "submit", "COMMAND", &o.submit, "Submit pilots by COMMAND SCRIPT, which prints the job's id."),
	OPT_TEXT(0, "cancel", "COMMAND", &o.cancel, "Cancel those by COMMAND ID."),
	OPT_TEXT(0, "address", "HOST[:PORT]", &o.address, "Listen there instead of on loopback."),
	OPT_INTEGER(0, "min", "N", &o.least, 0, MOST_PILOTS, "Keep N pilots even when there is no work."),
	OPT_INTEGER(0, "max", "N", &o.most, 1, MOST_PILOTS,
		    "Have at most N pilots (default: 10; with --local, enough for the CPUs)."),
	OPT_INTEGER('j', "jobs", "N", &o.slots, 1, 4096,
		    "Slots of each pilot (default: 1; for a worker started by hand, its CPUs)."),
	OPT_CALL(0, "lifetime", "TIME", read_duration, &o.lifetime_s,
		 "End a pilot after TIME: seconds, or as in 1h30m (default: 1h; by hand, never)."),
	OPT_CALL(0, "idle", "TIME", read_duration, &o.idle_s,
		 "Keep pilots for TIME after demand has fallen (default: 30)."),
	OPT_CALL(0, "patience", "TIME", read_duration, &o.patience_s,
		 "Give up on a binder, pilot or client that is silent for TIME (default: 60)."),
	OPT_TEXT(0, "job", "TAG", &o.job, NULL),
	{ 0 },
};

static int start(struct error *e)
{
	bool queues = o.slurm || o.submit, submits = queues || o.local;

	if (o.local + o.slurm + !!o.submit > 1)
		cli_usage("give only one of --local, --slurm and --submit");
	if (!o.submit != !o.cancel)
		cli_usage("--submit and --cancel go together");
	if (queues && !o.address)
		cli_usage("--%s needs --address HOST, by which pilots on other hosts reach this one",
			  o.slurm ? "slurm" : "submit");
	if (!submits && (o.least || o.most > 0))
		cli_usage("--min and --max need --local, --slurm or --submit");
	if (o.patience_s < 4 * PING_INTERVAL_S)
		cli_usage("--patience must be at least %g s", 4 * PING_INTERVAL_S);
	o.slots = o.slots > 0 ? o.slots : 1;
	if (o.most < 0)
		o.most = (int64_t)fmax(o.least, queues    ? DEFAULT_BATCH_PILOTS
						: o.local ? ceil((double)threads_cpu_count() / o.slots)
							  : 0);
	if (o.least > o.most)
		cli_usage("--min is above --max");
	/* With no pilots of its own, it is the workers' lifetimes that tasks must fit. */
	if (submits && !o.lifetime_s)
		o.lifetime_s = DEFAULT_LIFETIME_S;
	return binder_serve(&o, e);
}

static int work(struct error *e)
{
	o.slots = o.slots > 0 ? o.slots : threads_cpu_count();
	o.lifetime_s = o.lifetime_s ? o.lifetime_s : INFINITY;
	return pilot_serve(&o, e);
}

int main(int argc, char **argv)
{
	const struct cli cli = { "keep an elastic pool of pilot jobs for stealrun and gaopt",
				 "start|worker|status|stop DIR [-- submit flag ...]", options, 2, .max_operands = -1 };
	char **operands = cli_parse(&cli, argc, argv);
	const char *command = operands[0];
	struct error e;
	int status = 0;

	o.folder = operands[1];
	o.submit_flags = operands + 2;
	if (operands[2] && !o.slurm && !o.submit)
		cli_usage("unexpected argument \"%s\": flags after -- are for --slurm or --submit", operands[2]);
	if (!strcmp(command, "start"))
		status = start(&e);
	else if (!strcmp(command, "worker"))
		status = work(&e);
	else if (!strcmp(command, "status"))
		status = pool_status(&o, &e);
	else if (!strcmp(command, "stop"))
		status = pool_stop(&o, &e);
	else if (!strcmp(command, "client"))
		client_serve(o.folder, pool_locate, false);
	else
		cli_usage("unknown command \"%s\": give start, worker, status or stop", command);
	if (status)
		cli_die(&e);
	return cli_finish();
}
