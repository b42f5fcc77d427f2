#include "shape/rims.h"

#include <stdlib.h>

#include "base/map.h"

static const double FLAT_COSINE = 0.9998, SHARP_COSINE = 0.7;
static const double LONGEST_CAP = 30; /* perimeter squared over area: a rectangle of 1 by 5 */

struct edge {
	uint32_t from, to, uses, triangle[2];
};
typedef ARRAY(struct edge) edge_list;

static struct vec normal_of(const struct surface *s, uint32_t triangle)
{
	return vec_unit(surface_area_vector(s, s->triangles.items[triangle]));
}

static void list_edges(const struct surface *s, edge_list *edges)
{
	struct map known = { 0 };

	for (uint32_t t = 0; t < s->triangles.count; t++)
		for (int k = 0; k < 3; k++) {
			const uint32_t a = s->triangles.items[t].corner[k],
				       b = s->triangles.items[t].corner[(k + 1) % 3];
			const uint32_t key[2] = { a < b ? a : b, a < b ? b : a };
			size_t at = map_add(&known, key, sizeof key);

			if (at == edges->count)
				PUSH(edges, (struct edge){ .from = a, .to = b });
			edges->items[at].triangle[edges->items[at].uses++ > 0] = t;
		}
	map_free(&known);
}

/* Disjoint sets, each of which may get a rim. */
struct group {
	uint32_t parent, rim; /* both from 1; 0 for none */
	bool blunt;
};

static struct group *group_of(struct group *groups, uint32_t member)
{
	while (groups[member].parent) {
		uint32_t parent = groups[member].parent - 1;

		if (groups[parent].parent)
			groups[member].parent = groups[parent].parent;
		member = parent;
	}
	return &groups[member];
}

static void join(struct group *groups, uint32_t a, uint32_t b)
{
	if (group_of(groups, a) != group_of(groups, b))
		group_of(groups, a)->parent = group_of(groups, b) - groups + 1;
}

static struct rim *rim_of(struct group *group, rim_list *rims, enum rim_kind kind)
{
	if (!group->rim) {
		PUSH(rims, (struct rim){ .kind = kind });
		group->rim = rims->count;
	}
	return &rims->items[group->rim - 1];
}

static void find_open(const struct surface *s, const edge_list *edges, rim_list *rims)
{
	struct group *loops = NEW(struct group, s->points.count);

	for (const struct edge *e = edges->items; e < edges->items + edges->count; e++)
		if (e->uses == 1)
			join(loops, e->from, e->to);
	for (const struct edge *e = edges->items; e < edges->items + edges->count; e++)
		if (e->uses == 1) {
			struct rim *rim = rim_of(group_of(loops, e->from), rims, RIM_OPEN_END);

			PUSH(&rim->edges, (struct rim_edge){ e->from, e->to, e->triangle[0] });
		}
	free(loops);
}

static double bend_cosine(const struct surface *s, const struct edge *e)
{
	return e->uses == 2 ? fabs(vec_dot(normal_of(s, e->triangle[0]), normal_of(s, e->triangle[1]))) : NAN;
}

/* A cap is a flat patch that ends in a sharp edge all round. */
static void find_caps(const struct surface *s, const edge_list *edges, rim_list *rims)
{
	struct group *patches = NEW(struct group, s->triangles.count);
	const struct edge *end = edges->items + edges->count;

	for (const struct edge *e = edges->items; e < end; e++)
		if (bend_cosine(s, e) > FLAT_COSINE)
			join(patches, e->triangle[0], e->triangle[1]);
	for (int pass = 0; pass < 2; pass++)
		for (const struct edge *e = edges->items; e < end; e++)
			for (int side = 0; side < (e->uses == 1 ? 1 : 2); side++) {
				struct group *patch = group_of(patches, e->triangle[side]);

				if (e->uses > 1 && patch == group_of(patches, e->triangle[!side]))
					continue;
				patch->blunt |= !(bend_cosine(s, e) < SHARP_COSINE);
				if (pass == 1 && !patch->blunt) {
					struct rim *rim = rim_of(patch, rims, RIM_FLAT_CAP);

					PUSH(&rim->edges, (struct rim_edge){ e->from, e->to, e->triangle[!side] });
				}
			}
	for (uint32_t t = 0; t < s->triangles.count; t++)
		if (group_of(patches, t)->rim)
			PUSH(&rims->items[group_of(patches, t)->rim - 1].cap, t);
	free(patches);
}

static double place_rim(const struct surface *s, struct rim *rim)
{
	const struct vec *p = s->points.items;
	struct vec sum = vec(0, 0, 0);
	double perimeter = 0;

	for (const struct rim_edge *e = rim->edges.items; e < rim->edges.items + rim->edges.count; e++) {
		double length = vec_length(vec_sub(p[e->to], p[e->from]));

		perimeter += length;
		rim->centre = vec_step(rim->centre, length / 2, vec_add(p[e->to], p[e->from]));
	}
	rim->centre = vec_scale(rim->centre, 1 / perimeter);
	for (const struct rim_edge *e = rim->edges.items; e < rim->edges.items + rim->edges.count; e++) {
		struct vec from = vec_sub(p[e->from], rim->centre), to = vec_sub(p[e->to], rim->centre);

		sum = vec_step(sum, vec_dot(sum, vec_cross(from, to)) < 0 ? -0.5 : 0.5, vec_cross(from, to));
		rim->radius = fmax(rim->radius, fmax(vec_length(from), vec_length(to)));
	}
	rim->area = vec_length(sum);
	rim->outward = vec_unit(sum);
	return perimeter;
}

/* Walls run away from an end on one side; around a hole they lie in its plane. */
static void judge_rim(const struct surface *s, struct rim *rim)
{
	double perimeter = place_rim(s, rim), side = 0, flatness = 0;

	for (const struct rim_edge *e = rim->edges.items; e < rim->edges.items + rim->edges.count; e++) {
		double height = 0;

		for (int k = 0; k < 3; k++)
			height += vec_dot(vec_sub(s->points.items[s->triangles.items[e->wall].corner[k]],
						  s->points.items[e->from]),
					  rim->outward);
		side += height > 0 ? 1 : -1;
		flatness += fabs(vec_dot(normal_of(s, e->wall), rim->outward));
	}
	if (side > 0)
		rim->outward = vec_scale(rim->outward, -1);
	if (flatness > SHARP_COSINE * rim->edges.count || fabs(side) < 0.5 * rim->edges.count ||
	    !(perimeter * perimeter < LONGEST_CAP * rim->area))
		rim->kind = RIM_HOLE;
}

/* Ends of much the same size are ordered by place, so that their numbers do not hang on rounding. */
static int by_importance(const void *first, const void *second)
{
	const struct rim *a = first, *b = second;
	const double order[] = { (a->kind == RIM_HOLE) - (b->kind == RIM_HOLE),
				 rint(1000 * log(b->area + 1e-300)) - rint(1000 * log(a->area + 1e-300)),
				 vec_dot(vec_sub(a->centre, b->centre), vec(1, 0.1, 0.01)) };

	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (order[i] != 0)
			return order[i] < 0 ? -1 : 1;
	return 0;
}

void rims_find(const struct surface *s, rim_list *rims)
{
	edge_list edges = { 0 };

	list_edges(s, &edges);
	find_open(s, &edges, rims);
	find_caps(s, &edges, rims);
	for (size_t i = 0; i < rims->count; i++)
		judge_rim(s, &rims->items[i]);
	if (rims->count)
		qsort(rims->items, rims->count, sizeof *rims->items, by_importance);
	free(edges.items);
}

void rims_free(rim_list *rims)
{
	for (size_t i = 0; i < rims->count; i++) {
		free(rims->items[i].edges.items);
		free(rims->items[i].cap.items);
	}
	free(rims->items);
}

static uint32_t add_point(struct surface *s, struct vec point)
{
	PUSH(&s->points, point);
	return s->points.count - 1;
}

void rim_close(struct surface *s, const struct rim *rim, double extension_mm)
{
	const struct vec shift = vec_scale(rim->outward, extension_mm);

	if (rim->cap.count && extension_mm == 0)
		return;
	const uint32_t middle = add_point(s, vec_add(rim->centre, shift));
	for (size_t i = 0; i < rim->cap.count; i++)
		s->triangles.items[rim->cap.items[i]] = (struct triangle){ { middle, middle, middle } };
	for (const struct rim_edge *e = rim->edges.items; e < rim->edges.items + rim->edges.count; e++) {
		uint32_t from = add_point(s, vec_add(s->points.items[e->from], shift));
		uint32_t to = add_point(s, vec_add(s->points.items[e->to], shift));

		PUSH(&s->triangles, (struct triangle){ { middle, from, to } });
		if (extension_mm > 0) {
			PUSH(&s->triangles, (struct triangle){ { e->from, e->to, to } });
			PUSH(&s->triangles, (struct triangle){ { e->from, to, from } });
		}
	}
}
