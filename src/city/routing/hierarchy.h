/*
 * A customizable contraction hierarchy (Dibbelt, Strasser and Wagner 2016).  Its shape depends on the network alone;
 * hierarchy_weigh() then fits it to a set of link costs in a few passes.
 */
#pragma once
#include "roads/route.h"

#define NO_ARC UINT32_MAX
enum { UNREACHED = 1 << 30 };
enum heading { UPWARD, DOWNWARD };

/* An arc in one heading is a "way", numbered 2 x arc + heading.  It is a link, or two lower ways in a row. */
struct way_parts {
	uint32_t first, second; /* a link and NO_ARC, or two ways */
};

struct climb_step {
	uint32_t upper_depth, cost;
};

struct climb_origin {
	uint32_t lower_depth, way;
};

/* The ways that searches need in one heading, by their lower vertex. */
struct climb {
	uint32_t *first;
	struct climb_step *steps;
	struct climb_origin *origins;
};

/* Vertices are nodes, numbered from the least important.  Each arc joins a vertex to one of its ancestors. */
struct hierarchy {
	const struct network *net;
	uint32_t vertex_count, height;
	uint32_t *vertex_of;      /* by node */
	uint32_t *parent, *depth; /* in the elimination tree; a root's parent is vertex_count */
	uint32_t *first_arc;      /* by lower vertex */
	ARRAY(uint32_t) upper;    /* by arc, rising within a vertex */
	uint32_t *way_of;         /* by link; NO_ARC if cars have no use for it */

	uint32_t *cost, *least_cost; /* by way: through lower vertices only, and through any */
	struct way_parts *parts;
	struct climb climbs[2];
};

int hierarchy_build(struct hierarchy *, const struct network *, struct error *e);
void hierarchy_free(struct hierarchy *);

/* Costs are by link, from 1 to 2^20. */
void hierarchy_weigh(struct hierarchy *, const uint32_t *link_cost);

/* One thread's scratch space.  Starts zeroed. */
struct route_search {
	uint64_t *labels[2]; /* by depth: cost << 32 | the step that led there */
	ARRAY(uint32_t) ways;
};

/* Append the cheapest route from the end of one link to the end of another; false if there is none. */
bool hierarchy_route(const struct hierarchy *, struct route_search *, uint32_t from_link, uint32_t to_link,
		     route_words *);
void route_search_free(struct route_search *);
