/* gaopt's command line. */
#pragma once
#include "evaluator/evaluator.h"
#include "search/method.h"
#include "task/relay.h"

struct options {
	struct problem problem;
	struct evaluator_options evaluator;
	const char *output, *log, *plot, *start, *filter, *filter_worker;
	int64_t objectives, constraints, budget, stagnation, slots, tries, batch, population, islands, seed;
	double target, time_s, timeout_s;
	int method;
	bool sync, gpus;
	struct relay_options relay;
};

/* Exits on bad usage. */
void options_parse(struct options *, int argc, char **argv);

/* The method that the options ask for, once the problem is settled.  Exits if it does not suit the problem. */
method_maker *options_method(const struct options *);
