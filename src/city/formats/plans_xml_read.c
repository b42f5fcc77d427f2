/* MATSim's plans, version 4, and population, versions 5 and 6.  Of each person, the selected plan or else the first. */
#include "formats/plan_forms.h"
#include "space/nearest.h"
#include <stdlib.h>
#include <string.h>

enum { ROOT = 1, PERSON, PLAN, LEG };
enum route_form { ROUTE_ABSENT, ROUTE_OF_NODES, ROUTE_OF_LINKS };

struct reader {
	struct population *people;
	struct markup *m;
	bool is_version_4;
	struct link_finder finder;
	struct map seen;
	struct buffer id;
	size_t plan_start;

	/* A leg's route waits for the activity that follows. */
	enum route_form route_form;
	struct buffer route;
};

static int fail(struct reader *r, struct error *e, const char *cause)
{
	return markup_fail(r->m, e, "person %.60s: %s", r->id.data, cause);
}

static struct stage *last_stage(const struct reader *r)
{
	return r->people->stages.count > r->plan_start ? &r->people->stages.items[r->people->stages.count - 1] : NULL;
}

static int read_time(struct reader *r, const char *name, int32_t *time_s, struct error *e)
{
	const char *text = markup_attribute(r->m, name);
	int32_t given_s = NO_TIME;

	if (text && !daytime_parse(text, &given_s))
		return markup_fail(r->m, e, "%s=\"%.40s\" is no time", name, text);
	if (given_s != NO_TIME)
		*time_s = given_s;
	return 0;
}

static int read_name(struct reader *r, const char *attribute, uint16_t *number, struct error *e)
{
	const char *name = markup_need(r->m, attribute, e);
	int found = name ? population_name(r->people, name) : 0;

	*number = found;
	return !name ? -1 : found < 0 ? fail(r, e, "there are over 65535 kinds of activity") : 0;
}

/* Cut the next word off the text; NULL when there is none. */
static char *next_word(char **text)
{
	char *at = *text;

	while (*at && (unsigned char)*at <= ' ')
		at++;
	char *word = at;

	while ((unsigned char)*at > ' ')
		at++;
	*text = at + (*at != 0);
	*at = 0;
	return *word ? word : NULL;
}

/* Looking among the few links that can follow is faster than a search of all ids, and checks the route too. */
static uint32_t link_after(const struct reader *r, uint32_t link, const char *id)
{
	const struct network *net = r->people->net;
	struct fork fork = net->forks[link];

	for (uint32_t next = fork.first_out; next < fork.first_out + fork.ways; next++)
		if (!strcmp(id, r->route_form == ROUTE_OF_LINKS ? net->link_names[next]
								: map_key(&net->node_ids, net->links.items[next].to)))
			return next;
	return NO_LINK;
}

static int follow_route(struct reader *r, struct route_draft *draft, char *text, uint32_t goal, struct error *e)
{
	const struct network *net = r->people->net;

	for (const char *id; (id = next_word(&text));) {
		uint32_t link = link_after(r, draft->link, id);

		if (link == NO_LINK)
			return markup_fail(r->m, e, "person %.60s: the route cannot go from link %.60s to %s %.60s",
					   r->id.data, net->link_names[draft->link],
					   r->route_form == ROUTE_OF_LINKS ? "link" : "node", id);
		route_extend(draft, net, link);
	}
	if (r->route_form == ROUTE_OF_NODES && net->links.items[draft->link].to == net->links.items[goal].from)
		route_extend(draft, net, goal);
	route_finish(draft);
	return draft->link == goal ? 0 : fail(r, e, "the route does not end at the link of the next activity");
}

static int settle_route(struct reader *r, struct stage *stage, uint32_t goal, struct error *e)
{
	const struct network *net = r->people->net;
	struct route_draft draft = { .words = &r->people->routes, .link = stage->link };
	char *text = r->route.data;
	const char *start = r->route_form ? next_word(&text) : NULL;

	if (stage->mode != MODE_CAR || (!start && stage->link != goal))
		return 0;
	stage->route = draft.words->count;
	stage->travel_s = NO_TIME;
	if (!start) {
		route_finish(&draft);
		return 0;
	}
	if (strcmp(start, r->route_form == ROUTE_OF_LINKS ? net->link_names[stage->link]
							  : map_key(&net->node_ids, net->links.items[stage->link].to)))
		return fail(r, e, "the route does not start at the link of its activity");
	if (follow_route(r, &draft, text, goal, e))
		return -1;
	return draft.words->count - stage->route > ROUTE_MOST_WORDS ? fail(r, e, "the route is too long") : 0;
}

/* The link at one end of the waiting route, for an activity that names none; or NO_LINK. */
static uint32_t route_end(const struct reader *r, bool last)
{
	char *copy = alloc_text(r->route_form == ROUTE_OF_LINKS ? r->route.data : ""), *text = copy;
	const char *id = next_word(&text);

	for (const char *later; last && (later = next_word(&text));)
		id = later;
	uint32_t link = id ? network_find_link(r->people->net, id) : NO_LINK;

	free(copy);
	return link;
}

static int read_place(struct reader *r, struct stage *stage, struct error *e)
{
	const struct network *net = r->people->net;
	const char *id = markup_attribute(r->m, "link");
	uint32_t link = id ? network_find_link(net, id) : route_end(r, true);
	bool has_place = markup_attribute(r->m, "x");
	struct point place;

	if (id && link == NO_LINK)
		return markup_fail(r->m, e, "person %.60s: the network has no link %.60s", r->id.data, id);
	if (link == NO_LINK && !has_place)
		return fail(r, e, "an activity has neither a link nor x and y; facilities are not read");
	if (has_place && (markup_real(r->m, "x", &place.x_m, e) || markup_real(r->m, "y", &place.y_m, e)))
		return -1;
	if (link == NO_LINK)
		link = link_finder_nearest(&r->finder, place);
	*stage = stage_at(net, link, has_place ? place : network_along(net, link, 1));
	return 0;
}

/* *link_guessed says whether the plan's last activity named no link. */
static int read_activity(struct reader *r, bool *link_guessed, struct error *e)
{
	struct stage *before = last_stage(r), stage = { 0 };
	bool names_link = markup_attribute(r->m, "link");

	if (before && before->mode == MODE_NONE)
		return fail(r, e, "two activities have no leg between them");
	if (read_place(r, &stage, e) || read_name(r, "type", &stage.activity, e) ||
	    read_time(r, "end_time", &stage.end_s, e) || read_time(r, "dur", &stage.duration_s, e) ||
	    read_time(r, "max_dur", &stage.duration_s, e))
		return -1;
	/* Nodes cannot tell which links were meant, so such a leg is routed anew. */
	if (r->route_form == ROUTE_OF_NODES && (*link_guessed || !names_link))
		r->route_form = ROUTE_ABSENT;
	if (before && settle_route(r, before, stage.link, e))
		return -1;
	if (r->people->stages.count == MOST_STAGES)
		return fail(r, e, "there are over 2^31 activities");
	*link_guessed = !names_link && !r->route_form;
	r->route_form = ROUTE_ABSENT;
	PUSH(&r->people->stages, stage);
	return 0;
}

static int read_route(struct reader *r, struct stage *stage, struct error *e)
{
	const char *type = markup_attribute(r->m, "type"), *text;

	if (read_time(r, "trav_time", &stage->travel_s, e))
		return -1;
	if (stage->mode != MODE_CAR || (type && strcmp(type, "links")))
		return 0;
	r->route_form = !type && r->is_version_4 ? ROUTE_OF_NODES : ROUTE_OF_LINKS;
	if (!(text = markup_text(r->m, e)))
		return -1;
	buffer_clear(&r->route);
	buffer_puts(&r->route, text);
	return 0;
}

static void move_to_link(const struct network *net, struct stage *stage, uint32_t link)
{
	struct stage moved = stage_at(net, link, stage_place(net, stage));

	stage->link = link;
	stage->east_cm = moved.east_cm;
	stage->north_cm = moved.north_cm;
}

static int read_leg(struct reader *r, bool link_guessed, struct error *e)
{
	struct stage *stage = last_stage(r);
	int more;

	if (!stage || stage->mode != MODE_NONE)
		return fail(r, e, "a leg follows no activity");
	if (stage->end_s == NO_TIME && stage->duration_s == NO_TIME)
		return fail(r, e, "an activity before a leg has neither an end time nor a duration");
	if (read_name(r, "mode", &stage->mode, e) || read_time(r, "trav_time", &stage->travel_s, e))
		return -1;
	if (stage->mode == MODE_NONE)
		return fail(r, e, "a leg's mode is empty");
	while ((more = markup_child(r->m, LEG, e)) > 0)
		if (markup_is(r->m, "route") && read_route(r, stage, e))
			return -1;
	bool is_free =
		link_guessed && (stage == &r->people->stages.items[r->plan_start] || stage[-1].route == NO_ROUTE);
	uint32_t start = is_free ? route_end(r, false) : NO_LINK;

	if (start != NO_LINK)
		move_to_link(r->people->net, stage, start);
	return more;
}

static int read_plan(struct reader *r, struct error *e)
{
	bool link_guessed = false;
	int more;

	while ((more = markup_child(r->m, PLAN, e)) > 0)
		if (((markup_is(r->m, "activity") || markup_is(r->m, "act")) && read_activity(r, &link_guessed, e)) ||
		    (markup_is(r->m, "leg") && read_leg(r, link_guessed, e)))
			return -1;
	if (!more && last_stage(r) && last_stage(r)->mode != MODE_NONE)
		return fail(r, e, "the plan ends with a leg");
	return more;
}

static int read_person(struct reader *r, struct error *e)
{
	const char *id = markup_need(r->m, "id", e);
	size_t routes_start = r->people->routes.count, known = r->seen.count;
	int more, plans = 0;

	if (!id)
		return -1;
	if (map_add(&r->seen, id, strlen(id)) < known)
		return markup_fail(r->m, e, "there are two persons %.60s", id);
	buffer_clear(&r->id);
	buffer_puts(&r->id, id);
	r->plan_start = r->people->stages.count;
	while ((more = markup_child(r->m, PERSON, e)) > 0) {
		const char *selected = markup_attribute(r->m, "selected");

		if (!markup_is(r->m, "plan") || (plans++ && !(selected && !strcmp(selected, "yes"))))
			continue;
		r->people->stages.count = r->plan_start;
		r->people->routes.count = routes_start;
		if (read_plan(r, e))
			return -1;
	}
	if (last_stage(r))
		population_add_person(r->people, r->id.data);
	return more;
}

int plans_read_xml(struct population *people, struct markup *m, struct error *e)
{
	struct reader r = { people, m, markup_is(m, "plans"), .finder = { .net = people->net } };
	int more;

	if (!r.is_version_4 && !markup_is(m, "population"))
		return markup_fail(m, e, "expected MATSim <plans> or a <population>, not <%.40s>", m->name);
	while ((more = markup_child(m, ROOT, e)) > 0 && !(more = markup_is(m, "person") ? read_person(&r, e) : 0))
		;
	link_finder_free(&r.finder);
	map_free(&r.seen);
	buffer_free(&r.id);
	buffer_free(&r.route);
	return more;
}
