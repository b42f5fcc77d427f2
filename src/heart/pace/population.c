#include "pace/population.h"
#include "io/param_rows.h"
#include "io/table.h"
#include "par/ranks.h"
#include "par/threads.h"
#include <omp.h>
#include <stdlib.h>

enum {
	BLOCKS_PER_THREAD = 8, /* between two gatherings of the output */
	GPU_BATCH = 1 << 17,
	GPU_TRACE_BATCH = 1 << 8,
	MOST_TABLE_BYTES = 1 << 30,
};

#define SECONDS_PER_STEP 1e-8

void population_add(struct population *population, const struct pacing *p, char *label,
		    const struct cell_change *changes)
{
	size_t first = population->differences.count;

	for (int i = 0; i < cell_value_count(p->cell->model); i++) {
		const struct cell_change *own = &changes[i], *common = &p->changes[i];

		if (own->factor != common->factor || (!isnan(own->value) && own->value != common->value))
			PUSH(&population->differences, (struct difference){ i, *own });
	}
	PUSH(&population->members, (struct member){ label, first, population->differences.count - first });
}

static char *label_of(const char *name, size_t number)
{
	char *label;
	size_t size;

	if (!*name)
		return alloc_printf("%zu", number);

	FILE *memory = open_memstream(&label, &size);

	table_put_text(memory, name);
	fclose(memory);
	return label;
}

int population_read(struct population *population, const struct pacing *p, const char *path, struct error *e)
{
	struct param_rows *rows = param_rows_open(path, p->cell->names->columns, "cell", e);
	int count = cell_value_count(p->cell->model), status = rows ? 1 : -1;
	struct cell_change *changes = NEW(struct cell_change, count);

	while (status > 0) {
		/* A table's factors multiply those of --scale. */
		for (int i = 0; i < count; i++)
			changes[i] = (struct cell_change){ p->changes[i].value, 1 };
		status = param_rows_next(rows, changes, e);
		for (int i = 0; i < count; i++)
			changes[i].factor *= p->changes[i].factor;
		if (status > 0)
			population_add(population, p, label_of(param_rows_label(rows), population->members.count + 1),
				       changes);
	}
	param_rows_close(rows);
	free(changes);
	return status;
}

void population_free(struct population *population)
{
	for (size_t i = 0; i < population->members.count; i++)
		free(population->members.items[i].label);
	free(population->members.items);
	free(population->differences.items);
}

int population_load(const struct population *population, const struct pacing *p, struct batch *b, size_t first,
		    size_t end, struct error *e)
{
	int status = 0;

	batch_clear(b);
	for (size_t i = first;
	     i < end && status == 0 && b->count < b->capacity && cell_bank_table_bytes(b->bank) < MOST_TABLE_BYTES;
	     i++) {
		const struct member *member = &population->members.items[i];
		struct cell_change *changes = alloc_copy(p->changes, cell_value_count(p->cell->model), sizeof *changes);

		for (size_t k = 0; k < member->difference_count; k++) {
			const struct difference *difference =
				&population->differences.items[member->first_difference + k];

			changes[difference->index] = difference->change;
		}
		if (batch_add(b, changes, p->protocol.level, p->level_in_a_per_f, e) < 0)
			status = error_prefix(e, "cell %s", member->label);
		free(changes);
	}
	return status < 0 ? -1 : batch_ready(b, e);
}

/* Some members, and what became of them. */
struct piece {
	size_t first, end;
	struct buffer text;
	int status;
	struct error e;
};

static void run_piece(const struct population *population, const struct pacing *p, struct batch *b, struct piece *piece)
{
	for (size_t first = piece->first; first < piece->end && piece->status == 0; first += b->count) {
		if ((piece->status = population_load(population, p, b, first, piece->end, &piece->e)) < 0)
			return;

		struct rows *rows = NEW(struct rows, b->count);

		for (size_t i = 0; i < b->count; i++)
			rows[i].label = population->members.items[first + i].label;
		piece->status = pacing_run(p, b, rows, &piece->e);
		for (size_t i = 0; i < b->count; i++) {
			if (rows[i].text.size)
				buffer_append(&piece->text, rows[i].text.data, rows[i].text.size);
			buffer_free(&rows[i].text);
		}
		free(rows);
	}
}

struct crew {
	struct batch **batches; /* one for each thread */
	int size;
	size_t batch_cells;
};

/* This rank's share of a round, in batches that the threads take as they come. */
static int run_share(const struct population *population, const struct pacing *p, const struct crew *crew, size_t first,
		     size_t end, struct buffer *text, struct error *e)
{
	size_t count = (end - first + crew->batch_cells - 1) / crew->batch_cells;
	struct piece *pieces = NEW(struct piece, count + 1);
	int status = 0;

#pragma omp parallel for schedule(dynamic) num_threads(crew->size)
	for (size_t i = 0; i < count; i++) {
		pieces[i].first = first + i * crew->batch_cells;
		pieces[i].end = i + 1 < count ? pieces[i].first + crew->batch_cells : end;
		run_piece(population, p, crew->batches[omp_get_thread_num()], &pieces[i]);
	}
	for (struct piece *piece = pieces; piece < pieces + count; piece++) {
		if (status == 0 && (status = piece->status) < 0)
			*e = piece->e;
		if (piece->text.size)
			buffer_append(text, piece->text.data, piece->text.size);
		buffer_free(&piece->text);
	}
	free(pieces);
	return status;
}

/* Where a rank's share of some members starts: at a whole block. */
static size_t share_start(size_t count, int rank)
{
	size_t blocks = (count + CELL_BLOCK - 1) / CELL_BLOCK, start = blocks * rank / rank_count() * CELL_BLOCK;

	return start < count ? start : count;
}

static int run_rounds(const struct population *population, const struct pacing *p, const struct crew *crew, FILE *file,
		      struct error *e)
{
	int64_t share = (int64_t)crew->batch_cells *
			(p->cell->gpu_kernel || p->report == REPORT_TRACE ? 1 : BLOCKS_PER_THREAD) * crew->size;
	size_t total = population->members.count;
	struct buffer own = { 0 }, all = { 0 };
	int status = 0;

	ranks_reduce_integers(&share, 1, RANKS_MAX);
	for (size_t first = 0, count; first < total && status == 0; first += count) {
		count = (size_t)fmin((double)(total - first), (double)share * rank_count());
		buffer_clear(&own);
		buffer_clear(&all);
		status = run_share(population, p, crew, first + share_start(count, rank_self()),
				   first + share_start(count, rank_self() + 1), &own, e);
		if ((status = ranks_agree(status, e)) < 0)
			break;
		ranks_gather(own.data, own.size, &all);
		if (file && (fwrite(all.data, 1, all.size, file) < all.size || fflush(file)))
			status = error_system(e, "writing the result");
		status = ranks_agree(status, e);
	}
	buffer_free(&own);
	buffer_free(&all);
	return status;
}

int population_run(const struct population *population, const struct pacing *p, int64_t threads, FILE *file,
		   struct error *e)
{
	double cells = (double)population->members.count, steps = (double)pacing_onset(p, p->beats);
	struct crew crew = { .size = 1, .batch_cells = CELL_BLOCK };
	int status = 0;

	if (p->cell->gpu_kernel)
		crew.batch_cells = (size_t)fmin(cells + 1, p->report == REPORT_TRACE ? GPU_TRACE_BATCH : GPU_BATCH);
	else
		crew.size = threads_choose(threads, cells * steps * SECONDS_PER_STEP);
	crew.batches = NEW(struct batch *, crew.size);
	for (int i = 0; i < crew.size && status == 0; i++)
		status = (crew.batches[i] = batch_new(p->cell, p->dt_ms, crew.batch_cells, e)) ? 0 : -1;
	if ((status = ranks_agree(status, e)) == 0)
		status = run_rounds(population, p, &crew, file, e);
	for (int i = 0; i < crew.size; i++)
		batch_free(crew.batches[i]);
	free(crew.batches);
	return status;
}
