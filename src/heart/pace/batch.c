#include "pace/batch.h"
#include "base/progress.h"
#include <stdlib.h>

/* Steps in one call of the kernel: enough to make the call cheap, few enough for their V to stay in the cache. */
enum { CHUNK_STEPS = 128 };

static bool on_gpu(const struct batch *batch)
{
	return batch->cell->gpu_kernel;
}

static size_t padded(size_t count)
{
	return (count + CELL_BLOCK - 1) / CELL_BLOCK * CELL_BLOCK;
}

/* The cells that are stepped: whole vectors. */
static size_t width(const struct batch *batch)
{
	size_t lanes = batch->cell->kernel->lanes;

	return (batch->count + lanes - 1) / lanes * lanes;
}

static void *work_alloc(const struct batch *batch, size_t bytes, struct error *e)
{
	return on_gpu(batch) ? device_alloc(bytes, e) : alloc_aligned(bytes + 1, 1);
}

static void work_free(const struct batch *batch, void *memory)
{
	(on_gpu(batch) ? device_free : free)(memory);
}

static bool mirror_new(const struct batch *batch, struct mirror *mirror, size_t bytes, struct error *e)
{
	*mirror = (struct mirror){ alloc_aligned(bytes + 1, 1), NULL, bytes };
	return (mirror->device = on_gpu(batch) ? device_alloc(bytes, e) : mirror->host);
}

static void mirror_free(const struct batch *batch, struct mirror *mirror)
{
	if (on_gpu(batch))
		device_free(mirror->device);
	free(mirror->host);
}

static void send(const struct mirror *mirror)
{
	if (mirror->device != mirror->host)
		device_copy(mirror->device, mirror->host, mirror->bytes);
}

static void receive(const struct mirror *mirror)
{
	if (mirror->device != mirror->host)
		device_copy(mirror->host, mirror->device, mirror->bytes);
}

struct batch *batch_new(const struct cell *cell, double dt_ms, size_t capacity, struct error *e)
{
	struct batch *b = NEW(struct batch, 1);
	size_t cells = padded(capacity), row_bytes = cells * cell->kernel->real_bytes;

	*b = (struct batch){ .cell = cell, .dt_ms = dt_ms, .capacity = capacity };
	b->beat = on_gpu(b) ? &beat_functions_gpu : ISA_PICK(beat_functions);
	b->values = NEW(double, capacity *cell_value_count(cell->model));
	if ((b->bank = cell_bank_new(cell, dt_ms, capacity, e)) &&
	    mirror_new(b, &b->states, cell_states_bytes(cell, cells), e) && mirror_new(b, &b->v, row_bytes, e) &&
	    mirror_new(b, &b->stimulus, row_bytes, e) && mirror_new(b, &b->sets, cells * sizeof(uint32_t), e) &&
	    mirror_new(b, &b->results, cells * sizeof(struct biomarkers), e) &&
	    (b->samples = work_alloc(b, CHUNK_STEPS * row_bytes, e)) &&
	    (b->beats = work_alloc(b, cells * sizeof *b->beats, e)))
		return b;
	batch_free(b);
	return NULL;
}

void batch_free(struct batch *b)
{
	if (!b)
		return;
	mirror_free(b, &b->states);
	mirror_free(b, &b->v);
	mirror_free(b, &b->stimulus);
	mirror_free(b, &b->sets);
	mirror_free(b, &b->results);
	work_free(b, b->samples);
	work_free(b, b->beats);
	cell_bank_free(b->bank);
	free(b->values);
	free(b);
}

void batch_clear(struct batch *b)
{
	cell_bank_clear(b->bank);
	b->count = 0;
	b->step = 0;
}

static void put_cell(struct batch *b, size_t index, size_t set, double stimulus)
{
	int real_bytes = b->cell->kernel->real_bytes;

	cell_states_put(b->cell, b->states.host, index, batch_values(b, set));
	real_put(b->v.host, real_bytes, index, batch_values(b, set)[b->cell->model->voltage]);
	real_put(b->stimulus.host, real_bytes, index, stimulus);
	((uint32_t *)b->sets.host)[index] = (uint32_t)set;
}

int batch_add(struct batch *b, const struct cell_change *changes, double level, bool in_a_per_f, struct error *e)
{
	const struct cell_model *model = b->cell->model;
	double *values = batch_values(b, b->count);

	if (cell_bank_add(b->bank, changes, values, e) < 0)
		return -1;
	model->resolve(changes, values);
	put_cell(b, b->count, b->count, in_a_per_f ? level : level * model->stimulus_gain(values));
	b->count++;
	return 0;
}

static struct samples samples_at(const struct batch *b, const void *v, int steps)
{
	return (struct samples){ v, b->cell->kernel->real_bytes, steps, width(b), (double)(b->step - b->beat_step) };
}

static void begin_beat(struct batch *b)
{
	const struct samples now = samples_at(b, b->v.device, 1);

	b->beat_step = b->step;
	b->beat->start(b->beats, b->count, &now);
}

int batch_ready(struct batch *b, struct error *e)
{
	/* The spare lanes repeat the last cell. */
	for (size_t i = b->count; i < width(b); i++)
		put_cell(b, i, b->count - 1, real_at(b->stimulus.host, b->cell->kernel->real_bytes, b->count - 1));
	send(&b->states);
	send(&b->v);
	send(&b->stimulus);
	send(&b->sets);
	begin_beat(b);
	return cell_bank_finish(b->bank, e);
}

void batch_advance(struct batch *b, int64_t steps, bool stimulated)
{
	size_t row_bytes = width(b) * b->cell->kernel->real_bytes;
	struct cell_run run = {
		.count = width(b),
		.states = b->states.device,
		.v = b->v.device,
		.v_next = b->samples,
		.stimulus = stimulated ? b->stimulus.device : NULL,
		.sets = b->sets.device,
	};

	for (int64_t end = b->step + steps; b->step < end; b->step += run.steps) {
		run.steps = end - b->step < CHUNK_STEPS ? (int)(end - b->step) : CHUNK_STEPS;
		run.time_ms = (double)b->step * b->dt_ms;
		cell_step(b->bank, &run);

		const struct samples taken = samples_at(b, b->samples, run.steps);
		const char *last_row = (char *)b->samples + (run.steps - 1) * row_bytes;

		b->beat->follow(b->beats, b->count, &taken);
		if (on_gpu(b))
			device_copy(b->v.device, last_row, row_bytes);
		else
			memcpy(b->v.device, last_row, row_bytes);
		progress_add((double)b->count * run.steps);
	}
}

const struct biomarkers *batch_next_beat(struct batch *b)
{
	b->beat->finish(b->beats, b->count, b->results.device);
	receive(&b->results);
	begin_beat(b);
	return b->results.host;
}

void batch_fetch(struct batch *b)
{
	receive(&b->states);
	receive(&b->v);
	for (size_t i = 0; i < b->count; i++) {
		cell_states_get(b->cell, b->states.host, i, batch_values(b, i));
		batch_values(b, i)[b->cell->model->voltage] = real_at(b->v.host, b->cell->kernel->real_bytes, i);
	}
}
