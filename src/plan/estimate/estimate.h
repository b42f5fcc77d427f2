/* The costs of all of a sweep's tasks, from the run times of a sample of them (Dorofeeva et al. 2016). */
#pragma once
#include "base/cli.h"
#include "formats/loads.h"

/* The options that stealrun was given. */
struct sample_run {
	const char *log;
	const text_list *axes;
	uint64_t samples; /* 0: as many as the log's greatest Seq */
	uint64_t seed;
};

struct estimate_report {
	size_t used, failed;
	double median_error, worst_error; /* relative, of each sample as the others predict it */
};

int estimate_costs(const struct sample_run *, cost_list *seconds, struct estimate_report *, struct error *e);
