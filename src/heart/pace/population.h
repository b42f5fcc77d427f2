/* Cells that differ in their parameters, paced across vector lanes, threads, ranks and GPUs. */
#pragma once
#include "pace/pacing.h"

struct difference {
	int index;
	struct cell_change change;
};

struct member {
	char *label; /* as a table's cell */
	size_t first_difference, difference_count;
};

/* Each member is kept as how it differs from the pacing's common changes.  Starts zeroed. */
struct population {
	ARRAY(struct member) members;
	ARRAY(struct difference) differences;
};

/* Takes over the label. */
void population_add(struct population *, const struct pacing *, char *label, const struct cell_change *);
int population_read(struct population *, const struct pacing *, const char *path, struct error *);
void population_free(struct population *);

/* Collective.  The first rank gives a file, and writes all rows to it in the order of the members. */
int population_run(const struct population *, const struct pacing *, int64_t threads, FILE *, struct error *);

/* Fill a batch with members from `first` on, until `end` or until it is full, and make it ready. */
int population_load(const struct population *, const struct pacing *, struct batch *, size_t first, size_t end,
		    struct error *);
