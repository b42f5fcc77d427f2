#include "index/index.h"
#include "base/text.h"
#include "math/formula.h"
#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const double term_max = 1e300; /* so that no sum overflows */

#define NAMED(name, ...)                                \
	static struct surd name(uint64_t a, uint64_t b) \
	{                                               \
		return (struct surd){ __VA_ARGS__ };    \
	}
NAMED(abc, 1, 1, 1, a + b - 2, (a * b))
NAMED(abs_index, 1, 1, 1, a + b - 2, a + b)
NAMED(azi, (a * b), a + b - 2, 3, 1, 1)
NAMED(ga, 2, a + b, 1, (a * b), 1)
NAMED(harmonic, 2, a + b, 1, 1, 1)
NAMED(m1, a + b, 1, 1, 1, 1)
NAMED(m2, (a * b), 1, 1, 1, 1)
NAMED(randic, 1, 1, 1, 1, (a * b))
NAMED(sombor, 1, 1, 1, (a * a) + (b * b), 1)

static const struct {
	const char *name;
	struct surd (*term)(uint64_t a, uint64_t b);
} named_indices[] = {
	{ "abc", abc }, { "abs", abs_index }, { "azi", azi },       { "ga", ga },         { "harmonic", harmonic },
	{ "m1", m1 },   { "m2", m2 },         { "randic", randic }, { "sombor", sombor },
};

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '.';
}

/* Shards that differ only in how the index was typed can then be merged. */
static char *plain_spelling(const char *text)
{
	char *plain = alloc_text(text), *at = plain;

	for (; *text; text++)
		if (!isspace((unsigned char)*text))
			*at++ = tolower((unsigned char)*text);
		else if (at > plain && is_in_word(at[-1]) && is_in_word(text[1]))
			*at++ = ' ';
	*at = 0;
	return plain;
}

int index_open(struct index *index, const char *text, bool max, struct error *e)
{
	*index = (struct index){ .name = plain_spelling(text), .negated = max };
	struct suggestion suggestion = { .typed = index->name };

	for (size_t i = 0; i < COUNT_OF(named_indices); i++) {
		if (!strcmp(index->name, named_indices[i].name)) {
			index->named = named_indices[i].term;
			return 0;
		}
		suggestion_offer(&suggestion, named_indices[i].name);
	}
	index->formula = formula_parse(index->name, (const char *[]){ "a", "b", NULL }, e);
	if (index->formula)
		return 0;
	if (suggestion.best && strlen(index->name) > 2 && !strpbrk(index->name, "+-*/^()"))
		return error_set(e, "no index is called %s; did you mean %s?", text, suggestion.best);
	return error_prefix(e, "the index is neither a known name nor a formula in a and b");
}

void index_close(struct index *index)
{
	free(index->name);
	if (index->formula)
		formula_free(index->formula);
}

double index_term(const struct index *index, int a, int b)
{
	double term;

	if (index->named) {
		struct surd surd = index->named(a, b);

		term = sqrt((double)surd.r / surd.s);
		for (int i = 0; i < surd.power; i++)
			term *= (double)surd.p / surd.q;
	} else {
		term = formula_evaluate(index->formula, (double[]){ MAX(a, b), MIN(a, b) });
	}
	return fabs(term) <= term_max ? (index->negated ? -term : term) : NAN;
}

int index_undefined(const struct index *index, int a, int b, struct error *e)
{
	return error_set(e, "the index %s is undefined, or over %g, on an edge with degrees %d and %d", index->name,
			 term_max, MAX(a, b), MIN(a, b));
}

void index_put_value(const struct index *index, struct exact value, struct buffer *out)
{
	exact_put(index->negated ? exact_negated(value) : value, out);
}

void term_range_add(struct term_range *range, double term)
{
	range->positive = term > range->positive ? term : range->positive;
	range->negative = term < range->negative ? term : range->negative;
}

double term_range_magnitude(struct term_range range, int order, double value)
{
	return fabs(value) + 2 * order * fmin(range.positive, -range.negative);
}

double term_range_cut(struct term_range range, int order, double value)
{
	return value + (2 * FORMULA_TOLERANCE + 2 * order * DBL_EPSILON) * term_range_magnitude(range, order, value);
}

static struct exact exact_term(const struct index *index, int a, int b)
{
	double term = index_term(index, a, b);

	if (!index->named || isnan(term))
		return exact_from_real(term);
	struct exact exact = exact_from_surd(index->named(a, b));

	return index->negated ? exact_negated(exact) : exact;
}

const struct exact *scales_term(struct scales *scales, const struct index *index, int a, int b)
{
	__auto_type known = &scales->known[(33u * a + b) % COUNT_OF(scales->known)];

	if (known->a != a || known->b != b) {
		known->a = a;
		known->b = b;
		known->term = exact_term(index, a, b);
	}
	return &known->term;
}

struct exact scales_weigh_edges(struct scales *scales, const struct index *index, const struct tree *tree, int from,
				int to)
{
	const int *degree = tree_degrees(tree);
	struct exact sum = { 0 };

	for (int v = from; v < to; v++)
		sum = exact_sum(sum, *scales_term(scales, index, degree[v], degree[tree->parent[v]]));
	return sum;
}

int scales_weigh(struct scales *scales, const struct index *index, const struct tree *tree, struct exact *value,
		 struct error *e)
{
	*value = scales_weigh_edges(scales, index, tree, 1, tree->order);
	if (!isnan(value->high))
		return 0;
	const int *degree = tree_degrees(tree);
	int v = 1;

	while (!isnan(index_term(index, degree[v], degree[tree->parent[v]])))
		v++;
	return index_undefined(index, degree[v], degree[tree->parent[v]], e);
}
