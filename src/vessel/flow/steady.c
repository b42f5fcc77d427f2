/*
 * The way to a steady flow.  Its end does not depend on the lattice speed, so the lattice runs as fast as it safely
 * can, and the ends let sound out.
 */
#include <stdlib.h>

#include "base/progress.h"
#include "flow/flow.h"

static const double BEST_TOP_SPEED = 0.2, MOST_VISCOSITY = 0.4;
static const double BACK_OFF = 0.6;

/* A flow that speeds up beyond this Reynolds number for each node is running away, however slowly. */
static const double MOST_NODE_REYNOLDS = 200;
enum { MOST_BACK_OFFS = 3, WATCHED_POINTS = 2000, HISTORY = 4 };

struct watch {
	size_t every, count;
	struct stress *now, *before;
	double changes[HISTORY]; /* relative, the newest first */
	int readings;
	double least_change;
	int64_t least_at_step;
};

/* With pressures on both sides, the flow is the unknown, and ends that resist its change would only delay it. */
static bool ends_can_absorb(const struct domain *d)
{
	bool held[2] = { false, false };

	for (size_t k = 0; k < d->openings.count; k++)
		held[d->openings.items[k].inlet] |= d->openings.items[k].condition.given == GIVEN_PRESSURE;
	return held[0] != held[1];
}

/* Move each end's expected outflow by this share towards its last, and make them add up to what is fed in. */
static void expect_outflows(struct flow *f, double share)
{
	const struct domain *d = f->domain;
	struct end_state *states = f->lattice.states;
	double missing = 0, area = 0;

	if (!ends_can_absorb(d))
		return;
	for (size_t k = 0; k < d->openings.count; k++) {
		if (d->openings.items[k].condition.given == GIVEN_FLOW) {
			missing += flow_lattice_outflow(f, d->openings.items[k].condition.value);
			continue;
		}
		states[k].expected_outflow +=
			share * (flow_lattice_outflow(f, f->outflows_ml_s[k]) - states[k].expected_outflow);
		states[k].impedance = sqrt(3) / d->openings.items[k].area;
		missing -= states[k].expected_outflow;
		area += d->openings.items[k].area;
	}
	for (size_t k = 0; k < d->openings.count; k++)
		states[k].expected_outflow += missing * d->openings.items[k].area / area;
}

static void restart(struct flow *f, struct watch *w, double speed_m_s, double top_speed)
{
	f->speed_unit_m_s = fmax(speed_m_s / top_speed, flow_lattice_viscosity(f, 1) / MOST_VISCOSITY);
	expect_outflows(f, 1);
	flow_start(f, f->speed_unit_m_s, 1);
	w->readings = 0;
	w->least_change = INFINITY;
	w->least_at_step = f->steps;
}

/* How far the wall shear still is from its limit, if its changes go on shrinking as they have. */
static double distance_left(struct watch *w, const struct flow *f)
{
	struct stress *older = w->before;
	double change = 0, size = 0, *c = w->changes;

	w->before = w->now;
	w->now = older;
	wall_stress(&f->wall, w->every, f->domain, f->field, f->fluid.viscosity_pa_s, w->now);
	for (size_t i = 0; i < w->count; i++) {
		struct vec step = vec_sub(w->now[i].shear, w->before[i].shear);

		change += vec_dot(step, step);
		size += vec_dot(w->now[i].shear, w->now[i].shear);
	}
	memmove(c + 1, c, (HISTORY - 1) * sizeof *c);
	c[0] = change > 0 ? sqrt(change / size) : 0;
	if (++w->readings <= HISTORY)
		return INFINITY;
	if (c[0] + c[1] < 0.9 * w->least_change) {
		w->least_change = c[0] + c[1];
		w->least_at_step = f->steps;
	}
	double ratio = fmin(0.98, fmax(0.5, sqrt((c[0] + c[1]) / (c[2] + c[3]))));
	return c[0] < 2e-6 ? 0 : (c[0] + ratio * c[1]) / 2 * ratio / (1 - ratio);
}

/* A disturbance must have had time to be carried out, several times over. */
static bool has_stalled(const struct watch *w, const struct flow *f, double top_speed)
{
	return f->steps - w->least_at_step > 8 * flow_length(f) / top_speed + 2000;
}

static int settle(struct flow *f, struct watch *w, double tolerance, int64_t most_steps, struct error *e)
{
	const int steps = 2 * (int)fmax(20, flow_length(f) / 10);
	double top_speed = BEST_TOP_SPEED, speed_m_s = flow_expected_speed_m_s(f);
	int back_offs = 0;

	restart(f, w, speed_m_s, top_speed);
	while (most_steps == 0 || f->steps < most_steps) {
		int batch = most_steps && most_steps - f->steps < steps ? (most_steps - f->steps + 1) / 2 * 2 : steps;

		if (flow_advance(f, batch, 1, 1, e) < 0)
			return -1;
		progress_add(batch);
		if (f->top_speed > MOST_NODE_REYNOLDS * flow_lattice_viscosity(f, f->speed_unit_m_s)) {
			flow_guess(f);
			speed_m_s = flow_expected_speed_m_s(f);
			if (back_offs++ == MOST_BACK_OFFS)
				return flow_too_coarse(f, speed_m_s, e);
			restart(f, w, speed_m_s, top_speed *= BACK_OFF);
		} else if (f->top_speed > 1.25 * top_speed) {
			restart(f, w, speed_m_s = f->top_speed * f->speed_unit_m_s, top_speed);
		} else if (distance_left(w, f) < tolerance) {
			break;
		} else if (has_stalled(w, f, top_speed)) {
			return error_set(
				e,
				"no steady flow exists: after %lld steps the wall shear still changes by %.2g%% in %.2g s",
				(long long)f->steps, 100 * w->changes[0], steps * flow_step_s(f));
		} else {
			expect_outflows(f, steps / (2 * flow_length(f) + steps));
		}
	}
	return 0;
}

int flow_settle(struct flow *f, double tolerance, int64_t most_steps, struct error *e)
{
	struct watch w = { .every = f->wall.count / WATCHED_POINTS | 1 };

	w.count = (f->wall.count + w.every - 1) / w.every;
	w.now = NEW(struct stress, w.count);
	w.before = NEW(struct stress, w.count);
	int status = settle(f, &w, tolerance, most_steps, e);
	free(w.now);
	free(w.before);
	return status;
}
