#include "tissue/share.h"

#include <omp.h>
#include <stdlib.h>

#include "base/progress.h"
#include "base/text.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "tissue/wall.h"

/* Speeds this close differ by noise, and acting on that would unbalance equal ranks. */
static const double SAME_SPEED = 0.8;
/* A sample this large is well out of any cache, and keeps a GPU busy. */
static const double SAMPLE_BYTES = 400e6;
static const double LINK_LATENCY_S = 2e-6, LINK_BYTES_PER_S = 10e9;

static void choose_threads(const struct body *b, const struct settings *s, double nodes)
{
	double step_s = nodes * b->cell->model->state_count * 0.3e-9;

	/* Threads meet after every step, which costs more than a very short step does. */
	threads_choose(s->threads, step_s < 4e-6 ? 0 : step_s * s->duration_ms / s->dt_ms);
}

/* The best rate of a few batches, in node-steps/s, with no neighbours to wait for.  Takes over the domain. */
static double time_alone(const struct body *b, struct domain *d, const struct settings *s, double seconds,
			 struct error *e)
{
	struct engine n;
	double best = 0;

	halo_free(&d->halo);
	int status = engine_open(&n, b, d, s, e) < 0 ? -1 : engine_start(&n, NULL, 0, e);
	double start_s = clock_s();
	for (int steps = 1, batches = 0; status == 0 && (batches < 3 || clock_s() - start_s < seconds); batches++) {
		double before_s = clock_s();

		status = engine_advance(&n, steps, e);
		double took_s = clock_s() - before_s;
		best = fmax(best, (double)n.domain.owned * steps / took_s);
		steps *= steps < BATCH_STEPS_MAX && took_s < seconds / 8 ? 2 : 1;
	}
	engine_close(&n);
	return status < 0 ? -1 : best;
}

/* Every rank times a plain slab of the same cells, of the size that its device needs to show its speed. */
static double own_speed(const struct body *b, const struct settings *s, struct error *e)
{
	struct settings plain = { .cell = s->cell, .dt_ms = s->dt_ms };
	struct material nonconducting[2] = { 0 };
	struct body slab = *b;
	struct domain d;

	geometry_box(&slab.geometry, (double[]){ 255, s->cell.gpu ? 255 : 15, omp_get_max_threads() }, 1, e);
	slab.materials = nonconducting;
	struct box *whole = boxes_cut(&slab.geometry, NULL, 1, NULL);
	domain_open(&d, &slab.geometry, whole, 1, 0);
	double speed = time_alone(&slab, &d, &plain, 0.004, e);
	geometry_free(&slab.geometry);
	free(whole);
	return speed;
}

static struct box *cut_by_speed(const struct body *b, const struct settings *s, struct error *e)
{
	double mine = rank_count() > 1 ? own_speed(b, s, e) : 1, fastest = mine;

	if (ranks_agree(mine < 0 ? -1 : 0, e) < 0)
		return NULL;
	ranks_reduce_reals(&fastest, 1, RANKS_MAX);
	mine = mine > SAME_SPEED * fastest ? 1 : mine / fastest;

	double *speeds = NEW(double, rank_count());
	ranks_allgather(&mine, sizeof mine, speeds);
	struct box *boxes = boxes_cut(&b->geometry, NULL, rank_count(), speeds);
	free(speeds);
	return boxes;
}

/* Beside the engine's arrays: the shape of the whole, and the largest thing that a rank builds for a while. */
static double host_bytes(const struct body *b, const struct settings *s, const struct box *box)
{
	const struct geometry *g = &b->geometry;
	double nodes = (double)box_nodes(g, box), passing = coupling_edges(b, s) ? nodes * sizeof(struct tensor) : 0;
	double box_voxels = (double)g->grid.size[0] * (box->end[0] - box->low[0]) * (box->end[1] - box->low[1]);

	if (s->fibres && !g->is_box && parse_reals(s->fibres, ',', (double[2]){ 0 }, 2) > 0)
		passing += (double)g->nodes * WALL_NODE_BYTES;
	if (s->frames || settings_want_maps(s))
		passing = fmax(passing, (box_voxels + nodes) * sizeof(float));
	if (s->checkpoint || s->save_state || b->tissue_state)
		passing = fmax(passing, nodes * (double)body_real_bytes(b));
	return engine_bytes(b, s, nodes) + passing +
	       (double)(g->run_count * sizeof(struct run) + geometry_rows(g) * sizeof(size_t));
}

static int check_memory(const struct body *b, const struct settings *s, const struct box *box,
			const struct device *device, struct error *e)
{
	double nodes = (double)box_nodes(&b->geometry, box), on_gpu = engine_bytes(b, s, nodes);

	if (device->gpu && on_gpu > (double)device->free_bytes)
		return error_set(
			e,
			"%.0f nodes need %.3g GB on the GPU, and %s has %.3g GB free; use at least %.0f GPUs, a rank for each",
			nodes, on_gpu / 1e9, device->name, (double)device->free_bytes / 1e9,
			ceil(engine_bytes(b, s, (double)b->geometry.nodes) / (double)device->free_bytes));
	/* The last rank of a host answers for all of them. */
	return memory_check(host_bytes(b, s, box) * (rank_on_host() + 1), "the tissue", e);
}

int share_tissue(struct engine *n, const struct body *b, const struct settings *s, const struct device *device,
		 struct error *e)
{
	struct domain d;

	choose_threads(b, s, (double)b->geometry.nodes / rank_count());
	struct box *boxes = cut_by_speed(b, s, e);
	int status = boxes ? ranks_agree(check_memory(b, s, &boxes[rank_self()], device, e), e) : -1;
	if (status == 0) {
		domain_open(&d, &b->geometry, boxes, rank_count(), rank_self());
		status = engine_open(n, b, &d, s, e);
	}
	free(boxes);
	return status;
}

/* The fullest of the boxes that so many equal ranks would get. */
static void open_fullest(struct domain *d, const struct geometry *g, int ranks)
{
	struct box *boxes = boxes_cut(g, NULL, ranks, NULL);
	int fullest = 0;

	for (int rank = 1; rank < ranks; rank++)
		fullest = box_nodes(g, &boxes[rank]) > box_nodes(g, &boxes[fullest]) ? rank : fullest;
	domain_open(d, g, boxes, ranks, fullest);
	free(boxes);
}

int share_predict(const struct body *b, const struct settings *s, const double *ranks, int count, FILE *out,
		  struct error *e)
{
	const struct geometry *g = &b->geometry;
	double fewest = ceil(engine_bytes(b, s, (double)g->nodes) / SAMPLE_BYTES),
	       steps = (double)settings_steps(s, s->duration_ms);
	struct domain d;

	for (int i = 0; i < count; i++) {
		open_fullest(&d, g, (int)ranks[i]);
		double nodes = (double)d.owned, bytes = host_bytes(b, s, &d.box);
		double halo_s = (double)d.halo.peers.count * LINK_LATENCY_S +
				(double)(d.halo.receive_count * body_real_bytes(b)) / LINK_BYTES_PER_S;
		domain_close(&d);

		choose_threads(b, s, nodes);
		open_fullest(&d, g, (int)fmin(fmax(ranks[i], fewest), (double)geometry_rows(g)));
		double rate = time_alone(b, &d, s, 0.25, e), seconds = steps * (nodes / rate + halo_s);
		if (rate < 0)
			return -1;
		if (i == 0)
			fputs("ranks\tthreads\tnodes\tnodes_per_rank\tgb_per_rank\tseconds\tnode_steps_per_s\n", out);
		fprintf(out, "%.0f\t%d\t%lld\t%.0f\t%.3g\t%.3g\t%.3g\n", ranks[i], omp_get_max_threads(),
			(long long)g->nodes, nodes, bytes / 1e9, seconds, (double)g->nodes * steps / seconds);
	}
	return 0;
}
