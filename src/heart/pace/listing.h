/* A model's variables as tables. */
#pragma once
#include "cell/names.h"

/* "name kind value unit", for all of them, at the initial state. */
void list_variables(const struct cell_model *, const struct cell_change *, FILE *);

/* "state value unit", as cell_state_read() reads it. */
void list_state(const struct cell_model *, const double *values, FILE *);
