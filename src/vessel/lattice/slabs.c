#include "lattice/slabs.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "par/ranks.h"
#include "sched/ranges.h"
#include "sched/rebalance.h"

void slabs_fit(struct slabs *s, size_t tasks, const double *cost, double move_cost, double uses_ahead)
{
	const struct workers ranks = { .count = rank_count() };
	size_t *best = NEW(size_t, ranks.count + 1);
	double best_time = ranges_cut(tasks, cost, &ranks, best);

	if (!s->first || s->tasks != tasks) {
		slabs_free(s);
		s->tasks = tasks;
		s->first = alloc_copy(best, ranks.count + 1, sizeof *best);
		s->at_start = alloc_copy(best, ranks.count + 1, sizeof *best);
	} else if (rebalance_pays(uses_ahead, ranges_time(cost, &ranks, s->first), best_time,
				  move_cost * ranges_moved(cost, &ranks, s->first, best))) {
		memcpy(s->first, best, (ranks.count + 1) * sizeof *best);
		s->moves++;
	}
	s->work += ranges_time(cost, &ranks, s->first);
	s->work_if_static += ranges_time(cost, &ranks, s->at_start);
	free(best);
}

void slabs_free(struct slabs *s)
{
	free(s->first);
	free(s->at_start);
	*s = (struct slabs){ 0 };
}

void slabs_share(void *array, const size_t *start, size_t item_bytes)
{
	for (int r = 0; r < rank_count(); r++)
		if (start[r + 1] > start[r])
			ranks_broadcast((char *)array + start[r] * item_bytes, (start[r + 1] - start[r]) * item_bytes,
					r);
}
