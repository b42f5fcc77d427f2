/* MATSim's population, version 6. */
#include "formats/plan_forms.h"
#include <string.h>

static void begin(struct plans_writer *w)
{
	fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
	      "<!DOCTYPE population SYSTEM \"http://www.matsim.org/files/dtd/population_v6.dtd\">\n<population>\n",
	      w->output->file);
}

static void put_time(struct buffer *out, const char *name, int32_t time_s)
{
	char text[NUMBER_TEXT_SIZE];

	if (time_s != NO_TIME)
		markup_put_attribute(out, name, daytime_format(text, time_s));
}

static void put_activity(struct buffer *out, const struct population *people, const struct stage *stage)
{
	struct point place = stage_place(people->net, stage);

	buffer_puts(out, "\t\t<activity");
	markup_put_attribute(out, "type", map_key(&people->names, stage->activity));
	markup_put_attribute(out, "link", people->net->link_names[stage->link]);
	markup_put_number(out, "x", place.x_m, 2);
	markup_put_number(out, "y", place.y_m, 2);
	put_time(out, "end_time", stage->end_s);
	put_time(out, "max_dur", stage->duration_s);
	buffer_puts(out, "/>\n");
}

static int put_route(struct buffer *out, const struct population *people, const struct stage *stage, struct error *e)
{
	const struct network *net = people->net;
	struct route_walk walk = route_walk(stage->link, &people->routes.items[stage->route]);

	buffer_puts(out, "<route type=\"links\"");
	markup_put_attribute(out, "start_link", net->link_names[stage->link]);
	markup_put_attribute(out, "end_link", net->link_names[stage[1].link]);
	buffer_putc(out, '>');
	do {
		if (strchr(net->link_names[walk.link], ' '))
			return error_set(e, "link \"%.60s\": a route in XML cannot hold an id with blanks",
					 net->link_names[walk.link]);
		markup_put_text(out, net->link_names[walk.link]);
		buffer_putc(out, ' ');
	} while (route_step(&walk, net));
	out->size--;
	buffer_puts(out, "</route>");
	return 0;
}

static int put(struct plans_writer *w, const char *id, const struct stage *stages, size_t count, struct error *e)
{
	struct buffer *out = &w->pending;

	buffer_puts(out, "\t<person");
	markup_put_attribute(out, "id", id);
	buffer_puts(out, "><plan selected=\"yes\">\n");
	for (const struct stage *stage = stages; stage < stages + count; stage++) {
		put_activity(out, w->people, stage);
		if (stage->mode == MODE_NONE)
			break;
		buffer_puts(out, "\t\t<leg");
		markup_put_attribute(out, "mode", map_key(&w->people->names, stage->mode));
		put_time(out, "trav_time", stage->travel_s);
		buffer_putc(out, '>');
		if (stage->route != NO_ROUTE && put_route(out, w->people, stage, e))
			return -1;
		buffer_puts(out, "</leg>\n");
	}
	buffer_puts(out, "\t</plan></person>\n");
	return 0;
}

static void flush(struct plans_writer *w)
{
	fwrite(w->pending.data, 1, w->pending.size, w->output->file);
}

static void end(struct plans_writer *w)
{
	fputs("</population>\n", w->output->file);
}

const struct plan_form plans_as_xml = { begin, put, flush, end };
