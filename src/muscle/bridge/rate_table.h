/* Attachment and detachment rates from a table `x f g`. */
#pragma once
#include "bridge/huxley.h"

/* Fills in the segments and cuts.  The reach is the width of the zone in which f is above 0. */
int rate_table_read(struct huxley_curves *, double *reach_nm, const char *path, struct error *e);
