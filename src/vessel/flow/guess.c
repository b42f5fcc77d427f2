/* Where to start from. */
#include <stdlib.h>

#include "base/progress.h"
#include "flow/flow.h"
#include "shape/section.h"

static bool is_tube_along_x(const struct domain *d)
{
	const struct opening *o = d->openings.items;

	return d->openings.count == 2 && o[0].outward.x * o[1].outward.x < -0.999;
}

/* From the first opening, which is at low x, to the second. */
static double throughflow_m3_s(const struct opening *o, double resistance)
{
	if (o[0].condition.given == GIVEN_FLOW)
		return 1e-6 * o[0].condition.value;
	if (o[1].condition.given == GIVEN_FLOW)
		return -1e-6 * o[1].condition.value;
	return (o[0].condition.value - o[1].condition.value) / resistance;
}

/* Lubrication theory. */
static void guess_tube(struct flow *f)
{
	const struct domain *d = f->domain;
	const struct opening *o = d->openings.items;
	const bool reversed = o[0].outward.x > 0;
	const struct opening ends[2] = { o[reversed], o[!reversed] };
	const size_t length = d->level.grid.size[0], count = grid_nodes(&d->level.grid);
	const double dx_m = 1e-3 * domain_dx_mm(d), unit_resistance = f->fluid.viscosity_pa_s / pow(dx_m, 3);
	float *shape = section_solve(&d->level, d->kinds);
	double *conductance = NEW(double, length), *resistance_to = NEW(double, length);

	for (size_t row = 0; row < count; row += length)
		for (size_t x = 0; x < length; x++)
			conductance[x] += shape[row + x];
	for (size_t x = 1; x < length; x++) {
		bool open = conductance[x] > 0 && conductance[x - 1] > 0;

		resistance_to[x] =
			resistance_to[x - 1] + (open ? 2 * unit_resistance / (conductance[x] + conductance[x - 1]) : 0);
	}
	const double total = resistance_to[length - 1] + 1e-300, flow = throughflow_m3_s(ends, total);
	const bool zero_at_start =
		ends[0].condition.given == GIVEN_PRESSURE && (ends[1].condition.given == GIVEN_FLOW || !ends[0].inlet);
#pragma omp parallel for
	for (size_t row = 0; row < count; row += length)
		for (size_t x = 0; x < length; x++)
			if (d->kinds[row + x] == NODE_FLUID)
				f->field[row + x] =
					(struct motion){ { flow * shape[row + x] / (conductance[x] * dx_m * dx_m) },
							 flow * ((zero_at_start ? 0 : total) - resistance_to[x]) };
	free(shape);
	free(conductance);
	free(resistance_to);
}

void flow_guess(struct flow *f)
{
	stats_phase("guessing");
	memset(f->field, 0, grid_nodes(&f->domain->level.grid) * sizeof *f->field);
	if (is_tube_along_x(f->domain))
		guess_tube(f);
}

static double top_speed_m_s(const struct flow *f)
{
	const size_t count = grid_nodes(&f->domain->level.grid);
	float top = 0;

#pragma omp parallel for reduction(max : top)
	for (size_t node = 0; node < count; node++) {
		const float *u = f->field[node].velocity, square = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];

		if (square > top && f->domain->kinds[node] == NODE_FLUID)
			top = square;
	}
	return sqrtf(top);
}

double flow_expected_speed_m_s(const struct flow *f)
{
	const double dx_mm = domain_dx_mm(f->domain);
	double speed = top_speed_m_s(f), low_pa = INFINITY, high_pa = -INFINITY, area = 0;

	for (size_t k = 0; k < f->domain->openings.count; k++) {
		const struct opening *o = &f->domain->openings.items[k];

		area = fmax(area, o->area);
		if (o->condition.given == GIVEN_FLOW) {
			speed = fmax(speed, 2 * fabs(o->condition.value) / (o->area * dx_mm * dx_mm));
		} else {
			low_pa = fmin(low_pa, o->condition.value);
			high_pa = fmax(high_pa, o->condition.value);
		}
	}
	double poiseuille =
		(high_pa - low_pa) * area * 1e-3 * dx_mm / (4 * M_PI * f->fluid.viscosity_pa_s * flow_length(f));
	return speed > 0 ? speed : poiseuille;
}
