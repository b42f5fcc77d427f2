/* Solve a study's cases in batches, on any number of ranks, and write them in order. */
#pragma once
#include "batch/answers.h"
#include "bridge/engine.h"
#include "io/chunkmap.h"
#include "io/output.h"

enum { TABLE_OF_ANSWERS, TABLE_OF_DISTRIBUTIONS, TABLE_KINDS };

struct solve_request {
	struct answer_columns columns;
	int64_t every;
	bool distributions;
	struct output *output[TABLE_KINDS]; /* on the first rank */
};

/* Collective. */
int solve_study(const struct study *, const struct engine *, const struct chunkmap *, const struct solve_request *,
		struct error *e);
