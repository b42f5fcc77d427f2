/*
 * Sums and products are opened up as far as their parts have no other use, and put together again in a cheaper order.
 * Constant factors stay pending, so that they merge with one another and end in a sum's multiply-add.
 */
#include "algebra/lower.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_PARTS = 200, MOST_REPEATS = 4 };

/* scale x above / below, where scale is constant. */
struct form {
	int scale, above, below;
};

typedef ARRAY(struct form) form_list;

struct regrouping {
	struct system *s;
	bool for_tables;
	int one;
	int *uses, *uses_as_divisor;
	struct form *forms; /* of each old node, once known */
	bool *known;
};

struct product {
	int scale;
	node_list factors[2][2]; /* by whether they go into a table, and whether they are below the line */
	int part_count;
};

static struct form form_of(struct regrouping *, int node);
static struct form sum_form(struct regrouping *, int node, bool as_fraction);

static int unscaled(struct regrouping *r, struct form form)
{
	return divide(r->s, form.above, form.below);
}

static int value_of(struct regrouping *r, int node)
{
	struct form form = form_of(r, node);

	return multiply(r->s, form.scale, unscaled(r, form));
}

static bool is_tabulated(struct regrouping *r, int node)
{
	return r->for_tables && is_of_voltage(r->s, node);
}

static bool is_sum(enum expr_op op)
{
	return op == EXPR_ADD || op == EXPR_SUBTRACT;
}

/* The exponent of a power that is best taken as repeated factors, or 0. */
static int repeats_of(const struct system *s, struct expr_node n)
{
	struct expr_node exponent = node_at(s, n.op == EXPR_POWER ? n.operand[1] : 0);
	bool whole = exponent.op == EXPR_NUMBER && exponent.number == floor(exponent.number);

	return n.op == EXPR_POWER && whole && fabs(exponent.number) <= MOST_REPEATS ? (int)exponent.number : 0;
}

static bool is_product(const struct system *s, struct expr_node n)
{
	return n.op == EXPR_MULTIPLY || n.op == EXPR_DIVIDE || n.op == EXPR_NEGATE || repeats_of(s, n);
}

static void add_factor(struct regrouping *r, struct product *product, int factor, bool below)
{
	if (factor != r->one)
		PUSH(&product->factors[is_tabulated(r, factor)][below], factor);
}

static void add_leaf(struct regrouping *r, struct product *product, int node, bool below)
{
	struct system *s = r->s;
	bool alone = r->uses[node] == 1 && !is_constant(s, node);

	/* 1 / (1 + k / x) is x / (x + k). */
	struct form form = below && alone && is_sum(node_at(s, node).op) && !is_tabulated(r, node)
				   ? sum_form(r, node, true)
				   : form_of(r, node);

	product->scale = (below ? divide : multiply)(s, product->scale, form.scale);
	if (below && !is_tabulated(r, node) && (r->uses_as_divisor[node] > 1 || is_constant_choice(s, form.above))) {
		add_factor(r, product, divide(s, form.below, form.above), false);
	} else if (alone || is_tabulated(r, node)) {
		add_factor(r, product, form.above, below);
		add_factor(r, product, form.below, !below);
	} else {
		add_factor(r, product, unscaled(r, form), below);
	}
}

static void gather_factor(struct regrouping *, struct product *, int node, bool below);

static void open_product(struct regrouping *r, struct product *product, struct expr_node n, bool below)
{
	int repeats = repeats_of(r->s, n);

	if (n.op == EXPR_NEGATE)
		product->scale = function(r->s, EXPR_NEGATE, product->scale);
	for (int k = 0; k < (repeats ? abs(repeats) : expr_arity(n.op)); k++)
		gather_factor(r, product, n.operand[repeats ? 0 : k],
			      below != (repeats < 0 || (n.op == EXPR_DIVIDE && k)));
}

static void gather_factor(struct regrouping *r, struct product *product, int node, bool below)
{
	struct expr_node n = node_at(r->s, node);
	bool free_to_open = r->uses[node] == 1 || is_tabulated(r, node);

	if (is_product(r->s, n) && free_to_open && !is_constant(r->s, node) && ++product->part_count < MOST_PARTS)
		open_product(r, product, n, below);
	else
		add_leaf(r, product, node, below);
}

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* Sorted, so that products with the same factors share their beginnings.  Frees the list. */
static int multiplied(struct regrouping *r, node_list *factors)
{
	int product = r->one;

	if (factors->count)
		qsort(factors->items, factors->count, sizeof(int), ascending);
	for (size_t i = 0, end = 0; i < factors->count; i = end) {
		while (end < factors->count && factors->items[end] == factors->items[i])
			end++;
		product = multiply(r->s, product, whole_power(r->s, factors->items[i], (int)(end - i)));
	}
	free(factors->items);
	return product;
}

static struct form product_form(struct regrouping *r, int node)
{
	struct system *s = r->s;
	struct product product = { .scale = r->one };

	open_product(r, &product, node_at(s, node), false);

	int above = multiplied(r, &product.factors[false][false]), below = multiplied(r, &product.factors[false][true]);
	int column = multiplied(r, &product.factors[true][false]);

	column = divide(s, column, multiplied(r, &product.factors[true][true]));

	/* Parameters stay out of a table where they can, so that cells which differ in conductances share one. */
	if (column != r->one && !dependence(s, product.scale) && !is_tabulated(r, node))
		return (struct form){ r->one, multiply(s, above, multiply(s, product.scale, column)), below };
	return (struct form){ product.scale, multiply(s, above, column), below };
}

static void add_term(struct regrouping *r, form_list *terms, struct form term)
{
	struct system *s = r->s;

	if (is_tabulated(r, unscaled(r, term)))
		term = (struct form){ r->one, multiply(s, term.scale, unscaled(r, term)), r->one };
	for (struct form *other = terms->items; other < terms->items + terms->count; other++) {
		if (other->above == term.above && other->below == term.below) {
			other->scale = add(s, other->scale, term.scale);
			return;
		}
		if (is_tabulated(r, term.above) && term.below == r->one && other->below == r->one &&
		    is_tabulated(r, add(s, other->above, term.above))) {
			other->above = add(s, multiply(s, other->scale, other->above), term.above);
			other->scale = r->one;
			return;
		}
	}
	PUSH(terms, term);
}

static void gather_terms(struct regrouping *r, form_list *terms, int node, bool negative)
{
	struct expr_node n = node_at(r->s, node);

	for (int k = 0; k < 2; k++) {
		int part = n.operand[k];
		bool subtracted = negative != (n.op == EXPR_SUBTRACT && k);

		if (is_sum(node_at(r->s, part).op) && r->uses[part] == 1 && !is_constant(r->s, part)) {
			gather_terms(r, terms, part, subtracted);
			continue;
		}

		struct form term = form_of(r, part);

		if (r->uses[part] > 1)
			term = (struct form){ term.scale, unscaled(r, term), r->one };
		term.scale = multiply(r->s, term.scale, number(r->s, subtracted ? -1 : 1));
		add_term(r, terms, term);
	}
}

/* The first term gets no multiply-add, so it should be one that needs no multiplication. */
static int summed(struct regrouping *r, form_list *terms)
{
	struct system *s = r->s;
	int sum = number(s, 0);

	for (int pass = 0; pass < 2; pass++)
		for (const struct form *term = terms->items; term < terms->items + terms->count; term++) {
			bool plain = unscaled(r, *term) == r->one ||
				     (term->scale == r->one && node_at(s, unscaled(r, *term)).op != EXPR_MULTIPLY);

			if (plain == (pass == 1))
				continue;
			if (is_number(s, term->scale, -1))
				sum = subtract(s, sum, unscaled(r, *term));
			else
				sum = add(s, sum, multiply(s, term->scale, unscaled(r, *term)));
		}
	return sum;
}

static struct form sum_form(struct regrouping *r, int node, bool as_fraction)
{
	form_list terms = { 0 };
	int below = r->one;

	gather_terms(r, &terms, node, false);
	if (as_fraction && terms.count == 2 && (terms.items[0].below == r->one) != (terms.items[1].below == r->one)) {
		int fraction = terms.items[0].below == r->one;

		below = terms.items[fraction].below;
		terms.items[fraction].below = r->one;
		terms.items[!fraction].above = multiply(r->s, terms.items[!fraction].above, below);
	}

	struct form form = terms.count == 1 ? terms.items[0] : (struct form){ r->one, summed(r, &terms), below };

	free(terms.items);
	return form;
}

static struct form function_form(struct regrouping *r, struct expr_node n)
{
	struct system *s = r->s;

	/* log(k / x) is -log(x / k), whose division is by a constant. */
	if (n.op == EXPR_LOG && form_of(r, n.operand[0]).above == r->one) {
		struct form x = form_of(r, n.operand[0]);

		return (struct form){ number(s, -1),
				      function(s, EXPR_LOG, multiply(s, x.below, divide(s, r->one, x.scale))), r->one };
	}
	for (int k = 0; k < expr_arity(n.op); k++)
		n.operand[k] = value_of(r, n.operand[k]);
	return (struct form){ r->one, lowered(s, n.op, n.operand), r->one };
}

static struct form form_of(struct regrouping *r, int node)
{
	struct expr_node n = node_at(r->s, node);

	if (is_constant(r->s, node))
		return (struct form){ node, r->one, r->one };
	if (n.op == EXPR_INPUT)
		return (struct form){ r->one, node, r->one };
	if (!r->known[node])
		r->forms[node] = is_sum(n.op)          ? sum_form(r, node, false)
				 : is_product(r->s, n) ? product_form(r, node)
						       : function_form(r, n);
	r->known[node] = true;
	return r->forms[node];
}

void regroup(struct system *s, int *roots, int count, bool for_tables)
{
	struct regrouping r = { .s = s, .for_tables = for_tables, .one = number(s, 1) };
	int node_count = (int)s->graph.nodes.count;

	r.uses = expr_count_uses(&s->graph, roots, count);
	r.uses_as_divisor = NEW(int, node_count);
	r.forms = NEW(struct form, node_count);
	r.known = NEW(bool, node_count);
	for (int i = 0; i < node_count; i++)
		if (r.uses[i] && node_at(s, i).op == EXPR_DIVIDE)
			r.uses_as_divisor[node_at(s, i).operand[1]]++;
	for (int i = 0; i < count; i++)
		roots[i] = value_of(&r, roots[i]);
	free(r.uses);
	free(r.uses_as_divisor);
	free(r.forms);
	free(r.known);
}
