#include "pace/step_size.h"
#include <stdlib.h>

enum { MOST_HALVINGS = 4 };

#define LONGEST_MS 1000.0
/* In a first-order method, the error is twice what halving the step changes. */
#define TOLERABLE_CHANGE_MS 0.4

/* 0 if the beat has none; NaN if it cannot be computed with this step. */
static double first_apd90_ms(struct pacing p, double dt_ms)
{
	struct error e;
	double apd90_ms = NAN;

	p.dt_ms = dt_ms;
	p.beats = 0;
	p.report = REPORT_NOTHING;
	p.protocol.start_ms = fmin(p.protocol.start_ms, LONGEST_MS);
	p.protocol.bcl_ms = fmin(p.protocol.bcl_ms, LONGEST_MS);

	struct batch *b = pacing_single(&p, &e);

	if (b && pacing_run(&p, b, NULL, &e) == 0) {
		p.beats = 1;
		pacing_advance(&p, b, pacing_onset(&p, 1));

		struct biomarkers *beat = pacing_end_beat(b, NULL, &e);

		if (beat)
			apd90_ms = isnan(beat->duration[1]) ? 0 : beat->duration[1];
		free(beat);
	}
	batch_free(b);
	return apd90_ms;
}

double converged_dt_ms(const struct pacing *p)
{
	double dt_ms = p->dt_ms, apd90_ms = first_apd90_ms(*p, dt_ms);

	for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
		double finer_ms = first_apd90_ms(*p, dt_ms / 2);

		if (fabs(finer_ms - apd90_ms) <= TOLERABLE_CHANGE_MS)
			break;
		apd90_ms = finer_ms;
		dt_ms /= 2;
	}
	return dt_ms;
}
