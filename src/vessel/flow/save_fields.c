/* The flow as fields, on the lattice with its axes back in the order of space. */
#include <stdlib.h>

#include "base/progress.h"
#include "flow/outcome.h"

/* Takes over the values. */
static struct field unrolled(const struct domain *d, const char *name, const char *unit, float *values)
{
	struct level l = { d->level.grid, values };
	int along_x = 0;

	for (int axis = 1; axis < 3; axis++)
		if (fabs(l.grid.direction[axis][0]) > fabs(l.grid.direction[along_x][0]))
			along_x = axis;
	if (along_x)
		level_roll(&l, along_x);
	return field_make(&l.grid, name, unit, l.values);
}

/* Along an axis of space, or the pressure for axis 3. */
static struct field component(const struct flow *f, int axis, const char *name, const char *unit)
{
	const struct domain *d = f->domain;
	const size_t count = grid_nodes(&d->level.grid);
	const struct vec along = level_turn_from_space(&d->level, vec_axis(axis));
	float *values = NEW(float, count);

	for (size_t node = 0; node < count; node++) {
		const float *u = f->field[node].velocity;

		values[node] = d->kinds[node] != NODE_FLUID ? NAN
			       : axis < 3                   ? vec_dot(vec(u[0], u[1], u[2]), along)
							    : f->zero_pa + f->field[node].pressure;
	}
	return unrolled(d, name, unit, values);
}

static struct field velocity(const struct flow *f)
{
	const size_t count = grid_nodes(&f->domain->level.grid);
	float *vectors = NEW(float, 3 * count);
	struct field field;

	for (int axis = 0; axis < 3; axis++) {
		field = component(f, axis, "velocity", "m/s");
		for (size_t node = 0; node < count; node++)
			vectors[3 * node + axis] = ((float *)field.data)[node];
		free(field.data);
	}
	field.components = 3;
	field.data = vectors;
	return field;
}

static struct field on_wall(const struct flow *f, const char *name, const char *unit, const double *values)
{
	return unrolled(f->domain, name, unit, wall_paint(&f->wall, f->domain, values));
}

size_t outcome_fields(const struct outcome *now, const struct outcome *mean, const struct flow *f, struct field *fields)
{
	size_t count = 0;

	stats_phase("writing");
	fields[count++] = velocity(f);
	fields[count++] = component(f, 3, "pressure", "Pa");
	fields[count++] = on_wall(f, "wss", "Pa", now->wss_pa);
	if (mean) {
		double *osi = NEW(double, f->wall.count);

		for (size_t i = 0; i < f->wall.count; i++)
			osi[i] = outcome_osi(mean, i);
		fields[count++] = on_wall(f, "tawss", "Pa", mean->wss_pa);
		fields[count++] = on_wall(f, "osi", "", osi);
		free(osi);
	}
	return count;
}

int fields_flush(struct field *fields, size_t count, double time, const char *time_unit, struct frames *frames,
		 struct error *e)
{
	for (size_t i = 0; i < count; i++) {
		fields[i].time = time;
		snprintf(fields[i].time_unit, sizeof fields[i].time_unit, "%s", time_unit);
	}
	int status = frames_write(frames, fields, count, NULL, e);
	for (size_t i = 0; i < count; i++)
		free(fields[i].data);
	return status;
}
