#include "space/nearest.h"
#include <math.h>
#include <stdlib.h>

struct candidate {
	double distance_m2;
	uint32_t item;
};

static void offer(struct candidate *best, double dx_m, double dy_m, uint32_t item)
{
	double distance_m2 = dx_m * dx_m + dy_m * dy_m;

	if (distance_m2 < best->distance_m2 || (distance_m2 == best->distance_m2 && item < best->item))
		*best = (struct candidate){ distance_m2, item };
}

void nearest_add(struct nearest *n, struct point place, uint32_t item)
{
	PUSH(&n->points, (struct quad_point){ place.x_m, place.y_m, 1, item });
}

static double outside_by(double at, double low, double high)
{
	return at < low ? low - at : at > high ? at - high : 0;
}

static void search(const struct nearest *n, const struct quad_cell *cell, struct point place, struct candidate *best)
{
	double dx_m = outside_by(place.x_m, cell->low[0], cell->high[0]);
	double dy_m = outside_by(place.y_m, cell->low[1], cell->high[1]);

	if (dx_m * dx_m + dy_m * dy_m > best->distance_m2)
		return;
	if (cell->first_child) {
		const struct quad_cell *children = &n->tree.items[cell->first_child];
		int own = (place.x_m >= children->high[0]) + 2 * (place.y_m >= children->high[1]);

		for (int i = 0; i < 4; i++)
			search(n, &children[own ^ i], place, best);
		return;
	}
	for (uint32_t i = 0; i < cell->point_count; i++) {
		const struct quad_point *point = &n->points.items[cell->first_point + i];

		offer(best, point->x - place.x_m, point->y - place.y_m, point->item);
	}
}

uint32_t nearest_item(struct nearest *n, struct point place)
{
	struct candidate best = { INFINITY, UINT32_MAX };

	if (!n->tree.count)
		n->tree = quadtree_build(n->points.items, n->points.count, (struct quad_limits){ 24, 1e-6, 40 });
	search(n, n->tree.items, place, &best);
	return best.item;
}

void nearest_free(struct nearest *n)
{
	free(n->points.items);
	free(n->tree.items);
}

static void prepare(struct link_finder *f)
{
	const struct network *net = f->net;
	bool has_core = false;

	f->core = network_core(net);
	for (size_t i = 0; i < net->links.count; i++)
		has_core |= link_is_within(&net->links.items[i], f->core);
	for (uint32_t node = 0; node < net->nodes.count; node++) {
		bool has_links = net->first_in[node] < net->first_in[node + 1] ||
				 net->first_out[node] < net->first_out[node + 1];

		if (has_core ? f->core[node] : has_links)
			nearest_add(&f->nodes, net->nodes.items[node], node);
	}
}

/* A link outside the core is taken only for want of any other. */
static void offer_link(const struct link_finder *f, uint32_t link, struct point place, struct candidate best[2])
{
	struct point from = network_along(f->net, link, 0), to = network_along(f->net, link, 1);
	double dx_m = to.x_m - from.x_m, dy_m = to.y_m - from.y_m;
	double share =
		((place.x_m - from.x_m) * dx_m + (place.y_m - from.y_m) * dy_m) / (dx_m * dx_m + dy_m * dy_m + 1e-12);
	struct point foot = network_along(f->net, link, fmin(fmax(share, 0), 1));

	offer(&best[!link_is_within(&f->net->links.items[link], f->core)], foot.x_m - place.x_m, foot.y_m - place.y_m,
	      link);
}

uint32_t link_finder_nearest(struct link_finder *f, struct point place)
{
	const struct network *net = f->net;
	struct candidate best[] = { { INFINITY, NO_LINK }, { INFINITY, NO_LINK } };

	if (!f->core)
		prepare(f);
	uint32_t node = nearest_item(&f->nodes, place);

	for (uint32_t link = net->first_out[node]; link < net->first_out[node + 1]; link++)
		offer_link(f, link, place, best);
	for (uint32_t i = net->first_in[node]; i < net->first_in[node + 1]; i++)
		offer_link(f, net->in[i], place, best);
	return best[best[0].item == NO_LINK].item;
}

void link_finder_free(struct link_finder *f)
{
	free(f->core);
	nearest_free(&f->nodes);
}
