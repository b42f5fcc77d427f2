#include "wall/mechanics.h"

#include <stdlib.h>

#include "base/progress.h"
#include "par/halo.h"
#include "par/ranks.h"

/* In cell radii.  A cell that moves further in a round keeps its neighbours awake. */
static const float LONGEST_STEP = 0.1f, RESTLESS_MOVE = 0.04f;

/* Every rank has every cell, so a new cut costs only cold caches; and it holds for about a day. */
static const double MOVE_COST = 0.5, ROUNDS_AHEAD = 24;

/* Where each rank's balls and movers start. */
struct shares {
	size_t *balls, *movers;
};

void mechanics_open(struct mechanics *m, const struct artery *a, bool gpu)
{
	*m = (struct mechanics){ .artery = a, .mirror.gpu = gpu };
	patch_open(&m->patch, a);
}

void mechanics_close(struct mechanics *m)
{
	patch_close(&m->patch);
	slabs_free(&m->slabs);
	free(m->spare.items);
	free(m->findings.items);
	free(m->woken.items);
	free(m->batches);
}

static struct shares share_out(struct mechanics *m)
{
	const struct patch *p = &m->patch;
	const size_t layers = p->size[0];
	struct shares s = { NEW(size_t, rank_count() + 1), NEW(size_t, rank_count() + 1) };
	size_t *first_mover = NEW(size_t, layers + 1);
	double *cost = NEW(double, layers);

	for (size_t layer = 0, mover = 0; layer < layers; layer++) {
		while (mover < p->movers.count && p->movers.items[mover] < patch_layer(p, layer + 1))
			mover++;
		first_mover[layer + 1] = mover;
		cost[layer] = mover - first_mover[layer];
	}
	slabs_fit(&m->slabs, layers, cost, MOVE_COST, ROUNDS_AHEAD);
	for (int r = 0; r <= rank_count(); r++) {
		s.balls[r] = patch_layer(p, m->slabs.first[r]);
		s.movers[r] = first_mover[m->slabs.first[r]];
	}
	free(first_mover);
	free(cost);
	return s;
}

/* One layer of bins each way. */
static void plan_halo(struct halo *h, const struct mechanics *m)
{
	const size_t *first = m->slabs.first, me = rank_self();

	for (size_t r = 0; r < (size_t)rank_count() && first[me] < first[me + 1]; r++) {
		if (first[r] == first[r + 1] || (first[r + 1] != first[me] && first[r] != first[me + 1]))
			continue;
		const size_t mine = r < me ? first[me] : first[r] - 1, theirs = r < me ? mine - 1 : mine + 1;
		halo_add_peer(h, r);
		halo_add_send(h, patch_layer(&m->patch, mine),
			      patch_layer(&m->patch, mine + 1) - patch_layer(&m->patch, mine));
		halo_add_receive(h, patch_layer(&m->patch, theirs),
				 patch_layer(&m->patch, theirs + 1) - patch_layer(&m->patch, theirs));
	}
}

static void copy_pieces(struct ball *to, const struct ball *from, const piece_list *pieces)
{
	for (const struct piece *p = pieces->items; p < pieces->items + pieces->count; p++)
		mirror_copy(to + p->local, from + p->local, p->count * sizeof *to);
}

/* The result is in the patch. */
static int relax(struct mechanics *m, size_t batch_count, struct error *e)
{
	const struct model *model = m->artery->model;
	const struct relax_kernels *kernels = m->mirror.gpu ? &relax_kernels_gpu : ISA_PICK(relax_kernels);
	const size_t bytes = m->patch.balls.count * sizeof(struct ball), batch_bytes = batch_count * sizeof *m->batches;
	const int sweeps = 2 * (((int)model->sweeps + 1) / 2);
	struct ball *host[2] = { m->patch.balls.items, memcpy(m->spare.items, m->patch.balls.items, bytes) };
	struct ball *balls[2] = { mirror_of(&m->mirror, host[0], bytes), mirror_of(&m->mirror, host[1], bytes) };
	struct relaxation job = { .batches = mirror_of(&m->mirror, m->batches, batch_bytes),
				  .batch_count = batch_count,
				  .contact_mpa = model->contact_mpa,
				  .bond_mpa = model->bond_mpa,
				  .least_stiffness = 10 * model->contact_mpa * model->cell_radius,
				  .longest_step = LONGEST_STEP * model->cell_radius };
	struct halo halo = { 0 };

	if (mirror_check(&m->mirror, e) < 0)
		return -1;
	plan_halo(&halo, m);
	for (int sweep = 0; sweep < sweeps; sweep++) {
		struct ball *staged = host[!(sweep % 2)];

		job.from = balls[sweep % 2];
		job.to = balls[!(sweep % 2)];
		kernels->sweep(&job);
		if (!halo.peers.count)
			continue;
		copy_pieces(staged, job.to, &halo.sends);
		halo_start(&halo, staged, sizeof *staged);
		halo_finish(&halo, staged, sizeof *staged);
		copy_pieces(job.to, staged, &halo.receives);
	}
	mirror_copy(host[0], balls[0], bytes);
	mirror_copy(m->batches, job.batches, batch_bytes);
	stats_work((double)sweeps * m->patch.movers.count, "cell steps");
	halo_free(&halo);
	int status = mirror_check(&m->mirror, e);
	mirror_free(&m->mirror);
	return status;
}

static size_t survey_movers(struct mechanics *m, const struct cells *c, size_t first, size_t count)
{
	const size_t batch_count = (count + MOVERS - 1) / MOVERS, balls = m->patch.balls.count;

	RESERVE(&m->spare, balls + 1);
	RESERVE(&m->woken, balls + 1);
	RESERVE(&m->findings, m->patch.movers.count + 1);
	if (batch_count > m->batch_capacity || 4 * batch_count + 1000 < m->batch_capacity) {
		free(m->batches);
		m->batch_capacity = batch_count + batch_count / 2;
		m->batches = alloc_aligned(m->batch_capacity + 1, sizeof *m->batches);
	}
	memset(m->woken.items, 0, balls);
	const struct survey s = { m->artery, c, &m->patch, m->findings.items, m->woken.items };
#pragma omp parallel for schedule(dynamic, 64)
	for (size_t b = 0; b < batch_count; b++)
		survey_batch(&s, first + b * MOVERS, count - b * MOVERS < MOVERS ? count - b * MOVERS : MOVERS,
			     &m->batches[b]);
	return batch_count;
}

static void find_restless(struct mechanics *m, const struct cells *c, size_t first, size_t count)
{
	const struct patch *p = &m->patch;
	const float most_force = m->artery->model->force_tolerance,
		    most_move = RESTLESS_MOVE * m->artery->model->cell_radius;

#pragma omp parallel for
	for (size_t i = 0; i < count; i++) {
		const uint32_t ball = p->movers.items[first + i];

		if (m->batches[i / MOVERS].force_squared[i % MOVERS] > most_force * most_force ||
		    ball_distance(p->balls.items[ball], c->balls[p->cells.items[ball]]) > most_move)
			m->findings.items[first + i].flags |= CELL_RESTLESS;
	}
}

/* A rank also wakes cells in the layers next to its slab. */
static void share_woken(struct mechanics *m)
{
	for (int r = 0; r < rank_count() && rank_count() > 1; r++) {
		const size_t from = patch_layer(&m->patch, (int64_t)m->slabs.first[r] - 1);
		const size_t count = patch_layer(&m->patch, m->slabs.first[r + 1] + 1) - from;
		uint8_t *theirs = alloc_copy(m->woken.items + from, count + 1, 1);

		ranks_broadcast(theirs, count, r);
		for (size_t i = 0; i < count; i++)
			m->woken.items[from + i] |= theirs[i];
		free(theirs);
	}
}

static void write_back(struct mechanics *m, struct cells *c)
{
	const struct patch *p = &m->patch;

#pragma omp parallel for
	for (size_t i = 0; i < p->movers.count; i++) {
		const uint32_t ball = p->movers.items[i], cell = p->cells.items[ball];
		const uint8_t found = m->findings.items[i].flags;

		c->balls[cell] = p->balls.items[ball];
		c->flags[cell] &= ~(CELL_AWAKE | CELL_RESTLESS | CELL_CROWDED | CELL_EXPOSED);
		c->flags[cell] |= found | (found & CELL_RESTLESS ? CELL_AWAKE : 0);
	}
#pragma omp parallel for
	for (size_t ball = 0; ball < p->balls.count; ball++)
		c->flags[p->cells.items[ball]] |= m->woken.items[ball] * CELL_AWAKE;
	for (size_t i = 0; i < p->movers.count; i++)
		for (unsigned rest = m->findings.items[i].broken; rest; rest &= rest - 1)
			cells_unbond(c, p->cells.items[p->movers.items[i]], __builtin_ctz(rest));
}

int mechanics_round(struct mechanics *m, struct cells *c, struct error *e)
{
	stats_phase("binning");
	patch_gather(&m->patch, c);
	stats_phase("neighbours");
	for (size_t i = 0; i < c->unbonded.count; i++)
		survey_bond(c, &m->patch, c->unbonded.items[i]);
	c->unbonded.count = 0;
	const struct shares s = share_out(m);
	const size_t first = s.movers[rank_self()], count = s.movers[rank_self() + 1] - first;
	const size_t batch_count = survey_movers(m, c, first, count);

	stats_phase("relaxing");
	int status = relax(m, batch_count, e);
	stats_phase("binning");
	if (status == 0) {
		find_restless(m, c, first, count);
		slabs_share(m->patch.balls.items, s.balls, sizeof(struct ball));
		slabs_share(m->findings.items, s.movers, sizeof(struct finding));
		share_woken(m);
		write_back(m, c);
	}
	free(s.balls);
	free(s.movers);
	return status;
}
