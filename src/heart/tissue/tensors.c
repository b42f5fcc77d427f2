#include "tissue/tensors.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "io/nrrd.h"
#include "tissue/wall.h"

static double dot(const double a[3], const double b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3])
{
	for (int k = 0; k < 3; k++)
		out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* A vector with no direction becomes zero, and false is returned. */
static bool normalise(double v[3])
{
	double length = sqrt(dot(v, v));
	bool has_direction = length > 1e-12 && isfinite(length);

	for (int k = 0; k < 3; k++)
		v[k] = has_direction ? v[k] / length : 0;
	return has_direction;
}

/* D = D_across I + (D_along - D_across) f f' + (D_through - D_across) n n'. */
static struct tensor tensor_of(const double d[3], const double fibre[3], const double normal[3])
{
	double extra_along = d[0] - d[1], extra_through = d[2] - d[1];
	struct tensor t;

	for (int k = 0; k < 3; k++) {
		int a = (k + 1) % 3, b = (k + 2) % 3;

		t.along[k] = (float)(d[1] + extra_along * fibre[k] * fibre[k] + extra_through * normal[k] * normal[k]);
		t.skew[k] = (float)(extra_along * fibre[a] * fibre[b] + extra_through * normal[a] * normal[b]);
	}
	return t;
}

static void along_axes(struct tensor *tensors, const struct body *b, const struct domain *d)
{
	FOR_STRETCHES(s, d)
	{
		const double *along = b->materials[s->label].diffusion_mm2_per_ms;

		for (int i = 0; i < s->count; i++)
			tensors[s->local + i] =
				(struct tensor){ .along = { (float)along[0], (float)along[1], (float)along[2] } };
	}
}

/* The helix angle runs from the way round the z axis, or from x in a sheet, towards the way up the wall. */
static void rotating(struct tensor *tensors, const struct body *b, const struct domain *d, const double degrees[2])
{
	const double(*axes)[3] = b->geometry.grid.direction;
	struct wall *wall = wall_find(&b->geometry);
	double third[3];

	cross(axes[0], axes[1], third);
	double radians = copysign(M_PI / 180, dot(third, axes[2])); /* a mirrored grid must not mirror the helix */
#pragma omp parallel for schedule(dynamic, 64)
	for (size_t k = 0; k < d->stretches.count; k++)
		for (int i = 0; i < d->stretches.items[k].count; i++) {
			const struct stretch *s = &d->stretches.items[k];
			double normal[3], depth = wall_depth(wall, (int[]){ s->x + i, s->y, s->z }, normal);
			double angle = (degrees[0] + (degrees[1] - degrees[0]) * depth) * radians;
			double around[3] = { -normal[1], normal[0], 0 }, up[3], fibre[3];

			if (!normalise(around))
				around[0] = 1;
			cross(normal, around, up);
			for (int a = 0; a < 3; a++)
				fibre[a] = cos(angle) * around[a] + sin(angle) * up[a];
			tensors[s->local + i] = tensor_of(b->materials[s->label].diffusion_mm2_per_ms, fibre, normal);
		}
	wall_free(wall);
}

static int check_fibre_field(const struct field *f, const struct body *b, struct error *e)
{
	const struct grid *own = &b->geometry.grid;

	if (f->components != 2 && f->components != 3)
		return error_set(e, "it has %d values at each node, and a fibre has three", f->components);
	if (memcmp(f->grid.size, own->size, sizeof own->size) != 0)
		return error_set(e, "it has %zu x %zu x %zu nodes, and the tissue %zu x %zu x %zu", f->grid.size[0],
				 f->grid.size[1], f->grid.size[2], own->size[0], own->size[1], own->size[2]);
	for (int a = 0; a < 3 && !b->geometry.is_box; a++)
		if (isfinite(f->grid.spacing[a]) && dot(f->grid.direction[a], own->direction[a]) < 0.999)
			return error_set(e, "its axes point another way than the mask's");
	for (const struct material *m = b->materials; m <= b->materials + LABEL_MAX; m++)
		if (m->present && m->diffusion_mm2_per_ms[1] != m->diffusion_mm2_per_ms[2])
			return error_set(
				e, "a field of fibres has no third direction: give diffusion along and across only");
	return 0;
}

static void take_fibres(struct tensor *tensors, const struct body *b, const struct stretch *s, const struct nrrd *in,
			const float *row, int components)
{
	for (int i = 0; i < s->count; i++) {
		const float *given = row + (size_t)(s->x + i) * components;
		double in_space[3] = { given[0], given[1], components > 2 ? given[2] : 0 }, fibre[3];

		nrrd_vector_to_space(in, in_space);
		for (int a = 0; a < 3; a++)
			fibre[a] = dot(in_space, b->geometry.grid.direction[a]);
		normalise(fibre);
		tensors[s->local + i] = tensor_of(b->materials[s->label].diffusion_mm2_per_ms, fibre, fibre);
	}
}

static int from_field(struct tensor *tensors, const struct body *b, const struct domain *d, const char *path,
		      uint64_t *fingerprint, struct error *e)
{
	struct nrrd *in = nrrd_open(path, e);
	struct field f = { 0 };
	int status = in ? nrrd_next(in, &f, e) : -1;

	if (status > 0 && check_fibre_field(&f, b, e) < 0)
		status = error_prefix(e, "%s", path);
	size_t values = status < 0 ? 1 : f.grid.size[0] * (size_t)f.components, next = 0;
	float *row = NEW(float, values);
	for (size_t r = 0; status >= 0 && r < geometry_rows(&b->geometry); r++) {
		status = nrrd_read(in, row, values, e);
		*fingerprint = hash_bytes(*fingerprint, row, values * sizeof *row);
		for (; next < d->stretches.count; next++) {
			const struct stretch *s = &d->stretches.items[next];

			if (s->y + s->z * f.grid.size[1] != r)
				break;
			take_fibres(tensors, b, s, in, row, f.components);
		}
	}
	free(row);
	nrrd_close(in);
	return status;
}

struct tensor *tensors_make(const struct body *b, const struct domain *d, const char *fibres, uint64_t *fingerprint,
			    struct error *e)
{
	struct tensor *tensors = alloc_aligned(d->total + 1, sizeof *tensors);
	double degrees[2];
	int angles = fibres ? parse_reals(fibres, ',', degrees, 2) : 0;

	if (!fibres) {
		along_axes(tensors, b, d);
	} else if (angles > 0) {
		rotating(tensors, b, d, (double[]){ degrees[0], degrees[angles - 1] });
	} else if (from_field(tensors, b, d, fibres, fingerprint, e) < 0) {
		free(tensors);
		return NULL;
	}
	return tensors;
}
