#include "tissue/domain.h"

#include <stdlib.h>

#include "cell/module.h"

static int larger(int a, int b)
{
	return a > b ? a : b;
}

static int smaller(int a, int b)
{
	return a < b ? a : b;
}

static bool is_empty(const struct box *b)
{
	return b->low[0] >= b->end[0] || b->low[1] >= b->end[1];
}

/* The rows of one box that are within a step of another. */
static struct box near(struct box of, const struct box *to)
{
	for (int a = 0; a < 2; a++) {
		of.low[a] = larger(of.low[a], to->low[a] - 1);
		of.end[a] = smaller(of.end[a], to->end[a] + 1);
	}
	return is_empty(to) ? *to : of;
}

static size_t row_at(const struct domain *d, int y, int z)
{
	return (size_t)y + d->geometry->grid.size[1] * (size_t)z;
}

static int64_t *row_start(const struct domain *d, int y, int z)
{
	const struct box *b = &d->box;

	return &d->row_start[(size_t)(z - b->low[1] + 1) * (b->end[0] - b->low[0] + 2) + (y - b->low[0] + 1)];
}

static struct box reach(const struct domain *d)
{
	const size_t *size = d->geometry->grid.size;

	return near((struct box){ .end = { (int)size[1], (int)size[2] } }, &d->box);
}

static void place_rows(struct domain *d, struct box rows)
{
	for (int z = rows.low[1]; z < rows.end[1]; z++)
		for (int y = rows.low[0]; y < rows.end[0]; y++) {
			int64_t nodes = geometry_row_nodes(d->geometry, row_at(d, y, z));

			*row_start(d, y, z) = d->total;
			if (box_holds(&d->box, y, z))
				pieces_add(&d->nodes, geometry_row_first(d->geometry, row_at(d, y, z)), d->total,
					   nodes);
			else
				halo_add_receive(&d->halo, d->total, nodes);
			d->total += nodes;
		}
}

static void add_neighbour(struct domain *d, int rank, const struct box *theirs)
{
	struct box sent = near(d->box, theirs);

	if (is_empty(&sent))
		return;
	halo_add_peer(&d->halo, rank);
	place_rows(d, near(*theirs, &d->box));
	for (int z = sent.low[1]; z < sent.end[1]; z++)
		for (int y = sent.low[0]; y < sent.end[0]; y++)
			halo_add_send(&d->halo, *row_start(d, y, z), geometry_row_nodes(d->geometry, row_at(d, y, z)));
}

static void list_stretches(struct domain *d)
{
	const struct geometry *g = d->geometry;
	struct box rows = reach(d);

	for (int z = rows.low[1]; z < rows.end[1]; z++)
		for (int y = rows.low[0]; y < rows.end[0]; y++) {
			size_t row = row_at(d, y, z);
			int64_t shift = *row_start(d, y, z) - geometry_row_first(g, row);

			for (const struct run *r = g->runs + g->row_runs[row]; r < g->runs + g->row_runs[row + 1]; r++)
				PUSH(&d->stretches, (struct stretch){ r->first + shift, r->x, y, z, r->count, r->label,
								      box_holds(&d->box, y, z) });
		}
}

void domain_open(struct domain *d, const struct geometry *g, const struct box *boxes, int ranks, int self)
{
	const struct box *b = &boxes[self];

	*d = (struct domain){ .geometry = g, .box = *b };
	d->row_start = NEW(int64_t, (size_t)(b->end[0] - b->low[0] + 2) * (b->end[1] - b->low[1] + 2));
	place_rows(d, *b);
	d->owned = d->total;
	d->total = d->padded = (d->owned + CELL_BLOCK - 1) / CELL_BLOCK * CELL_BLOCK;
	for (int rank = 0; rank < ranks; rank++)
		if (rank != self)
			add_neighbour(d, rank, &boxes[rank]);
	list_stretches(d);
}

void domain_close(struct domain *d)
{
	free(d->stretches.items);
	free(d->row_start);
	free(d->nodes.items);
	halo_free(&d->halo);
}

int64_t domain_node(const struct domain *d, int x, int y, int z)
{
	struct box rows = reach(d);
	int64_t node = box_holds(&rows, y, z) ? geometry_node(d->geometry, x, y, z) : -1;

	return node < 0 ? -1 : *row_start(d, y, z) + node - geometry_row_first(d->geometry, row_at(d, y, z));
}

int64_t domain_global(const struct domain *d, int64_t local)
{
	const struct piece *p = d->nodes.items;

	while (p->local + p->count <= (uint64_t)local)
		p++;
	return (int64_t)(p->global - p->local) + local;
}

static void fill_row(int64_t *nodes, const struct domain *d, int x, int width, int y, int z)
{
	const struct geometry *g = d->geometry;
	struct box rows = reach(d);

	for (int i = 0; i < width; i++)
		nodes[i] = -1;
	if (!box_holds(&rows, y, z))
		return;
	size_t row = row_at(d, y, z);
	int64_t shift = *row_start(d, y, z) - geometry_row_first(g, row);
	for (const struct run *r = g->runs + g->row_runs[row]; r < g->runs + g->row_runs[row + 1]; r++)
		for (int at = larger(r->x, x); at < smaller(r->x + r->count, x + width); at++)
			nodes[at - x] = r->first + shift + (at - r->x);
}

void around_fill(struct around *a, const struct domain *d, const struct stretch *s)
{
	a->width = s->count + 2;
	RESERVE(&a->nodes, 9 * (size_t)a->width);
	for (int k = 0; k < 9; k++)
		fill_row(a->nodes.items + (size_t)k * a->width, d, s->x - 1, a->width, s->y + k % 3 - 1,
			 s->z + k / 3 - 1);
}
