#include "base/alloc.h"
#include "base/progress.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

struct phase {
	const char *name, *unit;
	double time_s, amount;
};

static ARRAY(struct phase) phases;
static size_t present;
static double since_s;

void stats_phase(const char *name)
{
	double now_s = clock_s();

	if (phases.count)
		phases.items[present].time_s += now_s - since_s;
	since_s = now_s;
	for (present = 0; present < phases.count; present++)
		if (!strcmp(phases.items[present].name, name))
			return;
	PUSH(&phases, (struct phase){ .name = name });
}

void stats_work(double amount, const char *unit)
{
	if (!phases.count)
		stats_phase("run");
	phases.items[present].amount += amount;
	phases.items[present].unit = unit;
}

static double seconds_of(struct timeval t)
{
	return (double)t.tv_sec + 1e-6 * (double)t.tv_usec;
}

void stats_print(void)
{
	const char *tool = program_invocation_short_name;
	struct rusage usage;
	double total_s = 0;

	stats_phase(phases.count ? phases.items[present].name : "run");
	progress_erase();
	for (const struct phase *p = phases.items; p < phases.items + phases.count; p++) {
		total_s += p->time_s;
		if (p->unit)
			fprintf(stderr, "%s: %-14s %9.3f s  %.6g %s, %.4g %s/s\n", tool, p->name, p->time_s, p->amount,
				p->unit, p->amount / p->time_s, p->unit);
		else if (p->time_s >= 0.0005)
			fprintf(stderr, "%s: %-14s %9.3f s\n", tool, p->name, p->time_s);
	}
	getrusage(RUSAGE_SELF, &usage);
	fprintf(stderr, "%s: %-14s %9.3f s  %.3f s of CPU, %.0f MB at most\n", tool, "total", total_s,
		seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), 1.024e-3 * (double)usage.ru_maxrss);
}
