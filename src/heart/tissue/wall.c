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

typedef void visitor(struct wall *, int64_t node, const int at[3], int sense);

/* Visit every node, in file order when sense is 1 and backwards when it is -1. */
static void sweep(struct wall *w, visitor *visit, int sense)
{
	const struct geometry *g = w->g;
	size_t rows = geometry_rows(g), ny = g->grid.size[1];

	for (size_t i = 0; i < rows; i++) {
		size_t row = sense > 0 ? i : rows - 1 - i, first = g->row_runs[row], end = g->row_runs[row + 1];

		for (size_t j = first; j < end; j++) {
			const struct run *r = &g->runs[sense > 0 ? j : first + end - 1 - j];

			for (int k = 0; k < r->count; k++) {
				int along = sense > 0 ? k : r->count - 1 - k;

				visit(w, r->first + along, (int[]){ r->x + along, (int)(row % ny), (int)(row / ny) },
				      sense);
			}
		}
	}
}

static struct extent *column(const struct wall *w, const int at[3])
{
	return &w->columns[(size_t)at[0] + w->g->grid.size[0] * (size_t)at[2]];
}

static void widen_column(struct wall *w, int64_t node, const int at[3], int sense)
{
	struct extent *c = column(w, at);

	(void)node, (void)sense;
	c->low = c->end ? c->low : at[1];
	c->end = at[1] + 1;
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

static void offer(struct way *best, struct way way)
{
	way.length2 = way.mm[0] * way.mm[0] + way.mm[1] * way.mm[1] + way.mm[2] * way.mm[2];
	if (way.length2 < best->length2)
		*best = way;
}

/* Start from the faces that a node shows: sideways in a chamber, whose cut base is no surface; up and down in a sheet.
 */
static void seed(struct wall *w, int64_t node, const int at[3], int sense)
{
	(void)sense;
	w->ways[node][ENDO] = w->ways[node][EPI] = (struct way){ .length2 = INFINITY };
	for (int face = w->is_chamber ? 0 : 4; face < (w->is_chamber ? 4 : 6); face++) {
		int axis = face / 2, step = face % 2 ? 1 : -1, beside[3] = { at[0], at[1], at[2] };
		struct way way = { 0 };

		beside[axis] += step;
		if (geometry_node(w->g, beside[0], beside[1], beside[2]) >= 0)
			continue;
		way.mm[axis] = (float)(step * w->g->grid.spacing[axis] / 2);
		offer(&w->ways[node][(w->is_chamber ? in_cavity(w, beside) : step < 0) ? ENDO : EPI], way);
	}
}

/* Take over the ways of the neighbours already visited, where they are shorter (Danielsson 1980). */
static void spread(struct wall *w, int64_t node, const int at[3], int sense)
{
	for (int axis = 0; axis < 3; axis++) {
		int from[3] = { at[0], at[1], at[2] };

		from[axis] -= sense;
		int64_t neighbour = geometry_node(w->g, from[0], from[1], from[2]);
		for (int surface = ENDO; neighbour >= 0 && surface <= EPI; surface++) {
			struct way way = w->ways[neighbour][surface];

			way.mm[axis] -= (float)(sense * w->g->grid.spacing[axis]);
			if (isfinite(way.length2))
				offer(&w->ways[node][surface], way);
		}
	}
}

/* Small holes in a sheet do not make it a chamber: the cavity must be a twentieth of the tissue. */
static bool has_cavity(const struct wall *w)
{
	const struct geometry *g = w->g;
	size_t ny = g->grid.size[1];
	int64_t voxels = 0;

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
	w->ways = alloc((size_t)g->nodes, sizeof *w->ways);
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
