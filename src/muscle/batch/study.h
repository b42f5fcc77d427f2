/* What huxley-gpu is asked to solve: models, histories, and which goes with which. */
#pragma once
#include "base/buffer.h"
#include "bridge/law.h"
#include "io/table.h"

/* Names, ready to be written as cells. */
struct labels {
	const char *heading; /* NULL if there is no such column */
	FILE *stream;
	char *text;
	size_t size;
	ARRAY(size_t) starts;
};
void labels_add(struct labels *, const char *name);
const char *labels_get(const struct labels *, size_t i);
void labels_free(struct labels *);

struct study {
	struct huxley_setup setup;
	ARRAY(struct huxley_law) laws;
	ARRAY(double) reaches_nm; /* of each law */
	ARRAY(struct history_row) rows;
	ARRAY(int64_t) history_ends;
	struct labels law_labels, history_labels;
	bool paired; /* law i has history i; else every law has every history */
};

/* One law from the setup if path is NULL; else one for each row of that table. */
int study_read_models(struct study *, const char *path, struct error *e);

enum { HISTORY_T, HISTORY_ACTIVATION, HISTORY_STRETCH, HISTORY_MODEL, HISTORY_TRIAL };
struct table *history_open(const char *path, struct error *e);

/* Check and take the table's present row, which follows the time previous_s. */
int history_take_row(struct table *, const struct huxley_curves *, double previous_s, struct history_row *,
		     struct error *e);

/* The rest of the table.  The rows of different models may be mixed. */
int study_read_histories(struct study *, struct table *, struct error *e);

/* A case is one law with one history. */
struct study_case {
	size_t law, history;
	int64_t first_row, row_count;
};
size_t study_case_count(const struct study *);
struct study_case study_case(const struct study *, size_t i);
double study_steps(const struct study *);
