/* People and their plans for a day, on one network. */
#pragma once
#include "formats/daytime.h"
#include "roads/route.h"

#define NO_ROUTE UINT32_MAX
enum { MODE_NONE, MODE_CAR, MOST_NAMES = UINT16_MAX, MOST_STAGES = INT32_MAX };

/* An activity, and the leg from it to the next.  A plan's last stage has MODE_NONE. */
struct stage {
	uint32_t link;
	int32_t end_s, duration_s; /* either may be NO_TIME */
	uint32_t route;            /* where it starts in routes; with NO_ROUTE the leg is teleported */
	int32_t travel_s;          /* for a teleported leg; may be NO_TIME */
	uint16_t activity, mode;   /* numbers in names */
	uint32_t person;
	int32_t east_cm, north_cm; /* from the end of the link */
};

struct person {
	uint64_t id_at;
	uint32_t first_stage, stage_count;
};

struct population {
	const struct network *net;
	ARRAY(struct person) persons;
	ARRAY(struct stage) stages;
	route_words routes;
	struct buffer ids;
	struct map names; /* of activities and modes */
};

struct population population_create(const struct network *);
void population_free(struct population *);

/* Returns its number, or -1 when there are too many. */
int population_name(struct population *, const char *name);

/* Make a person of the stages that were added since the last one. */
void population_add_person(struct population *, const char *id);

/* Drop the routes that no stage uses. */
void population_tidy_routes(struct population *);

static inline const char *person_id(const struct population *people, uint32_t person)
{
	return people->ids.data + people->persons.items[person].id_at;
}

/* An activity with no times and no leg. */
struct stage stage_at(const struct network *, uint32_t link, struct point);
struct point stage_place(const struct network *, const struct stage *);

/* When an activity that began then ends, which is never before it began. */
static inline int32_t stage_leaves_s(const struct stage *stage, int32_t began_s)
{
	int32_t end_s = stage->end_s != NO_TIME ? stage->end_s : began_s + stage->duration_s;

	return end_s > began_s ? end_s : began_s;
}

/* How long the leg takes if it is teleported. */
int32_t stage_teleport_s(const struct population *, const struct stage *);
