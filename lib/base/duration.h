/* Lengths of time as users write them: 90, 1.5h, 1h30m, or as Slurm prints them, 10:00 or 1-12:00:00. */
#pragma once
#include "base/error.h"

/* For OPT_CALL: fills a double with seconds, above 0. */
int read_duration(void *seconds, const char *text, struct error *e);
