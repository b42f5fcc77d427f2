#include "problem/pareto.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

static int compare(double a, double b)
{
	return (a > b) - (a < b);
}

static int by_key(const void *left, const void *right)
{
	const struct keyed *a = left, *b = right;

	return a->key != b->key ? compare(a->key, b->key) : (a->index > b->index) - (a->index < b->index);
}

void keyed_sort(struct keyed *items, size_t count)
{
	qsort(items, count, sizeof *items, by_key);
}

static int feasibility_order(const struct point *a, const struct point *b)
{
	return a->status != b->status ? (int)a->status - (int)b->status : compare(a->violation, b->violation);
}

int point_order(const struct point *a, const struct point *b, size_t objectives)
{
	int order = feasibility_order(a, b);

	for (size_t j = 0; j < objectives && order == 0; j++)
		order = compare(a->f[j], b->f[j]);
	return order;
}

bool point_covers(const struct point *a, const struct point *b, size_t objectives)
{
	int order = feasibility_order(a, b);
	bool no_worse = true;

	for (size_t j = 0; j < objectives; j++)
		no_worse &= a->f[j] <= b->f[j];
	return order ? order < 0 : no_worse;
}

struct sortable {
	struct point *point;
	size_t objectives, index;
};

static int by_point(const void *left, const void *right)
{
	const struct sortable *a = left, *b = right;
	int order = point_order(a->point, b->point, a->objectives);

	return order ? order : (a->index > b->index) - (a->index < b->index);
}

void points_sort(struct points *list, size_t objectives)
{
	struct sortable *items = alloc(list->count, sizeof *items);

	for (size_t k = 0; k < list->count; k++)
		items[k] = (struct sortable){ list->at[k], objectives, k };
	qsort(items, list->count, sizeof *items, by_point);
	for (size_t k = 0; k < list->count; k++)
		list->at[k] = items[k].point;
	free(items);
}

bool front_add(struct points *front, struct point *p, size_t objectives)
{
	size_t kept = 0;

	for (size_t k = front->count; k-- > 0;)
		if (point_covers(front->at[k], p, objectives))
			return false;
	for (size_t k = 0; k < front->count; k++)
		if (!point_covers(p, front->at[k], objectives))
			front->at[kept++] = front->at[k];
	front->count = kept;
	points_add(front, p);
	return true;
}

/* Order one front by falling crowding distance. */
static void sort_by_crowding(struct point **front, size_t count, size_t objectives)
{
	if (count < 3)
		return;
	struct keyed *room = alloc(2 * count, sizeof *room), *along = room + count;
	struct point **before = memcpy(alloc(count, sizeof(void *)), front, count * sizeof(void *));

	for (size_t j = 0; j < objectives; j++) {
		for (size_t k = 0; k < count; k++)
			along[k] = (struct keyed){ front[k]->f[j], room[k].index = k };
		keyed_sort(along, count);
		double range = along[count - 1].key - along[0].key;

		room[along[0].index].key = room[along[count - 1].index].key = -INFINITY;
		for (size_t k = 1; k + 1 < count && range > 0 && isfinite(range); k++)
			room[along[k].index].key -= (along[k + 1].key - along[k - 1].key) / range;
	}
	keyed_sort(room, count);
	for (size_t k = 0; k < count; k++)
		front[k] = before[room[k].index];
	free(before);
	free(room);
}

/*
 * Move the first front of `count` sorted points to their head, keeping the order of the rest.  Only an earlier
 * point can cover a later one, and with up to two objectives the front's last member decides.
 */
static size_t peel_front(struct point **at, size_t count, size_t objectives, struct point **rest)
{
	size_t members = 1, others = 0;

	for (size_t k = 1; k < count && feasibility_order(at[0], at[k]) == 0 && objectives > 1; k++) {
		size_t first = objectives == 2 ? members - 1 : 0;
		bool covered = false;

		for (size_t m = members; m-- > first && !covered;)
			covered = point_covers(at[m], at[k], objectives);
		if (covered)
			rest[others++] = at[k];
		else
			at[members++] = at[k];
	}
	memcpy(at + members, rest, others * sizeof(struct point *));
	return members;
}

size_t pareto_sort(struct points *list, size_t objectives)
{
	struct point **rest = alloc(list->count, sizeof(struct point *));
	size_t first_front = 0;

	points_sort(list, objectives);
	for (size_t done = 0; done < list->count;) {
		size_t members = peel_front(list->at + done, list->count - done, objectives, rest);

		sort_by_crowding(list->at + done, members, objectives);
		first_front = done ? first_front : members;
		done += members;
	}
	free(rest);
	return first_front;
}

void points_extent(const struct points *list, size_t objectives, double *least, double *greatest)
{
	for (size_t j = 0; j < objectives; j++) {
		least[j] = INFINITY;
		greatest[j] = -INFINITY;
		for (size_t k = 0; k < list->count; k++) {
			least[j] = fmin(least[j], list->at[k]->f[j]);
			greatest[j] = fmax(greatest[j], list->at[k]->f[j]);
		}
	}
}

double front_gain(const struct points *front, const double *f, const double *scale, size_t objectives)
{
	double gain = INFINITY;

	for (size_t k = 0; k < front->count; k++) {
		double lead = -INFINITY;

		for (size_t j = 0; j < objectives; j++) {
			double ahead = (front->at[k]->f[j] - f[j]) / scale[j];

			lead = ahead > lead ? ahead : lead;
		}
		gain = lead < gain ? lead : gain;
	}
	return gain;
}
