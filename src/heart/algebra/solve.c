#include "algebra/algebra.h"
#include <limits.h>
#include <stdlib.h>

struct elimination {
	struct system *s;
	int *matrix, *b, n;
	bool *done;
};

static int *entry(const struct elimination *e, int row, int column)
{
	return &e->matrix[row * e->n + column];
}

static bool is_zero(const struct elimination *e, int row, int column)
{
	return is_number(e->s, *entry(e, row, column), 0);
}

/* Markowitz 1957: the unknown whose elimination can fill the fewest entries. */
static int cheapest_pivot(const struct elimination *e)
{
	int best = NONE, least_fill = INT_MAX;

	for (int i = 0; i < e->n; i++) {
		int in_row = 0, in_column = 0;

		for (int j = 0; j < e->n && !e->done[i]; j++) {
			in_row += j != i && !e->done[j] && !is_zero(e, i, j);
			in_column += j != i && !e->done[j] && !is_zero(e, j, i);
		}
		if (!e->done[i] && in_row * in_column < least_fill) {
			best = i;
			least_fill = in_row * in_column;
		}
	}
	return best;
}

/* Leaves the pivot's row divided by its diagonal entry. */
static void eliminate(struct elimination *e, int pivot)
{
	struct system *s = e->s;
	int diagonal = *entry(e, pivot, pivot);

	e->done[pivot] = true;
	e->b[pivot] = divide(s, e->b[pivot], diagonal);
	for (int j = 0; j < e->n; j++)
		*entry(e, pivot, j) = e->done[j] ? number(s, 0) : divide(s, *entry(e, pivot, j), diagonal);
	for (int i = 0; i < e->n; i++) {
		if (e->done[i] || is_zero(e, i, pivot))
			continue;
		e->b[i] = subtract(s, e->b[i], multiply(s, *entry(e, i, pivot), e->b[pivot]));
		for (int j = 0; j < e->n; j++)
			*entry(e, i, j) =
				subtract(s, *entry(e, i, j), multiply(s, *entry(e, i, pivot), *entry(e, pivot, j)));
	}
}

void solve(struct system *s, int *matrix, int *b, int n)
{
	struct elimination e = { s, matrix, b, n, NEW(bool, n) };
	int *order = NEW(int, n);

	for (int k = 0; k < n; k++) {
		order[k] = cheapest_pivot(&e);
		eliminate(&e, order[k]);
	}
	for (int k = n - 1; k >= 0; k--)
		for (int j = 0; j < n; j++)
			b[order[k]] = subtract(s, b[order[k]], multiply(s, *entry(&e, order[k], j), b[j]));
	free(e.done);
	free(order);
}
