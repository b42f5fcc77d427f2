#include "tissue/ecg.h"

#include <stdlib.h>

#include "base/text.h"
#include "par/sum.h"

/* One step so long that the change dwarfs V gives div(D grad V) to full precision. */
static const double LONG_STEP_MS = 0x1p20;

int ecg_open(struct ecg *ecg, const struct geometry *g, const struct settings *s, struct error *e)
{
	ecg->count = s->electrodes.count;
	ecg->index = alloc(ecg->count + 1, sizeof *ecg->index);
	for (size_t i = 0; i < ecg->count; i++) {
		double place_mm[3], *at = ecg->index[i];

		if (parse_reals(s->electrodes.items[i], ',', place_mm, 3) != 3)
			return error_set(e, "--electrode %s: give x,y,z in mm", s->electrodes.items[i]);
		grid_index(&g->grid, place_mm, at);
		if (fabs(at[0]) + fabs(at[1]) + fabs(at[2]) < 1e9 &&
		    geometry_node(g, (int)round(at[0]), (int)round(at[1]), (int)round(at[2])) >= 0)
			return error_set(e, "--electrode %s: it must lie outside the tissue", s->electrodes.items[i]);
	}
	return 0;
}

void ecg_close(struct ecg *ecg)
{
	free(ecg->index);
	free(ecg->potentials_mv.items);
}

/* The sum over a stretch of its change in V over its distance in mm. */
static double seen_from(const double electrode[3], const struct engine *n, const struct stretch *s)
{
	const struct geometry *g = n->domain.geometry;
	double dy = (s->y - electrode[1]) * g->grid.spacing[1], dz = (s->z - electrode[2]) * g->grid.spacing[2],
	       sum = 0;

	for (int i = 0; i < s->count; i++) {
		double dx = (s->x + i - electrode[0]) * g->grid.spacing[0];
		double change = real_at(n->host.v[1], n->real_bytes, s->local + i) -
				real_at(n->host.v[0], n->real_bytes, s->local + i);

		sum += change * geometry_share(g, 0, s->x + i) / sqrt(dx * dx + dy * dy + dz * dz);
	}
	return sum * geometry_share(g, 1, s->y) * geometry_share(g, 2, s->z);
}

void ecg_sample(struct ecg *ecg, struct engine *n, const struct settings *s)
{
	const struct domain *d = &n->domain;
	const double *h = d->geometry->grid.spacing;
	double to_mv = s->chi_per_mm * s->cm_uf_per_mm2 / (4 * M_PI * s->bath_s_per_m) * h[0] * h[1] * h[2] *
		       n->body->cell->model->mv_per_unit / LONG_STEP_MS;
	struct sum *totals = NEW(struct sum, ecg->count);

	engine_diffuse_only(n, LONG_STEP_MS);
#pragma omp parallel
	for (size_t k = 0; k < ecg->count; k++) {
		struct sum mine = { 0 };

#pragma omp for nowait
		for (size_t i = 0; i < d->stretches.count; i++)
			if (d->stretches.items[i].owned)
				sum_add(&mine, seen_from(ecg->index[k], n, &d->stretches.items[i]));
#pragma omp critical(ecg)
		sum_merge(&totals[k], &mine);
	}
	sum_over_ranks(totals, ecg->count);
	PUSH(&ecg->potentials_mv, (double)n->step * s->dt_ms);
	for (size_t k = 0; k < ecg->count; k++)
		PUSH(&ecg->potentials_mv, sum_value(&totals[k]) * to_mv);
	free(totals);
}
