#include "tissue/engine.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "par/ranks.h"

static const double WILD_MV = 1000, MOST_SUBSTEPS = 10000;
/* Right at the limit of stability a chequerboard would never fade. */
static const double SHARE_OF_STABLE_STEP = 0.9;

double engine_bytes(const struct body *b, const struct settings *s, double nodes)
{
	int edges = coupling_edges(b, s);
	double bytes = 3.0 * (double)body_real_bytes(b) + (double)cell_states_bytes(b->cell, CELL_BLOCK) / CELL_BLOCK;

	bytes += b->set_count > 1 ? 2 * sizeof(uint32_t) : 0;
	bytes += edges ? edges * sizeof(float) + sizeof(uint32_t) : 0;
	bytes += settings_want_maps(s) ? sizeof(uint32_t) + 4 * sizeof(float) : 0;
	bytes += (double)(b->geometry.run_count * (sizeof(struct span) + sizeof(struct stretch))) /
		 (double)b->geometry.nodes;
	return nodes * bytes;
}

static void *host_array(struct engine *n, size_t count, size_t size)
{
	PUSH(&n->host_memory, alloc_aligned(count + 1, size));
	return n->host_memory.items[n->host_memory.count - 1];
}

static size_t margin_bytes(const struct engine *n)
{
	return (size_t)n->coupling.margin * n->real_bytes;
}

static size_t voltage_bytes(const struct engine *n)
{
	return (size_t)n->domain.total * n->real_bytes + 2 * margin_bytes(n);
}

static size_t states_bytes(const struct engine *n)
{
	return (size_t)n->domain.padded / CELL_BLOCK * n->block_bytes;
}

static size_t times_bytes(const struct watch *w)
{
	return 2 * (size_t)w->beat_capacity * (size_t)w->nodes * sizeof *w->times_ms;
}

static void assign_sets(struct engine *n)
{
	n->host.sets = host_array(n, (size_t)n->domain.total, sizeof(uint32_t));
	FOR_STRETCHES(s, &n->domain)
	for (int i = 0; i < s->count; i++)
		n->host.sets[s->local + i] = n->body->materials[s->label].set;
	if (!n->gpu)
		grouping_open(&n->grouping, &n->tiling, n->host.sets, n->domain.padded);
}

/* The threads first touch the memory that they will step.  The padding gets resting cells too. */
static void initialise_cells(struct engine *n)
{
	const struct body *b = n->body;
	const struct cell_model *model = b->cell->model;
	const uint32_t *sets = n->host.sets;
	char *plain_block = host_array(n, 1, n->block_bytes);

	for (size_t i = 0; i < CELL_BLOCK; i++)
		cell_states_put(b->cell, plain_block, i, b->initial);
#pragma omp parallel for schedule(static)
	for (int64_t i = 0; i < n->domain.total; i++) {
		size_t cell = i < n->domain.padded ? grouping_cell(&n->grouping, i) : (size_t)i;
		const double *initial = b->initial + (sets ? (size_t)sets[cell] * model->state_count : 0);

		for (int k = 0; k < (n->substeps > 1 ? 3 : 2); k++)
			real_put(n->host.v[k], n->real_bytes, i, initial[model->voltage]);
		if (i < n->domain.padded && sets)
			cell_states_put(b->cell, n->host.states, cell, initial);
		else if (i < n->domain.padded && i % CELL_BLOCK == 0)
			memcpy(n->host.states + i / CELL_BLOCK * n->block_bytes, plain_block, n->block_bytes);
	}
}

static double level(const struct engine *n, double mv)
{
	double stored = cell_from_mv(n->body->cell->model, mv);

	return n->real_bytes == sizeof(float) ? (double)(float)stored : stored;
}

static void set_watch(struct engine *n, const struct settings *s)
{
	struct watch *w = &n->host.watch;

	*w = (struct watch){
		.lowest = level(n, -WILD_MV), .highest = level(n, WILD_MV), .nodes = n->domain.owned, .dt_ms = s->dt_ms
	};
	w->levels = (struct levels){ level(n, s->threshold_mv), level(n, (s->threshold_mv + s->repolarised_mv) / 2),
				     level(n, s->repolarised_mv) };
	w->alarm = host_array(n, 1, sizeof *w->alarm);
	w->alarm->fault = NO_FAULT;
	if (settings_want_maps(s))
		w->pulses = host_array(n, (size_t)w->nodes, sizeof *w->pulses);
}

int engine_open(struct engine *n, const struct body *b, const struct domain *d, const struct settings *s,
		struct error *e)
{
	bool single = body_real_bytes(b) == sizeof(float);

	*n = (struct engine){ .body = b, .domain = *d, .real_bytes = body_real_bytes(b), .dt_ms = s->dt_ms };
	n->block_bytes = cell_states_bytes(b->cell, CELL_BLOCK);
	n->cpu = single ? ISA_PICK(single_pass) : ISA_PICK(double_pass);
	n->gpu = !s->cell.gpu ? NULL : single ? &single_pass_gpu : &double_pass_gpu;
	if (ranks_agree(coupling_open(&n->coupling, b, d, s, e), e) < 0)
		return -1;
	double substeps = fmax(1, ceil(s->dt_ms * n->coupling.fastest_per_ms / 2 / SHARE_OF_STABLE_STEP));
	ranks_reduce_reals(&substeps, 1, RANKS_MAX);
	if (substeps > MOST_SUBSTEPS)
		return error_set(
			e, "diffusion would need %.3g sub-steps in each step; is it in mm^2/ms, and the grid in mm?",
			substeps);
	n->substeps = (int)substeps;

	n->host.stencil = n->coupling.stencil;
	for (int k = 0; k < (n->substeps > 1 ? 3 : 2); k++)
		n->host.v[k] = (char *)host_array(n, voltage_bytes(n), 1) + margin_bytes(n);
	n->host.states = host_array(n, states_bytes(n), 1);
	n->host.stimulus = host_array(n, (size_t)d->padded + STENCIL_OVERSHOOT, n->real_bytes);
	tiling_open(&n->tiling, d, &n->coupling, omp_get_max_threads(), n->gpu);
	if (b->set_count > 1)
		assign_sets(n);
	initialise_cells(n);
	set_watch(n, s);
	return 0;
}

void engine_close(struct engine *n)
{
	for (size_t i = 0; i < n->host_memory.count; i++)
		free(n->host_memory.items[i]);
	for (size_t i = 0; i < n->device_memory.count; i++)
		device_free(n->device_memory.items[i]);
	if (n->device.watch.times_ms)
		device_free(n->device.watch.times_ms);
	free(n->host.watch.times_ms);
	free(n->host_memory.items);
	free(n->device_memory.items);
	grouping_close(&n->grouping);
	tiling_close(&n->tiling);
	coupling_close(&n->coupling);
	domain_close(&n->domain);
}

/* Copies to the GPU, of which the first that fails stops the rest. */
struct upload {
	struct engine *engine;
	struct error *error;
	bool failed;
};

/* The array starts margin bytes into a block of the given size. */
static void *upload(struct upload *u, const void *array, size_t margin, size_t bytes)
{
	char *copy = array && !u->failed ? device_alloc(bytes, u->error) : NULL;

	u->failed |= array && !copy;
	if (!copy)
		return NULL;
	PUSH(&u->engine->device_memory, copy);
	device_copy(copy, (const char *)array - margin, bytes);
	return copy + margin;
}

static void upload_tiles(struct upload *u, struct engine *n)
{
	struct tile *ordered = host_array(n, n->tiling.count, sizeof *ordered);

	for (size_t i = 0; i < n->tiling.count; i++)
		ordered[i] = n->tiling.tiles[n->tiling.order[i]];
	n->ordered_tiles = upload(u, ordered, 0, n->tiling.count * sizeof *ordered);
}

static void upload_halo(struct upload *u, struct engine *n)
{
	struct halo *halo = &n->domain.halo;
	int64_t *nodes = host_array(n, halo->send_count, sizeof *nodes);

	for (size_t i = 0; i < halo->sends.count; i++)
		for (uint64_t k = 0; k < halo->sends.items[i].count; k++)
			nodes[halo->sends.items[i].global + k] = (int64_t)(halo->sends.items[i].local + k);
	n->sent_nodes = upload(u, nodes, 0, halo->send_count * sizeof *nodes);
	n->outgoing = upload(u, nodes, 0, halo->send_count * n->real_bytes);
}

static int move_to_gpu(struct engine *n, struct error *e)
{
	const struct arrays *host = &n->host;
	const struct coupling *c = &n->coupling;
	struct arrays *device = &n->device;
	struct upload u = { n, e, false };
	size_t cells = (size_t)n->domain.padded;

	*device = *host;
	device->stencil.spans = upload(&u, c->spans.items, 0, c->spans.count * sizeof(struct span));
	device->stencil.rate_per_ms =
		upload(&u, c->stencil.rate_per_ms, (size_t)c->margin * sizeof(float), c->rate_bytes);
	device->stencil.links = upload(&u, c->links, 0, cells * sizeof *c->links);
	for (int k = 0; k < 3; k++)
		device->v[k] = upload(&u, host->v[k], margin_bytes(n), voltage_bytes(n));
	device->states = upload(&u, host->states, 0, states_bytes(n));
	device->stimulus = upload(&u, host->stimulus, 0, cells * n->real_bytes);
	device->sets = upload(&u, host->sets, 0, cells * sizeof *host->sets);
	device->watch.alarm = upload(&u, host->watch.alarm, 0, sizeof(struct alarm));
	device->watch.pulses = upload(&u, host->watch.pulses, 0, (size_t)host->watch.nodes * sizeof(uint32_t));
	device->sampled_nodes = upload(&u, host->sampled_nodes, 0, n->sampled_count * sizeof(int64_t));
	device->samples = upload(&u, host->samples, 0, BATCH_STEPS_MAX * n->sampled_count * n->real_bytes);
	upload_tiles(&u, n);
	upload_halo(&u, n);
	device->watch.times_ms = u.failed ? NULL : device_alloc(times_bytes(&host->watch), e);
	if (!device->watch.times_ms)
		return -1;
	device_copy(device->watch.times_ms, host->watch.times_ms, times_bytes(&host->watch));
	return device_check(e);
}

int engine_start(struct engine *n, const int64_t *nodes, size_t count, struct error *e)
{
	n->sampled_count = count;
	n->host.sampled_nodes = host_array(n, count, sizeof *nodes);
	n->host.samples = host_array(n, BATCH_STEPS_MAX * count, n->real_bytes);
	n->first_sample = host_array(n, n->tiling.count, sizeof(size_t));
	n->next_sample = host_array(n, count, sizeof(size_t));
	for (size_t tile = 0; tile < n->tiling.count; tile++)
		n->first_sample[tile] = count;
	for (size_t i = 0; i < count; i++) {
		n->host.sampled_nodes[i] = nodes[i];
		n->next_sample[i] = n->first_sample[nodes[i] / n->tiling.length];
		n->first_sample[nodes[i] / n->tiling.length] = i;
	}
	return n->gpu ? move_to_gpu(n, e) : 0;
}

void engine_stimulate(struct engine *n, bool any)
{
	n->is_stimulated = any;
	if (any && n->gpu)
		device_copy(n->device.stimulus, n->host.stimulus, (size_t)n->domain.padded * n->real_bytes);
}

int engine_reserve_beats(struct engine *n, uint32_t beats, struct error *e)
{
	struct watch *host = &n->host.watch, *device = &n->device.watch;
	size_t old_bytes = times_bytes(host);

	if (!host->pulses || beats <= host->beat_capacity)
		return 0;
	host->beat_capacity = beats + beats / 4;
	if (memory_check((double)times_bytes(host), "the maps of all beats", e) < 0)
		return -1;
	float *old = host->times_ms;
	host->times_ms = alloc(times_bytes(host) + 1, 1);
	if (old)
		memcpy(host->times_ms, old, old_bytes);
	free(old);
	if (!(old = device->times_ms))
		return 0;
	if ((device->times_ms = device_alloc(times_bytes(host), e)))
		device_copy(device->times_ms, old, old_bytes);
	device_free(old);
	device->beat_capacity = host->beat_capacity;
	return device->times_ms ? 0 : -1;
}

int engine_advance(struct engine *n, int steps, struct error *e)
{
	/* A batch is too short for a node to fire twice. */
	int status = engine_reserve_beats(n, n->host.watch.alarm->most_beats + 1, e);

	if (n->host.watch.pulses && ranks_agree(status, e) < 0)
		return -1;
	(n->gpu ? engine_step_on_gpu : engine_step_on_cpu)(n, steps);
	n->step += steps;
	if (!n->gpu)
		return 0;
	device_copy(n->host.samples, n->device.samples, (size_t)steps * n->sampled_count * n->real_bytes);
	device_copy(n->host.watch.alarm, n->device.watch.alarm, sizeof(struct alarm));
	return device_check(e);
}

void engine_fetch_voltage(struct engine *n)
{
	if (n->gpu)
		device_copy(n->host.v[0], n->device.v[0], (size_t)n->domain.owned * n->real_bytes);
}

void engine_fetch_all(struct engine *n)
{
	const struct watch *w = &n->host.watch;

	engine_fetch_voltage(n);
	if (n->gpu)
		device_copy(n->host.states, n->device.states, states_bytes(n));
	if (n->gpu && w->pulses) {
		device_copy(w->pulses, n->device.watch.pulses, (size_t)w->nodes * sizeof *w->pulses);
		device_copy(w->times_ms, n->device.watch.times_ms, times_bytes(w));
	}
}
