#include "base/cli.h"
#include "shape/rims.h"
#include "shape/vessel.h"

static const double EXTENSION_NODES = 5, NODES_ACROSS = 32;

/* How far a rim that is not flat reaches back from its plane. */
static double sag_mm(const struct surface *s, const struct rim *rim)
{
	double sag = 0;

	for (size_t i = 0; i < rim->edges.count; i++)
		sag = fmax(sag, vec_dot(vec_sub(rim->centre, s->points.items[rim->edges.items[i].from]), rim->outward));
	return sag;
}

/* By the largest end, or else by the box. */
static double default_dx_mm(const struct vessel *v, const struct surface *s)
{
	struct vec box[2], size;

	if (v->ends.count)
		return sqrt(4 / M_PI * v->ends.items[0].area_mm2) / NODES_ACROSS;
	surface_box(s, box);
	size = vec_sub(box[1], box[0]);
	return fmin(size.x, fmin(size.y, size.z)) / (1.5 * NODES_ACROSS);
}

static int voxelise(struct vessel *v, const struct surface *s, double dx_mm, struct error *e)
{
	struct vec box[2];
	struct grid grid;

	surface_box(s, box);
	if (level_grid(&grid, box, vec(dx_mm / 2, dx_mm / 2, dx_mm / 2), dx_mm, e) < 0 ||
	    level_open(&v->level, &grid, VESSEL_BYTES_PER_NODE, e) < 0)
		return -1;
	surface_to_level(s, &v->level);
	return 0;
}

int vessel_from_surface(struct vessel *v, const struct vessel_request *r, bool (*extend)(const void *, size_t),
			const void *context, struct error *e)
{
	struct surface s;
	rim_list rims = { 0 };
	int status = 0, holes = 0;

	if (surface_read(&s, r->path, r->mm_per_unit, e) < 0)
		return -1;
	rims_find(&s, &rims);
	for (const struct rim *rim = rims.items; rim < rims.items + rims.count; rim++) {
		struct cut cut = { rim->centre, rim->outward, .radius = rim->radius };

		if (rim->kind != RIM_HOLE)
			PUSH(&v->ends, (struct end){ cut, rim->kind == RIM_OPEN_END ? "open" : "cap", rim->area });
		holes += rim->kind == RIM_HOLE && !rim->cap.count;
	}
	if (holes)
		cli_note("%s: closed %d hole%s in the surface", r->path, holes, holes == 1 ? "" : "s");
	if (extend) {
		const double dx_mm = isnan(r->dx_mm) ? default_dx_mm(v, &s) : r->dx_mm;

		for (size_t i = 0; i < rims.count; i++) {
			bool opened = i < v->ends.count && extend(context, i);

			rim_close(&s, &rims.items[i],
				  opened ? EXTENSION_NODES * dx_mm + sag_mm(&s, &rims.items[i]) : 0);
		}
		status = voxelise(v, &s, dx_mm, e);
	}
	rims_free(&rims);
	surface_free(&s);
	return status;
}
