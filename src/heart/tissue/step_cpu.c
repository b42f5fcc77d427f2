/* The fused pass: each tile is diffused into a scratch buffer and its cells are stepped from there. */
#include <string.h>

#include "tissue/engine.h"

/* One sweep over the tiles.  Without a watch it is diffusion alone. */
struct sweep {
	const char *from;
	char *to;
	double dt_ms;
	const struct watch *watch;
	const char *before; /* V at the start of the step */
};

static void sweep_tile(const struct engine *n, const struct sweep *s, const struct tile *t)
{
	_Alignas(64) char diffused[(TILE_NODES + STENCIL_OVERSHOOT) * sizeof(double)];
	const struct arrays *a = &n->host;
	size_t at = (size_t)t->first * n->real_bytes, bytes = (size_t)t->count * n->real_bytes;
	size_t cells = (size_t)(t->count + CELL_BLOCK - 1) / CELL_BLOCK * CELL_BLOCK;

	n->cpu->diffuse(&a->stencil, s->dt_ms, t, s->from, diffused);
	if (!s->watch) {
		memcpy(s->to + at, diffused, bytes);
		return;
	}
	if (cells > (size_t)t->count)
		memcpy(diffused + bytes, s->before + at + bytes, cells * n->real_bytes - bytes);
	cell_step(n->body->bank, &(struct cell_run){ .count = cells,
						     .states = a->states + t->first / CELL_BLOCK * n->block_bytes,
						     .v = diffused,
						     .v_next = s->to + at,
						     .stimulus = n->is_stimulated ? a->stimulus + at : NULL,
						     .sets = a->sets ? a->sets + t->first : NULL,
						     .time_ms = s->watch->time_ms });
	n->cpu->watch(s->watch, t, s->before, s->to);
}

/* For every thread of a team.  The halos travel while the inner tiles are done. */
static void sweep(struct engine *n, const struct sweep *s)
{
	struct halo *halo = &n->domain.halo;

#pragma omp master
	halo_start(halo, s->from, n->real_bytes);
#pragma omp for schedule(static)
	for (size_t i = 0; i < n->inner_tile_count; i++)
		sweep_tile(n, s, &n->host.tiles[i]);
	if (halo->peers.count == 0)
		return;
#pragma omp master
	halo_finish(halo, (char *)s->from, n->real_bytes);
#pragma omp barrier
#pragma omp for schedule(static)
	for (size_t i = n->inner_tile_count; i < n->tile_count; i++)
		sweep_tile(n, s, &n->host.tiles[i]);
}

static void sample(struct engine *n, const char *v, int step)
{
	for (size_t i = 0; i < n->sampled_count; i++)
		real_put(n->host.samples, n->real_bytes, (int64_t)(step * n->sampled_count + i),
			 real_at(v, n->real_bytes, n->host.sampled_nodes[i]));
}

void engine_step_on_cpu(struct engine *n, int steps)
{
	char **v = n->host.v;

#pragma omp parallel
	for (int step = 0; step < steps; step++) {
		char *turn[3] = { v[step % 2], v[1 - step % 2], v[2] };
		struct watch watch = n->host.watch;

		watch.step = step;
		watch.time_ms = (double)(n->step + step) * n->dt_ms;
		for (int i = 0; i < n->substeps; i++)
			sweep(n,
			      &(struct sweep){ turn[substep_target(n, i - 1)], turn[substep_target(n, i)],
					       n->dt_ms / n->substeps, i == n->substeps - 1 ? &watch : NULL, turn[0] });
#pragma omp master
		sample(n, turn[1], step);
	}
	char *present = v[steps % 2];
	v[1] = v[1 - steps % 2];
	v[0] = present;
}

void engine_diffuse_only(struct engine *n, double dt_ms)
{
#pragma omp parallel
	sweep(n, &(struct sweep){ .from = n->host.v[0], .to = n->host.v[1], .dt_ms = dt_ms });
}
