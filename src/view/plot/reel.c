#include "plot/reel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "io/nrrd.h"

static size_t pixel_count(const struct reel *r)
{
	return (size_t)r->view.width * (size_t)r->view.height;
}

static int seek(struct reel *r, size_t frame)
{
	return fseeko(r->spool, (off_t)(frame * (sizeof r->field + pixel_count(r) * (sizeof(float) + 1))), SEEK_SET);
}

static int keep(struct reel *r, struct error *e)
{
	size_t pixels = pixel_count(r);

	if (r->count == 0) {
		r->least = INFINITY;
		r->most = -INFINITY;
	}
	for (size_t i = 0; i < pixels; i++) {
		r->least = r->view.values[i] < r->least ? r->view.values[i] : r->least;
		r->most = r->view.values[i] > r->most ? r->view.values[i] : r->most;
	}
	if (!r->spool)
		r->spool = tmpfile();
	if (!r->spool || seek(r, r->count++) < 0 || fwrite(&r->field, sizeof r->field, 1, r->spool) < 1 ||
	    fwrite(r->view.values, sizeof(float), pixels, r->spool) < pixels ||
	    fwrite(r->view.light, 1, pixels, r->spool) < pixels)
		return error_system(e, "temporary file");
	return 0;
}

int reel_show(struct reel *r, size_t i, struct error *e)
{
	size_t pixels = pixel_count(r);

	if (seek(r, i) < 0 || fread(&r->field, sizeof r->field, 1, r->spool) < 1 ||
	    fread(r->view.values, sizeof(float), pixels, r->spool) < pixels ||
	    fread(r->view.light, 1, pixels, r->spool) < pixels)
		return error_system(e, "temporary file");
	return 0;
}

/* In place, leaving one value per node: a vector becomes its length, and what is not shown NaN. */
static void reduce(float *values, size_t nodes, size_t components, double above)
{
	for (size_t i = 0; i < nodes; i++) {
		double square = 0;

		for (size_t k = 0; components > 1 && k < components; k++)
			square += (double)values[i * components + k] * values[i * components + k];
		float value = components > 1 ? (float)sqrt(square) : values[i];
		values[i] = isinf(value) || value <= above ? NAN : value;
	}
}

static int take(struct reel *r, struct nrrd *in, const struct field *f, const struct selection *s, struct error *e)
{
	size_t nodes = grid_nodes(&f->grid), count = nodes * (size_t)f->components;

	if (memory_check((double)count * (sizeof(float) + 1), "a frame", e) < 0)
		return -1;
	float *values = NEW(float, count);
	int status = nrrd_read(in, values, count, e);
	if (status == 0) {
		reduce(values, nodes, (size_t)f->components, s->above);
		view_look(&r->view, values, f->type != FIELD_F32 && f->type != FIELD_F64);
		r->field = *f;
		r->count = s->last_only ? 0 : r->count;
		status = keep(r, e);
	}
	free(values);
	return status;
}

static int consider(struct reel *r, struct nrrd *in, const struct field *f, bool opens_file, const struct selection *s,
		    const struct camera *camera, struct error *e)
{
	/* Frames of no date may be named after their file, or like "crop(v)" after how they were derived. */
	bool names_quantity = *f->time_unit || (!opens_file && !strchr(f->name, '('));
	const char *wanted = s->name ? s->name : r->started && names_quantity ? r->field.name : f->name;

	if (strcmp(f->name, wanted) != 0)
		return 0;
	if (!r->started) {
		if (view_open(&r->view, camera, &f->grid, e) < 0)
			return -1;
		r->field = *f;
		r->started = true;
	}
	if (memcmp(f->grid.size, r->view.grid.size, sizeof f->grid.size) != 0)
		return error_set(e, "frame %lld has other sizes than the first", (long long)r->seen + 1);
	return ++r->seen == s->frame || s->frame == 0 ? take(r, in, f, s, e) : 0;
}

int reel_add(struct reel *r, const char *path, const struct selection *s, const struct camera *camera, struct error *e)
{
	struct nrrd *in = nrrd_open(path, e);
	struct field f;
	int status = in ? 0 : -1;

	for (bool first = true; status == 0 && (status = nrrd_next(in, &f, e)) > 0; first = false)
		status = consider(r, in, &f, first, s, camera, e);
	nrrd_close(in);
	return status;
}

void reel_close(struct reel *r)
{
	view_close(&r->view);
	if (r->spool)
		fclose(r->spool);
}
