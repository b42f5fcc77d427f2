#include "tissue/tiling.h"

#include <stdlib.h>

/* The width of a wavefront.  With DEPTH_MAX sweeps it holds some 10 MB of a small cell model. */
enum { STRIP_TILES = 24 };
/* So few stay in a core's own cache anyway. */
enum { CACHED_NODES = 8192 };

/* What is known of a tile while the visits are planned. */
struct plot {
	int y, z, territory;
	int reach; /* how many sweeps its wavefront can take it through */
	int done;
	ARRAY(uint32_t) touches; /* the tiles that it reads or is read by */
};

static void connect(struct plot *plots, size_t a, size_t b)
{
	for (size_t i = 0; i < plots[a].touches.count; i++)
		if (plots[a].touches.items[i] == b)
			return;
	PUSH(&plots[a].touches, (uint32_t)b);
	if (a != b)
		PUSH(&plots[b].touches, (uint32_t)a);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
	return value < least ? least : value > most ? most : value;
}

static void connect_span(const struct tiling *t, struct plot *plots, size_t tile, const struct span *s, int64_t owned)
{
	int64_t tile_first = t->tiles[tile].first, tile_last = tile_first + t->tiles[tile].count - 1;
	int64_t first = clamp(s->first, tile_first, tile_last),
		last = clamp(s->first + s->count - 1, tile_first, tile_last);

	for (int k = 0; k < 2 * ALL_EDGES; k++) {
		int64_t offset = s->offset[k / 2][k % 2];

		if (offset == 0 || first + offset >= owned)
			continue;
		connect(plots, tile, (size_t)(clamp(first + offset, 0, owned - 1) / t->length));
		connect(plots, tile, (size_t)(clamp(last + offset, 0, owned - 1) / t->length));
	}
}

static void cut(struct tiling *t, struct plot *plots, const struct domain *d, const struct coupling *c)
{
	const struct span *spans = c->spans.items;
	const struct stretch *row = d->stretches.items;
	size_t span = 0;

	for (size_t i = 0; i < t->count; i++) {
		int64_t first = (int64_t)i * t->length, end = clamp(first + t->length, 0, d->owned);

		while (spans[span].first + spans[span].count <= first)
			span++;
		while (!row->owned || row->local + row->count <= first)
			row++;
		t->tiles[i] = (struct tile){ first, end - first, (int64_t)span };
		plots[i].y = row->y;
		plots[i].z = row->z;
		plots[i].reach = t->depth;
		for (size_t k = span; k < c->spans.count && spans[k].first < end; k++) {
			plots[i].reach = c->reads_halo.items[k] ? 0 : plots[i].reach;
			if (t->depth > 1)
				connect_span(t, plots, i, &spans[k], d->owned);
		}
	}
}

static int compare_keys(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Fill order[] with the route of the wavefronts: box by box, and up each strip of rows in turn. */
static void plan_route(struct tiling *t, struct plot *plots, const struct domain *d)
{
	struct box *boxes = boxes_cut(d->geometry, &d->box, t->territories, NULL);
	uint64_t *keys = NEW(uint64_t, t->count + 1), rows = 0;

	for (size_t i = 0; i < d->stretches.count; i++)
		rows += i == 0 || d->stretches.items[i].y != d->stretches.items[i - 1].y;
	int strip_rows = (int)ceil(STRIP_TILES * (double)rows / (double)(t->count + 1)) + 1;
	for (size_t i = 0; i < t->count; i++) {
		uint64_t box = 0;

		while (!box_holds(&boxes[box], plots[i].y, plots[i].z))
			box++;
		uint64_t strip = (uint64_t)(plots[i].y - boxes[box].low[0]) / strip_rows;
		keys[i] = box << 52 | strip % (1 << 20) << 32 | i;
	}
	qsort(keys, t->count, sizeof *keys, compare_keys);
	for (size_t i = 0; i < t->count; i++) {
		t->order[i] = (uint32_t)keys[i];
		plots[t->order[i]].territory = (int)(i * t->territories / t->count);
	}
	free(keys);
	free(boxes);
}

static void limit_reach(const struct tiling *t, struct plot *plots)
{
	for (int round = 0; round < t->depth; round++)
		for (struct plot *p = plots; p < plots + t->count; p++)
			for (size_t k = 0; k < p->touches.count; k++) {
				const struct plot *other = &plots[p->touches.items[k]];
				int most = other->territory == p->territory ? other->reach + 1 : 1;

				p->reach = most < p->reach ? most : p->reach;
			}
}

static void bring_up(struct tiling *t, struct plot *plots, uint32_t tile, int sweeps)
{
	struct plot *p = &plots[tile];

	while (p->done < sweeps) {
		for (size_t k = 0; k < p->touches.count; k++)
			bring_up(t, plots, p->touches.items[k], p->done);
		PUSH(&t->visits, (struct visit){ tile, (uint32_t)p->done++ });
	}
}

static void plan_visits(struct tiling *t, struct plot *plots)
{
	t->first_visit = NEW(size_t, t->territories + 1);
	for (size_t i = 0; i < t->count; i++) {
		bring_up(t, plots, t->order[i], plots[t->order[i]].reach);
		for (int later = plots[t->order[i]].territory + 1; later <= t->territories; later++)
			t->first_visit[later] = t->visits.count;
	}
}

static void order_by_reach(struct tiling *t, const struct plot *plots)
{
	size_t placed = 0;

	for (int reach = 1; reach <= t->depth + 1; reach++) {

		t->inner_count = placed;
		for (size_t i = 0; i < t->count; i++)
			if (plots[i].reach == reach % (t->depth + 1))
				t->order[placed++] = (uint32_t)i;
	}
	for (size_t i = 0; i < t->inner_count; i++)
		for (int sweep = plots[t->order[i]].reach; sweep < t->depth; sweep++)
			t->behind[sweep]++;
}

void tiling_open(struct tiling *t, const struct domain *d, const struct coupling *c, int threads, bool for_gpu)
{
	*t = (struct tiling){ .length = TILE_NODES,
			      .territories = threads,
			      .depth = for_gpu || d->owned < threads * (int64_t)CACHED_NODES ? 1 : DEPTH_MAX };

	/* Small meshes get small tiles, so that every thread has some. */
	while (!for_gpu && threads > 1 && t->length > TILE_NODES / 4 && d->owned < 8 * threads * t->length)
		t->length /= 2;
	t->count = (size_t)((d->owned + t->length - 1) / t->length);
	t->tiles = NEW(struct tile, t->count + 1);
	t->order = NEW(uint32_t, t->count + 1);

	struct plot *plots = NEW(struct plot, t->count + 1);
	cut(t, plots, d, c);
	plan_route(t, plots, d);
	limit_reach(t, plots);
	plan_visits(t, plots);
	order_by_reach(t, plots);
	for (size_t i = 0; i < t->count; i++)
		free(plots[i].touches.items);
	free(plots);
}

void tiling_close(struct tiling *t)
{
	free(t->tiles);
	free(t->order);
	free(t->visits.items);
	free(t->first_visit);
}
