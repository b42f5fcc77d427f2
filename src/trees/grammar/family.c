/*
 * Every tree has one centroid or two adjacent ones, and likewise centres (Jordan 1869).  Hung from the centroid, no
 * branch has over half the vertices, which keeps the catalog small, and a kind is all branches of one size.  A bound
 * on the diameter needs the centre instead, and kinds are then of one height too.
 */
#include "grammar/family.h"
#include "base/map.h"
#include <stdlib.h>
#include <sys/param.h>

/* A set of forests.  Kinds are ordered by height and then size; from the centroid, all count as of height 0. */
struct demand {
	int16_t vertices;
	int16_t fewest, most; /* branches */
	int16_t tall;         /* at least so many branches have the full height */
	int16_t height, size; /* the greatest kind allowed */
};

struct builder {
	struct grammar *grammar;
	int max_degree;
	bool irreducible, by_height;
	struct map demands;
	ARRAY(int) answers;
	int kinds[GENERATED_ORDER_MAX / 2][GENERATED_ORDER_MAX + 1]; /* by height and size: the number plus 1, or 0 */
};

static int forests(struct builder *, struct demand);

static int kind_of(struct builder *b, int height, int size)
{
	int *known = &b->kinds[height][size];

	if (!*known) {
		struct demand below = { .vertices = size - 1, .most = b->max_degree - 1, .size = size - 1 };

		below.fewest = b->irreducible && size > 1 ? 2 : 0;
		if (b->by_height && size > 1) {
			below.height = height - 1;
			below.tall = 1;
		}
		*known = 1 + grammar_add_kind(b->grammar, size, forests(b, below));
	}
	return *known - 1;
}

/* Put the forests that have branches of the greatest kind before those that have none. */
static int chain_choices(struct builder *b, struct demand whole)
{
	struct demand rest = whole;

	rest.size--;
	int chain = forests(b, rest);

	for (int copies = 1; copies <= whole.most && copies * whole.size <= whole.vertices; copies++) {
		rest.vertices -= whole.size;
		rest.most--;
		rest.fewest = MAX(rest.fewest - 1, 0);
		rest.tall = MAX(rest.tall - 1, 0);
		int others = forests(b, rest);

		if (others != FOREST_NONE)
			chain = grammar_add_choice(b->grammar, kind_of(b, whole.height, whole.size), copies, others,
						   chain);
	}
	return chain;
}

/* Give equal sets equal demands; false if the set is plainly empty. */
static bool tighten(const struct builder *b, struct demand *d)
{
	d->most = MIN(d->most, d->vertices);
	d->size = MIN(d->size, d->vertices);
	if (d->size <= d->height) {
		if (d->tall || d->height == 0)
			return false;
		d->height = MIN(d->height, d->vertices) - 1;
		d->size = d->vertices;
	}
	if (b->by_height && d->height == 0)
		d->size = 1;
	if (d->height == 0 && d->most * d->size < d->vertices)
		return false;
	return d->most >= MAX(d->fewest, 1) && d->tall * (d->height + 1) <= d->vertices;
}

static int forests(struct builder *b, struct demand demand)
{
	if (demand.vertices == 0)
		return demand.fewest || demand.tall || demand.most < 0 ? FOREST_NONE : FOREST_EMPTY;
	if (!tighten(b, &demand))
		return FOREST_NONE;
	size_t number = map_add(&b->demands, &demand, sizeof demand);

	if (number == b->answers.count) {
		PUSH(&b->answers, FOREST_NONE);
		int chain = chain_choices(b, demand);

		b->answers.items[number] = chain;
	}
	return b->answers.items[number];
}

static struct demand under_root(const struct builder *b, int size)
{
	int vertices = b->grammar->order - 1;

	return (struct demand){ vertices, b->irreducible && vertices ? 3 : 0, b->max_degree, .size = size };
}

static void hang_from_centroid(struct builder *b)
{
	struct grammar *grammar = b->grammar;

	grammar_add_top(grammar, forests(b, under_root(b, (grammar->order - 1) / 2)), false);
	if (grammar->order % 2 == 0) {
		int half = kind_of(b, 0, grammar->order / 2);

		grammar_add_top(grammar, grammar_add_choice(grammar, half, 2, FOREST_EMPTY, FOREST_NONE), true);
	}
}

static void hang_from_centre(struct builder *b, int diameter)
{
	int order = b->grammar->order;
	bool pair = diameter % 2;
	struct demand top = pair ? (struct demand){ order, .most = 2, .size = order } : under_root(b, order);

	top.tall = 2;
	top.height = (diameter - 1) / 2;
	grammar_add_top(b->grammar, forests(b, top), pair);
}

void family_build(struct grammar *grammar, int order, const struct bounds *bounds)
{
	struct builder *b = NEW(struct builder, 1);
	int shortest = MIN(order - 1, 2), longest = order - 1;

	grammar_start(grammar, order);
	b->grammar = grammar;
	b->max_degree = MIN(bounds->max_degree, order);
	b->irreducible = bounds->irreducible;
	b->by_height = bounds->diameter.low > shortest || bounds->diameter.high < longest;
	if (b->by_height)
		for (int d = MAX(bounds->diameter.low, shortest); d <= MIN(bounds->diameter.high, longest); d++)
			hang_from_centre(b, d);
	else
		hang_from_centroid(b);
	map_free(&b->demands);
	free(b->answers.items);
	free(b);
}
