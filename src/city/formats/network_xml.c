#include "formats/network_xml.h"
#include "formats/daytime.h"
#include <math.h>
#include <string.h>

#define CRS_ATTRIBUTE "coordinateReferenceSystem"

static int read_node(struct network *net, struct markup *m, struct error *e)
{
	const char *id = markup_need(m, "id", e);
	struct point place;

	if (!id || markup_real(m, "x", &place.x_m, e) || markup_real(m, "y", &place.y_m, e))
		return -1;
	if (fabs(place.x_m) > 1e9 || fabs(place.y_m) > 1e9)
		return markup_fail(m, e, "node %.60s: a coordinate is beyond 1e9 m", id);
	return network_add_node(net, id, place) ? 0 : markup_fail(m, e, "there are two nodes %.60s", id);
}

static int read_end(const struct network *net, struct markup *m, const char *end, uint32_t *node, struct error *e)
{
	const char *id = markup_need(m, end, e);

	if (!id)
		return -1;
	ptrdiff_t found = map_find(&net->node_ids, id, strlen(id));

	*node = found;
	return found < 0 ? markup_fail(m, e, "%s=\"%.60s\": there is no such node", end, id) : 0;
}

static int read_amount(struct markup *m, const char *name, double *amount, struct error *e)
{
	const char *text = markup_attribute(m, name);

	/* Transit tools give their stops' links an infinite speed. */
	if (text && !strcmp(text, "Infinity"))
		*amount = 1e30;
	else if (markup_real(m, name, amount, e))
		return -1;
	return *amount < 0 || *amount > 1e30 ? markup_fail(m, e, "%s=\"%.40s\" is out of range", name, text) : 0;
}

static bool lists_car(const char *modes)
{
	for (const char *at = modes; (at = strstr(at, "car")); at++)
		if ((at == modes || strchr(", ", at[-1])) && strchr(", ", at[strlen("car")]))
			return true;
	return false;
}

static int read_link(struct network *net, struct markup *m, struct error *e)
{
	const char *id = markup_need(m, "id", e), *modes = markup_attribute(m, "modes");
	struct link link = { .for_cars = !modes || lists_car(modes) };

	if (!id || read_end(net, m, "from", &link.from, e) || read_end(net, m, "to", &link.to, e) ||
	    read_amount(m, "length", &link.length_m, e) || read_amount(m, "freespeed", &link.speed_m_s, e) ||
	    read_amount(m, "capacity", &link.capacity, e) || read_amount(m, "permlanes", &link.lanes, e))
		return -1;
	if (link.for_cars && link.speed_m_s == 0)
		return markup_fail(m, e, "link %.60s has a freespeed of 0", id);
	return network_add_link(net, id, link) ? 0 : markup_fail(m, e, "there are two links %.60s", id);
}

static int read_crs(struct network *net, struct markup *m, struct error *e)
{
	const char *name = markup_attribute(m, "name");

	if (!name || strcmp(name, CRS_ATTRIBUTE) || net->crs)
		return 0;
	char *text = markup_text(m, e);

	if (text)
		net->crs = alloc_text(text_trim(text));
	return text ? 0 : -1;
}

static int read_section(struct network *net, struct markup *m, struct error *e)
{
	const char *period = markup_is(m, "links") ? markup_attribute(m, "capperiod") : NULL;
	int32_t period_s;
	int more;

	if (period && (!daytime_parse(period, &period_s) || period_s <= 0))
		return markup_fail(m, e, "capperiod=\"%.40s\" is no length of time", period);
	if (period)
		net->capacity_period_s = period_s;
	while ((more = markup_child(m, 2, e)) > 0)
		if ((markup_is(m, "node") && read_node(net, m, e)) || (markup_is(m, "link") && read_link(net, m, e)) ||
		    (markup_is(m, "attribute") && read_crs(net, m, e)))
			return -1;
	return more;
}

int network_read(struct network *net, struct markup *m, struct error *e)
{
	int more;

	*net = (struct network){ .capacity_period_s = HOUR_S };
	if (!markup_is(m, "network"))
		return markup_fail(m, e, "expected a MATSim <network>, not <%.40s>", m->name);
	while ((more = markup_child(m, 1, e)) > 0)
		if (read_section(net, m, e))
			return -1;
	if (more < 0)
		return -1;
	if (!net->links.count)
		return error_set(e, "%s: the network has no links", input_name(m->input));
	network_finish(net);
	return 0;
}

int network_load(struct network *net, const char *path, struct error *e)
{
	struct markup m;
	int status = markup_start(&m, input_open(path, e), e) ? -1 : network_read(net, &m, e);

	markup_close(&m);
	return status;
}

static void put_link(struct buffer *line, const struct network *net, const struct link *link)
{
	buffer_puts(line, "\t\t<link");
	markup_put_attribute(line, "id", map_key(&net->link_ids, link->position));
	markup_put_attribute(line, "from", map_key(&net->node_ids, link->from));
	markup_put_attribute(line, "to", map_key(&net->node_ids, link->to));
	markup_put_number(line, "length", link->length_m, 2);
	markup_put_number(line, "freespeed", link->speed_m_s, 4);
	markup_put_number(line, "capacity", link->capacity, 1);
	markup_put_number(line, "permlanes", link->lanes, 1);
	buffer_puts(line, " oneway=\"1\" modes=\"car\"/>\n");
}

void network_write(const struct network *net, FILE *out)
{
	struct buffer line = { 0 };
	char period[NUMBER_TEXT_SIZE];

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	      "<!DOCTYPE network SYSTEM \"http://www.matsim.org/files/dtd/network_v2.dtd\">\n<network>\n",
	      out);
	if (net->crs) {
		markup_put_text(&line, net->crs);
		fprintf(out,
			"\t<attributes>\n\t\t<attribute name=\"" CRS_ATTRIBUTE
			"\" class=\"java.lang.String\">%s</attribute>\n\t</attributes>\n",
			line.data);
	}
	fputs("\t<nodes>\n", out);
	for (size_t node = 0; node < net->nodes.count; node++) {
		buffer_clear(&line);
		markup_put_attribute(&line, "id", map_key(&net->node_ids, node));
		markup_put_number(&line, "x", net->nodes.items[node].x_m, 2);
		markup_put_number(&line, "y", net->nodes.items[node].y_m, 2);
		fprintf(out, "\t\t<node%s/>\n", line.data);
	}
	fprintf(out, "\t</nodes>\n\t<links capperiod=\"%s\">\n",
		daytime_format(period, (int32_t)net->capacity_period_s));
	for (size_t position = 0; position < net->links.count; position++) {
		buffer_clear(&line);
		put_link(&line, net, &net->links.items[net->link_at[position]]);
		fputs(line.data, out);
	}
	fputs("\t</links>\n</network>\n", out);
	buffer_free(&line);
}
