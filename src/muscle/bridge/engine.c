#include "bridge/engine.h"
#include "base/alloc.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

enum {
	STEPS_PER_TASK = 64,
	BYTES_PER_MODEL = sizeof(struct huxley_state) + sizeof(struct huxley_drive) + sizeof(struct huxley_answer)
};

/* A copy on the GPU, or zeros if from is NULL. */
static void *upload(const void *from, size_t size, struct error *e)
{
	void *to = device_alloc(size ? size : 1, e);

	if (to && from)
		device_copy(to, from, size);
	return to;
}

int engine_open(struct engine *engine, const struct huxley_curves *curves, enum device_wish wish, int threads,
		struct error *e)
{
	*engine = (struct engine){ .threads = threads, .kernels = ISA_PICK(huxley_kernels), .curves = curves };
	if (device_open(&engine->device, wish, rank_on_host(), e))
		return -1;
	if (engine->device.gpu) {
		engine->kernels = &huxley_kernels_gpu;
		engine->curves = upload(curves, sizeof *curves, e);
	}
	return engine->curves ? 0 : -1;
}

char *engine_name(const struct engine *engine)
{
	if (engine->device.gpu)
		return alloc_printf("GPU (%s)", engine->device.name);
	return alloc_printf("CPU (%s, %d thread%s)", isa_name(isa_chosen()), engine->threads,
			    engine->threads > 1 ? "s" : "");
}

uint64_t engine_capacity(const struct engine *engine)
{
	int64_t ranks_per_host = rank_on_host() + 1;

	ranks_reduce_integers(&ranks_per_host, 1, RANKS_MAX);
	double bytes = engine->device.gpu ? engine->device.free_bytes : memory_available_bytes() / ranks_per_host;

	return 0.9 * bytes / BYTES_PER_MODEL;
}

static int run_on_gpu(const struct engine *engine, const struct huxley_runs *job, int64_t count, struct error *e)
{
	const struct huxley_run *last = job->run + count - 1;
	size_t answer_bytes = (last->first_answer + (last->row_count - 1) / job->every + 1) * sizeof *job->answers;
	int64_t first_row = INT64_MAX, end_row = 0;
	struct huxley_runs there = *job;

	for (const struct huxley_run *run = job->run; run <= last; run++) {
		first_row = run->first_row < first_row ? run->first_row : first_row;
		end_row = run->first_row + run->row_count > end_row ? run->first_row + run->row_count : end_row;
	}
	void *rows = upload(job->rows + first_row, (end_row - first_row) * sizeof *job->rows, e);
	void *runs = upload(job->run, count * sizeof *job->run, e);

	there.rows = rows;
	there.rows_before = first_row;
	there.run = runs;
	there.answers = upload(NULL, answer_bytes, e);
	there.ends = job->ends ? upload(NULL, count * sizeof *job->ends, e) : NULL;
	bool fits = rows && runs && there.answers && (there.ends || !job->ends);

	if (fits) {
		engine->kernels->run(&there, 0, count);
		device_copy(job->answers, there.answers, answer_bytes);
		if (job->ends)
			device_copy(job->ends, there.ends, count * sizeof *job->ends);
	}
	device_free(rows);
	device_free(runs);
	device_free(there.answers);
	device_free(there.ends);
	return fits ? device_check(e) : -1;
}

int engine_run(const struct engine *engine, struct huxley_runs job, int64_t run_count, struct error *e)
{
	job.curves = engine->curves;
	if (engine->device.gpu)
		return run_on_gpu(engine, &job, run_count, e);
	int64_t together = 1 + 1000 / job.run->row_count;

#pragma omp parallel for schedule(dynamic) num_threads(engine->threads)
	for (int64_t i = 0; i < run_count; i += together)
		engine->kernels->run(&job, i, i + together < run_count ? i + together : run_count);
	return 0;
}

int pool_open(struct model_pool *pool, const struct engine *engine, int64_t count, const struct huxley_law *laws,
	      int law_count, struct error *e)
{
	struct huxley_steps *there = &pool->resident;

	*pool = (struct model_pool){ engine,
				     count,
				     NEW(struct huxley_drive, count),
				     NEW(struct huxley_answer, count),
				     { .curves = engine->curves } };
	if (!engine->device.gpu) {
		if (memory_check((double)count * BYTES_PER_MODEL, "the cross-bridge models", e))
			return -1;
		there->laws = alloc_copy(laws, law_count, sizeof *laws);
		there->drives = pool->drives;
		there->answers = pool->answers;
		there->states = alloc_aligned(count, sizeof *there->states);
		return 0;
	}
	there->laws = upload(laws, law_count * sizeof *laws, e);
	there->drives = upload(NULL, count * sizeof *there->drives, e);
	there->answers = upload(NULL, count * sizeof *there->answers, e);
	there->states = upload(NULL, count * sizeof *there->states, e);
	return there->laws && there->drives && there->answers && there->states ? 0 : -1;
}

void pool_close(struct model_pool *pool)
{
	void (*release)(void *) = pool->engine->device.gpu ? device_free : free;

	release((void *)pool->resident.laws);
	release(pool->resident.states);
	if (pool->engine->device.gpu) {
		release((void *)pool->resident.drives);
		release(pool->resident.answers);
	}
	free(pool->drives);
	free(pool->answers);
}

int pool_step(struct model_pool *pool, enum huxley_step_kind kind, double dt_s, struct error *e)
{
	const struct engine *engine = pool->engine;
	struct huxley_steps *job = &pool->resident;

	job->dt_s = dt_s;
	job->kind = kind;
	if (engine->device.gpu && pool->count) {
		device_copy((void *)job->drives, pool->drives, pool->count * sizeof *pool->drives);
		engine->kernels->step(job, 0, pool->count);
		device_copy(pool->answers, job->answers, pool->count * sizeof *pool->answers);
		return device_check(e);
	}
#pragma omp parallel for schedule(static) num_threads(engine->threads)
	for (int64_t i = 0; i < pool->count; i += STEPS_PER_TASK)
		engine->kernels->step(job, i, i + STEPS_PER_TASK < pool->count ? i + STEPS_PER_TASK : pool->count);
	return 0;
}

static void copy_states(const struct model_pool *pool, struct huxley_state *to, const struct huxley_state *from)
{
	if (pool->engine->device.gpu)
		device_copy(to, from, pool->count * sizeof *to);
	else
		memcpy(to, from, pool->count * sizeof *to);
}

void pool_get_states(const struct model_pool *pool, struct huxley_state *states)
{
	copy_states(pool, states, pool->resident.states);
	for (struct huxley_state *s = states; s < states + pool->count; s++) {
		for (int i = s->count; i < HUXLEY_STRIP_SLOTS; i++) { /* vectors leave litter past the last strip */
			s->edge[i] = s->edge[s->count];
			s->mean[i] = s->tilt[i] = 0;
		}
	}
}

void pool_put_states(struct model_pool *pool, const struct huxley_state *states)
{
	copy_states(pool, pool->resident.states, states);
}
