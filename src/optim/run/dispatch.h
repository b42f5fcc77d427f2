/* Keeps the slots busy with the course's points, and logs and tells their results. */
#pragma once
#include "evaluator/evaluator.h"
#include "run/course.h"
#include "run/logbook.h"

struct dispatch {
	struct course *course;
	struct evaluator *evaluator;
	struct executor *executor;
	struct logbook *log;
	size_t batch; /* points are asked so many at a time, and told in order; 0 is asynchronous */
	int tries;
	double deadline_s; /* on clock_s() */

	const char *interruption; /* "the time limit", "a signal" or NULL */
	size_t evaluated, failed; /* by this process */
	double busy_s;
	char progress[80];
};

/* Run until the course ends or is interrupted.  Fails if the evaluator never works, having shown what it said. */
int dispatch_run(struct dispatch *, struct error *e);
