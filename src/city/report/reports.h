/* What citysim tells of a finished study.  Positions and contacts cover all days, and the others the last. */
#pragma once
#include "par/frames.h"
#include "run/city_study.h"
#include "space/zones.h"

struct contagion {
	double chance; /* per contact */
	int64_t carriers;
	double from_h, until_h; /* after being reached: when an agent passes it on */
};

struct day_contacts {
	int64_t contacts, reached;
};

struct findings {
	const struct study *study;
	const struct zones *zones; /* or NULL */
	struct contagion contagion;
	struct day_contacts *contacts; /* by day, or NULL */
};

void report_summary(const struct findings *, FILE *);
void report_trips(const struct findings *, FILE *);
void report_links(const struct findings *, FILE *);
void report_positions(const struct findings *, FILE *);
void report_events(const struct findings *, FILE *);
void report_districts(const struct findings *, FILE *);
void report_loads(const struct findings *, FILE *);
void report_graph(const struct findings *, FILE *);

/* Fills the findings' contacts, and lists who reached whom, unless the file is NULL. */
void report_contacts(const struct findings *, FILE *);

/* Collective. */
int report_map(const struct study *, struct frames *, struct error *e);

static inline const int32_t *last_diary(const struct study *s)
{
	return s->diaries.items[s->diaries.count - 1];
}

static inline int32_t departure_s(const struct study *s, const int32_t *diary, size_t stage)
{
	return diary_departure_s(diary, s->people, stage, (int32_t)s->plan.rules.end_s);
}
