#include "given/curve.h"
#include "base/map.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

enum { X, Y, FIRST_OTHER };

static int read_points(struct curve *curve, struct table *table, const struct curve_form *form, struct error *e)
{
	int y_column = !table_has(table, Y) && table_width(table) == FIRST_OTHER + 1 ? FIRST_OTHER : Y, status;

	if (!table_has(table, y_column))
		return table_fail(table, e, "no column %.*s", (int)strcspn(form->y.name, "|"), form->y.name);
	while ((status = table_next(table, e)) > 0) {
		struct curve_point point;

		if (!*table_text(table, y_column))
			return table_fail(table, e, "column %s is empty", table_heading(table, y_column));
		if (table_real(table, X, &point.x, e) || table_real(table, y_column, &point.y, e))
			return -1;
		if (curve->points.count && point.x < curve->points.items[curve->points.count - 1].x)
			return table_fail(table, e, "column %s must not fall", table_heading(table, X));
		if (point.y < form->least || point.y > form->most)
			return table_fail(table, e, "column %s: %g is not between %g and %g",
					  table_heading(table, y_column), point.y, form->least, form->most);
		PUSH(&curve->points, point);
	}
	return status || curve->points.count ? status : table_fail(table, e, "the table has no rows");
}

int curve_read(struct curve *curve, const char *path, const struct curve_form *form, struct error *e)
{
	const struct column columns[] = { form->x, { form->y.name, form->y.unit, true }, { 0 } };
	struct table *table = table_open(path, columns, e);

	if (!table)
		return -1;
	curve->points.count = 0;
	int status = read_points(curve, table, form, e);

	table_close(table);
	return status;
}

int curve_parse(struct curve *curve, const char *text, const struct curve_form *form, struct error *e)
{
	struct curve_point constant = { 0 };

	if (!parse_real(text, &constant.y))
		return curve_read(curve, text, form, e);
	if (constant.y < form->least || constant.y > form->most)
		return error_set(e, "%s is not between %g and %g", text, form->least, form->most);
	curve->points.count = 0;
	PUSH(&curve->points, constant);
	return 0;
}

/* How many points lie before x. */
static size_t points_before(const struct curve *curve, double x)
{
	size_t low = 0, high = curve->points.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (curve->points.items[middle].x < x)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

double curve_extended_at(const struct curve *curve, double x, double *slope)
{
	size_t after = points_before(curve, x);

	after -= after == curve->points.count;
	const struct curve_point *b = curve->points.items + after, *a = after ? b - 1 : b;

	*slope = b->x > a->x ? (b->y - a->y) / (b->x - a->x) : 0;
	return b->y + *slope * (x - b->x);
}

double curve_at(const struct curve *curve, double x)
{
	const struct curve_point *last = curve->points.items + curve->points.count - 1;
	double slope;

	return x > last->x ? last->y : curve_extended_at(curve, x, &slope);
}

uint64_t curve_hash(uint64_t seed, const struct curve *curve)
{
	seed = hash_bytes(seed, &curve->points.count, sizeof curve->points.count);
	return curve->points.count
		       ? hash_bytes(seed, curve->points.items, curve->points.count * sizeof(struct curve_point))
		       : seed;
}

void curve_free(struct curve *curve)
{
	free(curve->points.items);
	*curve = (struct curve){ 0 };
}
