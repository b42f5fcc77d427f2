#include "people/people.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct population population_create(const struct network *net)
{
	struct population people = { .net = net };

	population_name(&people, "");
	population_name(&people, "car");
	return people;
}

void population_free(struct population *people)
{
	free(people->persons.items);
	free(people->stages.items);
	free(people->routes.items);
	buffer_free(&people->ids);
	map_free(&people->names);
}

int population_name(struct population *people, const char *name)
{
	size_t number = map_add(&people->names, name, strlen(name));

	return number < MOST_NAMES ? (int)number : -1;
}

void population_add_person(struct population *people, const char *id)
{
	const struct person *last = people->persons.count ? &people->persons.items[people->persons.count - 1] : NULL;
	uint32_t first = last ? last->first_stage + last->stage_count : 0;

	for (size_t i = first; i < people->stages.count; i++)
		people->stages.items[i].person = people->persons.count;
	PUSH(&people->persons, (struct person){ people->ids.size, first, people->stages.count - first });
	buffer_append(&people->ids, id, strlen(id) + 1);
}

void population_tidy_routes(struct population *people)
{
	route_words kept = { 0 };

	for (size_t i = 0; i < people->stages.count; i++) {
		struct stage *stage = &people->stages.items[i];

		if (stage->route == NO_ROUTE)
			continue;
		const uint64_t *route = &people->routes.items[stage->route];

		stage->route = kept.count;
		for (size_t word = 0, words = route_word_count(route); word < words; word++)
			PUSH(&kept, route[word]);
	}
	free(people->routes.items);
	people->routes = kept;
}

static int32_t whole_cm(double length_m)
{
	return (int32_t)lrint(fmax(fmin(100 * length_m, INT32_MAX), -INT32_MAX));
}

struct stage stage_at(const struct network *net, uint32_t link, struct point place)
{
	struct point end = net->nodes.items[net->links.items[link].to];

	return (struct stage){ .link = link,
			       .end_s = NO_TIME,
			       .duration_s = NO_TIME,
			       .route = NO_ROUTE,
			       .travel_s = NO_TIME,
			       .east_cm = whole_cm(place.x_m - end.x_m),
			       .north_cm = whole_cm(place.y_m - end.y_m) };
}

struct point stage_place(const struct network *net, const struct stage *stage)
{
	struct point end = net->nodes.items[net->links.items[stage->link].to];

	return (struct point){ end.x_m + 0.01 * stage->east_cm, end.y_m + 0.01 * stage->north_cm };
}

int32_t stage_teleport_s(const struct population *people, const struct stage *stage)
{
	const double detour = 1.3;

	if (stage->travel_s != NO_TIME)
		return stage->travel_s;
	const char *mode = map_key(&people->names, stage->mode);
	double speed_km_h = text_ends(mode, "walk") ? 3 : text_starts(mode, "bi") ? 15 : 25;
	struct point from = stage_place(people->net, stage), to = stage_place(people->net, stage + 1);

	return (int32_t)fmin(detour * hypot(to.x_m - from.x_m, to.y_m - from.y_m) / (speed_km_h / 3.6), LATEST_S);
}
