#include "report/time_order.h"
#include "base/alloc.h"
#include <stdlib.h>

struct timeline timeline_of(const int32_t *times_s, size_t count, int32_t end_s)
{
	struct timeline line = { NEW(size_t, end_s + 3), NEW(uint32_t, count) };

	for (size_t i = 0; i < count; i++)
		if (times_s[i] <= end_s)
			line.first[times_s[i] + 2]++;
	for (int32_t time_s = 0; time_s <= end_s; time_s++)
		line.first[time_s + 2] += line.first[time_s + 1];
	for (size_t i = 0; i < count; i++)
		if (times_s[i] <= end_s)
			line.items[line.first[times_s[i] + 1]++] = i;
	return line;
}

void timeline_free(struct timeline *line)
{
	free(line->first);
	free(line->items);
}
