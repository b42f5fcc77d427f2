/* An index in doubles: of small trees, and of the parts of runs. */
#pragma once
#include "grammar/bounds.h"
#include "index/index.h"
#include "par/isa.h"
#include "shape/catalog.h"

enum { TABLED_ORDER_MAX = GENERATED_ORDER_MAX, PAGE_ENTRIES = 8192 /* a page of floats fits the first-level cache */ };

/* Starts zeroed. */
struct terms {
	_Alignas(64) uint8_t only[TABLED_ORDER_MAX][TABLED_ORDER_MAX]; /* the identity matrix */
	double of[TABLED_ORDER_MAX + 1][2 * TABLED_ORDER_MAX]; /* 0 for a degree of 0; a row is found by a shift */
	struct term_range range[TABLED_ORDER_MAX + 1];         /* in trees of each order */
};

void terms_fill(struct terms *, const struct index *);

/* Whether every term that such trees might have is defined. */
bool terms_are_defined(const struct terms *, int order, int max_degree);

struct tree_kernels {
	/* For orders up to TABLED_ORDER_MAX. */
	double (*value)(const struct terms *, const struct tree *);
};
ISA_DECLARE(struct tree_kernels, tree_kernels);

/* What so many entries of the catalog add to a tree as branches of a vertex of one degree. */
struct page {
	float narrow[PAGE_ENTRIES];
	double wide[PAGE_ENTRIES];
	long double sum_before[]; /* PAGE_ENTRIES + 1 of them, if sums were asked for */
};

/* Pages are made when they are first needed, by any thread. */
struct values {
	const struct terms *terms;
	const struct catalog *catalog;
	bool with_sums;
	double *inner; /* of each entry, without the edge to its parent */
	struct page *_Atomic pages[TABLED_ORDER_MAX + 1][CATALOG_ENTRIES_MAX / PAGE_ENTRIES];
};

struct values *values_open(const struct terms *, const struct catalog *, bool with_sums);
void values_close(struct values *);

/* Of a run's shared branches, under a root of this degree. */
double values_of_rest(const struct values *, const struct run *, int root_degree);

const struct page *values_page(struct values *, int root_degree, uint32_t number);

/* Never reverses an order, and is finite. */
static inline float narrowed(double value)
{
	return value > 1e37 ? 1e37f : value < -1e37 ? -1e37f : (float)value;
}
