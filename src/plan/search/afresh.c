/* The one file that calls METIS. */
#include "have/metis.h"
#include "search/problem.h"

#if HAVE_METIS
#include <fcntl.h>
#include <math.h>
#include <metis.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/progress.h"

#define MAX_TOTAL_WEIGHT 5e8 /* METIS adds weights in 32 bits */

static idx_t *indices(const int32_t *value, int32_t count)
{
	idx_t *index = alloc_aligned((size_t)count + 1, sizeof *index);

	for (int32_t i = 0; i < count; i++)
		index[i] = value[i];
	return index;
}

/* Whole weights in the same proportions; NULL, which METIS takes for ones, if they are all equal. */
static idx_t *weights(const double *value, int32_t count, idx_t least)
{
	bool whole = true, equal = true;
	double total = 0;

	for (int32_t i = 0; i < count; i++) {
		total += value[i];
		whole &= value[i] < MAX_TOTAL_WEIGHT && value[i] == (int32_t)value[i];
		equal &= value[i] == value[0];
	}
	if (equal)
		return NULL;

	double scale = whole && total <= MAX_TOTAL_WEIGHT ? 1 : MAX_TOTAL_WEIGHT / total;
	idx_t *weight = NEW(idx_t, count);

	for (int32_t i = 0; i < count; i++)
		weight[i] = (idx_t)fmax(least, value[i] * scale + 0.5);
	return weight;
}

/* METIS prints remarks on empty parts to stdout, where they would land in the partition. */
static int mute_stdout(void)
{
	int saved = dup(STDOUT_FILENO), null = open("/dev/null", O_WRONLY);

	fflush(stdout);
	dup2(null, STDOUT_FILENO);
	close(null);
	return saved;
}

static void restore_stdout(int saved)
{
	fflush(stdout);
	dup2(saved, STDOUT_FILENO);
	close(saved);
}

static int call_metis(const struct problem *problem, idx_t parts, real_t *target, idx_t *part, struct error *e)
{
	const struct blocks *blocks = problem->blocks;
	idx_t vertices = blocks->count, constraints = 1, cut, options[METIS_NOPTIONS];
	int32_t edge_ends = blocks->first_edge[blocks->count];
	idx_t *first = indices(blocks->first_edge, blocks->count + 1),
	      *neighbour = indices(blocks->neighbour, edge_ends);
	idx_t *work = weights(blocks->work, blocks->count, 0), *traffic = weights(blocks->traffic, edge_ends, 1);
	int saved = mute_stdout();

	METIS_SetDefaultOptions(options);
	options[METIS_OPTION_SEED] = (idx_t)(problem->seed % INT32_MAX);

	int status = METIS_PartGraphKway(&vertices, &constraints, first, neighbour, work, NULL, traffic, &parts, target,
					 NULL, options, &cut, part);

	restore_stdout(saved);
	free(first);
	free(neighbour);
	free(work);
	free(traffic);
	if (status != METIS_OK)
		return error_set(e, "METIS %s", status == METIS_ERROR_MEMORY ? "ran out of memory" : "failed");
	return 0;
}

int partition_afresh(const struct problem *problem, const double *share, int32_t *map, struct error *e)
{
	size_t workers = problem->cluster->workers.count;
	int32_t *worker_of = NEW(int32_t, workers);
	real_t *target = NEW(real_t, workers);
	idx_t *part = NEW(idx_t, problem->blocks->count), parts = 0;
	double total = 0;

	for (size_t worker = 0; worker < workers; worker++)
		total += share[worker];
	for (size_t worker = 0; worker < workers; worker++) {
		if (share[worker] > 1e-12 * total) {
			target[parts] = (real_t)(share[worker] / total);
			worker_of[parts++] = (int32_t)worker;
		}
	}
	stats_phase("METIS");

	int status = parts > 1 ? call_metis(problem, parts, target, part, e) : 0;

	for (int32_t block = 0; status == 0 && block < problem->blocks->count; block++)
		map[block] = worker_of[part[block]];
	free(worker_of);
	free(target);
	free(part);
	return status;
}
#else
int partition_afresh(const struct problem *problem, const double *share, int32_t *map, struct error *e)
{
	(void)problem, (void)share, (void)map;
	return error_set(e, "mapping a graph afresh needs METIS: install libmetis-dev and build again");
}
#endif
