/* All points of one optimisation, and the choice of the next: never one that has been tried, or is filtered out. */
#pragma once
#include "base/error.h"
#include "base/map.h"
#include "math/random.h"
#include "search/method.h"

/* Sets *excess to above 0 if the point is not worth evaluating, the more the worse. */
struct filter {
	int (*test)(void *context, const struct point *, double *excess, struct error *e);
	void *context;
};

struct campaign {
	const struct problem *problem;
	struct method *method;
	struct filter filter; /* optional */
	struct points starts; /* optional: the points to try first, which it then owns */

	struct points results; /* in the order they were told */
	struct points pending, rejected;
	struct points front; /* of the results that worked */
	size_t last_id, next_start, filter_calls;
	struct map seen;
	struct random random;
	size_t *strata; /* the first design's Latin hypercube: for each variable, a stratum of each point */
};

/* It takes over the method. */
void campaign_init(struct campaign *, const struct search_settings *, struct method *);
void campaign_free(struct campaign *);

/* Returns 1 and a pending point; 0 when every point there is has been tried; -1 if the filter fails. */
int campaign_ask(struct campaign *, struct point **, struct error *e);

/* Take over a point chosen elsewhere, as pending.  An id of 0 is replaced by the next. */
void campaign_adopt(struct campaign *, struct point *);

/* Forget a pending point, and free it; it may be asked again. */
void campaign_withdraw(struct campaign *, struct point *);

/* A pending point now has its status and results.  Returns whether it joined the front. */
bool campaign_tell(struct campaign *, struct point *);
