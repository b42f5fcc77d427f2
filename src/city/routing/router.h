/* Routes for many legs at once, on all threads and ranks. */
#pragma once
#include "people/people.h"
#include "routing/hierarchy.h"
#include "routing/link_times.h"

struct request {
	uint32_t stage;
	int32_t start_s;
};
typedef ARRAY(struct request) request_list;

/* Starts zeroed; the hierarchy is built when it is first needed. */
struct router {
	struct hierarchy hierarchy;
	bool only_compares; /* no leg changes its route */
};

struct routing_result {
	int64_t impossible;    /* legs that have no route */
	int64_t old_s, best_s; /* of the legs that had one: their time on it, and on the better of old and new */
};

enum request_kind { LEGS_UNROUTED, LEGS_BY_CAR, LEGS_AT_CLOSURES };

/* Those legs, each with the start that its plan and these times lead one to expect. */
request_list requests_of(const struct population *, const struct link_times *, enum request_kind);

/* Give each leg the route found for it, unless its own is as fast.  Collective; frees the requests. */
int router_serve(struct router *, struct population *, const struct link_times *, request_list *,
		 struct routing_result *, struct error *e);
void router_free(struct router *);
