#include "fem/newton.h"
#include <string.h>

enum { MAX_ITERATIONS = 60, MAX_FACTORS = 16, MAX_SEARCHES = 8, PATIENT_ITERATIONS = 20 };
#define SEARCH_SLACK 0.8  /* of the slope along the direction that may remain, reversed */
#define POOR_PROGRESS 0.6 /* of the imbalance that remains */
#define NOISY_SLACK 30    /* on the tolerance, once patience has run out */

void newton_open(struct newton *n, struct body *body)
{
	*n = (struct newton){ .body = body, .ledger = { INT32_MAX, 0 } };
	n->residual = NEW(double, body->size);
	n->start = NEW(double, body->size);
	n->start_residual = NEW(double, body->size);
	n->direction = NEW(double, body->size);
	for (int i = 0; i < NEWTON_MAX_UPDATES; i++)
		n->update[i] = (struct secant){ NEW(double, body->size), NEW(double, body->size), 0 };
}

static double dot(const struct newton *n, const double *a, const double *b)
{
	double sum[4] = { 0 };
	size_t i = 0;

	for (; i + 4 <= n->body->size; i += 4)
		for (int k = 0; k < 4; k++)
			sum[k] += a[i + k] * b[i + k];
	for (; i < n->body->size; i++)
		sum[0] += a[i] * b[i];
	return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* to = a + factor b */
static void combine(const struct newton *n, double *to, const double *a, double factor, const double *b)
{
#pragma omp simd
	for (size_t i = 0; i < n->body->size; i++)
		to[i] = a[i] + factor * b[i];
}

/* The two-loop recursion (Nocedal 1980).  The solution lies against the direction. */
static void find_direction(struct newton *n)
{
	double *d = n->direction, weight[NEWTON_MAX_UPDATES];

	memcpy(d, n->residual, n->body->size * sizeof *d);
	for (int i = n->update_count - 1; i >= 0; i--) {
		weight[i] = dot(n, n->update[i].step, d) / n->update[i].curvature;
		combine(n, d, d, -weight[i], n->update[i].change);
	}
	body_solve(n->body, d);
	for (int i = 0; i < n->update_count; i++)
		combine(n, d, d, weight[i] - dot(n, n->update[i].change, d) / n->update[i].curvature,
			n->update[i].step);
}

/* Go as far as the elements stay sound and the forces along the way do not reverse much.  *length is 0 if nowhere. */
static int search_line(struct newton *n, double *unknowns, const struct loading *loading, double *length,
		       struct error *e)
{
	double first_slope = dot(n, n->direction, n->residual);

	memcpy(n->start, unknowns, n->body->size * sizeof *unknowns);
	memcpy(n->start_residual, n->residual, n->body->size * sizeof *unknowns);
	*length = 1;
	for (int i = 0; i < MAX_SEARCHES; i++) {
		combine(n, unknowns, n->start, -*length, n->direction);
		if (body_try(n->body, unknowns, loading, n->residual, &n->balance, e))
			return -1;
		double slope = dot(n, n->direction, n->residual);

		if (!n->balance.flaw && slope >= -SEARCH_SLACK * first_slope)
			return 0;
		*length *= n->balance.flaw ? 0.5 : fmax(first_slope / (first_slope - slope), 0.25);
	}
	*length = 0;
	return 0;
}

/* Returns false if BFGS can do no more. */
static bool add_update(struct newton *n, const double *unknowns)
{
	struct secant *u = n->update + n->update_count;

	if (n->update_count == NEWTON_MAX_UPDATES)
		return false;
	combine(n, u->step, unknowns, -1, n->start);
	combine(n, u->change, n->residual, -1, n->start_residual);
	u->curvature = dot(n, u->step, u->change);
	n->update_count += u->curvature > 0;
	return u->curvature > 0;
}

static int renew_factor(struct newton *n, const struct loading *loading, struct error *e)
{
	n->update_count = 0;
	n->ledger = (struct newton_ledger){ INT32_MAX, 0 };
	return body_factor(n->body, loading, e);
}

static void note_iterations(struct newton_ledger *ledger, int iterations)
{
	int counted = iterations ? iterations : 1;

	if (counted < ledger->fewest_iterations)
		ledger->fewest_iterations = counted;
	ledger->wasted_iterations += counted - ledger->fewest_iterations;
}

static bool is_balanced(const struct balance *b, int iterations)
{
	return b->imbalance_n <= b->tolerance_n * (iterations < PATIENT_ITERATIONS ? 1 : NOISY_SLACK);
}

int newton_solve(struct newton *n, double *unknowns, const struct loading *loading, struct error *e)
{
	const struct body *body = n->body;
	bool renew = body->problem->full_newton || n->ledger.wasted_iterations >= body->factor_cost;
	int iterations = 0, factors = 0, poor = 0, since_factor = 0, status;

	n->update_count = 0;
	if (body_try(n->body, unknowns, loading, n->residual, &n->balance, e))
		return -1;
	for (; !n->balance.flaw && !is_balanced(&n->balance, iterations); iterations++, since_factor++) {
		double before_n = n->balance.imbalance_n, length;

		if (iterations == MAX_ITERATIONS || (renew && factors >= MAX_FACTORS))
			return 0;
		if (renew && (status = renew_factor(n, loading, e)) <= 0)
			return status;
		if (renew) {
			factors += body->indefinite ? 3 : 1; /* it took several tries, and bodes ill */
			poor = since_factor = 0;
		}
		n->iterations++;
		find_direction(n);
		if (search_line(n, unknowns, loading, &length, e))
			return -1;
		if (length == 0) {
			n->ledger.wasted_iterations = INT32_MAX;
			return 0;
		}
		poor += n->balance.imbalance_n > POOR_PROGRESS * before_n;
		renew = !add_update(n, unknowns) || body->problem->full_newton || length < 0.5 ||
			4 * poor > body->factor_cost;
	}
	if (!n->balance.flaw)
		note_iterations(&n->ledger, since_factor);
	return !n->balance.flaw;
}
