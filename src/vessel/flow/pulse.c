#include "flow/pulse.h"

#include <stdlib.h>

#include "base/cli.h"
#include "base/progress.h"

static const double BEST_TOP_SPEED = 0.1, MOST_TOP_SPEED = 0.15, MOST_VISCOSITY = 0.1;

/* A period of this many steps for each node of length keeps the error from the lattice's slow sound under 1%. */
static const double STEPS_PER_LENGTH = 80;
enum { MOST_BACK_OFFS = 5, MOST_PHASE_STEPS = 100000000 };

static bool is_fed(const struct domain *d)
{
	for (size_t k = 0; k < d->openings.count; k++)
		if (d->openings.items[k].inlet && d->openings.items[k].condition.given == GIVEN_FLOW)
			return true;
	return false;
}

/* A given flow rises from rest over the first quarter of the first cycle, since a jolt would ring for long. */
static double factor_at(const struct pulse *p, const struct flow *f, int phase)
{
	double rise = p->cycles == 0 && phase < PHASES / 4 && is_fed(f->domain) ? sin(2 * M_PI * phase / PHASES) : 1;

	return rise * rise * waveform_factor(p->waveform, (double)phase / PHASES);
}

static void start(struct pulse *p, struct flow *f, int phase_steps)
{
	double mean = 0;

	p->cycles = 0;
	for (int phase = 0; phase < PHASES && !is_fed(f->domain); phase++)
		mean += factor_at(p, f, phase) / PHASES;
	const double first = factor_at(p, f, 0);
	flow_guess(f);
	for (size_t node = 0; node < grid_nodes(&f->domain->level.grid); node++) {
		f->field[node].velocity[0] *= mean;
		f->field[node].pressure *= first;
	}
	flow_start(f, 1e-3 * domain_dx_mm(f->domain) * PHASES * phase_steps / p->waveform->period_s, first);
}

static void trace_header(struct buffer *trace, const struct domain *d)
{
	char name[32];

	buffer_clear(trace);
	buffer_puts(trace, "t_s");
	for (size_t k = 0; k < d->openings.count; k++) {
		outcome_opening_name(name, d, k);
		buffer_printf(trace, "\t%s_flow_ml_s\t%s_pressure_pa", name, name);
	}
	buffer_puts(trace, "\twss_pa\n");
}

static void trace_row(struct buffer *trace, double t_s, const struct outcome *now, const struct flow *f)
{
	double area = 0, shear = 0;

	buffer_printf(trace, "%.6g", t_s);
	for (size_t k = 0; k < f->domain->openings.count; k++)
		buffer_printf(trace, "\t%.6g\t%.6g",
			      (f->domain->openings.items[k].inlet ? -1 : 1) * now->outflows_ml_s[k],
			      now->pressures_pa[k]);
	for (size_t i = 0; i < f->wall.count; i++) {
		area += f->wall.items[i].area;
		shear += f->wall.items[i].area * now->wss_pa[i];
	}
	buffer_printf(trace, "\t%.6g\n", shear / area);
}

/* Returns 1, or 0 if the lattice ran too fast, or -1.  The mean goes to *sum. */
static int run_cycle(struct pulse *p, struct flow *f, int phase_steps, bool filming, struct outcome *sum,
		     struct error *e)
{
	struct field fields[FLOW_FIELDS];
	struct outcome now;
	int status = 1;

	outcome_open(&now, f);
	outcome_open(sum, f);
	trace_header(&p->trace, f->domain);
	progress_start("cycle", PHASES);
	for (int phase = 1; phase <= PHASES && status > 0; phase++) {
		const double t_s = p->waveform->points.items[0].t_s + p->waveform->period_s * phase / PHASES;

		if (flow_advance(f, phase_steps, factor_at(p, f, phase - 1), factor_at(p, f, phase), e) < 0)
			status = -1;
		else if (f->top_speed > MOST_TOP_SPEED)
			status = 0;
		if (status <= 0)
			break;
		outcome_measure(&now, f);
		outcome_add(sum, 1.0 / PHASES, &now, f);
		trace_row(&p->trace, t_s, &now, f);
		if (filming && phase * p->frame_count % PHASES < p->frame_count &&
		    fields_flush(fields, outcome_fields(&now, &p->mean, f, fields), t_s, "s", p->frames, e) < 0)
			status = -1;
		progress_add(1);
	}
	progress_end();
	outcome_close(&now);
	p->cycles++;
	return status;
}

static double change_between(const struct outcome *old, const struct outcome *new, size_t count)
{
	double change = 0, size = 0;

	for (size_t i = 0; i < count; i++) {
		struct vec step = vec_sub(new->stresses[i].shear, old->stresses[i].shear);

		change += vec_dot(step, step) + pow(new->wss_pa[i] - old->wss_pa[i], 2);
		size += 2 * pow(new->wss_pa[i], 2);
	}
	return sqrt(change / size);
}

static int run_cycles(struct pulse *p, struct flow *f, int phase_steps, struct error *e)
{
	double change = INFINITY;
	struct outcome sum;
	int status = 1;

	start(p, f, phase_steps);
	while (status > 0 && change > p->tolerance && p->cycles < p->most_cycles) {
		status = run_cycle(p, f, phase_steps, false, &sum, e);
		change = p->cycles > 1 ? change_between(&p->mean, &sum, f->wall.count) : INFINITY;
		outcome_close(&p->mean);
		p->mean = sum;
	}
	if (status > 0 && change > p->tolerance && p->cycles > 1)
		cli_note("the flow is not yet periodic: in cycle %d its wall shear still changed by %.2g%%", p->cycles,
			 100 * change);
	if (status > 0 && p->frames) {
		status = run_cycle(p, f, phase_steps, true, &sum, e);
		outcome_close(&sum);
		if (status == 0)
			return error_set(e, "the flow ran away in the cycle that was being written");
	}
	return status;
}

int pulse_run(struct pulse *p, struct flow *f, struct error *e)
{
	const double steps_per_m_s = p->waveform->period_s / (1e-3 * domain_dx_mm(f->domain));

	flow_guess(f);
	const double speed_m_s = is_fed(f->domain) ? flow_expected_speed_m_s(f) : 0;
	double steps =
		fmax(steps_per_m_s * fmax(speed_m_s / BEST_TOP_SPEED, flow_lattice_viscosity(f, 1) / MOST_VISCOSITY),
		     STEPS_PER_LENGTH * flow_length(f));
	for (int back_offs = 0; back_offs <= MOST_BACK_OFFS; back_offs++) {
		if (steps / PHASES > MOST_PHASE_STEPS)
			return error_set(e, "a period of %g s would take %.2g steps", p->waveform->period_s, steps);
		int status = run_cycles(p, f, 2 * (int)ceil(steps / PHASES / 2), e);
		if (status != 0)
			return status < 0 ? -1 : 0;
		steps *= 2;
	}
	return flow_too_coarse(f, fmax(speed_m_s, BEST_TOP_SPEED * f->speed_unit_m_s), e);
}
