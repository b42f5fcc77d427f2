#include "flow/flow.h"

#include <stdlib.h>

#include "base/progress.h"

int flow_open(struct flow *f, const struct domain *d, struct fluid fluid, struct motion *field, struct slabs *slabs,
	      bool gpu, struct error *e)
{
	stats_phase("laying out");
	*f = (struct flow){ .domain = d, .fluid = fluid, .field = field };
	if (lattice_open(&f->lattice, d, slabs, gpu, e) < 0)
		return -1;
	wall_find(&f->wall, d);
	return 0;
}

void flow_close(struct flow *f)
{
	lattice_close(&f->lattice);
	free(f->wall.items);
}

static double dx_m(const struct flow *f)
{
	return 1e-3 * domain_dx_mm(f->domain);
}

static double pressure_unit_pa(const struct flow *f)
{
	return f->fluid.density_kg_m3 * f->speed_unit_m_s * f->speed_unit_m_s;
}

double flow_step_s(const struct flow *f)
{
	return dx_m(f) / f->speed_unit_m_s;
}

double flow_lattice_viscosity(const struct flow *f, double speed_unit_m_s)
{
	return f->fluid.viscosity_pa_s / f->fluid.density_kg_m3 / (dx_m(f) * speed_unit_m_s);
}

double flow_lattice_outflow(const struct flow *f, double ml_s)
{
	return 1e-6 * ml_s / (dx_m(f) * dx_m(f) * f->speed_unit_m_s);
}

double flow_length(const struct flow *f)
{
	const size_t *size = f->domain->level.grid.size;

	return fmax(size[0], fmax(size[1], size[2])) - 2 * LEVEL_MARGIN;
}

static double given_value(const struct opening *o, double factor)
{
	return o->condition.value * (o->inlet ? factor : 1);
}

/* The opening whose pressure the others are measured from: an outlet, if one has a pressure. */
static size_t reference_opening(const struct domain *d)
{
	size_t best = SIZE_MAX;

	for (size_t k = d->openings.count; k-- > 0;)
		if (d->openings.items[k].condition.given == GIVEN_PRESSURE &&
		    (best == SIZE_MAX || !d->openings.items[k].inlet))
			best = k;
	return best;
}

static void set_conditions(struct flow *f, int steps, double from_factor, double to_factor)
{
	const struct opening *openings = f->domain->openings.items,
			     *reference = &openings[reference_opening(f->domain)];

	for (size_t k = 0; k < f->domain->openings.count; k++) {
		struct end_state *state = &f->lattice.states[k];
		double from = given_value(&openings[k], from_factor), to = given_value(&openings[k], to_factor);

		if (openings[k].condition.given == GIVEN_FLOW) {
			state->inflow = flow_lattice_outflow(f, from);
			state->inflow_per_step = flow_lattice_outflow(f, to - from) / steps;
			f->outflows_ml_s[k] = -to;
		} else {
			from -= given_value(reference, from_factor);
			to -= given_value(reference, to_factor);
			state->density = 3 * from / pressure_unit_pa(f);
			state->density_per_step = 3 * (to - from) / pressure_unit_pa(f) / steps;
		}
	}
}

void flow_start(struct flow *f, double speed_unit_m_s, double factor)
{
	stats_phase("laying out");
	f->speed_unit_m_s = speed_unit_m_s;
	set_conditions(f, 1, factor, factor);
	lattice_start(&f->lattice, flow_lattice_viscosity(f, speed_unit_m_s), f->field, speed_unit_m_s,
		      pressure_unit_pa(f));
}

double flow_opening_pressure_pa(const struct flow *f, size_t opening)
{
	const struct opening *o = &f->domain->openings.items[opening];
	double sum = 0;

	for (size_t i = 0; i < o->nodes.count; i++)
		sum += f->field[o->nodes.items[i]].pressure;
	return f->zero_pa + sum / o->nodes.count;
}

int flow_advance(struct flow *f, int steps, double from_factor, double to_factor, struct error *e)
{
	const struct opening *openings = f->domain->openings.items;
	const size_t reference = reference_opening(f->domain);

	set_conditions(f, steps, from_factor, to_factor);
	lattice_run(&f->lattice, steps);
	f->steps += steps;
	if (lattice_read(&f->lattice, f->field, f->speed_unit_m_s, pressure_unit_pa(f), &f->top_speed, e) < 0)
		return -1;
	if (isinf(f->top_speed))
		return 0;
	for (size_t k = 0; k < f->domain->openings.count; k++)
		if (openings[k].condition.given == GIVEN_PRESSURE)
			f->outflows_ml_s[k] = f->lattice.states[k].last_outflow[0] / flow_lattice_outflow(f, 1);
	f->zero_pa = 0;
	f->zero_pa = given_value(&openings[reference], to_factor) - flow_opening_pressure_pa(f, reference);
	return 0;
}

int flow_too_coarse(const struct flow *f, double speed_m_s, struct error *e)
{
	return error_set(
		e,
		"the flow is unstable at a spacing of %g mm, where %.3g m/s is a Reynolds number of %.0f for each "
		"node; it needs a finer one",
		domain_dx_mm(f->domain), speed_m_s, 1 / flow_lattice_viscosity(f, speed_m_s));
}
