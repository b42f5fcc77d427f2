/* What cellrun was asked, and the pacing that it comes to.  Bad usage ends the tool here. */
#pragma once
#include "pace/restitution.h"

struct request {
	struct cell_choice choice;
	struct cell_protocol protocol; /* NaN where the file's own should hold */
	double dt_ms, sample_ms;
	int64_t beats, skipped_beats, threads;
	text_list sets, scales, recorded;
	const char *stimulus, *s2, *cells_path, *state_path, *save_path, *output_path;
	bool biomarkers, restitution, list;
	int device;
};

void request_parse(struct request *, int argc, char **argv);

/* Opens the model, and settles the step and the precision. */
struct pacing request_pacing(struct request *);
struct intervals request_intervals(const struct request *, const struct pacing *);
