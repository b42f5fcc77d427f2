/* Solve a request, and write its rows. */
#pragma once
#include "report/request.h"
#include <stdio.h>

void answer_header(FILE *, const struct request *);

/* Returns whether it converged. */
bool answer(FILE *, const struct request *, struct solver *);
