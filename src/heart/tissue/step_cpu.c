/* The fused pass: each tile is diffused into a scratch buffer and its cells are stepped from there. */
#include <string.h>

#include "tissue/engine.h"

typedef struct {
	_Alignas(64) char bytes[(TILE_NODES + STENCIL_OVERSHOOT) * sizeof(double)];
} scratch;

/* One sub-step of diffusion over all tiles.  The last of a step goes on to the cells. */
struct sweep {
	char *from, *to;
	double dt_ms;
	const char *before; /* V at the start of the step; NULL for diffusion alone */
	struct watch watch;
};

static void step_grouped_cells(const struct engine *n, size_t tile, struct cell_run run, scratch *v)
{
	const struct grouping *g = &n->grouping;
	size_t first = g->first_move[tile], moves = g->first_move[tile + 1] - first, bytes = run.count * n->real_bytes;
	void *v_next = run.v_next;
	scratch sorted, stimulus;

	n->cpu->shuffle(g->to_cells.items + first, moves, v, &sorted);
	if (run.stimulus) {
		n->cpu->shuffle(g->to_cells.items + first, moves, run.stimulus, &stimulus);
		run.stimulus = &stimulus;
	}
	run.v = run.v_next = &sorted;
	cell_step(n->body->bank, &run);
	n->cpu->shuffle(g->to_nodes.items + first, moves, &sorted, v);
	memcpy(v_next, v, bytes);
}

static void step_cells(const struct engine *n, const struct sweep *s, size_t tile, scratch *v)
{
	const struct arrays *a = &n->host;
	const struct tile *t = &n->tiling.tiles[tile];
	size_t at = (size_t)t->first * n->real_bytes, bytes = (size_t)t->count * n->real_bytes;
	struct cell_run run = { .count = (size_t)(t->count + CELL_BLOCK - 1) / CELL_BLOCK * CELL_BLOCK,
				.states = a->states + t->first / CELL_BLOCK * n->block_bytes,
				.v = v,
				.v_next = s->to + at,
				.stimulus = n->is_stimulated ? a->stimulus + at : NULL,
				.sets = a->sets ? a->sets + t->first : NULL,
				.time_ms = s->watch.time_ms };

	if (run.count > (size_t)t->count)
		memcpy(v->bytes + bytes, s->before + at + bytes, run.count * n->real_bytes - bytes);
	if (a->sets)
		step_grouped_cells(n, tile, run, v);
	else
		cell_step(n->body->bank, &run);
}

static void sample(const struct engine *n, const struct sweep *s, size_t tile)
{
	for (size_t i = n->first_sample[tile]; i < n->sampled_count; i = n->next_sample[i])
		real_put(n->host.samples, n->real_bytes, s->watch.step * n->sampled_count + i,
			 real_at(s->to, n->real_bytes, n->host.sampled_nodes[i]));
}

static void sweep_tile(const struct engine *n, const struct sweep *s, size_t tile)
{
	const struct tile *t = &n->tiling.tiles[tile];
	scratch v;

	n->cpu->diffuse(&n->host.stencil, s->dt_ms, t, s->from, &v);
	if (!s->before) {
		memcpy(s->to + t->first * n->real_bytes, &v, (size_t)t->count * n->real_bytes);
		return;
	}
	step_cells(n, s, tile, &v);
	n->cpu->watch(&s->watch, t, s->before, s->to);
	sample(n, s, tile);
}

/* This and the next two are for every thread of a team. */
static void run_wavefronts(const struct engine *n, const struct sweep *sweeps, int count)
{
	const struct tiling *t = &n->tiling;

#pragma omp for schedule(static)
	for (int territory = 0; territory < t->territories; territory++)
		for (size_t i = t->first_visit[territory]; i < t->first_visit[territory + 1]; i++)
			if (t->visits.items[i].sweep < (uint32_t)count)
				sweep_tile(n, &sweeps[t->visits.items[i].sweep], t->visits.items[i].tile);
}

static void share_tiles(const struct engine *n, const struct sweep *s, size_t first, size_t end)
{
#pragma omp for schedule(static)
	for (size_t i = first; i < end; i++)
		sweep_tile(n, s, n->tiling.order[i]);
}

/* The halos travel while the inner tiles are done. */
static void run_sweeps(struct engine *n, const struct sweep *sweeps, int count)
{
	const struct tiling *t = &n->tiling;
	struct halo *halo = &n->domain.halo;

	for (int i = 0; i < count; i++) {
#pragma omp master
		halo_start(halo, sweeps[i].from, n->real_bytes);
		if (i == 0)
			run_wavefronts(n, sweeps, count);
		else if (t->behind[i])
			share_tiles(n, &sweeps[i], 0, t->behind[i]);
		if (halo->peers.count == 0)
			continue;
#pragma omp master
		halo_finish(halo, sweeps[i].from, n->real_bytes);
#pragma omp barrier
		share_tiles(n, &sweeps[i], t->inner_count, t->count);
	}
}

/* Sweep number i of a batch. */
static struct sweep sweep_of(const struct engine *n, int i)
{
	int step = i / n->substeps, substep = i % n->substeps;
	char *const *v = n->host.v, *turn[3] = { v[step % 2], v[1 - step % 2], v[2] };
	struct sweep s = { turn[substep_target(n, substep - 1)], turn[substep_target(n, substep)],
			   n->dt_ms / n->substeps, substep == n->substeps - 1 ? turn[0] : NULL, n->host.watch };

	s.watch.step = step;
	s.watch.time_ms = (double)(n->step + step) * n->dt_ms;
	return s;
}

void engine_step_on_cpu(struct engine *n, int steps)
{
	int total = steps * n->substeps, depth = n->tiling.depth;
	char **v = n->host.v, *present = v[steps % 2], *other = v[1 - steps % 2];

#pragma omp parallel
	for (int first = 0; first < total; first += depth) {
		struct sweep sweeps[DEPTH_MAX];
		int count = total - first < depth ? total - first : depth;

		for (int i = 0; i < count; i++)
			sweeps[i] = sweep_of(n, first + i);
		run_sweeps(n, sweeps, count);
	}
	v[0] = present;
	v[1] = other;
}

void engine_diffuse_only(struct engine *n, double dt_ms)
{
#pragma omp parallel
	run_sweeps(n, &(struct sweep){ .from = n->host.v[0], .to = n->host.v[1], .dt_ms = dt_ms }, 1);
}
