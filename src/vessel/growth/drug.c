#include "growth/drug.h"

#include <stdlib.h>

#include "base/progress.h"

static const double RADIAL_SHARE = 0.1;
static const float OVER_RELAXATION = 1.85f, TOLERANCE = 2e-4f;
enum { MOST_SWEEPS = 2000 };

void drug_open(struct drug *d, const struct artery *a)
{
	const struct model *m = a->model;
	const double along_mm = fmin(1.5 * m->dx, m->strut_width / 1.5);

	*d = (struct drug){ .artery = a };
	if (m->drug == 0)
		return;
	d->half_length_mm = fmin(m->length / 2, a->stent_length / 2 + ACTIVE_MM);
	d->rings = ceil(2 * d->half_length_mm / along_mm);
	d->ring_mm = 2 * d->half_length_mm / d->rings;
	d->sectors = 2 * (size_t)ceil(M_PI * (m->radius + m->depth) / along_mm);
	d->shell_mm = fmin(m->dx, m->strut_thickness / 1.5);
	d->shells = ceil((m->radius + m->depth + m->thickness) / d->shell_mm) + 1;
	d->values = NEW(float, drug_count(d));
}

size_t drug_count(const struct drug *d)
{
	return d->rings * d->sectors * d->shells;
}

/* Set the values that are given, and mark the others. */
static void find_free(struct drug *d, const struct lumen *l, uint8_t *is_free)
{
#pragma omp parallel for
	for (size_t ring = 1; ring < d->rings - 1; ring++)
		for (size_t sector = 0; sector < d->sectors; sector++) {
			const double angle = 2 * M_PI * (sector + 0.5) / d->sectors;
			const struct vec centre = vec((ring + 0.5) * d->ring_mm - d->half_length_mm, 0, 0),
					 out = vec(0, cos(angle), sin(angle));

			for (size_t shell = 1, i = (ring * d->sectors + sector) * d->shells + 1; shell < d->shells - 1;
			     shell++, i++) {
				const struct vec s = vec_step(centre, (shell + 0.5) * d->shell_mm, out);
				const int64_t voxel = voxel_of(&l->grid, artery_bend(d->artery, s));

				if (artery_stent_distance(d->artery, s) < 0)
					d->values[i] = 1;
				else if (voxel >= 0 && l->tissue[voxel] == TISSUE_LUMEN)
					d->values[i] = 0;
				else
					is_free[i] = 1;
			}
		}
}

/* One radial line; returns its greatest change. */
static float relax_line(struct drug *d, const uint8_t *is_free, size_t ring, size_t sector)
{
	const size_t plane = d->sectors * d->shells, first = ring * plane + sector * d->shells;
	const float *left = d->values + ring * plane + (sector + d->sectors - 1) % d->sectors * d->shells;
	const float *right = d->values + ring * plane + (sector + 1) % d->sectors * d->shells;
	const float axial = pow(d->shell_mm / d->ring_mm, 2), turning = pow(d->sectors / (2 * M_PI), 2),
		    radial = RADIAL_SHARE;
	float *c = d->values + first, most = 0;

	for (size_t k = 1; k < d->shells - 1; k++) {
		if (!is_free[first + k])
			continue;
		const float r = k + 0.5f, around = turning / (r * r);
		float sum = axial * ((c - plane)[k] + (c + plane)[k]) + around * (left[k] + right[k]) +
			    radial * ((r - 0.5f) * c[k - 1] + (r + 0.5f) * c[k + 1]) / r;
		float change = sum / (2 * (axial + around + radial)) - c[k];
		c[k] += OVER_RELAXATION * change;
		most = fabsf(change) > most ? fabsf(change) : most;
	}
	return most;
}

/* Lines are taken like the squares of a chessboard, so the result does not depend on the threads. */
void drug_solve(struct drug *d, const struct lumen *l)
{
	if (!d->values)
		return;
	stats_phase("drug");
	uint8_t *is_free = NEW(uint8_t, drug_count(d));
	float most = INFINITY;

	find_free(d, l, is_free);
	for (int sweep = 0; sweep < 2 * MOST_SWEEPS && most > TOLERANCE; sweep++) {
		most = 0;
#pragma omp parallel for reduction(max : most)
		for (size_t ring = 1; ring < d->rings - 1; ring++)
			for (size_t sector = (ring + sweep) % 2; sector < d->sectors; sector += 2)
				most = fmaxf(most, relax_line(d, is_free, ring, sector));
	}
	free(is_free);
}

double drug_at(const struct drug *d, struct vec point)
{
	if (!d->values)
		return 0;
	const struct vec s = artery_straighten(d->artery, point);
	const double ring = (s.x + d->half_length_mm) / d->ring_mm, shell = off_axis(s) / d->shell_mm - 0.5;
	const size_t sector = (size_t)((atan2(s.z, s.y) / (2 * M_PI) + 1) * d->sectors) % d->sectors;

	if (ring < 0 || ring >= d->rings || shell < 0 || shell >= d->shells - 1)
		return 0;
	const float *c = d->values + ((size_t)ring * d->sectors + sector) * d->shells + (size_t)shell;
	return c[0] + (shell - floor(shell)) * (c[1] - c[0]);
}
