#include "space/quadtree.h"
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 10, SMOOTHINGS = 3 };
static const double spot_share = 0.8; /* of the ring before: a bin above that still belongs to the spot */

/* Bins count from 1; the border stays zero. */
struct bins {
	double at[BINS + 2][BINS + 2];
};

static void smooth(struct bins *bins)
{
	struct bins old = *bins;

	for (int y = 1; y <= BINS; y++)
		for (int x = 1; x <= BINS; x++)
			for (int dy = -1; dy <= 1; dy++)
				bins->at[y][x] += old.at[y + dy][x - 1] + old.at[y + dy][x] + old.at[y + dy][x + 1];
}

static struct bins density_of(const struct quad_cell *cell, const struct quad_point *points)
{
	const double x_scale = BINS / (cell->high[0] - cell->low[0]), y_scale = BINS / (cell->high[1] - cell->low[1]);
	struct bins bins = { 0 };

	for (const struct quad_point *p = points; p < points + cell->point_count; p++) {
		int x = (int)((p->x - cell->low[0]) * x_scale), y = (int)((p->y - cell->low[1]) * y_scale);

		bins.at[y < BINS ? y + 1 : BINS][x < BINS ? x + 1 : BINS] += p->weight;
	}
	for (int i = 0; i < SMOOTHINGS; i++)
		smooth(&bins);
	return bins;
}

/* The bins of the densest spot, both ends included. */
struct spot {
	int low[2], high[2];
};

/* Take in the ring's bins that are above the threshold; returns their mean, or 0 if there are none. */
static double grow_spot(struct spot *spot, const struct bins *bins, const int peak[2], int ring, double threshold)
{
	double sum = 0;
	int count = 0;

	for (int i = 0; i < BINS * BINS; i++) {
		const int bin[2] = { 1 + i % BINS, 1 + i / BINS };
		int dx = abs(bin[0] - peak[0]), dy = abs(bin[1] - peak[1]);

		if ((dx > dy ? dx : dy) != ring || bins->at[bin[1]][bin[0]] <= threshold)
			continue;
		sum += bins->at[bin[1]][bin[0]];
		count++;
		for (int axis = 0; axis < 2; axis++) {
			spot->low[axis] = bin[axis] < spot->low[axis] ? bin[axis] : spot->low[axis];
			spot->high[axis] = bin[axis] > spot->high[axis] ? bin[axis] : spot->high[axis];
		}
	}
	return count ? sum / count : 0;
}

static struct spot densest_spot(const struct bins *bins)
{
	int peak[2] = { 1, 1 };

	for (int y = 1; y <= BINS; y++)
		for (int x = 1; x <= BINS; x++)
			if (bins->at[y][x] > bins->at[peak[1]][peak[0]])
				memcpy(peak, (int[]){ x, y }, sizeof peak);
	struct spot spot = { { peak[0], peak[1] }, { peak[0], peak[1] } };
	double level = bins->at[peak[1]][peak[0]];

	for (int ring = 1; level > 0; ring++)
		level = grow_spot(&spot, bins, peak, ring, spot_share * level);
	return spot;
}

/* How many bins lie below the cut: the middle if that clears the spot by a bin, else the nearest edge that does. */
static int cut_beside(int low, int high)
{
	const int middle = BINS / 2, below = low - 2, above = high + 1;
	int nearest = middle - below < above - middle ? below : above;

	return below >= middle || above <= middle || nearest < 2 || nearest > BINS - 2 ? middle : nearest;
}

/* Move the points below the cut to the front, and count them.  No branch: which side a point is on is a coin toss. */
static uint32_t partition(struct quad_point *points, uint32_t count, int axis, double cut)
{
	uint32_t below = 0;

	for (uint32_t i = 0; i < count; i++) {
		struct quad_point p = points[i];

		points[i] = points[below];
		points[below] = p;
		below += (axis ? p.y : p.x) < cut;
	}
	return below;
}

static void halve(const struct quad_cell *cell, struct quad_point *points, int axis, double cut,
		  struct quad_cell *halves)
{
	uint32_t below = partition(points + cell->first_point, cell->point_count, axis, cut);

	halves[0] = halves[1] = *cell;
	halves[0].high[axis] = halves[1].low[axis] = cut;
	halves[0].point_count = below;
	halves[1].first_point += below;
	halves[1].point_count -= below;
}

static void split(quadtree *tree, size_t at, struct quad_point *points, struct quad_limits limits)
{
	struct quad_cell cell = tree->items[at], rows[2];
	double cut[2], weight = 0;

	for (uint32_t i = 0; i < cell.point_count; i++)
		weight += points[cell.first_point + i].weight;
	tree->items[at].weight = weight;
	if (weight <= limits.max_weight || limits.max_depth-- <= 0 ||
	    fmin(cell.high[0] - cell.low[0], cell.high[1] - cell.low[1]) <= 2 * limits.min_size)
		return;
	struct bins bins = density_of(&cell, points + cell.first_point);
	struct spot spot = densest_spot(&bins);

	for (int axis = 0; axis < 2; axis++) {
		double low = cell.low[axis], high = cell.high[axis];

		cut[axis] = low + (high - low) * cut_beside(spot.low[axis], spot.high[axis]) / BINS;
		cut[axis] = fmax(low + limits.min_size, fmin(cut[axis], high - limits.min_size));
	}
	size_t first_child = tree->count;

	RESERVE(tree, first_child + 4);
	tree->count += 4;
	tree->items[at].first_child = first_child;
	halve(&cell, points, 1, cut[1], rows);
	for (int row = 0; row < 2; row++)
		halve(&rows[row], points, 0, cut[0], tree->items + first_child + 2 * row);
	for (int child = 0; child < 4; child++)
		split(tree, first_child + child, points, limits);
}

quadtree quadtree_build(struct quad_point *points, size_t count, struct quad_limits limits)
{
	struct quad_cell root = { .point_count = count };
	quadtree tree = { 0 };

	for (size_t i = 0; i < count; i++) {
		const double place[2] = { points[i].x, points[i].y };

		for (int axis = 0; axis < 2; axis++) {
			root.low[axis] = !i || place[axis] < root.low[axis] ? place[axis] : root.low[axis];
			root.high[axis] = !i || place[axis] > root.high[axis] ? place[axis] : root.high[axis];
		}
	}
	/* Square, or points along one street could never be split. */
	double side = fmax(root.high[0] - root.low[0], root.high[1] - root.low[1]);

	for (int axis = 0; axis < 2; axis++)
		root.high[axis] = fmax(root.high[axis], root.low[axis] + side);
	PUSH(&tree, root);
	split(&tree, 0, points, limits);
	return tree;
}

size_t quadtree_leaf(const quadtree *tree, double x, double y)
{
	size_t at = 0;

	while (tree->items[at].first_child) {
		const double *cut = tree->items[tree->items[at].first_child].high;

		at = tree->items[at].first_child + (x >= cut[0]) + 2 * (y >= cut[1]);
	}
	return at;
}
