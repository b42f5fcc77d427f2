#include "lattice/lattice.h"

#include <stdlib.h>

#include "base/progress.h"
#include "par/ranks.h"

/* The product of the two relaxation times less one half.  While it is fixed, the steady flow is too (Ginzburg 2008). */
static const double MAGIC = 1.0 / 4;
static const float BLOWN_UP_SPEED = 0.6f;
enum { CHUNK_VALUES = MOMENTS * CHUNK };

#define MIRROR_ARRAY(l, array) mirror_of(&(l)->mirror, (array).items, (array).count * sizeof *(array).items)

static float *my_moments(const struct lattice *l)
{
	return l->moments + l->links.first_chunk[rank_self()] * CHUNK_VALUES;
}

static size_t my_moment_bytes(const struct lattice *l)
{
	return l->links.chunks.count * CHUNK_VALUES * sizeof(float);
}

static size_t state_bytes(const struct lattice *l)
{
	return l->ends.end_count * sizeof *l->states;
}

int lattice_open(struct lattice *l, const struct domain *d, struct slabs *slabs, bool gpu, struct error *e)
{
	struct links *links = &l->links;

	*l = (struct lattice){ .mirror.gpu = gpu, .kernels = gpu ? &lattice_kernels_gpu : ISA_PICK(lattice_kernels) };
	links_open(links, d, slabs);
	l->states = NEW(struct end_state, d->openings.count);
	for (size_t i = 0; i < links->held.count; i++)
		l->states[links->held.items[i].end].held_count++;
	l->moments = alloc_aligned(links->all_chunks.count * CHUNK_VALUES, sizeof(float));
	links->f.slots = mirror_scratch(&l->mirror, DIRECTIONS * links->f.per_direction * sizeof(float));
	l->sweep = (struct sweep){ .f = links->f,
				   .chunks = MIRROR_ARRAY(l, links->chunks),
				   .walls = MIRROR_ARRAY(l, links->walls),
				   .chunk_count = links->chunks.count,
				   .moments = mirror_of(&l->mirror, my_moments(l), my_moment_bytes(l)) };
	l->ends = (struct ends_job){ .f = links->f,
				     .fed = MIRROR_ARRAY(l, links->fed),
				     .held = MIRROR_ARRAY(l, links->held),
				     .fed_count = links->fed.count,
				     .held_count = links->held.count,
				     .end_count = d->openings.count };
	l->ends.states = mirror_of(&l->mirror, l->states, state_bytes(l));
	l->halo_slots[0] = MIRROR_ARRAY(l, links->borrowed);
	l->halo_slots[1] = MIRROR_ARRAY(l, links->lent);
	l->halo_values = mirror_scratch(&l->mirror, links->lent.count * sizeof(float));
	if (mirror_check(&l->mirror, e) == 0)
		return 0;
	lattice_close(l);
	return -1;
}

void lattice_close(struct lattice *l)
{
	mirror_free(&l->mirror);
	links_close(&l->links);
	free(l->states);
	free(l->moments);
}

/* Before a step of that parity. */
static void exchange_halo(struct lattice *l, int odd)
{
	struct halo *halo = &l->links.halos[odd];
	const size_t count = halo->send_count, bytes = count * sizeof(float);
	float *slots = l->sweep.f.slots;

	if (!halo->peers.count)
		return;
	if (!l->mirror.gpu) {
		halo_start(halo, slots, sizeof *slots);
		halo_finish(halo, slots, sizeof *slots);
		return;
	}
	slot_kernels_gpu.pack(slots, l->halo_slots[odd], count, l->halo_values);
	mirror_copy(halo_outgoing(halo, sizeof *slots), l->halo_values, bytes);
	halo_post(halo, sizeof *slots);
	mirror_copy(l->halo_values, halo_wait(halo), bytes);
	slot_kernels_gpu.unpack(slots, l->halo_slots[!odd], count, l->halo_values);
}

static void prepare_step(struct lattice *l, int odd, int steps_done)
{
	exchange_halo(l, odd);
	l->kernels->ends(&l->ends, odd, steps_done);
}

void lattice_start(struct lattice *l, double viscosity, const struct motion *field, double speed_unit,
		   double pressure_unit)
{
	const int64_t *nodes = l->links.all_chunks.items + l->links.first_chunk[rank_self()];
	const float per_speed = 1 / speed_unit, per_pressure = 3 / pressure_unit;
	float *moments = my_moments(l);

	l->sweep.even_rate = 1 / (3 * viscosity + 0.5);
	l->ends.odd_excess = MAGIC / (3 * viscosity);
	l->sweep.odd_rate = 1 / (l->ends.odd_excess + 0.5);
#pragma omp parallel for
	for (int64_t c = 0; c < l->sweep.chunk_count; c++)
		for (int lane = 0; lane < CHUNK; lane++) {
			const struct motion *m = &field[nodes[c] + lane];

			for (int a = 0; a < 3; a++)
				moments[c * CHUNK_VALUES + a * CHUNK + lane] = m->velocity[a] * per_speed;
			moments[c * CHUNK_VALUES + 3 * CHUNK + lane] = m->pressure * per_pressure;
		}
	for (int64_t k = 0; k < l->ends.end_count; k++)
		l->states[k].outflow[0] = l->states[k].outflow[1] = 0;
	mirror_copy(l->sweep.moments, moments, my_moment_bytes(l));
	mirror_copy(l->ends.states, l->states, state_bytes(l));
	l->kernels->start(&l->sweep);
	prepare_step(l, 1, 0);
	l->kernels->step(&l->sweep, 1);
	prepare_step(l, 0, 0);
	mirror_copy(l->states, l->ends.states, state_bytes(l));
}

void lattice_run(struct lattice *l, int steps)
{
	stats_phase("stepping");
	mirror_copy(l->ends.states, l->states, state_bytes(l));
	for (int step = 0; step < steps; step++) {
		l->kernels->step(&l->sweep, step % 2);
		prepare_step(l, (step + 1) % 2, step + 1);
	}
	mirror_copy(l->states, l->ends.states, state_bytes(l));
	stats_work((double)steps * l->links.domain->fluid_count, "fluid updates");
}

/* Each end is on one rank, so these sums are exact. */
static void share_outflows(struct lattice *l)
{
	double outflows[MOST_OPENINGS];

	for (int64_t k = 0; k < l->ends.end_count; k++) {
		const struct end_state *s = &l->states[k];

		outflows[k] = s->held_count > 0 ? (s->last_outflow[0] + s->last_outflow[1]) / 2 : 0;
	}
	ranks_reduce_reals(outflows, l->ends.end_count, RANKS_SUM);
	for (int64_t k = 0; k < l->ends.end_count; k++)
		l->states[k].last_outflow[0] = l->states[k].last_outflow[1] = outflows[k];
}

static double find_top_speed(const struct lattice *l)
{
	const float *moments = my_moments(l);
	float top = 0;

#pragma omp parallel for reduction(max : top)
	for (int64_t c = 0; c < l->sweep.chunk_count; c++) {
		const int32_t walls = l->links.chunks.items[c].walls;
		const unsigned fluid = walls < 0 ? ~0u : l->links.walls.items[walls].closed[0];

		for (int lane = 0; lane < CHUNK; lane++) {
			const float *u = moments + c * CHUNK_VALUES + lane;
			float square = u[0] * u[0] + u[CHUNK] * u[CHUNK] + u[2 * CHUNK] * u[2 * CHUNK];

			if (!(square <= top) && fluid >> lane & 1)
				top = square < BLOWN_UP_SPEED * BLOWN_UP_SPEED ? square : INFINITY;
		}
	}
	double speed = sqrtf(top);
	ranks_reduce_reals(&speed, 1, RANKS_MAX);
	return speed;
}

static void spread_moments(const struct lattice *l, struct motion *field, float speed_unit, float density_unit)
{
	const struct links *links = &l->links;
	const int64_t length = links->domain->level.grid.size[0];

#pragma omp parallel for
	for (size_t c = 0; c < links->all_chunks.count; c++) {
		const int64_t first = links->all_chunks.items[c], room = length - first % length;

		for (int lane = 0; lane < CHUNK && lane < room; lane++) {
			const float *m = l->moments + c * CHUNK_VALUES + lane;

			if (links->domain->kinds[first + lane] == NODE_FLUID)
				field[first + lane] = (struct motion){ { m[0] * speed_unit, m[CHUNK] * speed_unit,
									 m[2 * CHUNK] * speed_unit },
								       m[3 * CHUNK] * density_unit };
		}
	}
}

int lattice_read(struct lattice *l, struct motion *field, double speed_unit, double pressure_unit, double *top_speed,
		 struct error *e)
{
	stats_phase("measuring");
	l->kernels->measure(&l->sweep);
	mirror_copy(my_moments(l), l->sweep.moments, my_moment_bytes(l));
	if (mirror_check(&l->mirror, e) < 0)
		return -1;
	share_outflows(l);
	*top_speed = find_top_speed(l);
	if (isfinite(*top_speed)) {
		slabs_share(l->moments, l->links.first_chunk, CHUNK_VALUES * sizeof(float));
		spread_moments(l, field, speed_unit, pressure_unit / 3);
	}
	return 0;
}
