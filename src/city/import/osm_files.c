#include "base/text.h"
#include "formats/markup.h"
#include "have/readosm.h"
#include "import/osm.h"
#include <stdlib.h>
#include <string.h>

typedef ARRAY(const char *) tag_list;

#if HAVE_READOSM
#include <readosm.h>

static int on_node(const void *osm, const readosm_node *node)
{
	return osm_add_node((struct osm *)osm, node->id, node->latitude, node->longitude) ? READOSM_OK : READOSM_ABORT;
}

static int on_way(const void *context, const readosm_way *way)
{
	struct osm *osm = (struct osm *)context;
	const char **tags = NEW(const char *, 2 * way->tag_count + 1);

	for (int i = 0; i < way->node_ref_count; i++)
		PUSH(&osm->refs, way->node_refs[i]);
	for (int i = 0; i < way->tag_count; i++) {
		tags[2 * i] = way->tags[i].key ? way->tags[i].key : "";
		tags[2 * i + 1] = way->tags[i].value ? way->tags[i].value : "";
	}
	osm_add_way(osm, way->id, tags);
	free(tags);
	return READOSM_OK;
}

static int read_pbf(struct osm *osm, const char *path, struct error *e)
{
	const void *file = NULL;

	if (!path || !text_ends(path, ".pbf"))
		return error_set(e, "%s: PBF data must be in a file whose name ends in .pbf", path ? path : "stdin");
	int status = readosm_open(path, &file);

	if (status == READOSM_OK)
		status = readosm_parse(file, osm, on_node, on_way, NULL);
	readosm_close(file);
	return status == READOSM_OK
		       ? 0
		       : error_set(e, "%s: the file is cut short or damaged (ReadOSM's error %d)", path, status);
}
#else
static int read_pbf(struct osm *osm, const char *path, struct error *e)
{
	(void)osm, (void)path;
	return error_set(e, "reading .pbf needs a build with ReadOSM (libreadosm-dev); .osm needs none");
}
#endif

static int read_id(const struct markup *m, const char *name, int64_t *id, struct error *e)
{
	const char *text = markup_need(m, name, e);

	if (!text)
		return -1;
	return parse_integer(text, id) ? 0 : markup_fail(m, e, "%s=\"%.40s\" is not a whole number", name, text);
}

static int read_node(struct osm *osm, const struct markup *m, struct error *e)
{
	double lat_degrees, lon_degrees;
	int64_t id;

	if (read_id(m, "id", &id, e) || markup_real(m, "lat", &lat_degrees, e) ||
	    markup_real(m, "lon", &lon_degrees, e))
		return -1;
	return osm_add_node(osm, id, lat_degrees, lon_degrees) ? 0 : markup_fail(m, e, "the node is not on the Earth");
}

static int read_way_part(struct osm *osm, const struct markup *m, tag_list *tags, struct error *e)
{
	const char *key = markup_attribute(m, "k"), *value = markup_attribute(m, "v");
	int64_t ref;

	if (markup_is(m, "tag") && key && value) {
		PUSH(tags, alloc_text(key));
		PUSH(tags, alloc_text(value));
	} else if (markup_is(m, "nd")) {
		if (read_id(m, "ref", &ref, e))
			return -1;
		PUSH(&osm->refs, ref);
	}
	return 0;
}

static int read_way(struct osm *osm, struct markup *m, struct error *e)
{
	tag_list tags = { 0 };
	int64_t id;
	int more;

	if (read_id(m, "id", &id, e))
		return -1;
	while ((more = markup_child(m, 2, e)) > 0 && !(more = read_way_part(osm, m, &tags, e)))
		;
	PUSH(&tags, NULL);
	osm_add_way(osm, id, tags.items);
	while (tags.count)
		free((char *)tags.items[--tags.count]);
	free(tags.items);
	return more;
}

static int read_xml(struct osm *osm, struct markup *m, struct error *e)
{
	int more;

	if (!markup_is(m, "osm"))
		return markup_fail(m, e, "expected OpenStreetMap's <osm>, not <%.40s>", m->name);
	while ((more = markup_child(m, 1, e)) > 0) {
		const char *action = markup_attribute(m, "action");

		/* JOSM saves what the user has deleted, and marks it. */
		if (action && !strcmp(action, "delete"))
			continue;
		if ((markup_is(m, "node") && read_node(osm, m, e)) || (markup_is(m, "way") && read_way(osm, m, e)))
			return -1;
	}
	return more;
}

int osm_read(struct osm *osm, const char *path, struct error *e)
{
	enum { PBF_MARK_WITHIN = 16 };
	struct input *input = input_open(path, e);
	const char *start;
	ssize_t size = input ? input_peek(input, PBF_MARK_WITHIN, &start, e) : -1;
	struct markup m;

	if (size < 0 || (size >= PBF_MARK_WITHIN && memmem(start, PBF_MARK_WITHIN, "OSMHeader", strlen("OSMHeader")))) {
		input_close(input);
		return size < 0 ? -1 : read_pbf(osm, path, e);
	}
	int status = markup_start(&m, input, e) ? -1 : read_xml(osm, &m, e);

	markup_close(&m);
	return status;
}
