#include "batch/solve.h"
#include "base/progress.h"
#include "par/ranks.h"
#include <stdlib.h>

enum { TEXT_BYTES_PER_ROW = 48, ROWS_PER_PIECE = 4096 };

/* The text of some cases. */
struct piece {
	struct buffer table[TABLE_KINDS];
};

struct solver {
	const struct study *study;
	const struct engine *engine;
	const struct solve_request *request;
	size_t first_case;
	ARRAY(struct huxley_run) runs;
	ARRAY(struct huxley_answer) answers;
	ARRAY(struct huxley_state) ends;
	struct piece *held; /* where text waits for the ranks before this one; NULL writes it at once */
};

static int64_t answer_count(const struct solver *s, int64_t row_count)
{
	return (row_count - 1) / s->request->every + 1;
}

/* Take cases until they would keep the device busy, or their answers fill the memory set aside.  Returns the steps. */
static double gather_batch(struct solver *s, size_t end_case)
{
	bool gpu = s->engine->device.gpu;
	size_t least = gpu ? 1 : s->engine->threads, most = gpu && !s->request->distributions ? 1 << 20 : 1 << 15;
	double most_steps = gpu ? 4e9 : 1e6 * least, steps = 0;
	size_t most_answers = gpu ? 1 << 25 : least << 17;

	s->runs.count = s->answers.count = 0;
	for (size_t i = s->first_case; i < end_case && s->runs.count < most; i++) {
		struct study_case c = study_case(s->study, i);

		if (s->runs.count >= least && (steps > most_steps || s->answers.count > most_answers))
			break;
		PUSH(&s->runs,
		     (struct huxley_run){ s->study->laws.items[c.law], c.first_row, c.row_count, s->answers.count });
		s->answers.count += answer_count(s, c.row_count);
		steps += c.row_count;
	}
	RESERVE(&s->answers, s->answers.count);
	RESERVE(&s->ends, s->request->distributions ? s->runs.count : 0);
	return steps;
}

static void put_cell(struct buffer *text, const char *cell)
{
	buffer_puts(text, cell);
	buffer_putc(text, '\t');
}

static void put_case(const struct solver *s, size_t i, struct buffer *labels, struct piece *piece)
{
	const struct study *study = s->study;
	const struct huxley_run *run = s->runs.items + i;
	const struct huxley_answer *answer = s->answers.items + run->first_answer;
	struct study_case c = study_case(study, s->first_case + i);

	buffer_clear(labels);
	if (study->law_labels.heading)
		put_cell(labels, labels_get(&study->law_labels, c.law));
	if (study->history_labels.heading)
		put_cell(labels, labels_get(&study->history_labels, c.history));
	for (int64_t done = 0; done < c.row_count; answer++) {
		done += s->request->every < c.row_count - done ? s->request->every : c.row_count - done;
		buffer_append(piece->table + TABLE_OF_ANSWERS, labels->data, labels->size);
		answers_put_row(piece->table + TABLE_OF_ANSWERS, s->request->columns,
				study->rows.items + c.first_row + done - 1, answer);
	}
	if (s->request->distributions)
		answers_put_distribution(piece->table + TABLE_OF_DISTRIBUTIONS, labels->data, s->ends.items + i,
					 study->reaches_nm.items[c.law]);
}

/* Pass the text on, and empty it. */
static void deliver(const struct solver *s, struct piece *piece)
{
	for (int kind = 0; kind < TABLE_KINDS; kind++) {
		struct buffer *text = piece->table + kind;

		if (text->size && s->held)
			buffer_append(s->held->table + kind, text->data, text->size);
		else if (text->size)
			fwrite(text->data, 1, text->size, s->request->output[kind]->file);
		buffer_clear(text);
	}
}

static void piece_free(struct piece *piece)
{
	for (int kind = 0; kind < TABLE_KINDS; kind++)
		buffer_free(piece->table + kind);
}

static void print_batch(const struct solver *s)
{
	size_t together = 1 + ROWS_PER_PIECE * s->runs.count / s->answers.count;

#pragma omp parallel num_threads(s->engine->threads)
	{
		struct piece piece = { 0 };
		struct buffer labels = { 0 };

#pragma omp for ordered schedule(dynamic)
		for (size_t first = 0; first < s->runs.count; first += together) {
			for (size_t i = first; i < first + together && i < s->runs.count; i++)
				put_case(s, i, &labels, &piece);
#pragma omp ordered
			deliver(s, &piece);
		}
		piece_free(&piece);
		buffer_free(&labels);
	}
}

static int solve_chunk(struct solver *s, const struct chunk *chunk, struct error *e)
{
	size_t end_case = chunk->offset + chunk->count;

	for (s->first_case = chunk->offset; s->first_case < end_case; s->first_case += s->runs.count) {
		stats_phase("solve");
		double steps = gather_batch(s, end_case);
		const struct huxley_runs job = { .rows = s->study->rows.items,
						 .run = s->runs.items,
						 .answers = s->answers.items,
						 .ends = s->ends.items,
						 .every = s->request->every,
						 .atp = s->request->columns.atp };

		if (engine_run(s->engine, job, s->runs.count, e))
			return -1;
		stats_work(steps, "model steps");
		stats_phase("print");
		print_batch(s);
		progress_add(s->runs.count);
		if (!s->held && output_check(s->request->output[TABLE_OF_ANSWERS], e))
			return -1;
	}
	return 0;
}

static void print_headers(const struct solver *s)
{
	const char *headings[] = { s->study->law_labels.heading, s->study->history_labels.heading };
	struct piece piece = { 0 };

	for (int kind = 0; kind <= s->request->distributions; kind++)
		for (size_t i = 0; i < COUNT_OF(headings); i++)
			if (headings[i])
				put_cell(piece.table + kind, headings[i]);
	answers_put_header(piece.table + TABLE_OF_ANSWERS, s->request->columns);
	if (s->request->distributions)
		buffer_puts(piece.table + TABLE_OF_DISTRIBUTIONS, "x\tn\n");
	deliver(s, &piece);
	piece_free(&piece);
}

/* The first rank writes what was held back, chunk by chunk. */
static void collect(struct solver *s, const struct chunkmap *map, struct piece *pieces)
{
	s->held = NULL;
	for (size_t i = 0; i < map->count; i++) {
		int owner = map->chunk[i].rank;

		for (int kind = 0; owner && kind < TABLE_KINDS; kind++) {
			if (rank_self() == owner)
				ranks_send(pieces[i].table[kind].data, pieces[i].table[kind].size, 0);
			else if (rank_self() == 0)
				ranks_receive(pieces[i].table + kind, owner);
		}
		if (rank_self() == 0)
			deliver(s, pieces + i);
		piece_free(pieces + i);
	}
}

static bool must_wait(const struct chunkmap *map, size_t chunk)
{
	return chunk > 0 || map->chunk[chunk].rank != 0;
}

static int start_work(const struct solver *s, const struct chunkmap *map, struct error *e)
{
	double cases = 0, held_rows = 0;

	for (size_t i = 0; i < map->count; i++) {
		const struct chunk *chunk = map->chunk + i;

		if (chunk->rank != rank_self())
			continue;
		cases += chunk->count;
		for (size_t k = 0; must_wait(map, i) && k < chunk->count; k++)
			held_rows += answer_count(s, study_case(s->study, chunk->offset + k).row_count);
	}
	progress_start("models", cases);
	return memory_check(held_rows * TEXT_BYTES_PER_ROW, "a rank's rows of output (see --every)", e);
}

int solve_study(const struct study *study, const struct engine *engine, const struct chunkmap *map,
		const struct solve_request *request, struct error *e)
{
	struct solver s = { .study = study, .engine = engine, .request = request };
	struct piece *pieces = NEW(struct piece, map->count);
	int status = ranks_agree(start_work(&s, map, e), e);

	if (!status && rank_self() == 0)
		print_headers(&s);
	for (size_t i = 0; i < map->count && !status; i++) {
		s.held = must_wait(map, i) ? pieces + i : NULL;
		if (map->chunk[i].rank == rank_self())
			status = solve_chunk(&s, map->chunk + i, e);
	}
	if (!(status = ranks_agree(status, e)))
		collect(&s, map, pieces);
	progress_end();
	free(pieces);
	free(s.runs.items);
	free(s.answers.items);
	free(s.ends.items);
	return status;
}
