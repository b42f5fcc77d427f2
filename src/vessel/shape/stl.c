#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/map.h"
#include "base/text.h"
#include "io/input.h"
#include "io/pack.h"
#include "shape/surface.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50 };
typedef ARRAY(struct vec) corner_list;

static uint64_t declared_facets(const struct buffer *file)
{
	struct unpack count = unpack_start(file->data + TITLE_BYTES, 4);

	return unpack_u32(&count);
}

static int read_binary(const struct buffer *file, corner_list *corners, struct error *e)
{
	const uint64_t held = (file->size - HEADER_BYTES) / FACET_BYTES, declared = declared_facets(file);
	if (declared > held)
		return error_set(e, "not an STL file, or one cut short: it declares %llu triangles and holds %llu",
				 (unsigned long long)declared, (unsigned long long)held);
	for (uint64_t facet = 0; facet < (declared ? declared : held); facet++) {
		float v[12];

		memcpy(v, file->data + HEADER_BYTES + facet * FACET_BYTES, sizeof v);
		for (int k = 3; k < 12; k += 3) {
			if (!isfinite(v[k] + v[k + 1] + v[k + 2]))
				return error_set(e, "triangle %llu has a corner that is not a number",
						 (unsigned long long)facet + 1);
			PUSH(corners, vec(v[k], v[k + 1], v[k + 2]));
		}
	}
	return 0;
}

static bool parse_vertex(char **rest, struct vec *point)
{
	for (int axis = 0; axis < 3; axis++) {
		char *word = strtok_r(NULL, " \t", rest), *comma = word ? strchr(word, ',') : NULL;

		if (comma)
			*comma = '.';
		if (!word || !parse_real(word, &point->at[axis]) || fabs(point->at[axis]) > 1e30)
			return false;
	}
	return true;
}

static int read_text(struct input *in, corner_list *corners, struct error *e)
{
	bool closed = false;
	char *line, *rest;
	int status;

	while ((status = input_line(in, &line, e)) > 0)
		for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
			struct vec point;

			if (!strcasecmp(word, "solid") || !strcasecmp(word, "endsolid") || !strcasecmp(word, "end")) {
				closed = strcasecmp(word, "solid");
				break;
			}
			if (!strcasecmp(word, "endloop") && corners->count % 3)
				return input_fail(in, e, "a facet must have three vertices");
			if (strcasecmp(word, "vertex"))
				continue;
			if (!parse_vertex(&rest, &point))
				return input_fail(in, e, "a vertex needs three numbers");
			PUSH(corners, point);
		}
	if (status == 0 && (!closed || corners->count % 3))
		return input_fail(in, e, "not an STL file, or one cut short: no endsolid");
	return status;
}

static int by_value(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void weld(struct surface *s, const corner_list *corners, double mm_per_unit)
{
	struct vec box[2] = EMPTY_BOX;
	struct map places = { 0 }, facets = { 0 };

	for (size_t i = 0; i < corners->count; i++)
		vec_enclose(box, corners->items[i]);
	const double grain = 1e-6 * vec_length(vec_sub(box[1], box[0])) + 1e-300;
	for (size_t i = 0; i < corners->count; i += 3) {
		struct triangle t;

		for (int k = 0; k < 3; k++) {
			struct vec at = vec_scale(vec_sub(corners->items[i + k], box[0]), 1 / grain);
			const int32_t key[3] = { lround(at.x), lround(at.y), lround(at.z) };

			t.corner[k] = map_add(&places, key, sizeof key);
			if (t.corner[k] == s->points.count)
				PUSH(&s->points, vec_scale(corners->items[i + k], mm_per_unit));
		}
		qsort(t.corner, 3, sizeof *t.corner, by_value);
		if (t.corner[0] != t.corner[1] && t.corner[1] != t.corner[2] &&
		    map_add(&facets, &t, sizeof t) == s->triangles.count)
			PUSH(&s->triangles, t);
	}
	map_free(&places);
	map_free(&facets);
}

int surface_read(struct surface *s, const char *path, double mm_per_unit, struct error *e)
{
	struct buffer file = { 0 };
	corner_list corners = { 0 };
	int status = input_slurp(path, &file, e);

	*s = (struct surface){ 0 };
	/* Binary files may begin with "solid" too, but their count of triangles has a zero byte or fits their length.
	 */
	if (status == 0 && file.size >= HEADER_BYTES &&
	    (memchr(file.data + TITLE_BYTES, 0, 4) ||
	     HEADER_BYTES + declared_facets(&file) * FACET_BYTES == file.size) &&
	    memcmp(file.data, "\xff\xfe", 2)) {
		status = read_binary(&file, &corners, e) < 0 ? error_prefix(e, "%s", path) : 0;
	} else if (status == 0) {
		struct input *in = input_of_bytes(path, file.data, file.size);

		status = read_text(in, &corners, e);
		input_close(in);
	}
	if (status == 0)
		weld(s, &corners, mm_per_unit);
	if (status == 0 && s->triangles.count < 4)
		status = error_set(e, "%s: too few triangles to enclose anything", path);
	buffer_free(&file);
	free(corners.items);
	if (status < 0)
		surface_free(s);
	return status;
}

void surface_free(struct surface *s)
{
	free(s->points.items);
	free(s->triangles.items);
	*s = (struct surface){ 0 };
}

void surface_box(const struct surface *s, struct vec corners[2])
{
	corners[0] = corners[1] = s->points.items[0];
	for (size_t i = 1; i < s->points.count; i++)
		vec_enclose(corners, s->points.items[i]);
}
