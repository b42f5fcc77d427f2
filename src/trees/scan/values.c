#include "scan/values.h"
#include <stdlib.h>
#include <sys/param.h>

/* An edge's ends have degrees that add up to the order at most, and to 2 only in the tree of one edge. */
void terms_fill(struct terms *terms, const struct index *index)
{
	for (int v = 0; v < TABLED_ORDER_MAX; v++)
		terms->only[v][v] = 1;
	for (int order = 2; order <= TABLED_ORDER_MAX; order++) {
		terms->range[order] = terms->range[order - 1];
		for (int b = 1, a = order - 1; b <= a; b++, a--) {
			terms->of[a][b] = terms->of[b][a] = index_term(index, a, b);
			term_range_add(&terms->range[order], terms->of[a][b]);
		}
	}
}

bool terms_are_defined(const struct terms *terms, int order, int max_degree)
{
	for (int a = order == 2 ? 1 : 2; a < order && a <= max_degree; a++)
		for (int b = 1; b <= MIN(a, order - a); b++)
			if (isnan(terms->of[a][b]))
				return false;
	return true;
}

/* The last so many branches before *token, which moves back past them. */
static double sum_branches(const struct values *values, const uint32_t **token, int count, int degree_above)
{
	const double *term = values->terms->of[degree_above];
	double sum = 0;

	while (count--) {
		uint32_t last = *--*token;

		if (last < TOKEN_JOIN) {
			sum += values->inner[last] + term[values->catalog->entries.items[last].degree];
		} else {
			int children = last - TOKEN_JOIN;

			sum += sum_branches(values, token, children, children + 1) + term[children + 1];
		}
	}
	return sum;
}

double values_of_rest(const struct values *values, const struct run *run, int root_degree)
{
	const uint32_t *token = run->rest + run->length;

	return sum_branches(values, &token, run->branches, root_degree);
}

struct values *values_open(const struct terms *terms, const struct catalog *catalog, bool with_sums)
{
	struct values *values = NEW(struct values, 1);
	double *inner = NEW(double, catalog->entries.count);
	size_t entry = ENTRY_FIRST_ADDED;

	values->terms = terms;
	values->catalog = catalog;
	values->with_sums = with_sums;
	values->inner = inner;
	for (size_t i = 0; i < catalog->definitions.runs.count; i++) {
		const struct run *run = &catalog->definitions.runs.items[i];
		int degree = catalog->entries.items[entry].degree;
		double rest = values_of_rest(values, run, degree);

		for (uint32_t head = run->first; head < run->end; head++)
			inner[entry++] = rest + inner[head] + terms->of[degree][catalog->entries.items[head].degree];
	}
	return values;
}

void values_close(struct values *values)
{
	if (!values)
		return;
	for (size_t degree = 0; degree < COUNT_OF(values->pages); degree++)
		for (size_t i = 0; i < COUNT_OF(values->pages[0]); i++)
			free(values->pages[degree][i]);
	free(values->inner);
	free(values);
}

/* An undefined value belongs to no tree that is scanned in runs, but would spoil the sums. */
static struct page *make_page(const struct values *values, int root_degree, uint32_t number)
{
	struct page *page =
		alloc_aligned(1, sizeof *page + values->with_sums * (PAGE_ENTRIES + 1) * sizeof(long double));
	const struct entry *entries = values->catalog->entries.items;
	size_t first = (size_t)number * PAGE_ENTRIES, count = MIN(PAGE_ENTRIES, values->catalog->entries.count - first);

	for (size_t i = 0; i < count; i++) {
		double value = values->inner[first + i] + values->terms->of[root_degree][entries[first + i].degree];

		page->wide[i] = isnan(value) ? 0 : value;
		page->narrow[i] = narrowed(page->wide[i]);
		if (values->with_sums)
			page->sum_before[i + 1] = page->sum_before[i] + page->wide[i];
	}
	return page;
}

const struct page *values_page(struct values *values, int root_degree, uint32_t number)
{
	struct page *_Atomic *page = &values->pages[root_degree][number];

	if (!*page) {
#pragma omp critical(page)
		if (!*page)
			*page = make_page(values, root_degree, number);
	}
	return *page;
}
