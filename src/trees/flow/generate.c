#include "flow/generate.h"
#include "grammar/family.h"
#include "grammar/walk.h"
#include <stdlib.h>
#include <sys/param.h>

enum { WRITTEN_PIECE_VERTICES = 1 << 17, PIECES_WANTED = 256, PIECE_TREES_MIN = 1 << 14, PIECE_TREES_MAX = 1 << 26 };

struct generator {
	struct producer producer;
	const struct grammar *grammar;
	uint64_t next, end, piece_trees;
};

static int next_ranks(struct producer *producer, struct piece *piece, struct error *e)
{
	struct generator *generator = (struct generator *)producer;

	(void)e;
	piece->first = generator->next;
	piece->count = MIN(generator->piece_trees, generator->end - generator->next);
	generator->next += piece->count;
	return piece->count > 0;
}

static int play_ranks(struct producer *producer, struct piece *piece, struct lane *lane)
{
	return walk_trees(((struct generator *)producer)->grammar, piece->first, piece->count, lane_run, lane);
}

/* It never depends on the thread count, since an archive has a record for each piece. */
static uint64_t piece_trees(const struct grammar *grammar, const struct consumer *consumer)
{
	if (consumer->writes_each_tree)
		return WRITTEN_PIECE_VERTICES / grammar->order;
	return MAX(PIECE_TREES_MIN, MIN(PIECE_TREES_MAX, grammar->count / PIECES_WANTED));
}

int grammar_flow(const struct grammar *grammar, const struct bounds *bounds, struct shard shard, struct flow *flow,
		 struct error *e)
{
	struct generator generator = {
		.producer = { next_ranks, play_ranks },
		.grammar = grammar,
		.next = shard_start(grammar->count, shard.res, shard.mod),
		.end = shard_start(grammar->count, shard.res + 1, shard.mod),
		.piece_trees = piece_trees(grammar, flow->consumer),
	};
	struct section section = { &grammar->catalog, grammar->order, *bounds, shard, generator.end - generator.next };

	return flow_section(flow, &section, &generator.producer, e);
}

int grammar_check_listable(const struct grammar *grammar, struct error *e)
{
	if (grammar->count < COUNT_OVERFLOW)
		return 0;
	natural count = { 0 };
	struct buffer digits = { 0 };

	grammar_count_exactly(grammar, &count);
	natural_put_decimal(&count, &digits);
	error_set(e, "order %d has %c.%.2se%zu such trees; up to 1.8e19 can be listed", grammar->order, digits.data[0],
		  digits.data + 1, digits.size - 1);
	buffer_free(&digits);
	free(count.items);
	return -1;
}

int census_open(struct census *census, struct range orders, const struct bounds *bounds, struct error *e)
{
	*census = (struct census){ .bounds = *bounds };
	for (int order = orders.low; order <= orders.high; order++) {
		struct grammar grammar;

		family_build(&grammar, order, bounds);
		PUSH(&census->grammars, grammar);
		if (grammar_check_listable(&grammar, e))
			return -1;
	}
	for (size_t i = 0; i < census->grammars.count; i++)
		walk_stock_catalog(&census->grammars.items[i]);
	return 0;
}

void census_close(struct census *census)
{
	for (size_t i = 0; i < census->grammars.count; i++)
		grammar_free(&census->grammars.items[i]);
	free(census->grammars.items);
}

double census_trees(const struct census *census)
{
	double trees = 0;

	for (size_t i = 0; i < census->grammars.count; i++)
		trees += census->grammars.items[i].count;
	return trees;
}

int census_flow(const struct census *census, struct shard shard, struct flow *flow, struct error *e)
{
	for (size_t i = 0; i < census->grammars.count; i++)
		if (grammar_flow(&census->grammars.items[i], &census->bounds, shard, flow, e))
			return -1;
	return 0;
}
