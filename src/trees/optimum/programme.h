/* The least value of an index over all trees of each order, in doubles, by dynamic programming. */
#pragma once
#include "index/index.h"

enum { OPTIMISED_ORDER_MAX = 20000, PRODUCTS_MAX = 32 };

/* out is the (min, +) product of two rows; few stands for so many of out's branches. */
struct product {
	double *out;
	const double *few, *many;
	int few_branches, branches;
};

/* Rows are indexed by excess: vertices less branches. */
struct degree_rows {
	int length;
	double *terms;  /* of an edge to each degree */
	double *branch; /* the best branch under a vertex of this degree, with its edge */
	double *inner;  /* the best degree - 1 of them, which make a branch whose root has this degree */
	double *whole;  /* the best degree of them, which make a tree */
	struct product products[PRODUCTS_MAX];
	int product_count;
};

struct programme {
	int order, max_degree; /* the greatest */
	struct degree_rows *degrees;
	struct term_range range;
	double *memory;
};

/* Makes room; fails if there is too little, or if a term that a tree of these orders may have is undefined. */
int programme_open(struct programme *, const struct index *, int least_order, int order, int max_degree,
		   struct error *e);
void programme_solve(struct programme *);
void programme_close(struct programme *);

/* The best branch of this size and root degree, without its edge; INFINITY if there is none. */
double programme_inner(const struct programme *, int size, int degree);

/* The best tree of this order with a vertex of this degree. */
double programme_whole(const struct programme *, int order, int degree);
