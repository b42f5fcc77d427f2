/* Pacing a batch of cells, and the rows of text that come of it. */
#pragma once
#include "base/buffer.h"
#include "pace/batch.h"

enum report { REPORT_NOTHING, REPORT_TRACE, REPORT_BIOMARKERS };

/* The run ends when the stimulus after its last beat is due. */
struct pacing {
	const struct cell *cell;
	const struct cell_change *changes; /* common to all cells */
	double dt_ms;
	struct cell_protocol protocol;
	bool level_in_a_per_f;
	int64_t beats, skipped_beats;

	enum report report;
	double sample_ms;
	ARRAY(int) recorded; /* variables of the model */
};

/* One cell's rows, each of which starts with its label unless that is NULL. */
struct rows {
	char *label;
	struct buffer text;
	FILE *file; /* where they go as they come; NULL to keep them */
};

/* When a beat's stimulus starts, counting beats from 0. */
int64_t pacing_onset(const struct pacing *, int64_t beat);

/* Step to that step, with the stimulus on where the protocol says. */
void pacing_advance(const struct pacing *, struct batch *, int64_t step);

/* End a beat.  Returns its biomarkers in mV and ms, which the caller frees; or NULL if a cell has blown up. */
struct biomarkers *pacing_end_beat(struct batch *, const struct rows *, struct error *);

void pacing_heading(const struct pacing *, FILE *);

/* The whole run, for a batch that is ready. */
int pacing_run(const struct pacing *, struct batch *, struct rows *, struct error *);

/* A ready batch of the one cell with the common changes. */
struct batch *pacing_single(const struct pacing *, struct error *);
