/* Answer each row of a history before reading the next, so that another solver can drive the models through a pipe. */
#pragma once
#include "batch/answers.h"

/* The study gives the law.  A row whose `trial` is 1 is answered and then forgotten. */
int stepwise_answer(const struct study *, struct table *history, bool atp, FILE *out, struct error *e);
