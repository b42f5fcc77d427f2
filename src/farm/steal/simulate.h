/* --simulate: a job log's run times, replayed through the thieves with a fixed latency for every claim. */
#pragma once
#include "run/settings.h"

/* Writes a table with a row for each policy. */
int simulate(const struct settings *, struct error *e);
