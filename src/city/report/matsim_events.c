/* MATSim's events.  Within a second they are in the order of the plans, and each agent's in the order they happen. */
#include "formats/markup.h"
#include "report/reports.h"
#include "report/time_order.h"
#include <math.h>
#include <stdlib.h>

enum { FLUSH_BYTES = 1 << 18 };
enum happening_kind { DEPARTS, ENTERS_TRAFFIC, CROSSES, ARRIVES };

struct happening {
	uint64_t order; /* stage << 2 | kind */
	uint32_t from_link, link;
};

struct writer {
	const struct population *people;
	struct buffer text, opening, person; /* the last two are kept ready: ` <event time=... type="` and `"id"` */
	ARRAY(struct happening) second;
};

static void begin_event(struct writer *w, const char *type)
{
	buffer_append(&w->text, w->opening.data, w->opening.size);
	buffer_puts(&w->text, type);
	buffer_putc(&w->text, '"');
}

static void put_person(struct writer *w, const char *as)
{
	buffer_puts(&w->text, as);
	buffer_append(&w->text, w->person.data, w->person.size);
}

static void put_link(struct writer *w, uint32_t link)
{
	markup_put_attribute(&w->text, "link", w->people->net->link_names[link]);
}

static void put_person_event(struct writer *w, const char *type, uint32_t link, const char *attribute, uint16_t name)
{
	begin_event(w, type);
	put_person(w, " person=");
	put_link(w, link);
	markup_put_attribute(&w->text, attribute, map_key(&w->people->names, name));
	buffer_puts(&w->text, "  />\n");
}

/* As Java writes a double. */
static void put_coordinate(struct writer *w, const char *name, double value_m)
{
	markup_put_number(&w->text, name, value_m, lrint(100 * value_m) % 10 ? 2 : 1);
}

/* An activity that was given no place lies at the very end of its link. */
static void put_activity_start(struct writer *w, const struct stage *stage)
{
	struct point place = stage_place(w->people->net, stage);

	begin_event(w, "actstart");
	put_person(w, " person=");
	put_link(w, stage->link);
	if (stage->east_cm || stage->north_cm) {
		put_coordinate(w, "x", place.x_m);
		put_coordinate(w, "y", place.y_m);
	}
	markup_put_attribute(&w->text, "actType", map_key(&w->people->names, stage->activity));
	buffer_puts(&w->text, "  />\n");
}

static void put_seat_event(struct writer *w, const char *type)
{
	begin_event(w, type);
	put_person(w, " person=");
	put_person(w, " vehicle=");
	buffer_puts(&w->text, "  />\n");
}

static void put_traffic_event(struct writer *w, const char *type, uint32_t link)
{
	begin_event(w, type);
	put_person(w, " person=");
	put_link(w, link);
	put_person(w, " vehicle=");
	buffer_puts(&w->text, " networkMode=\"car\" relativePosition=\"1.0\"  />\n");
}

static void put_link_event(struct writer *w, const char *type, uint32_t link)
{
	begin_event(w, type);
	put_link(w, link);
	put_person(w, " vehicle=");
	buffer_puts(&w->text, "  />\n");
}

static void put_happening(struct writer *w, const struct happening *h)
{
	const struct stage *stage = &w->people->stages.items[h->order >> 2];

	buffer_clear(&w->person);
	buffer_putc(&w->person, '"');
	markup_put_text(&w->person, person_id(w->people, stage->person));
	buffer_putc(&w->person, '"');
	switch ((enum happening_kind)(h->order & 3)) {
	case DEPARTS:
		put_person_event(w, "actend", stage->link, "actType", stage->activity);
		put_person_event(w, "departure", stage->link, "legMode", stage->mode);
		if (stage->route != NO_ROUTE)
			put_seat_event(w, "PersonEntersVehicle");
		break;
	case ENTERS_TRAFFIC:
		put_traffic_event(w, "vehicle enters traffic", h->link);
		break;
	case CROSSES:
		put_link_event(w, "left link", h->from_link);
		put_link_event(w, "entered link", h->link);
		break;
	case ARRIVES:
		if (stage->route != NO_ROUTE) {
			put_traffic_event(w, "vehicle leaves traffic", stage[1].link);
			put_seat_event(w, "PersonLeavesVehicle");
		}
		put_person_event(w, "arrival", stage[1].link, "legMode", stage->mode);
		put_activity_start(w, stage + 1);
	}
}

static int in_order(const void *left, const void *right)
{
	uint64_t a = ((const struct happening *)left)->order, b = ((const struct happening *)right)->order;

	return (a > b) - (a < b);
}

static void put_second(struct writer *w, int32_t time_s, FILE *out)
{
	buffer_clear(&w->opening);
	buffer_printf(&w->opening, "\t<event time=\"%d.0\" type=\"", time_s);
	qsort(w->second.items, w->second.count, sizeof *w->second.items, in_order);
	for (size_t i = 0; i < w->second.count; i++)
		put_happening(w, &w->second.items[i]);
	w->second.count = 0;
	if (w->text.size > FLUSH_BYTES) {
		fwrite(w->text.data, 1, w->text.size, out);
		w->text.size = 0;
	}
}

/* Items are each stage's departure and arrival, and then the moves. */
static struct timeline order_in_time(const struct study *s, const struct car_move *moves, size_t move_count)
{
	const int32_t *diary = last_diary(s);
	size_t stages = s->people->stages.count;
	int32_t *times_s = NEW(int32_t, 2 * stages + move_count);

	for (size_t i = 0; i < stages; i++) {
		times_s[2 * i] = departure_s(s, diary, i);
		times_s[2 * i + 1] = times_s[2 * i] == NEVER ? NEVER : diary[i + 1];
	}
	for (size_t i = 0; i < move_count; i++)
		times_s[2 * stages + i] = moves[i].time_s;
	struct timeline line = timeline_of(times_s, 2 * stages + move_count, (int32_t)s->plan.rules.end_s);

	free(times_s);
	return line;
}

static struct happening happening_of(size_t item, size_t stages, const struct car_move *moves)
{
	if (item < 2 * stages)
		return (struct happening){ .order = item / 2 << 2 | (item % 2 ? ARRIVES : DEPARTS) };
	const struct car_move *move = &moves[item - 2 * stages];

	return (struct happening){ (uint64_t)move->stage << 2 | (move->from_link == NO_LINK ? ENTERS_TRAFFIC : CROSSES),
				   move->from_link, move->link };
}

void report_events(const struct findings *f, FILE *out)
{
	const struct study *s = f->study;
	const struct car_move *moves = (const struct car_move *)s->moves.data;
	struct timeline line = order_in_time(s, moves, s->moves.size / sizeof *moves);
	struct writer w = { .people = s->people };

	buffer_puts(&w.text, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<events version=\"1.0\">\n");
	for (int32_t time_s = 0; time_s <= s->plan.rules.end_s && !ferror(out); time_s++) {
		for (size_t i = line.first[time_s]; i < line.first[time_s + 1]; i++)
			PUSH(&w.second, happening_of(line.items[i], s->people->stages.count, moves));
		if (w.second.count)
			put_second(&w, time_s, out);
	}
	buffer_puts(&w.text, "</events>\n");
	fwrite(w.text.data, 1, w.text.size, out);
	timeline_free(&line);
	buffer_free(&w.text);
	buffer_free(&w.opening);
	buffer_free(&w.person);
	free(w.second.items);
}
