#include "tissue/wall.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { ENDO, EPI };

/* The way from a node to the nearest point found so far on a surface. */
struct way {
	float mm[3], length2;
};

struct extent {
	int low, end;
};

struct wall {
	const struct geometry *g;
	bool is_chamber;
	struct extent *columns; /* of the tissue along y, for each x and z */
	struct way (*ways)[2];  /* for each node, to ENDO and EPI */
};

/* A node on a walk along a row. */
struct walker {
	int64_t node;
	int at[3], sense;
	const struct run *beside[3][2]; /* where the last neighbour on each side lay, as the next is likely to */
};

typedef void visitor(struct wall *, struct walker *);

/* The node one step, of 1 or -1, along an axis; or -1. */
static inline int64_t node_beside(const struct geometry *g, struct walker *k, int axis, int step)
{
	const struct run **r = &k->beside[axis][step > 0];
	int x = k->at[0] + (axis == 0) * step;

	if (!*r || x < (*r)->x || x >= (*r)->x + (*r)->count)
		*r = geometry_run(g, x, k->at[1] + (axis == 1) * step, k->at[2] + (axis == 2) * step);
	return *r ? (*r)->first + (x - (*r)->x) : -1;
}

static void walk_row(struct wall *w, visitor *visit, int y, int z, int sense)
{
	const struct geometry *g = w->g;
	size_t row = (size_t)y + g->grid.size[1] * (size_t)z, first = g->row_runs[row], end = g->row_runs[row + 1];
	struct walker k = { .at = { 0, y, z }, .sense = sense };

	for (size_t j = first; j < end; j++) {
		const struct run *r = &g->runs[sense > 0 ? j : first + end - 1 - j];

		for (int i = 0; i < r->count; i++) {
			int along = sense > 0 ? i : r->count - 1 - i;

			k.node = r->first + along;
			k.at[0] = r->x + along;
			visit(w, &k);
		}
	}
}

/*
 * Visit every node after its neighbours behind when sense is 1, and after those ahead when it is -1.  Rows with the
 * same y + z are no neighbours, so threads share them.
 */
static void sweep(struct wall *w, visitor *visit, int sense)
{
	int last_y = (int)w->g->grid.size[1] - 1, last_z = (int)w->g->grid.size[2] - 1;

#pragma omp parallel if (last_y && last_z)
	for (int i = 0; i <= last_y + last_z; i++) {
		int sum = sense > 0 ? i : last_y + last_z - i;
		int low_z = sum > last_y ? sum - last_y : 0, high_z = sum < last_z ? sum : last_z;

#pragma omp for schedule(dynamic)
		for (int z = low_z; z <= high_z; z++)
			walk_row(w, visit, sum - z, z, sense);
	}
}

static struct extent *column(const struct wall *w, const int at[3])
{
	return &w->columns[(size_t)at[0] + w->g->grid.size[0] * (size_t)at[2]];
}

static void widen_column(struct wall *w, struct walker *k)
{
	struct extent *c = column(w, k->at);

	c->low = c->end ? c->low : k->at[1];
	c->end = k->at[1] + 1;
}

/* An empty voxel is in a cavity when it has tissue on both sides, along x and along y. */
static bool in_cavity(const struct wall *w, const int at[3])
{
	const struct geometry *g = w->g;

	if ((size_t)at[0] >= g->grid.size[0] || (size_t)at[1] >= g->grid.size[1])
		return false;
	size_t row = (size_t)at[1] + g->grid.size[1] * (size_t)at[2], first = g->row_runs[row],
	       end = g->row_runs[row + 1];
	const struct extent *c = column(w, at);

	return first < end && g->runs[first].x < at[0] && at[0] < g->runs[end - 1].x && c->low < at[1] &&
	       at[1] < c->end;
}

static inline void offer(struct way *best, struct way way)
{
	way.length2 = way.mm[0] * way.mm[0] + way.mm[1] * way.mm[1] + way.mm[2] * way.mm[2];
	if (way.length2 < best->length2)
		*best = way;
}

/* Start from the faces that a node shows: sideways in a chamber, whose cut base is no surface; up and down in a sheet.
 */
static void seed(struct wall *w, struct walker *k)
{
	struct way *ways = w->ways[k->node];

	ways[ENDO] = ways[EPI] = (struct way){ .length2 = INFINITY };
	for (int face = w->is_chamber ? 0 : 4; face < (w->is_chamber ? 4 : 6); face++) {
		int axis = face / 2, step = face % 2 ? 1 : -1;

		if (node_beside(w->g, k, axis, step) >= 0)
			continue;
		int beside[3] = { k->at[0], k->at[1], k->at[2] };
		struct way way = { 0 };

		beside[axis] += step;
		way.mm[axis] = (float)(step * w->g->grid.spacing[axis] / 2);
		offer(&ways[(w->is_chamber ? in_cavity(w, beside) : step < 0) ? ENDO : EPI], way);
	}
}

/* Take over the ways of the neighbours already visited, where they are shorter (Danielsson 1980). */
static void spread(struct wall *w, struct walker *k)
{
#pragma GCC unroll 3
	for (int axis = 0; axis < 3; axis++) {
		int64_t neighbour = node_beside(w->g, k, axis, -k->sense);

#pragma GCC unroll 2
		for (int surface = ENDO; surface <= EPI; surface++) {
			if (neighbour < 0 || isinf(w->ways[neighbour][surface].length2))
				continue;
			struct way way = w->ways[neighbour][surface];

			way.mm[axis] -= (float)(k->sense * w->g->grid.spacing[axis]);
			offer(&w->ways[k->node][surface], way);
		}
	}
}

/* Small holes in a sheet do not make it a chamber: the cavity must be a twentieth of the tissue. */
static bool has_cavity(const struct wall *w)
{
	const struct geometry *g = w->g;
	size_t ny = g->grid.size[1];
	int64_t voxels = 0;

#pragma omp parallel for reduction(+ : voxels) schedule(dynamic, 64)
	for (size_t row = 0; row < geometry_rows(g); row++)
		for (size_t i = g->row_runs[row]; i + 1 < g->row_runs[row + 1]; i++)
			for (int x = g->runs[i].x + g->runs[i].count; x < g->runs[i + 1].x; x++)
				voxels += in_cavity(w, (int[]){ x, (int)(row % ny), (int)(row / ny) });
	return voxels * 20 > g->nodes;
}

struct wall *wall_find(const struct geometry *g)
{
	struct wall *w = alloc(1, sizeof *w);

	w->g = g;
	if (g->is_box)
		return w;
	w->columns = alloc(g->grid.size[0] * g->grid.size[2], sizeof *w->columns);
	w->ways = alloc_aligned((size_t)g->nodes, sizeof *w->ways);
	sweep(w, widen_column, 1);
	w->is_chamber = has_cavity(w);
	sweep(w, seed, 1);
	for (int pass = 0; pass < 4; pass++)
		sweep(w, spread, pass % 2 ? -1 : 1);
	return w;
}

void wall_free(struct wall *w)
{
	if (!w)
		return;
	free(w->columns);
	free(w->ways);
	free(w);
}

double wall_depth(const struct wall *w, const int at[3], double outward[3])
{
	outward[0] = outward[1] = 0;
	outward[2] = 1;
	if (w->g->is_box)
		return w->g->grid.size[2] > 1 ? at[2] / (double)(w->g->grid.size[2] - 1) : 0;

	const struct way *way = w->ways[geometry_node(w->g, at[0], at[1], at[2])];
	double to_endo = sqrt((double)way[ENDO].length2), to_epi = sqrt((double)way[EPI].length2), across[3];
	if (!isfinite(to_endo + to_epi))
		return isfinite(to_endo) ? 0 : 1; /* an island that touches only one surface */
	for (int a = 0; a < 3; a++)
		across[a] = (double)(way[EPI].mm[a] - way[ENDO].mm[a]);
	double thickness = sqrt(across[0] * across[0] + across[1] * across[1] + across[2] * across[2]);
	for (int a = 0; w->is_chamber && thickness > 0 && a < 3; a++)
		outward[a] = across[a] / thickness;
	return to_endo / (to_endo + to_epi);
}
