/* schedplan's commands.  Each writes its result to request->out, draws on request->svg, and reports on stderr. */
#pragma once
#include <stdio.h>

#include "base/cli.h"
#include "formats/roster.h"

enum method { METHOD_BEST, METHOD_GA };

struct request {
	char **operands;             /* those after the command's name, without WORKERS */
	ARRAY(size_t) worker_counts; /* -k */
	struct roster roster;        /* WORKERS, or the first of -k */
	FILE *out, *svg;             /* svg may be NULL */
	bool contiguous, lag;
	const char *fit, *from, *throughput;
	text_list sweeps, sets;
	int64_t samples, seed;
	double steps, balance; /* NAN: not given */
	int method;
};

int command_split(const struct request *, struct error *e);
int command_group(const struct request *, struct error *e);
int command_map(const struct request *, struct error *e);
int command_rebalance(const struct request *, struct error *e);
int command_replay(const struct request *, struct error *e);
int command_predict(const struct request *, struct error *e);

/* The line that every command ends with. */
static inline void report_plan(double makespan, double bound, double imbalance, bool optimal)
{
	cli_note("makespan %.10g, lower bound %.10g, imbalance %.4f%s", makespan, bound, imbalance,
		 optimal ? " (optimal)" : "");
}

/* The slowest worker's time over the time of a perfectly even share. */
static inline double imbalance_of(double slowest, double even)
{
	return even > 0 ? slowest / even : 1;
}
