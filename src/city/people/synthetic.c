/* The shares and times here are plausible for a weekday in a European town; they are fitted to no survey. */
#include "base/progress.h"
#include "people/makers.h"
#include "people/sites.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_STOPS = 5, CANDIDATES = 6 };
static const double share_working = 0.6, share_shopping_after_work = 0.25, share_going_out = 0.2;
static const double commute_scale_m = 8000, errand_scale_m = 2500, longest_walk_m = 600;

struct town {
	struct population names; /* with no persons */
	site_list homes, venues;
	uint16_t home, work, shop, leisure, walk;
};

struct day_plan {
	struct stage stages[MOST_STOPS];
	size_t count;
	struct random random;
};

/* Work and shops gather where streets are dense, which the size of the quadtree's cells tells. */
static void survey(struct town *town, const struct network *net)
{
	const double densest_m2_per_node = 100 * 100;
	bool *core = network_core(net);
	struct quad_point *points = NEW(struct quad_point, net->nodes.count);

	for (size_t node = 0; node < net->nodes.count; node++)
		points[node] = (struct quad_point){ net->nodes.items[node].x_m, net->nodes.items[node].y_m, 1, node };
	quadtree tree = quadtree_build(points, net->nodes.count, (struct quad_limits){ 64, 1, 24 });

	for (uint32_t i = 0; i < net->links.count; i++) {
		if (!link_is_within(&net->links.items[i], core))
			continue;
		struct point place = network_along(net, i, 1);
		const struct quad_cell *cell = &tree.items[quadtree_leaf(&tree, place.x_m, place.y_m)];
		double area_m2 = (cell->high[0] - cell->low[0]) * (cell->high[1] - cell->low[1]);
		double density = 1 / fmax(area_m2 / fmax(cell->weight, 1), densest_m2_per_node);

		sites_add(&town->homes, i, link_frontage(&net->links.items[i]) * sqrt(density));
		sites_add(&town->venues, i, link_frontage(&net->links.items[i]) * density);
	}
	free(tree.items);
	free(points);
	free(core);
}

static double distance_m(const struct network *net, const struct stage *from, const struct stage *to)
{
	struct point a = stage_place(net, from), b = stage_place(net, to);

	return sqrt((a.x_m - b.x_m) * (a.x_m - b.x_m) + (a.y_m - b.y_m) * (a.y_m - b.y_m));
}

/* One of a few venues, the nearer the likelier. */
static struct stage choose_venue(const struct town *town, struct day_plan *plan, uint16_t activity, double scale_m)
{
	struct stage chosen = { 0 };
	double total = 0;

	for (int i = 0; i < CANDIDATES; i++) {
		struct stage venue = sites_draw(&town->venues, town->names.net, &plan->random);
		double remoteness = 1 + distance_m(town->names.net, &plan->stages[plan->count - 1], &venue) / scale_m;
		double appeal = 1 / (remoteness * remoteness * remoteness);

		total += appeal;
		if (random_uniform(&plan->random) * total <= appeal)
			chosen = venue;
	}
	chosen.activity = activity;
	return chosen;
}

static void stay(struct day_plan *plan, struct stage stage, double mean_h, double deviation_h)
{
	stage.duration_s = time_about(&plan->random, mean_h, deviation_h);
	plan->stages[plan->count++] = stage;
}

static void plan_day(const struct town *town, struct day_plan *plan)
{
	struct stage home = sites_draw(&town->homes, town->names.net, &plan->random);
	bool works = random_uniform(&plan->random) < share_working;

	home.activity = town->home;
	plan->stages[plan->count++] = home;
	plan->stages[0].end_s = works ? time_about(&plan->random, 7.5, 0.9) : time_about(&plan->random, 12.5, 2.5);
	if (works)
		stay(plan, choose_venue(town, plan, town->work, commute_scale_m), 8.5, 1);
	if (!works || random_uniform(&plan->random) < share_shopping_after_work)
		stay(plan, choose_venue(town, plan, town->shop, errand_scale_m), 0.8, 0.2);
	if (random_uniform(&plan->random) < share_going_out)
		stay(plan, choose_venue(town, plan, town->leisure, errand_scale_m), 2, 0.5);
	plan->stages[plan->count++] = home;
	bool all_near = true;

	for (size_t i = 0; i + 1 < plan->count; i++)
		all_near &= distance_m(town->names.net, &plan->stages[i], &plan->stages[i + 1]) < longest_walk_m;
	for (size_t i = 0; i + 1 < plan->count; i++)
		plan->stages[i].mode = all_near ? town->walk : MODE_CAR;
}

int make_synthetic(struct plans_writer *w, const struct network *net, int64_t count, uint64_t seed, struct error *e)
{
	struct town town = { .names = population_create(net) };
	char id[NUMBER_TEXT_SIZE];

	town.home = population_name(&town.names, "home");
	town.work = population_name(&town.names, "work");
	town.shop = population_name(&town.names, "shop");
	town.leisure = population_name(&town.names, "leisure");
	town.walk = population_name(&town.names, "walk");
	survey(&town, net);
	int status = town.homes.count ? plans_begin(w, &town.names, e)
				      : error_set(e, "no car can drive a round trip on this network");

	progress_start("persons", (double)count);
	for (int64_t person = 0; !status && person < count; person++) {
		struct day_plan plan = { .random = random_stream(seed, person) };

		plan_day(&town, &plan);
		*format_integer(id, person + 1) = 0;
		status = plans_put(w, id, plan.stages, plan.count, e);
		progress_add(1);
	}
	free(town.homes.items);
	free(town.venues.items);
	population_free(&town.names);
	return status;
}
