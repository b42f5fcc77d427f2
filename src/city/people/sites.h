/* Links to draw the places of activities from, each with its own chance. */
#pragma once
#include "math/random.h"
#include "people/people.h"

struct site {
	double weight_so_far;
	uint32_t link;
};

/* Starts zeroed.  Release by free(items). */
typedef ARRAY(struct site) site_list;

void sites_add(site_list *, uint32_t link, double weight);

/* How much a link has along it: its length, but little beside fast roads. */
double link_frontage(const struct link *);

/* An activity somewhere beside one of the links, of which there must be some. */
struct stage sites_draw(const site_list *, const struct network *, struct random *);

/* A time about the mean, within three deviations. */
int32_t time_about(struct random *, double mean_h, double deviation_h);
