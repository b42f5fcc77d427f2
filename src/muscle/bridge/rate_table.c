#include "bridge/rate_table.h"
#include "base/alloc.h"
#include "io/table.h"
#include <math.h>

enum { X, F, G, MAX_ROWS = HUXLEY_MAX_SEGMENTS - 2 };
#define BEYOND_ALL_STRIPS 2e6f
#define FURTHEST_CUT 6.0f /* reaches; further out, single precision cannot place a cut */

struct rate_rows {
	int count;
	struct rate_row {
		double x, f, g;
	} row[MAX_ROWS];
};

static int read_rows(struct rate_rows *rows, struct table *table, struct error *e)
{
	int status;

	while ((status = table_next(table, e)) > 0) {
		struct rate_row r;

		if (rows->count == MAX_ROWS)
			return table_fail(table, e, "a table of rates has at most %d rows", MAX_ROWS);
		if (table_real(table, X, &r.x, e) || table_real(table, F, &r.f, e) || table_real(table, G, &r.g, e))
			return -1;
		if (rows->count && r.x < rows->row[rows->count - 1].x)
			return table_fail(table, e, "column x must not fall");
		if (fabs(r.x) > 1e3)
			return table_fail(table, e, "x must lie within 1000 nm of 0");
		if (fmin(r.f, r.g) < 0 || fmax(r.f, r.g) > 1e6)
			return table_fail(table, e, "rates must be between 0 and 1e6 per second");
		rows->row[rows->count++] = r;
	}
	return status;
}

static struct rate_segment segment_between(const struct rate_row *a, const struct rate_row *b)
{
	double f_slope = (b->f - a->f) / (b->x - a->x), g_slope = (b->g - a->g) / (b->x - a->x);

	return (struct rate_segment){ b->x, a->f - f_slope * a->x, f_slope, a->g - g_slope * a->x, g_slope, 0, 0 };
}

/* Outside the table nothing attaches; g stays level to the left, and to the right goes on rising if it was. */
static void build_segments(struct huxley_curves *curves, const struct rate_rows *rows)
{
	const struct rate_row *row = rows->row, *last = row + rows->count - 1;
	struct rate_segment *segment = curves->segment;

	*segment = (struct rate_segment){ .end = row->x, .g0 = row->g, .f_jump = row->f };
	for (; row < last; row++) {
		if (row[1].x > row->x) {
			*++segment = segment_between(row, row + 1);
		} else {
			segment->f_jump += row[1].f - row->f;
			segment->g_jump += row[1].g - row->g;
		}
	}
	float slope = last[-1].x < last->x ? fmaxf(segment->g_slope, 0) : 0;

	segment->f_jump -= last->f;
	*++segment =
		(struct rate_segment){ .end = BEYOND_ALL_STRIPS, .g0 = last->g - slope * last->x, .g_slope = slope };
	curves->segment_count = segment + 1 - curves->segment;
}

/* How far the rates stray from a line across a strip that lies over the end of a segment, as a share of their sum. */
static float sharpness(const struct huxley_curves *curves, const struct rate_segment *s, float zone_end)
{
	float rates = s->f0 + s->g0 + (s->f_slope + s->g_slope) * s->end + 0.01f * curves->top_rate_per_s;
	float bend = fabsf(s[1].f_slope - s->f_slope) + fabsf(s[1].g_slope - s->g_slope);

	if (s->end == curves->zone_start || s->end == zone_end)
		return INFINITY;
	if (fabsf(s->end) > FURTHEST_CUT)
		return 0;
	return (fabsf(s->f_jump) + fabsf(s->g_jump) + bend * curves->widest_strip / 8) / rates;
}

/* Returns whether there is room for a cut wherever the rates are that sharp. */
static bool choose_cuts(struct huxley_curves *curves, float zone_end, float least_sharpness)
{
	curves->cut_count = 0;
	for (const struct rate_segment *s = curves->segment; s->end < BEYOND_ALL_STRIPS; s++) {
		if (sharpness(curves, s, zone_end) < least_sharpness)
			continue;
		if (curves->cut_count == HUXLEY_MAX_CUTS)
			return false;
		curves->cut[curves->cut_count++] = s->end;
	}
	return true;
}

static int build_curves(struct huxley_curves *curves, double *reach_nm, struct rate_rows *rows, struct error *e)
{
	double from = INFINITY, to = -INFINITY;

	for (const struct rate_row *r = rows->row; r + 1 < rows->row + rows->count; r++) {
		if (r[1].x > r->x && r->f + r[1].f > 0) {
			from = fmin(from, r->x);
			to = r[1].x;
		}
	}
	*reach_nm = to - from;
	if (*reach_nm < 1)
		return error_set(e, "f must be above 0 over at least 1 nm of x");
	if (fmax(-from, to) > 5 * *reach_nm)
		return error_set(e, "f is above 0 from %g to %g nm, which is over five times that width from x = 0",
				 from, to);
	for (struct rate_row *r = rows->row; r < rows->row + rows->count; r++) {
		if (r->x >= from && r->x <= to)
			curves->top_rate_per_s = fmax(curves->top_rate_per_s, r->f + r->g);
		r->x /= *reach_nm;
	}
	curves->zone_start = from / *reach_nm;
	build_segments(curves, rows);
	curves->widest_strip = 0.025f;
	for (float least = 0.005f; !choose_cuts(curves, to / *reach_nm, least); least *= 1.5f)
		if (least > 0.1f)
			return error_set(e, "the rates jump or bend sharply in over %d places: smooth them",
					 HUXLEY_MAX_CUTS);
	return 0;
}

int rate_table_read(struct huxley_curves *curves, double *reach_nm, const char *path, struct error *e)
{
	static const struct column columns[] = {
		{ "x", "nm", false }, { "f", "1/s", false }, { "g", "1/s", false }, { 0 }
	};
	struct table *table = table_open(path, columns, e);
	struct rate_rows rows = { 0 };

	if (!table)
		return -1;
	int status = read_rows(&rows, table, e);

	table_close(table);
	if (!status && build_curves(curves, reach_nm, &rows, e))
		return error_prefix(e, "%s", path);
	return status;
}
