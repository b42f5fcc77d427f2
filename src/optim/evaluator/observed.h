/* Measurements, and how well a simulated table fits them. */
#pragma once
#include "base/cli.h"
#include "base/map.h"
#include "io/table.h"

enum metric { METRIC_RMSE, METRIC_NSE, METRIC_KGE };
#define METRIC_NAMES "rmse|nse|kge"

struct observed {
	enum metric metric;
	size_t series, rows;
	bool keyed;             /* by the last of the columns; if not, rows pair off in order */
	bool numeric;           /* the keys are numbers, between which a simulation is interpolated */
	struct column *columns; /* what a simulated table must have: the series, then the key */
	ARRAY(double) values;   /* by row: each series (NaN where not measured), then the key or its number in names */
	struct map names;
	uint64_t fingerprint;
};

/* The series are the chosen columns or else all that hold numbers, but for the key. */
int observed_read(struct observed *, const char *path, const text_list *chosen, enum metric, struct error *e);

/* One score for each series, from a table that was opened with the columns. */
int observed_score(const struct observed *, struct table *simulated, double *scores, struct error *e);
