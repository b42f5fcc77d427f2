#include "base/alloc.h"
#include "par/cursors.h"
#include <stdlib.h>

struct cursors {
	uint64_t value, before;
};

struct cursors *cursors_open(void)
{
	return NEW(struct cursors, 1);
}

void cursors_close(struct cursors *cursors)
{
	free(cursors);
}

void cursors_claim(struct cursors *cursors, int rank, uint64_t amount)
{
	(void)rank;
	cursors->before = cursors->value;
	cursors->value += amount;
}

bool cursors_answer(struct cursors *cursors, uint64_t *before)
{
	*before = cursors->before;
	return true;
}

bool cursors_all_spent(struct cursors *cursors)
{
	(void)cursors;
	return true;
}
