#include "report/saved.h"
#include "par/checkpoint.h"
#include "par/ranks.h"
#include <stdlib.h>

#define TOOL "musclefe"

struct named_bytes {
	const char *name;
	void *bytes;
	size_t size;
};
enum { SHARED_ARRAYS = 3 };

static void list_shared(struct march *m, struct named_bytes arrays[SHARED_ARRAYS])
{
	arrays[0] = (struct named_bytes){ "clock", &m->clock, sizeof m->clock };
	arrays[1] = (struct named_bytes){ "ledger", &m->newton.ledger, sizeof m->newton.ledger };
	arrays[2] = (struct named_bytes){ "solutions", m->past, MARCH_MEMORY * m->body->size * sizeof *m->past };
}

static struct spread models_spread(const struct part *part, piece_list *pieces)
{
	const struct problem *problem = part->problem;
	uint64_t points = problem->mesh.points_per_element, before = 0;

	for (const int32_t *element = problem->order; element < part->elements; element++)
		before += problem_is_muscle(problem, *element) * points;
	pieces_add(pieces, before, 0, part->pool.count);
	return (struct spread){ problem->muscle_count * points, sizeof(struct huxley_state), pieces };
}

/* The kept factor steers the iterations, and so the last digits: its matrix is part of the state. */
static struct named_bytes kept_matrix(struct body *body)
{
	size_t count = 0;
	double *values = body->matrix ? sparse_values(body->matrix, &count) : NULL;

	return (struct named_bytes){ "matrix", values, count * sizeof *values };
}

int saved_write(const struct saved_run *run, struct error *e)
{
	struct checkpoint *c = checkpoint_create(run->path, TOOL, run->key, e);
	const struct part *part = &run->march->body->part;
	struct named_bytes arrays[SHARED_ARRAYS], matrix = kept_matrix(run->march->body);
	piece_list pieces = { 0 };

	if (!c)
		return -1;
	struct huxley_state *states = NEW(struct huxley_state, part->pool.count);
	struct spread spread = models_spread(part, &pieces);

	list_shared(run->march, arrays);
	for (int i = 0; i < SHARED_ARRAYS; i++)
		checkpoint_put_whole(c, arrays[i].name, arrays[i].bytes, arrays[i].size);
	checkpoint_put_whole(c, matrix.name, matrix.bytes, matrix.size);
	checkpoint_put_whole(c, "table", run->table->data, run->table->size);
	pool_get_states(&part->pool, states);
	checkpoint_put(c, "bridges", states, &spread);
	free(states);
	free(pieces.items);
	return checkpoint_commit(c, e);
}

/* An array that only the first rank wants. */
static void get_on_first(struct checkpoint *c, const char *name, void *bytes, uint64_t size)
{
	piece_list pieces = { 0 };

	ranks_broadcast(&size, sizeof size, 0);
	pieces_add(&pieces, 0, 0, rank_self() ? 0 : size);
	checkpoint_get(c, name, bytes, &(struct spread){ size, 1, &pieces });
	free(pieces.items);
}

int saved_read(const struct saved_run *run, struct error *e)
{
	struct body *body = run->march->body;
	struct named_bytes arrays[SHARED_ARRAYS], matrix = kept_matrix(body);
	struct checkpoint *c;
	piece_list pieces = { 0 };
	int status = checkpoint_open(&c, run->path, TOOL, run->key, e);

	if (status <= 0)
		return status;
	struct huxley_state *states = NEW(struct huxley_state, body->part.pool.count);
	struct spread spread = models_spread(&body->part, &pieces);
	size_t table_size = rank_self() ? 0 : checkpoint_bytes(c, "table");

	list_shared(run->march, arrays);
	for (int i = 0; i < SHARED_ARRAYS; i++)
		checkpoint_get_whole(c, arrays[i].name, arrays[i].bytes, arrays[i].size);
	get_on_first(c, matrix.name, matrix.bytes, matrix.size);
	buffer_clear(run->table);
	get_on_first(c, "table", buffer_room(run->table, table_size), table_size);
	run->table->size = table_size;
	checkpoint_get(c, "bridges", states, &spread);
	part_put_states(&body->part, states);
	free(states);
	free(pieces.items);
	if (checkpoint_close(c, e))
		return -1;
	return ranks_agree(body->matrix && sparse_factor(body->matrix, e) < 0 ? -1 : 0, e);
}
