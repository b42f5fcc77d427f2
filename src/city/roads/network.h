/* A road network.  Start it zeroed, add nodes and links, then call network_finish(). */
#pragma once
#include "base/map.h"

#define NO_LINK UINT32_MAX
enum { MOST_FREE_S = (1 << 19) - 1 };

struct point {
	double x_m, y_m;
};

struct link {
	uint32_t from, to;
	uint32_t position; /* in the file, from 0 */
	bool for_cars;
	double length_m, speed_m_s, lanes;
	double capacity; /* cars per capacity_period_s */
};

/* The links that a car can take at the end of another, and the bits that a route spends on the choice. */
struct fork {
	uint32_t first_out;
	uint32_t ways : 27, bits : 5;
};

struct network {
	ARRAY(struct point) nodes;
	ARRAY(struct link) links; /* once finished: by the node that they leave, then by position */
	struct map node_ids, link_ids;
	double capacity_period_s;
	char *crs; /* or NULL */

	uint32_t *first_out;     /* by node: it is left by the links from this to the next node's */
	uint32_t *first_in, *in; /* likewise, in[first_in[node]] and on end there */
	uint32_t *link_at;       /* by position */
	struct fork *forks;      /* by link */
	const char **link_names; /* by link */
	uint64_t fingerprint;    /* of what plans depend on: links, their ends and where those are */
};

/* Both return false if the id is taken. */
bool network_add_node(struct network *, const char *id, struct point);
bool network_add_link(struct network *, const char *id, struct link);
void network_finish(struct network *);
void network_free(struct network *);

/* NO_LINK if there is none of that id. */
uint32_t network_find_link(const struct network *, const char *id);

/* Whole seconds at free speed, rounded down; at most MOST_FREE_S. */
int32_t link_free_s(const struct link *);

/* By node: whether it is in the largest part within which cars can get from anywhere to anywhere.  To be freed. */
bool *network_core(const struct network *);

/* That part alone. */
struct network network_of_core(const struct network *);

static inline bool link_is_within(const struct link *link, const bool *core)
{
	return link->for_cars && core[link->from] && core[link->to];
}

/* The place that far along a link, from 0 to 1. */
struct point network_along(const struct network *, uint32_t link, double share);
