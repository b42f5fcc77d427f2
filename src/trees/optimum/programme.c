/*
 * The best k branches under a vertex of degree D are the k-th (min, +) power of the best one, found by repeated
 * squaring: O(n^3 log n) in all.  In a product, one factor may be taken to hold the smallest branches, so its excess is
 * at most its share; that halves a squaring and makes the other products nearly free.
 *
 * A branch whose root has degree D is D - 1 vertices larger than its own branches can be.  So for D above BLOCK a
 * whole block of excesses needs only earlier blocks, and only the small degrees must go one step at a time.
 */
#include "optimum/programme.h"
#include "base/progress.h"
#include "optimum/minplus.h"
#include <stdlib.h>
#include <sys/param.h>

/* Hands out rows; with no memory it only measures. */
struct layout {
	double *memory;
	size_t used;
};

static double *take(struct layout *layout, size_t count)
{
	layout->used += roundup(count, BLOCK);
	return layout->memory ? layout->memory + layout->used - roundup(count, BLOCK) : NULL;
}

/* A block of infinities before a row stands for negative excesses. */
static double *take_row(struct layout *layout, int length)
{
	double *padding = take(layout, BLOCK);

	for (int i = 0; padding && i < BLOCK; i++)
		padding[i] = INFINITY;
	return take(layout, length);
}

static double *add_product(struct degree_rows *rows, struct layout *layout, struct product product)
{
	product.out = take_row(layout, rows->length);
	rows->products[rows->product_count++] = product;
	return product.out;
}

static void lay_out_degree(struct degree_rows *rows, int degree, const struct programme *p, struct layout *layout)
{
	*rows = (struct degree_rows){ .length = p->order - degree };
	rows->terms = take(layout, 1 + MIN(p->max_degree, rows->length));
	rows->branch = rows->whole = take_row(layout, rows->length);
	if (degree == 1)
		return;
	double *power = rows->branch;

	for (int bit = 30 - __builtin_clz(degree - 1), k = 1; bit >= 0; bit--) {
		power = add_product(rows, layout, (struct product){ NULL, power, power, k, 2 * k });
		k *= 2;
		if ((degree - 1) >> bit & 1)
			power = add_product(rows, layout, (struct product){ NULL, rows->branch, power, 1, ++k });
	}
	rows->inner = power;
	rows->whole = add_product(rows, layout, (struct product){ NULL, rows->branch, power, 1, degree });
}

static size_t lay_out(struct programme *p)
{
	struct layout layout = { .memory = p->memory };

	for (int degree = 1; degree <= p->max_degree; degree++)
		lay_out_degree(&p->degrees[degree], degree, p, &layout);
	return layout.used;
}

static int fill_terms(struct programme *p, const struct index *index, int least_order, struct error *e)
{
#pragma omp parallel for schedule(dynamic, 16)
	for (int a = 1; a <= p->max_degree; a++)
		for (int b = 1; b <= MIN(p->max_degree, p->order - a); b++)
			p->degrees[a].terms[b] = a + b == 2 && least_order > 2 ? 0 : index_term(index, a, b);
	for (int a = 1; a <= p->max_degree; a++)
		for (int b = 1; b <= MIN(a, p->order - a); b++) {
			if (isnan(p->degrees[a].terms[b]))
				return index_undefined(index, a, b, e);
			term_range_add(&p->range, p->degrees[a].terms[b]);
		}
	return 0;
}

int programme_open(struct programme *p, const struct index *index, int least_order, int order, int max_degree,
		   struct error *e)
{
	*p = (struct programme){ .order = order, .max_degree = MIN(max_degree, order - 1) };
	p->degrees = NEW(struct degree_rows, p->max_degree + 1);
	size_t cells = lay_out(p);

	if (memory_check((double)cells * sizeof(double), "the dynamic programme", e))
		return -1;
	p->memory = alloc_aligned(cells, sizeof(double));
	lay_out(p);
	return fill_terms(p, index, least_order, e);
}

void programme_close(struct programme *p)
{
	free(p->memory);
	free(p->degrees);
}

double programme_inner(const struct programme *p, int size, int degree)
{
	if (degree == 1)
		return size == 1 ? 0 : INFINITY;
	return size >= degree && size < p->order ? p->degrees[degree].inner[size - degree] : INFINITY;
}

double programme_whole(const struct programme *p, int order, int degree)
{
	return p->degrees[degree].whole[order - 1 - degree];
}

/* A block of excesses, and for each root degree the inner values of the branches that have them. */
struct step {
	const struct programme *programme;
	const struct minplus_kernels *kernels;
	int start, small_degrees, degrees;
	double (*inner)[BLOCK];
};

static int few_excess_max(const struct product *product, int excess)
{
	return excess * product->few_branches / product->branches;
}

/* Counts only branches with a root degree from least_degree on. */
static void advance_block(const struct step *step, const struct degree_rows *rows, int least_degree)
{
	int start = step->start, degrees = MIN(step->degrees, rows->length) - least_degree + 1;
	int from = degrees > 0 ? least_degree : 0;

	step->kernels->block(rows->branch + start, rows->terms + from, step->inner[from], BLOCK, degrees);
	for (const struct product *p = rows->products; p < rows->products + rows->product_count; p++)
		step->kernels->block(p->out + start, p->few, p->many + start, -1,
				     few_excess_max(p, start + BLOCK - 1) + 1);
}

/* Add what advance_block() could not know: the part that lies within the block. */
static void advance_one(const struct step *step, const struct degree_rows *rows, int offset)
{
	int excess = step->start + offset;

	for (int d = 1; d <= MIN(step->small_degrees, rows->length); d++)
		rows->branch[excess] = MIN(rows->branch[excess], step->inner[d][offset] + rows->terms[d]);
	for (const struct product *p = rows->products; p < rows->products + rows->product_count; p++) {
		double least = p->out[excess];

		for (int i = MIN(offset, few_excess_max(p, excess)); i >= 0; i--)
			least = MIN(least, p->few[i] + p->many[excess - i]);
		p->out[excess] = least;
	}
}

static void advance_small_degrees(const struct step *step)
{
	const struct programme *p = step->programme;
	int live = MIN(step->small_degrees, p->order - 1 - step->start);

#pragma omp parallel for schedule(dynamic)
	for (int d = 1; d <= live; d++)
		advance_block(step, &p->degrees[d], BLOCK + 1);
	for (int offset = 0; offset < BLOCK; offset++) {
		for (int d = 1; d <= step->small_degrees; d++)
			step->inner[d][offset] = programme_inner(p, step->start + offset + 1, d);
		for (int d = 1; d <= live; d++)
			advance_one(step, &p->degrees[d], offset);
	}
}

void programme_solve(struct programme *p)
{
	struct step step = { p, ISA_PICK(minplus_kernels), .small_degrees = MIN(p->max_degree, BLOCK) };
	double total_work = 0;

	for (int d = 1; d <= p->max_degree; d++)
		total_work += pow(p->degrees[d].length, 2) / 2;
	progress_start("optimising", total_work);
	step.inner = alloc_aligned(p->max_degree + 1, sizeof *step.inner);
	for (; step.start < p->order - 1; step.start += BLOCK) {
		int live = MIN(p->max_degree, p->order - 1 - step.start);

		step.degrees = MIN(p->max_degree, step.start + BLOCK);
		for (int d = BLOCK + 1; d <= step.degrees; d++)
			for (int offset = 0; offset < BLOCK; offset++)
				step.inner[d][offset] = programme_inner(p, step.start + offset + 1, d);
		advance_small_degrees(&step);
#pragma omp parallel for schedule(dynamic, 4)
		for (int d = BLOCK + 1; d <= live; d++)
			advance_block(&step, &p->degrees[d], 1);
		progress_add(live * (step.start + BLOCK / 2.0) * BLOCK);
	}
	progress_end();
	free(step.inner);
}
