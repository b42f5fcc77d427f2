/* The course of a run: which point comes next, whether to go on, and what the answer is.  It does no input or output.
 */
#pragma once
#include "search/campaign.h"

struct course {
	struct campaign campaign;
	size_t budget;
	size_t stagnation; /* results without a change of the front; 0 is any number */
	double target;     /* for the minimised objective; NAN is none */

	const char *ending; /* why it stopped early, or NULL */
	size_t since_change, failures;

	/* With noise, the evaluations from number search_end on repeat the finalists. */
	size_t search_end;
	struct points finalists, means;
};

/* Call once the campaign and the limits are set. */
void course_begin(struct course *);

/* As campaign_ask(), but 0 also when the budget is spent or the run has ended. */
int course_ask(struct course *, struct point **, struct error *e);
void course_tell(struct course *, struct point *);

/* Whether results that are still to come no longer matter. */
bool course_is_over(const struct course *);

/* Add the best point or the front, in order; they stay the course's. */
void course_answer(struct course *, struct points *answer);

/*
 * Bring the course to where the run that wrote these rows was, and take them over.  With a batch size, it asks as
 * that run did for as long as the rows are the points asked, and so carries on exactly as if it had never stopped;
 * a batch may then be left pending, some of its points with their results.  Any other rows are simply told.
 */
int course_replay(struct course *, struct points *rows, size_t batch, struct error *e);
