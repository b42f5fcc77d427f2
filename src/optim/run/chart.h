/* The picture of a run. */
#pragma once
#include <stdio.h>

#include "problem/point.h"

/* As SVG: the best value against evaluations or, for several objectives, the front among the other results. */
void chart_write(FILE *, const struct problem *, const struct points *results, const struct points *front);
