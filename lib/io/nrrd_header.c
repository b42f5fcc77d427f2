/* The text of a NRRD header, both ways (teem.sourceforge.net/nrrd/format.html). */
#include "io/nrrd_header.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/text.h"
#include "io/nrrd.h"

enum { MAX_AXES = 5 };
static const double MAX_VALUES = 1e15;

/* The first spelling is the one we write. */
static const char *const TYPE_NAMES[FIELD_TYPES] = {
	"float",
	"double",
	"uint8|uchar|unsigned char|uint8_t",
	"int8|signed char|int8_t",
	"uint16|ushort|unsigned short|unsigned short int|uint16_t",
	"int16|short|short int|signed short|signed short int|int16_t",
	"uint32|uint|unsigned int|uint32_t",
	"int32|int|signed int|int32_t",
	"uint64|ulonglong|unsigned long long|unsigned long long int|uint64_t",
	"int64|longlong|long long|long long int|signed long long|signed long long int|int64_t",
};

static void put_vector(struct buffer *text, const double v[3], double scale)
{
	buffer_printf(text, " (%.15g,%.15g,%.15g)", v[0] * scale, v[1] * scale, v[2] * scale);
}

static void put_line(struct buffer *text, const char *key, const char *value)
{
	if (*value)
		buffer_printf(text, "%s%.*s\n", key, (int)strcspn(value, "\r\n"), value);
}

void nrrd_header(struct buffer *text, const struct field *f)
{
	const struct grid *g = &f->grid;
	bool vector = f->components > 1;

	buffer_printf(text, "NRRD0004\ntype: %.*s\n", (int)strcspn(TYPE_NAMES[f->type], "|"), TYPE_NAMES[f->type]);
	buffer_printf(text, "dimension: %d\nspace: left-posterior-superior\nsizes:", 3 + vector);
	if (vector)
		buffer_printf(text, " %d", f->components);
	buffer_printf(text, " %zu %zu %zu\n", g->size[0], g->size[1], g->size[2]);
	buffer_printf(text, "kinds:%s domain domain domain\n", vector ? " vector" : "");
	buffer_printf(text, "space directions:%s", vector ? " none" : "");
	for (int axis = 0; axis < 3; axis++)
		put_vector(text, g->direction[axis], g->spacing[axis]);
	buffer_puts(text, "\nspace origin:");
	put_vector(text, g->origin, 1);
	buffer_printf(text, "\nspace units: \"%s\" \"%s\" \"%s\"\n", g->unit, g->unit, g->unit);
	buffer_puts(text, "endian: little\nencoding: raw\n");
	put_line(text, "content: ", f->name);
	put_line(text, "sample units: ", f->unit);
	if (*f->time_unit)
		buffer_printf(text, "time:=%.12g %s\n", f->time, f->time_unit);
	buffer_putc(text, '\n');
}

void nrrd_write(FILE *file, const struct field *f)
{
	struct buffer text = { 0 };

	nrrd_header(&text, f);
	fwrite(text.data, 1, text.size, file);
	fwrite(f->data, 1, field_bytes(f), file);
	buffer_free(&text);
}

enum axis_role { AXIS_UNKNOWN, AXIS_SPACE, AXIS_COMPONENTS, AXIS_TIME };

/* What the lines say of each axis, before it is known which axes are space. */
struct axes {
	int count;
	int64_t dimension;
	double size[MAX_AXES], spacing[MAX_AXES], least[MAX_AXES], direction[MAX_AXES][3];
	enum axis_role role[MAX_AXES];
	bool has_type, has_origin, flipped[2];
};

static bool is_one_of(const char *word, const char *choices)
{
	for (size_t length = strlen(word); choices; choices = strchr(choices, '|') ? strchr(choices, '|') + 1 : NULL)
		if (strncasecmp(choices, word, length) == 0 && (choices[length] == '|' || !choices[length]))
			return true;
	return false;
}

static int read_numbers(const char *text, double *values)
{
	int count = 0;

	for (char *end; count < MAX_AXES && *text; text = end) {
		values[count++] = strtod(text, &end);
		if (end == text)
			return -1;
	}
	return *text ? -1 : count;
}

/* "(1,0,0) none (0,1,0)": none gives a vector of NaN.  Returns how many, or -1. */
static int read_vectors(const char *text, double (*vectors)[3], int most)
{
	int count = 0;

	for (; *text && count < most; text += strspn(text, " \t")) {
		double *v = vectors[count++];

		v[0] = strncasecmp(text, "none", 4) == 0 ? NAN : 0;
		v[1] = v[2] = 0;
		if (isnan(v[0])) {
			text += 4;
			continue;
		}
		for (int k = 0; *text == (k ? ',' : '('); k++) {
			char *end;
			double x = strtod(text + 1, &end);

			if (k < 3)
				v[k] = x;
			text = end + strspn(end, " ");
		}
		if (*text++ != ')')
			return -1;
	}
	return *text ? -1 : count;
}

static void read_kinds(char *text, struct axes *a)
{
	char *rest, *kind = strtok_r(text, " \t", &rest);

	for (int i = 0; kind && i < MAX_AXES; i++, kind = strtok_r(NULL, " \t", &rest))
		if (!is_one_of(kind, "???|none"))
			a->role[i] = is_one_of(kind, "domain|space") ? AXIS_SPACE
				     : is_one_of(kind, "time")       ? AXIS_TIME
								     : AXIS_COMPONENTS;
}

static void read_unit(char *text, struct grid *g)
{
	char *rest, *unit = strtok_r(text, "\" \t", &rest);

	if (unit)
		snprintf(g->unit, sizeof g->unit, "%s", is_one_of(unit, "micron|microns|\xc2\xb5m") ? "um" : unit);
}

/* These two say whether the value was understood; a field that does not matter always is. */
static bool read_shape_field(const char *key, char *value, struct nrrd_layout *l, struct axes *a)
{
	if (is_one_of(key, "dimension"))
		return parse_integer(value, &a->dimension);
	if (is_one_of(key, "sizes"))
		return (a->count = read_numbers(value, a->size)) > 0;
	if (is_one_of(key, "spacings"))
		return read_numbers(value, a->spacing) > 0;
	if (is_one_of(key, "axis mins|axismins"))
		return read_numbers(value, a->least) > 0;
	if (is_one_of(key, "space directions"))
		return read_vectors(value, a->direction, MAX_AXES) > 0;
	if (is_one_of(key, "space origin"))
		return a->has_origin = read_vectors(value, &l->field.grid.origin, 1) > 0;
	if (is_one_of(key, "measurement frame"))
		return read_vectors(value, l->measurement_frame, 3) > 0;
	if (is_one_of(key, "kinds"))
		read_kinds(value, a);
	if (is_one_of(key, "space units|units"))
		read_unit(value, &l->field.grid);
	if (is_one_of(key, "space")) {
		a->flipped[0] = tolower((unsigned char)*value) == 'r';
		a->flipped[1] = strcasestr(value, "anterior") || is_one_of(value, "RAS|LAS|RAST|LAST");
	}
	return true;
}

static bool read_field(const char *key, char *value, struct nrrd_layout *l, struct axes *a)
{
	struct field *f = &l->field;

	if (is_one_of(key, "type")) {
		for (f->type = 0; f->type < FIELD_TYPES && !is_one_of(value, TYPE_NAMES[f->type]);)
			f->type++;
		return a->has_type = f->type < FIELD_TYPES;
	}
	if (is_one_of(key, "encoding")) {
		l->encoding = is_one_of(value, "gzip|gz") ? NRRD_GZIP : is_one_of(value, "raw") ? NRRD_RAW : NRRD_TEXT;
		return is_one_of(value, "raw|gzip|gz|ascii|text|txt");
	}
	if (is_one_of(key, "endian"))
		return (l->big_endian = is_one_of(value, "big")) || is_one_of(value, "little");
	if (is_one_of(key, "line skip|lineskip"))
		return parse_integer(value, &l->line_skip) && l->line_skip >= 0;
	if (is_one_of(key, "byte skip|byteskip"))
		return parse_integer(value, &l->byte_skip) && l->byte_skip >= 0;
	if (is_one_of(key, "data file|datafile")) {
		snprintf(l->data_file, sizeof l->data_file, "%s", value);
		return !text_starts(value, "LIST");
	}
	if (is_one_of(key, "content"))
		snprintf(f->name, sizeof f->name, "%s", value);
	if (is_one_of(key, "sample units|sampleunits"))
		snprintf(f->unit, sizeof f->unit, "%s", value);
	return read_shape_field(key, value, l, a);
}

static int read_line(struct input *in, char *line, struct nrrd_layout *l, struct axes *a, struct error *e)
{
	char *colon = strchr(line, ':'), *unit;

	if (*line == '#')
		return 0;
	if (!colon)
		return input_fail(in, e, "a header line has no colon; an empty line must come before the data");
	if (text_starts(line, "time:=")) {
		l->field.time = strtod(colon + 2, &unit);
		snprintf(l->field.time_unit, sizeof l->field.time_unit, "%s", text_trim(unit));
	}
	if (strstr(line, ":="))
		return 0;
	*colon = '\0';
	char *key = text_trim(line), *value = text_trim(colon + 1);
	return read_field(key, value, l, a) ? 0 : input_fail(in, e, "%s: \"%.60s\" is not supported", key, value);
}

/* Where the header does not say, one axis more than three is the components: the first, if it is short. */
static void settle_roles(struct axes *a)
{
	int space = 0;

	for (int i = 0; i < a->count; i++) {
		if (isnan(a->direction[i][0]) && a->role[i] != AXIS_TIME)
			a->role[i] = AXIS_COMPONENTS;
		if (a->role[i] == AXIS_UNKNOWN)
			a->role[i] = AXIS_SPACE;
		space += a->role[i] == AXIS_SPACE;
	}
	if (space == 4 && a->count == 4)
		a->role[a->size[0] <= 9 ? 0 : 3] = AXIS_COMPONENTS;
}

static void take_space_axis(const struct axes *a, int i, struct grid *g, int axis)
{
	const double *d = a->direction[i];
	double length = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);

	g->size[axis] = (size_t)a->size[i];
	if (!a->has_origin && isfinite(a->least[i]))
		g->origin[axis] = a->least[i];
	if (length > 0 && isfinite(length)) {
		g->spacing[axis] = length;
		for (int k = 0; k < 3; k++)
			g->direction[axis][k] = d[k] / length;
	} else if (isfinite(a->spacing[i]) && a->spacing[i] != 0) {
		g->spacing[axis] = fabs(a->spacing[i]);
		g->direction[axis][axis] = copysign(1, a->spacing[i]);
	}
}

/* Everything is given in ITK's left-posterior-superior space, and small lengths in mm. */
static void normalise_space(const struct axes *a, struct nrrd_layout *l)
{
	struct grid *g = &l->field.grid;
	double to_mm = strcmp(g->unit, "um") == 0 ? 1e-3 : strcmp(g->unit, "cm") == 0 ? 10 : 1;

	if (to_mm != 1)
		strcpy(g->unit, "mm");
	for (int k = 0; k < 3; k++) {
		double sign = k < 2 && a->flipped[k] ? -1 : 1;

		g->spacing[k] *= to_mm;
		g->origin[k] = isfinite(g->origin[k]) ? g->origin[k] * to_mm * sign : 0;
		for (int axis = 0; axis < 3; axis++) {
			g->direction[axis][k] *= sign;
			l->measurement_frame[axis][k] *= sign;
		}
	}
}

static int take_axes(struct axes *a, struct nrrd_layout *l, struct error *e)
{
	int space = 0;
	double values = 1;

	if (!a->has_type || a->count == 0 || a->count != a->dimension)
		return error_set(e, "the header needs a type, and as many sizes as its dimension");
	settle_roles(a);
	for (int i = 0; i < a->count; i++) {
		values *= a->size[i];
		if (!(a->size[i] >= 1) || a->size[i] != floor(a->size[i]) || values > MAX_VALUES)
			return error_set(e, "sizes must be whole numbers from 1 up, with a product of %g at most",
					 MAX_VALUES);
		if (a->role[i] == AXIS_SPACE && space < 3 && !l->components_last) {
			take_space_axis(a, i, &l->field.grid, space++);
		} else if (a->role[i] == AXIS_TIME && i == a->count - 1) {
			l->frames = (size_t)a->size[i];
			l->time_step = isfinite(a->spacing[i]) ? a->spacing[i] : 1;
			strcpy(l->field.time_unit, isfinite(a->spacing[i]) ? " " : "frame");
		} else if (a->role[i] == AXIS_COMPONENTS && l->field.components == 1 && a->size[i] <= 1e6) {
			l->field.components = (int)a->size[i];
			l->components_last = space > 0;
		} else {
			return error_set(
				e, "the axes must be up to three of space, components first or last, and time last");
		}
	}
	normalise_space(a, l);
	return 0;
}

int nrrd_parse_header(struct input *in, struct nrrd_layout *l, struct error *e)
{
	struct axes a = { .spacing = { NAN, NAN, NAN, NAN, NAN }, .least = { NAN, NAN, NAN, NAN, NAN } };
	struct grid grid = grid_make(1, 1, 1, NAN);
	char *line;
	int got = input_line(in, &line, e);

	if (got <= 0 || !text_starts(line, "NRRD000"))
		return error_set(e, "%s: not a NRRD file", input_name(in));
	*l = (struct nrrd_layout){ .field = field_make(&grid, "", "", NULL), .frames = 1 };
	memcpy(l->measurement_frame, grid.direction, sizeof grid.direction);
	while ((got = input_line(in, &line, e)) > 0 && *(line = text_trim(line)))
		if (read_line(in, line, l, &a, e) < 0)
			return -1;
	if (got < 0)
		return -1;
	return take_axes(&a, l, e) < 0 ? error_prefix(e, "%s", input_name(in)) : 0;
}
