#include "flow/waveform.h"

#include <stdlib.h>

#include "io/table.h"

enum { TIME = 3 };
static const struct column COLUMNS[] = { [GIVEN_PRESSURE] = { "pressure", "Pa", true },
					 [GIVEN_FLOW] = { "flow", "ml/s", true },
					 [GIVEN_VELOCITY] = { "velocity", "m/s", true },
					 [TIME] = { "t|time", "s", false },
					 { 0 } };

static int read_points(struct waveform *w, struct table *t, struct error *e)
{
	int status, found = 0;

	for (int column = 0; column < TIME; column++)
		if (table_has(t, column)) {
			w->peak.given = column;
			found++;
		}
	if (found != 1)
		return table_fail(t, e,
				  "a waveform has one of the columns flow (ml/s), velocity (m/s) and pressure (Pa)");
	while ((status = table_next(t, e)) > 0) {
		struct waveform_point p = { .value = NAN };

		if (table_real(t, TIME, &p.t_s, e) < 0 || table_real(t, w->peak.given, &p.value, e) < 0)
			return -1;
		if (isnan(p.value))
			return table_fail(t, e, "column %s: no value", table_heading(t, w->peak.given));
		if (w->points.count && p.t_s <= w->points.items[w->points.count - 1].t_s)
			return table_fail(t, e, "times must rise");
		if (fabs(p.value) > fabs(w->peak.value))
			w->peak.value = p.value;
		PUSH(&w->points, p);
	}
	if (status == 0 && (w->points.count < 3 || w->peak.value == 0))
		return table_fail(t, e, "a waveform needs three rows or more, and a value that is not 0");
	return status;
}

int waveform_read(struct waveform *w, const char *path, struct error *e)
{
	struct table *t = table_open(path, COLUMNS, e);

	*w = (struct waveform){ 0 };
	if (!t)
		return -1;
	int status = read_points(w, t, e);
	table_close(t);
	if (status < 0)
		return -1;
	struct waveform_point first = w->points.items[0], *last = &w->points.items[w->points.count - 1];
	if (fabs(last->value - first.value) > 1e-6 * fabs(w->peak.value)) {
		struct waveform_point closing = { 2 * last->t_s - last[-1].t_s, first.value };

		PUSH(&w->points, closing);
	}
	w->period_s = w->points.items[w->points.count - 1].t_s - first.t_s;
	return 0;
}

double waveform_factor(const struct waveform *w, double phase)
{
	const struct waveform_point *p = w->points.items, *last = p + w->points.count - 1;
	const double t_s = p->t_s + phase * w->period_s;

	while (p + 1 < last && p[1].t_s < t_s)
		p++;
	return (p->value + (p[1].value - p->value) * (t_s - p->t_s) / (p[1].t_s - p->t_s)) / w->peak.value;
}
