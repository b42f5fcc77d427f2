#include "people/diary.h"

void diary_complete(int32_t *diary, const struct population *people, size_t first_person, size_t end_person,
		    int32_t end_s)
{
	for (size_t person = first_person; person < end_person; person++) {
		size_t i = people->persons.items[person].first_stage;

		for (diary[i] = 0; people->stages.items[i].mode != MODE_NONE; i++) {
			const struct stage *stage = &people->stages.items[i];
			int32_t leaves_s = diary_departure_s(diary, people, i, end_s), arrives_s = diary[i + 1] - 1;

			if (leaves_s != NEVER && stage->route == NO_ROUTE)
				arrives_s = leaves_s + stage_teleport_s(people, stage);
			diary[i + 1] = arrives_s < 0 || arrives_s > end_s ? NEVER : arrives_s;
		}
	}
}

struct trip_totals diary_totals(const int32_t *diary, const struct population *people, int32_t end_s)
{
	struct trip_totals totals = { 0 };

	for (size_t i = 0; i < people->stages.count; i++) {
		const struct stage *stage = &people->stages.items[i];
		int32_t leaves_s = diary_departure_s(diary, people, i, end_s);

		if (leaves_s == NEVER)
			continue;
		totals.travelling += diary[i + 1] == NEVER;
		if (stage->route == NO_ROUTE) {
			totals.teleported++;
			totals.unrouted += stage->mode == MODE_CAR;
		} else if (diary[i + 1] != NEVER) {
			totals.trips++;
			totals.trip_seconds += diary[i + 1] - leaves_s;
			totals.last_s = diary[i + 1] > totals.last_s ? diary[i + 1] : totals.last_s;
		}
	}
	return totals;
}
