#include "wall/patch.h"

#include <stdlib.h>

enum { HOT = 1, WARM = 2 };

static size_t bin_count(const struct patch *p)
{
	return p->size[0] * p->size[1] * p->size[2];
}

void patch_open(struct patch *p, const struct artery *a)
{
	const struct model *m = a->model;
	const double outer = m->radius + m->thickness + m->depth;
	struct vec box[2] = EMPTY_BOX;

	for (int end = -1; end <= 1; end++)
		for (int side = -1; side <= 1; side += 2)
			vec_enclose(box, artery_bend(a, vec(end * m->length / 2, side * outer, side * outer)));
	*p = (struct patch){ .bin_mm = 4.2 * m->cell_radius };
	for (int axis = 0; axis < 3; axis++) {
		p->origin[axis] = box[0].at[axis] - 2 * p->bin_mm;
		p->size[axis] = (box[1].at[axis] - box[0].at[axis]) / p->bin_mm + 5;
	}
	p->starts = NEW(uint32_t, bin_count(p) + 2);
	p->heat = NEW(uint8_t, bin_count(p));
}

void patch_close(struct patch *p)
{
	free(p->starts);
	free(p->heat);
	free(p->balls.items);
	free(p->cells.items);
	free(p->movers.items);
	free(p->ball_of.items);
}

/* A stray cell counts as in the last bin but one, so that every bin with cells has neighbours all round. */
static inline int bin_along(const struct patch *p, int axis, float place)
{
	const int bin = (place - p->origin[axis]) * (1 / p->bin_mm), last = p->size[axis] - 2;

	return bin < 1 ? 1 : bin > last ? last : bin;
}

static void warm_neighbours(struct patch *p, int64_t bin)
{
	for (int x = -1; x <= 1; x++)
		for (int y = -1; y <= 1; y++)
			for (int z = -1; z <= 1; z++)
				p->heat[bin + (x * p->size[1] + y) * p->size[2] + z] |= WARM;
}

static void find_warm_bins(struct patch *p, const struct cells *c)
{
	const struct patch grid = *p;
	const struct ball *balls = c->balls;
	uint32_t *bins = p->ball_of.items;

#pragma omp parallel for simd
	for (size_t i = 0; i < c->count; i++)
		bins[i] = (bin_along(&grid, 0, balls[i].x) * (int)grid.size[1] + bin_along(&grid, 1, balls[i].y)) *
				  (int)grid.size[2] +
			  bin_along(&grid, 2, balls[i].z);
	memset(p->heat, 0, bin_count(p));
	for (size_t i = 0; i < c->count; i++)
		if ((c->flags[i] & (CELL_AWAKE | CELL_FIXED)) == CELL_AWAKE && !(grid.heat[bins[i]] & HOT)) {
			grid.heat[bins[i]] |= HOT;
			warm_neighbours(p, bins[i]);
		}
}

void patch_gather(struct patch *p, const struct cells *c)
{
	const size_t count = c->count, bin_total = bin_count(p);
	uint32_t *next = p->starts + 1;

	RESERVE(&p->ball_of, count);
	find_warm_bins(p, c);
	uint32_t *bins = p->ball_of.items;
	const uint8_t *heat = p->heat;
	memset(p->starts, 0, (bin_total + 2) * sizeof *p->starts);
	for (size_t i = 0; i < count; i++)
		if (heat[bins[i]])
			next[bins[i] + 1]++;
	for (size_t bin = 0; bin < bin_total; bin++)
		next[bin + 1] += next[bin];
	const size_t total = next[bin_total];
	RESERVE(&p->balls, total + 1);
	RESERVE(&p->cells, total + 1);
	RESERVE(&p->movers, total + 1);
	p->balls.count = p->cells.count = total;
	for (size_t i = 0; i < count; i++)
		if (heat[bins[i]]) {
			bins[i] = next[bins[i]]++;
			p->cells.items[bins[i]] = i;
			p->balls.items[bins[i]] = c->balls[i];
		}
	size_t movers = 0;
	for (size_t i = 0; i < total; i++) {
		p->movers.items[movers] = i;
		movers += (c->flags[p->cells.items[i]] & (CELL_AWAKE | CELL_FIXED)) == CELL_AWAKE;
	}
	p->movers.count = movers;
}

int patch_near(const struct patch *p, struct ball me, float reach_mm, uint32_t found[MOST_NEAR])
{
	const float reach = 0.999f * reach_mm, limit = reach_mm * reach_mm;
	const int low_y = bin_along(p, 1, me.y - reach), high_y = bin_along(p, 1, me.y + reach);
	const int low_z = bin_along(p, 2, me.z - reach), high_z = bin_along(p, 2, me.z + reach);
	const struct ball *balls = p->balls.items;
	int count = 0;

	for (int x = bin_along(p, 0, me.x - reach), high_x = bin_along(p, 0, me.x + reach); x <= high_x; x++)
		for (int y = low_y; y <= high_y; y++) {
			const uint32_t *row = p->starts + (x * p->size[1] + y) * p->size[2];

			for (uint32_t i = row[low_z], end = row[high_z + 1]; i < end && count < MOST_NEAR; i++) {
				float dx = balls[i].x - me.x, dy = balls[i].y - me.y, dz = balls[i].z - me.z;

				found[count] = i;
				count += dx * dx + dy * dy + dz * dz < limit;
			}
		}
	return count;
}
