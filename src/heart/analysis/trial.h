/* One action potential, integrated roughly but stably, to learn how a model behaves before choosing how to step it. */
#pragma once
#include "algebra/algebra.h"

/* A row holds every input of the system; its IN_DT is the time that it stands for. */
struct trial {
	ARRAY(double) inputs;
	int row_count, width;
	double duration_ms;
};

/* `jacobian` holds df_i/dy_j at i n + j. */
struct trial trial_run(struct system *, const int *jacobian);

static inline double *trial_row(const struct trial *trial, int row)
{
	return trial->inputs.items + (size_t)row * trial->width;
}

/* Whether V is in mV, or else spans about 1. */
bool is_in_millivolts(const struct system *);
