#include "batch/calibrate.h"
#include "base/progress.h"
#include "par/ranks.h"
#include "sched/split.h"
#include <stdlib.h>

enum { PROBE_STEPS = 200, MAX_PROBE_MODELS = 1 << 19 };
#define PROBE_S 0.05

/* Model steps per second on an oscillation, in a batch that grows until it takes long enough to time. */
static int measure_speed(const struct engine *engine, const struct huxley_law *law, double *speed, struct error *e)
{
	struct history_row rows[PROBE_STEPS];
	double took_s = 0;
	int status = 0;

	for (int i = 0; i < PROBE_STEPS; i++)
		rows[i] = (struct history_row){ 1e-3 * (i + 1), 1, 1 + 0.02 * sin(0.03 * i) };
	for (int64_t count = 64; !status && took_s < PROBE_S && count <= MAX_PROBE_MODELS; count *= 2) {
		struct huxley_run *runs = NEW(struct huxley_run, count);
		struct huxley_runs job = {
			.rows = rows, .run = runs, .answers = NEW(struct huxley_answer, count), .every = PROBE_STEPS
		};

		for (int64_t i = 0; i < count; i++)
			runs[i] = (struct huxley_run){ *law, 0, PROBE_STEPS, i };
		double start_s = clock_s();

		status = engine_run(engine, job, count, e);
		*speed = count * PROBE_STEPS / (clock_s() - start_s);
		took_s = count > 64 ? clock_s() - start_s : 0; /* the first pays for loading the kernel */
		free(runs);
		free(job.answers);
	}
	return ranks_agree(status, e);
}

int calibrate_print(const struct engine *engine, const struct huxley_law *law, FILE *out, struct error *e)
{
	struct buffer row = { 0 }, rows = { 0 };
	double speed;

	if (measure_speed(engine, law, &speed, e))
		return -1;
	char *name = engine_name(engine);

	buffer_printf(&row, "%.0f\t%llu\t%s\n", speed, (unsigned long long)engine_capacity(engine), name);
	ranks_gather(row.data, row.size, &rows);
	if (out)
		fprintf(out, "speed\tcapacity\tdevice\n%.*s", (int)rows.size, rows.data);
	free(name);
	buffer_free(&row);
	buffer_free(&rows);
	return 0;
}

int calibrate_share(struct chunkmap *map, const struct study *study, const struct engine *engine, struct error *e)
{
	double speed = engine->threads;

	if (rank_count() > 1 && ranks_any(engine->device.gpu) && measure_speed(engine, study->laws.items, &speed, e))
		return -1;
	double *speeds = NEW(double, rank_count());
	uint64_t *counts = NEW(uint64_t, rank_count()), offset = 0;

	ranks_allgather(&speed, sizeof speed, speeds);
	int status = split_items(study_case_count(study), &(struct workers){ rank_count(), speeds, NULL }, counts, e);

	*map = (struct chunkmap){ .chunk = NEW(struct chunk, rank_count()) };
	for (int rank = 0; rank < rank_count() && !status; offset += counts[rank++])
		if (counts[rank])
			map->chunk[map->count++] = (struct chunk){ offset, counts[rank], rank };
	free(speeds);
	free(counts);
	return status;
}
