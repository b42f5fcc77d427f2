#include "base/alloc.h"
#include "model/quadratic.h"
#include "model/rbf.h"
#include "problem/pareto.h"
#include "search/operators.h"
#include "tap.h"

static struct variable variables[3] = { { .high = 1 }, { .high = 1 }, { .high = 1 } };
static struct random dice;

static struct point *random_point(const struct problem *problem)
{
	struct point *p = point_create(problem);

	for (size_t i = 0; i < problem->n; i++)
		p->x[i] = random_uniform(&dice);
	p->status = POINT_OK;
	return p;
}

static bool dominates(const struct point *a, const struct point *b, size_t objectives)
{
	return point_covers(a, b, objectives) && !point_covers(b, a, objectives);
}

static void check_sorting(size_t objectives)
{
	const struct problem problem = { 3, objectives, .variables = variables };
	struct points all = { 0 }, front = { 0 };
	bool ordered = true;

	for (int k = 0; k < 200; k++) {
		struct point *p = random_point(&problem);

		for (size_t j = 0; j < objectives; j++)
			p->f[j] = floor(20 * p->x[j]);
		p->violation = (double)random_below(&dice, 3);
		points_add(&all, p);
		front_add(&front, p, objectives);
	}
	CHECK(pareto_sort(&all, objectives) == front.count);
	for (size_t k = 0; k < all.count; k++)
		for (size_t later = k + 1; later < all.count; later++)
			ordered &= !dominates(all.at[later], all.at[k], objectives);
	CHECK(ordered);
}

static void check_crowding(void)
{
	const struct problem problem = { 3, 2, .variables = variables };
	const double f1[] = { 0, 1, 2, 6, 10 };
	struct points all = { 0 };

	for (size_t k = 0; k < COUNT_OF(f1); k++) {
		points_add(&all, random_point(&problem));
		all.at[k]->f[0] = f1[k];
		all.at[k]->f[1] = 10 - f1[k];
	}
	pareto_sort(&all, 2);
	CHECK(all.at[0]->f[0] + all.at[1]->f[0] == 10);
	CHECK(all.at[2]->f[0] == 6 && all.at[3]->f[0] == 2 && all.at[4]->f[0] == 1);
}

/* Far from the bounds, the mean spread of crossover is (1/2)(16/17 + 16/15), and the mean mutation 1/22. */
static void check_operators(void)
{
	enum { DRAWS = 100000 };
	const struct problem problem = { 1, 1, .variables = variables };
	const struct breeder breeder = { &problem, &dice, BOUNDED };
	double spread = 0, crossed = 0, step = 0, mutated = 0;

	for (int k = 0; k < DRAWS; k++) {
		double a = 0.495, b = 0.505, child, sibling, x = 0.5;

		cross_binary(&breeder, &a, &b, &child, &sibling);
		crossed += child != a;
		spread += child != a ? fabs(child - sibling) / (b - a) : 0;
		mutate_polynomial(&breeder, &x);
		mutated += x != 0.5;
		step += fabs(x - 0.5);
	}
	CHECK_NEAR(crossed / DRAWS, 0.5, 0.01);
	CHECK_NEAR(spread / crossed, (16.0 / 17 + 16.0 / 15) / 2, 0.0015);
	CHECK_NEAR(step / mutated, 1.0 / 22, 0.001);
}

static void check_models(void)
{
	const struct problem problem = { 3, 1, .variables = variables };
	struct points all = { 0 };
	struct gaussian frame;
	struct quadratic quadratic = { &problem, .frame = &frame };
	struct rbf rbf;
	double x[3] = { 0.5, 0.5, 0.5 }, f;

	for (int k = 0; k < 100; k++) {
		struct point *p = random_point(&problem);

		p->f[0] = pow(p->x[0] - 0.3, 2) + pow(p->x[1] - p->x[2] + 0.5, 2) + pow(p->x[2] - 1.4, 2);
		points_add(&all, p);
	}
	rbf_init(&rbf, &problem, 0, 1);
	CHECK(rbf_fit(&rbf, &all));
	rbf_predict(&rbf, x, &f);
	CHECK_NEAR(f, 1.1, 0.005);
	gaussian_init(&frame, &problem, x, 0.2);
	quadratic_fit(&quadratic, &all, 15);
	CHECK(quadratic.agreement == 1);
	/* The free minimum is at (0.3, 0.9, 1.4); clamping it would be wrong. */
	quadratic_minimum(&quadratic, x);
	CHECK_NEAR(x[0], 0.3, 1e-6);
	CHECK_NEAR(x[1], 0.5, 1e-3);
	CHECK(x[2] == 1);
}

int main(void)
{
	dice = random_stream(1, 0);
	for (size_t objectives = 1; objectives <= 3; objectives++)
		check_sorting(objectives);
	check_crowding();
	check_operators();
	check_models();
	return tap_finish();
}
