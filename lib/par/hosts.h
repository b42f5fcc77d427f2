/* Which ranks run on this host. */
#pragma once

struct host {
	const char *name;
	const int *ranks; /* in order */
	int rank_count;
	int place; /* of this rank among them */
};

/* Collective.  Until it is called, this rank seems to be alone on its host. */
void hosts_survey(void);
const struct host *host_self(void);
