#include "tissue/maps.h"

#include <stdlib.h>
#include <string.h>

#include "par/ranks.h"

/* This rank's rows of a whole field.  The ranks' boxes cover the grid, so together they fill it. */
struct canvas {
	struct field field;
	float *values;
	piece_list rows;
};

static struct canvas canvas_new(const struct domain *d, const char *name, const char *unit)
{
	const size_t *size = d->geometry->grid.size;
	size_t plane = size[0] * (size_t)(d->box.end[0] - d->box.low[0]), nodes = 0;
	struct canvas canvas = { 0 };

	for (int z = d->box.low[1]; z < d->box.end[1]; z++, nodes += plane)
		pieces_add(&canvas.rows, size[0] * (d->box.low[0] + size[1] * z), nodes, plane);
	canvas.values = alloc_aligned(nodes + 1, sizeof(float));
	for (size_t i = 0; !d->geometry->is_box && i < nodes; i++)
		canvas.values[i] = NAN;
	canvas.field = field_make(&d->geometry->grid, name, unit, canvas.values);
	return canvas;
}

static float *canvas_at(const struct canvas *canvas, const struct domain *d, const struct stretch *s)
{
	size_t row = (size_t)(s->z - d->box.low[1]) * (d->box.end[0] - d->box.low[0]) + (s->y - d->box.low[0]);

	return canvas->values + row * d->geometry->grid.size[0] + s->x;
}

/* Frees the canvas. */
static int canvas_write(struct canvas *canvas, struct frames *out, double time, const char *time_unit, struct error *e)
{
	canvas->field.time = time;
	snprintf(canvas->field.time_unit, sizeof canvas->field.time_unit, "%s", time_unit);
	int status = frames_write(out, &canvas->field, 1, &canvas->rows, e);
	free(canvas->values);
	free(canvas->rows.items);
	return status;
}

int maps_write_voltage(struct frames *out, const struct engine *n, struct error *e)
{
	const struct domain *d = &n->domain;
	const struct cell_model model = *n->body->cell->model;
	struct canvas canvas = canvas_new(d, "V", "mV");

#pragma omp parallel for
	for (size_t k = 0; k < d->stretches.count; k++) {
		const struct stretch *s = &d->stretches.items[k];
		float *row = s->owned ? canvas_at(&canvas, d, s) : NULL;

		for (int i = 0; row && i < s->count; i++)
			row[i] = (float)cell_to_mv(&model, real_at(n->host.v[0], n->real_bytes, s->local + i));
	}
	return canvas_write(&canvas, out, (double)n->step * n->dt_ms, "ms", e);
}

static float time_of(const struct watch *w, uint32_t beat, enum beat_event event, int64_t node)
{
	float time_ms = beat < w->beat_capacity ? w->times_ms[(2 * (int64_t)beat + event) * w->nodes + node] : 0;

	return time_ms > 0 ? time_ms : NAN;
}

/* 1 / |grad T|, by central differences where both neighbours fired and one-sided ones where only one did. */
static float speed_at(const float *times_ms, const struct around *around, int i, const double spacing_mm[3])
{
	double own = times_ms[around_at(around, i, (int[3]){ 0 })], slowness2 = 0;

	for (int a = 0; a < 3; a++) {
		double rise_ms = 0, run_mm = 0;

		for (int sense = -1; sense <= 1; sense += 2) {
			int64_t node =
				around_at(around, i, (int[]){ (a == 0) * sense, (a == 1) * sense, (a == 2) * sense });

			if (node >= 0 && !isnan(times_ms[node])) {
				rise_ms += sense * (times_ms[node] - own);
				run_mm += spacing_mm[a];
			}
		}
		slowness2 += run_mm > 0 ? rise_ms * rise_ms / (run_mm * run_mm) : 0;
	}
	return slowness2 > 0 ? (float)(1 / sqrt(slowness2)) : NAN;
}

static void fill_map(struct canvas *canvas, struct engine *n, enum map_kind kind, uint32_t beat)
{
	struct domain *d = &n->domain;
	float *fired_ms = NEW(float, d->total + 1);
	struct around around = { 0 };

	for (int64_t node = 0; node < d->owned; node++)
		fired_ms[node] = time_of(&n->host.watch, beat, BEAT_ACTIVATION, node);
	halo_start(&d->halo, fired_ms, sizeof *fired_ms);
	halo_finish(&d->halo, fired_ms, sizeof *fired_ms);
	FOR_STRETCHES(s, d)
	{
		float *row = s->owned ? canvas_at(canvas, d, s) : NULL;

		if (row && kind == MAP_VELOCITY)
			around_fill(&around, d, s);
		for (int i = 0; row && i < s->count; i++)
			if (kind == MAP_VELOCITY)
				row[i] = speed_at(fired_ms, &around, i, d->geometry->grid.spacing);
			else if (kind == MAP_APD)
				row[i] = time_of(&n->host.watch, beat, BEAT_REPOLARISATION, s->local + i) -
					 fired_ms[s->local + i];
			else
				row[i] = fired_ms[s->local + i];
	}
	free(around.nodes.items);
	free(fired_ms);
}

int maps_write(struct engine *n, enum map_kind kind, const char *path, struct error *e)
{
	static const char *const NAMES[MAP_KINDS] = { "activation", "APD", "velocity" };
	int64_t beats = n->host.watch.alarm->most_beats ? n->host.watch.alarm->most_beats : 1;

	ranks_reduce_integers(&beats, 1, RANKS_MAX);
	struct frames *out = frames_open(path, beats == 1 ? FRAMES_SINGLE : FRAMES_WHOLE, NULL, e);
	if (!out)
		return -1;
	for (uint32_t beat = 0; beat < beats; beat++) {
		struct canvas canvas = canvas_new(&n->domain, NAMES[kind], kind == MAP_VELOCITY ? "mm/ms" : "ms");

		fill_map(&canvas, n, kind, beat);
		if (canvas_write(&canvas, out, beat + 1, "beat", e) < 0)
			return -1;
	}
	return frames_close(out, e);
}
