/*
 * The rates come from an energy: at each node, grad(V)' D grad(V) with one-sided differences, averaged over the eight
 * octants and leaving out the neighbours that are missing.  Each term is a square, so no pattern can grow, whatever the
 * shape and the fibres; and each edge has one rate for both its ends, so V is conserved.
 */
#include "tissue/coupling.h"

#include <stdlib.h>
#include <string.h>

static const int EDGE_STEP[ALL_EDGES][3] = { { 1, 0, 0 }, { 0, 1, 0 },  { 0, 0, 1 }, { 0, 1, 1 }, { 0, -1, 1 },
					     { 1, 0, 1 }, { -1, 0, 1 }, { 1, 1, 0 }, { -1, 1, 0 } };

int coupling_edges(const struct body *b, const struct settings *s)
{
	return s->fibres ? ALL_EDGES : b->geometry.is_box ? 0 : AXIS_EDGES;
}

static void span_uniform_rows(struct coupling *c, const struct domain *d)
{
	FOR_STRETCHES(s, d)
	{
		struct span span = { .first = s->local, .count = s->count };
		bool reads_halo = false;

		if (!s->owned)
			continue;
		span.offset[0][BEHIND] = s->count > 1;
		span.offset[0][AHEAD] = -span.offset[0][BEHIND];
		for (int k = 1; k < AXIS_EDGES; k++) {
			int64_t ahead = domain_node(d, 0, s->y + EDGE_STEP[k][1], s->z + EDGE_STEP[k][2]);
			int64_t behind = domain_node(d, 0, s->y - EDGE_STEP[k][1], s->z - EDGE_STEP[k][2]);

			span.offset[k][AHEAD] = ahead >= 0 ? ahead - s->local : behind >= 0 ? behind - s->local : 0;
			span.offset[k][BEHIND] = behind >= 0 ? behind - s->local : span.offset[k][AHEAD];
			reads_halo |= ahead >= d->padded || behind >= d->padded;
		}
		PUSH(&c->spans, span);
		PUSH(&c->reads_halo, reads_halo);
	}
}

static void couple_uniformly(struct coupling *c, const struct body *b, const struct domain *d)
{
	const struct grid *g = &b->geometry.grid;

	for (int a = 0; a < 3; a++) {
		double rate = b->materials[0].diffusion_mm2_per_ms[a] / (g->spacing[a] * g->spacing[a]);

		c->stencil.axis_rate_per_ms[a] = g->size[a] > 1 ? rate : 0;
		c->fastest_per_ms += 4 * c->stencil.axis_rate_per_ms[a];
	}
	span_uniform_rows(c, d);
}

static float *rate_of(const struct coupling *c, int edge, int64_t node)
{
	return &c->rate_memory[c->margin + edge * c->stencil.rate_stride + node];
}

/* One node and what lies around it, while its part of the energy is shared out among the edges. */
struct corner {
	int64_t node, beside[3][2];
	double share[3];
	double reach[3][2]; /* scales a one-sided difference so that the face conducts with the harmonic mean */
};

static float *axis_rate(const struct coupling *c, const struct corner *at, int axis, int side)
{
	return rate_of(c, axis, side == AHEAD ? at->node : at->beside[axis][BEHIND]);
}

static void add_faces(const struct coupling *c, struct corner *at, const struct tensor *tensors,
		      const double spacing_mm[3])
{
#pragma GCC unroll 6
	for (int k = 0; k < 6; k++) {
		int a = k / 2, side = k % 2;
		double own = tensors[at->node].along[a],
		       other = at->beside[a][side] < 0 ? 0 : tensors[at->beside[a][side]].along[a];

		if (own <= 0 || other <= 0)
			continue;
		double face_per_ms = 2 * own * other / (own + other) / (spacing_mm[a] * spacing_mm[a]);
		at->reach[a][side] = sqrt(face_per_ms / own);
		if (side == AHEAD)
			*axis_rate(c, at, a, side) +=
				(float)(face_per_ms * at->share[(a + 1) % 3] * at->share[(a + 2) % 3]);
	}
}

/* 2 (Va - V)(Vb - V) = (Va - V)^2 + (Vb - V)^2 - (Va - Vb)^2: two faces gain what a diagonal loses. */
static void add_diagonals(const struct coupling *c, const struct corner *at, const struct tensor *t)
{
#pragma GCC unroll 12
	for (int k = 0; k < 12; k++) {
		int left_out = k / 4, a = left_out == 0, b = left_out == 2 ? 1 : 2, side_a = k % 2, side_b = k / 2 % 2;
		double size = t->skew[left_out] * at->reach[a][side_a] * at->reach[b][side_b] * at->share[left_out] / 4;
		float rate = (float)(side_a == side_b ? size : -size);
		int64_t start = side_b == AHEAD ? at->beside[a][side_a] : at->beside[b][side_b];

		if (rate == 0)
			continue;
		*axis_rate(c, at, a, side_a) += rate;
		*axis_rate(c, at, b, side_b) += rate;
		*rate_of(c, AXIS_EDGES + 2 * left_out + (side_a == side_b), start) -= rate;
	}
}

static inline int64_t neighbour(const struct around *around, int i, int edge, int side)
{
	const int *step = EDGE_STEP[edge], back[3] = { -step[0], -step[1], -step[2] };

	return around_at(around, i, side == AHEAD ? step : back);
}

static void add_rates(const struct coupling *c, const struct domain *d, const struct tensor *tensors,
		      const struct around *around, const struct stretch *s)
{
	for (int i = 0; i < s->count; i++) {
		struct corner at = { .node = s->local + i };
		const int index[3] = { s->x + i, s->y, s->z };

#pragma GCC unroll 3
		for (int a = 0; a < 3; a++) {
			at.beside[a][AHEAD] = neighbour(around, i, a, AHEAD);
			at.beside[a][BEHIND] = neighbour(around, i, a, BEHIND);
			at.share[a] = geometry_share(d->geometry, a, index[a]);
		}
		add_faces(c, &at, tensors, d->geometry->grid.spacing);
		if (c->stencil.edges == ALL_EDGES)
			add_diagonals(c, &at, &tensors[at.node]);
		c->links[at.node] =
			(uint32_t)((int)(1 / (at.share[0] * at.share[1] * at.share[2])) << LINK_VOLUME_SHIFT);
	}
}

/* The stretches of one z, which are one thread's work, and the spans that it finds there. */
struct plane {
	const struct stretch *first, *end;
	ARRAY(struct span) spans;
	ARRAY(bool) reads_halo;
	double fastest_per_ms;
};

/*
 * A plane adds to its own edges and to those of the plane behind.  So even planes go first and odd ones next, halo
 * included: an edge's terms are then added in the same order however the tissue is cut.
 */
static void rate_planes(const struct coupling *c, const struct domain *d, const struct tensor *tensors,
			const struct plane *planes)
{
	for (size_t parity = 0; parity < 2; parity++) {
#pragma omp parallel for schedule(dynamic)
		for (size_t z = parity; z < d->geometry->grid.size[2]; z += 2) {
			struct around around = { 0 };

			for (const struct stretch *s = planes[z].first; s != planes[z].end; s++) {
				around_fill(&around, d, s);
				add_rates(c, d, tensors, &around, s);
			}
			free(around.nodes.items);
		}
	}
}

/* An offset of 0 is one that the span does not need yet. */
static void add_to_span(struct plane *p, const struct span *node, bool starts_row, bool reads_halo)
{
	struct span *last = starts_row ? NULL : &p->spans.items[p->spans.count - 1];
	bool differs = !last || memcmp(last->offset, node->offset, sizeof node->offset) != 0;

	for (int k = 0; differs && last && k < 2 * ALL_EDGES; k++) {
		int64_t has = last->offset[k / 2][k % 2], needs = node->offset[k / 2][k % 2];

		last = has && needs && has != needs ? NULL : last;
	}
	if (!last) {
		PUSH(&p->spans, *node);
		PUSH(&p->reads_halo, reads_halo);
		return;
	}
	for (int k = 0; differs && k < 2 * ALL_EDGES; k++)
		if (node->offset[k / 2][k % 2])
			last->offset[k / 2][k % 2] = node->offset[k / 2][k % 2];
	last->count++;
	p->reads_halo.items[p->spans.count - 1] |= reads_halo;
}

static void link_node(const struct coupling *c, const struct domain *d, struct plane *p, const struct around *around,
		      int i, bool starts_row)
{
	struct span one = { .first = around_at(around, i, (int[3]){ 0 }), .count = 1 };
	double sum = 0, sum_of_sizes = 0;
	bool reads_halo = false;

#pragma GCC unroll 18
	for (int k = 0; k < 2 * ALL_EDGES; k++) {
		int edge = k / 2, side = k % 2;
		int64_t other = edge < c->stencil.edges ? neighbour(around, i, edge, side) : -1;

		if (other < 0)
			continue;
		double rate = *rate_of(c, edge, side == AHEAD ? one.first : other);
		one.offset[edge][side] = other - one.first;
		c->links[one.first] |= (uint32_t)((side == BEHIND) << edge);
		reads_halo |= other >= d->padded;
		sum += rate;
		sum_of_sizes += fabs(rate);
	}
	p->fastest_per_ms =
		fmax(p->fastest_per_ms, (fabs(sum) + sum_of_sizes) * (c->links[one.first] >> LINK_VOLUME_SHIFT));
	add_to_span(p, &one, starts_row, reads_halo);
}

static struct plane link_plane(const struct coupling *c, const struct domain *d, struct plane p)
{
	struct around around = { 0 };

	for (const struct stretch *s = p.first; s != p.end; s++) {
		if (!s->owned)
			continue;
		around_fill(&around, d, s);
		for (int i = 0; i < s->count; i++)
			link_node(c, d, &p, &around, i, i == 0 && (s == p.first || s[-1].y != s->y));
	}
	free(around.nodes.items);
	return p;
}

static void couple_planes(struct coupling *c, const struct domain *d, const struct tensor *tensors)
{
	size_t count = d->geometry->grid.size[2];
	struct plane *planes = NEW(struct plane, count);

	FOR_STRETCHES(s, d)
	{
		planes[s->z].first = planes[s->z].first ? planes[s->z].first : s;
		planes[s->z].end = s + 1;
	}
	rate_planes(c, d, tensors, planes);
#pragma omp parallel for schedule(dynamic)
	for (size_t z = 0; z < count; z++)
		planes[z] = link_plane(c, d, planes[z]);
	for (struct plane *p = planes; p < planes + count; p++) {
		for (size_t i = 0; i < p->spans.count; i++) {
			PUSH(&c->spans, p->spans.items[i]);
			PUSH(&c->reads_halo, p->reads_halo.items[i]);
		}
		c->fastest_per_ms = fmax(c->fastest_per_ms, p->fastest_per_ms);
		free(p->spans.items);
		free(p->reads_halo.items);
	}
	free(planes);
}

int coupling_open(struct coupling *c, const struct body *b, const struct domain *d, const struct settings *s,
		  struct error *e)
{
	*c = (struct coupling){ .stencil.edges = coupling_edges(b, s) };
	c->margin = ((int64_t)b->geometry.grid.size[0] / STENCIL_OVERSHOOT + 3) * STENCIL_OVERSHOOT;
	if (c->stencil.edges == 0) {
		couple_uniformly(c, b, d);
	} else {
		struct tensor *tensors = tensors_make(b, d, s->fibres, &c->fingerprint, e);

		if (!tensors)
			return -1;
		/* The odd stride keeps the edges' streams in different sets of the cache. */
		c->stencil.rate_stride = (d->total + c->margin + 1023) / 1024 * 1024 + 112;
		c->rate_bytes = (size_t)(c->stencil.edges * c->stencil.rate_stride + c->margin) * sizeof(float);
		c->rate_memory = alloc_aligned(c->rate_bytes, 1);
		c->stencil.rate_per_ms = c->rate_memory + c->margin;
		c->stencil.links = c->links = alloc_aligned(d->total + STENCIL_OVERSHOOT, sizeof *c->links);
		couple_planes(c, d, tensors);
		free(tensors);
	}
	c->stencil.spans = c->spans.items;
	return 0;
}

void coupling_close(struct coupling *c)
{
	free(c->spans.items);
	free(c->reads_halo.items);
	free(c->rate_memory);
	free(c->links);
}
