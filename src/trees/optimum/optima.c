/*
 * Every edge of an optimal tree joins two optimal branches.  So the doubles tell which branches may hang under which
 * degrees, and they are few.  A second programme over just those, in exact values, hangs each tree from its centroid
 * and takes branches in falling order; its choices are the grammar.
 */
#include "optimum/optima.h"
#include "base/map.h"
#include <stdlib.h>
#include <sys/param.h>

enum { DEMANDS_MAX = 1 << 24 };

/* The best forests that meet some demand. */
struct best {
	int forest;
	struct exact value;
};

struct branch {
	int kind, size;
	struct exact value; /* with its edge */
};

/* A degree that an optimal tree may have, and the branches that may hang under it, by rising size. */
struct hub {
	int degree;
	ARRAY(struct branch) branches;
	int kind; /* of branch with this root degree and the size at hand, or -1 */
	struct exact inner;
};

/* So many branches under the hub, from among its first few. */
struct demand {
	int hub, vertices, branches, allowed;
};

struct finder {
	const struct programme *programme;
	const struct index *index;
	struct scales *scales;
	struct grammar *grammar;
	double cut;
	ARRAY(struct hub) hubs;
	struct map demands;
	ARRAY(struct best) answers;
};

/* Whether a value is to be kept beside the best so far, which is dropped if the value beats it. */
static bool contends(struct best *best, struct exact value)
{
	int order = best->forest == FOREST_NONE ? -1 : exact_compare(&value, &best->value);

	if (order < 0)
		*best = (struct best){ FOREST_NONE, value };
	return order <= 0;
}

static int count_up_to_size(const struct hub *hub, int allowed, int size)
{
	int low = 0;

	while (low < allowed) {
		int middle = (low + allowed) / 2;

		if (hub->branches.items[middle].size <= size)
			low = middle + 1;
		else
			allowed = middle;
	}
	return low;
}

static struct best best_forests(struct finder *, struct demand);

static struct best chain_choices(struct finder *f, struct demand rest)
{
	struct branch last = f->hubs.items[rest.hub].branches.items[--rest.allowed];
	struct best best = best_forests(f, rest);
	struct exact taken = { 0 };

	for (int copies = 1; rest.branches > 0 && rest.vertices >= last.size; copies++) {
		rest.branches--;
		rest.vertices -= last.size;
		taken = exact_sum(taken, last.value);
		struct best others = best_forests(f, rest);

		if (others.forest != FOREST_NONE && contends(&best, exact_sum(taken, others.value)))
			best.forest = grammar_add_choice(f->grammar, last.kind, copies, others.forest, best.forest);
	}
	return best;
}

static struct best best_forests(struct finder *f, struct demand demand)
{
	const struct hub *hub = &f->hubs.items[demand.hub];
	struct best none = { .forest = FOREST_NONE };

	if (!demand.branches)
		return demand.vertices ? none : (struct best){ .forest = FOREST_EMPTY };
	if (!demand.allowed || f->demands.count >= DEMANDS_MAX)
		return none;
	int room = demand.vertices - (demand.branches - 1) * hub->branches.items[0].size;

	demand.allowed = count_up_to_size(hub, demand.allowed, room);
	if (!demand.allowed || demand.branches * hub->branches.items[demand.allowed - 1].size < demand.vertices)
		return none;
	size_t number = map_add(&f->demands, &demand, sizeof demand);

	if (number == f->answers.count) {
		PUSH(&f->answers, none);
		struct best best = chain_choices(f, demand);

		f->answers.items[number] = best;
	}
	return f->answers.items[number];
}

static struct best best_under(struct finder *f, const struct hub *hub, int vertices, int branches, int size_max)
{
	int allowed = count_up_to_size(hub, hub->branches.count, size_max);

	return best_forests(f, (struct demand){ hub - f->hubs.items, vertices, branches, allowed });
}

static bool may_hang(const struct finder *f, int size, int degree, int degree_above)
{
	const struct programme *p = f->programme;
	double inner = programme_inner(p, size, degree) + programme_inner(p, f->grammar->order - size, degree_above);

	return inner < INFINITY && inner + p->degrees[degree_above].terms[degree] <= f->cut;
}

static struct exact with_edge(struct finder *f, const struct hub *root, const struct hub *above)
{
	return exact_sum(root->inner, *scales_term(f->scales, f->index, root->degree, above->degree));
}

static void add_branches(struct finder *f, int size, struct hub *root)
{
	root->kind = -1;
	for (struct hub *above = f->hubs.items; above < f->hubs.items + f->hubs.count; above++) {
		if (!may_hang(f, size, root->degree, above->degree))
			continue;
		if (root->kind < 0) {
			struct best children = best_under(f, root, size - 1, root->degree - 1, size - 1);

			if (children.forest == FOREST_NONE)
				return;
			root->kind = grammar_add_kind(f->grammar, size, children.forest);
			root->inner = children.value;
		}
		PUSH(&above->branches, (struct branch){ root->kind, size, with_edge(f, root, above) });
	}
}

static void offer_top(struct grammar *grammar, struct best *best, struct best offered, bool pair)
{
	if (offered.forest == FOREST_NONE || !contends(best, offered.value))
		return;
	if (best->forest == FOREST_NONE)
		grammar->tops.count = grammar->count = 0;
	best->forest = offered.forest;
	grammar_add_top(grammar, offered.forest, pair);
}

/* The hubs hold the kinds of half the order. */
static struct best halves_joined(struct finder *f, const struct hub *a, const struct hub *b)
{
	if (f->grammar->order % 2 || a->kind < 0 || b->kind < 0)
		return (struct best){ .forest = FOREST_NONE };
	int rest = a == b ? FOREST_EMPTY : grammar_add_choice(f->grammar, b->kind, 1, FOREST_EMPTY, FOREST_NONE);

	return (struct best){ grammar_add_choice(f->grammar, a->kind, a == b ? 2 : 1, rest, FOREST_NONE),
			      exact_sum(with_edge(f, a, b), b->inner) };
}

static struct exact add_tops(struct finder *f)
{
	int order = f->grammar->order;
	struct best best = { .forest = FOREST_NONE };

	for (const struct hub *hub = f->hubs.items; hub < f->hubs.items + f->hubs.count; hub++) {
		offer_top(f->grammar, &best, best_under(f, hub, order - 1, hub->degree, (order - 1) / 2), false);
		for (const struct hub *other = f->hubs.items; other <= hub; other++)
			offer_top(f->grammar, &best, halves_joined(f, hub, other), true);
	}
	return best.value;
}

static void find_hubs(struct finder *f)
{
	const struct programme *p = f->programme;
	int order = f->grammar->order, max_degree = MIN(p->max_degree, order - 1);
	double least = INFINITY;

	for (int degree = 1; degree <= max_degree; degree++)
		least = fmin(least, programme_whole(p, order, degree));
	f->cut = term_range_cut(p->range, order, least);
	for (int degree = 1; degree <= max_degree && least < INFINITY; degree++)
		if (programme_whole(p, order, degree) <= f->cut)
			PUSH(&f->hubs, (struct hub){ .degree = degree });
}

int optima_find(const struct programme *programme, const struct index *index, struct scales *scales, int order,
		struct grammar *grammar, struct exact *value, struct error *e)
{
	struct finder f = { .programme = programme, .index = index, .scales = scales, .grammar = grammar };

	grammar_start(grammar, order);
	if (order == 1)
		grammar_add_top(grammar, FOREST_EMPTY, false);
	find_hubs(&f);
	for (int size = 1; 2 * size <= order && f.demands.count < DEMANDS_MAX; size++)
		for (size_t i = 0; i < f.hubs.count; i++)
			add_branches(&f, size, &f.hubs.items[i]);
	*value = add_tops(&f);
	bool complete = f.demands.count < DEMANDS_MAX;

	for (size_t i = 0; i < f.hubs.count; i++)
		free(f.hubs.items[i].branches.items);
	free(f.hubs.items);
	free(f.answers.items);
	map_free(&f.demands);
	if (complete)
		return 0;
	return error_set(e, "order %d: the optimum is about %.10g, but counting its ties needs over %d states", order,
			 index->negated ? -f.cut : f.cut, DEMANDS_MAX);
}
