#include "problem/point.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

static size_t storage_bytes(const struct problem *problem)
{
	return (2 * problem->n + problem_outputs(problem)) * sizeof(double);
}

static struct point *lay_out(const struct problem *problem, struct point *p)
{
	p->x = p->storage;
	p->value = p->x + problem->n;
	p->f = p->value + problem->n;
	return p;
}

struct point *point_create(const struct problem *problem)
{
	struct point *p = alloc(1, sizeof *p + storage_bytes(problem));

	p->status = POINT_PENDING;
	return lay_out(problem, p);
}

struct point *point_clone(const struct problem *problem, const struct point *p)
{
	return lay_out(problem, memcpy(point_create(problem), p, sizeof *p + storage_bytes(problem)));
}

void point_locate(const struct problem *problem, struct point *p)
{
	for (size_t i = 0; i < problem->n; i++)
		p->x[i] = variable_coordinate(&problem->variables[i], p->value[i]);
}

void point_snap(const struct problem *problem, struct point *p)
{
	for (size_t i = 0; i < problem->n; i++)
		p->value[i] = variable_value(&problem->variables[i], p->x[i]);
	point_locate(problem, p);
}

void point_succeed(const struct problem *problem, struct point *p)
{
	p->status = POINT_OK;
	p->violation = 0;
	for (size_t j = problem->objectives; j < problem_outputs(problem); j++)
		p->violation += p->f[j] > 0 ? p->f[j] : 0;
}

double squared_distance(const double *a, const double *b, size_t n)
{
	double sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += (a[i] - b[i]) * (a[i] - b[i]);
	return sum;
}

size_t points_nearest(const struct points *list, const double *x, size_t n)
{
	double least = INFINITY;
	size_t nearest = 0;

	for (size_t k = 0; k < list->count; k++) {
		double distance = squared_distance(list->at[k]->x, x, n);

		if (distance < least) {
			least = distance;
			nearest = k;
		}
	}
	return nearest;
}

void points_add(struct points *list, struct point *p)
{
	if (list->count == list->capacity)
		list->at = alloc_grow(list->at, &list->capacity, list->count + 1, sizeof(struct point *));
	list->at[list->count++] = p;
}

void points_add_recent(struct points *list, struct point *p, size_t limit)
{
	points_add(list, p);
	while (list->count > limit)
		points_remove(list, list->at[0]);
}

static size_t position(const struct points *list, const struct point *p)
{
	size_t k = 0;

	while (k < list->count && list->at[k] != p)
		k++;
	return k;
}

void points_remove(struct points *list, const struct point *p)
{
	size_t k = position(list, p);

	if (k < list->count)
		memmove(list->at + k, list->at + k + 1, (--list->count - k) * sizeof(struct point *));
}

bool points_contain(const struct points *list, const struct point *p)
{
	return position(list, p) < list->count;
}

void points_free(struct points *list)
{
	free(list->at);
	*list = (struct points){ 0 };
}

void points_destroy(struct points *list)
{
	for (size_t k = 0; k < list->count; k++)
		free(list->at[k]);
	points_free(list);
}
