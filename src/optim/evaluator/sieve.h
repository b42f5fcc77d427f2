/* The --filter command.  It runs beside the search, one call at a time. */
#pragma once
#include "evaluator/command.h"
#include "search/campaign.h"

struct sieve {
	struct command command;
	struct executor *executor;
};

int sieve_open(struct sieve *, const struct problem *, const char *shell_text, bool is_worker, double timeout_s,
	       struct error *e);
void sieve_close(struct sieve *);

struct filter sieve_filter(struct sieve *);
