/* Taking what failed tasks printed out of an output file, before they run again. */
#pragma once
#include "base/error.h"
#include <stdbool.h>

/* The log keeps their lines, with a Receive of 0.  A header, the first line, stays whoever printed it. */
int prune_failures(const char *log, const char *output, bool has_header, struct error *e);

/* The two files change as one: complete that change if it was interrupted. */
int prune_finish(const char *log, const char *output, struct error *e);
