/* The tables that huxley-gpu writes. */
#pragma once
#include "batch/study.h"

struct answer_columns {
	bool time, drive, tangent, atp; /* drive: activation and stretch */
};

/* Each continues a line that the caller has begun with its label columns. */
void answers_put_header(struct buffer *, struct answer_columns);
void answers_put_row(struct buffer *, struct answer_columns, const struct history_row *, const struct huxley_answer *);

/* Rows `x n` after the given label cells: both ends of each strip, so that a line through them is n(x). */
void answers_put_distribution(struct buffer *, const char *labels, const struct huxley_state *, double reach_nm);
