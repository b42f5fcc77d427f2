/* What scan.c, which takes single trees, shares with scan_runs.c. */
#pragma once
#include "scan/ledger.h"
#include "scan/values.h"
#include "shape/kernels.h"

enum { DEFERRED_RUNS_MAX = 64 };

struct scanner {
	struct consumer consumer;
	const struct question *question;
	struct ledger *ledger;
	const struct slice_kernels *kernels;
	const struct tree_kernels *tree_kernels;
	struct terms terms;
	struct values *values; /* of the section's catalog; NULL if its trees must be taken one by one */
	uint32_t sections;
	bool saw_single_trees;
};

struct run_start {
	double rest_value;
	uint64_t position;
};

struct worker {
	struct ledger ledger;
	struct outcome *outcome; /* of the order at hand, with its limits in doubles */
	double least_cut, greatest_cut, thresholds[THRESHOLDS_MAX];
	long double sum; /* not yet in the outcome */

	/* Long runs wait, so that they pass over each page together. */
	struct run_list deferred;
	struct run_start starts[DEFERRED_RUNS_MAX];

	struct weighed_head *weighed_heads;
	struct scales scales;
	struct buffer sparse6;
};

void turn_to_order(const struct scanner *, struct worker *, int order);
void update_cuts(const struct scanner *, struct worker *);

/* Count a tree if its value is among the best.  Returns its row if that wants the tree itself, from keep_in(). */
struct row *count_in(struct ranking *, const struct exact *value, struct position);
void keep_in(struct worker *, const struct ranking *, struct row *, const struct exact *value, const struct tree *,
	     struct position);

int scan_run(struct consumer *, struct lane *, const struct run *);
void scan_deferred(const struct scanner *, struct lane *);
