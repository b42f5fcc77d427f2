#include "people/sites.h"
#include <math.h>

void sites_add(site_list *sites, uint32_t link, double weight)
{
	PUSH(sites, (struct site){ weight + (sites->count ? sites->items[sites->count - 1].weight_so_far : 0), link });
}

double link_frontage(const struct link *link)
{
	const double longest_built_up_m = 500, fastest_street_m_s = 17;

	return (1 + fmin(link->length_m, longest_built_up_m)) * (link->speed_m_s > fastest_street_m_s ? 0.05 : 1);
}

struct stage sites_draw(const site_list *sites, const struct network *net, struct random *random)
{
	const double setback_m = 20;
	double drawn = random_uniform(random) * sites->items[sites->count - 1].weight_so_far;
	const struct site *site = sites->items;

	for (size_t count = sites->count; count > 1; count -= count / 2)
		site += site[count / 2 - 1].weight_so_far < drawn ? count / 2 : 0;
	struct point place = network_along(net, site->link, random_uniform(random));

	place.x_m += setback_m * (2 * random_uniform(random) - 1);
	place.y_m += setback_m * (2 * random_uniform(random) - 1);
	return stage_at(net, site->link, place);
}

int32_t time_about(struct random *random, double mean_h, double deviation_h)
{
	double deviations = 2 * (random_uniform(random) + random_uniform(random) + random_uniform(random)) - 3;

	return (int32_t)(HOUR_S * (mean_h + deviation_h * deviations));
}
