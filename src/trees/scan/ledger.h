/* What a scan has found, order by order. */
#pragma once
#include "base/map.h"
#include "index/index.h"
#include "scan/coverage.h"
#include "scan/ranking.h"
#include <stdio.h>

enum { THRESHOLDS_MAX = 64, TOP_MAX = 10000 };

enum report { REPORT_BEST, REPORT_LIST, REPORT_SUMMARY };

struct question {
	struct index index;
	enum report report;
	size_t top;
	int threshold_count;
	double thresholds[THRESHOLDS_MAX];
};

struct outcome {
	int order;
	uint64_t scanned;
	struct coverage coverage;
	struct ranking least;

	/* For a summary. */
	struct ranking greatest; /* of negated values */
	struct exact sum;
	uint64_t below[THRESHOLDS_MAX];
};

/* Starts zeroed. */
struct ledger {
	struct map orders;
	ARRAY(struct outcome *) outcomes;
};

void ledger_free(struct ledger *);

/* New if need be. */
struct outcome *ledger_outcome(struct ledger *, const struct question *, int order);

/* All but the coverage, for another thread or rank to add to its own. */
void ledger_pack(const struct ledger *, struct buffer *);
void ledger_add_packed(struct ledger *, const struct question *, const struct buffer *);

/* The report, by rising order.  After it the ledger can only be freed. */
void ledger_print(struct ledger *, const struct question *, FILE *);

/* "1.5,2" into the question, and back. */
int thresholds_parse(const char *text, struct question *, struct error *e);
void thresholds_put(const struct question *, struct buffer *);
