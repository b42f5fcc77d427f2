/* The strips against brute force: thousands of characteristics a reach, in double precision. */
#include "bridge/law.h"
#include "tap.h"
#include <stdlib.h>
#include <string.h>

enum { NODES_PER_REACH = 1500, REACHES = 8, NODES = REACHES * NODES_PER_REACH, STEPS = 80, PARTS_PER_MS = 2 };

static struct huxley_setup setup;
static struct huxley_law law;

static struct huxley_answer step(struct huxley_state *state, enum huxley_step_kind kind, double stretch,
				 double activation, double dt_s)
{
	struct huxley_answer answer;
	const struct huxley_drive drive = { stretch, activation, 0 };

	ISA_PICK(huxley_kernels)
		->step(&(struct huxley_steps){ &setup.curves, &law, &drive, state, &answer, dt_s, kind, false }, 0, 1);
	return answer;
}

static double relax(double n, double x, double activation, double dt_s)
{
	double f = x >= 0 && x <= 1 ? activation * law.f1_per_s * x : 0;
	double g = x < 0 ? law.g2_per_s : law.g1_per_s * x * (x > 1 ? law.z : 1);

	return f == 0 && n == 0 ? 0 : n + (n - f / (f + g)) * expm1(-(f + g) * dt_s);
}

/* Along a straight path, in pieces that end at x = 0 and x = 1. */
static double follow(double n, double from, double to, double activation, double dt_s)
{
	for (int knot = 0; knot < 2; knot++) {
		if ((from - knot) * (to - knot) < 0) {
			double first_s = dt_s * (knot - from) / (to - from);

			return follow(follow(n, from, knot, activation, first_s), knot, to, activation, dt_s - first_s);
		}
	}
	return relax(n, (from + to) / 2, activation, dt_s);
}

struct wave {
	double centre, amplitude; /* in reaches */
	double steps_per_period, dt_s;
	bool square;
};

/* The worst errors of stress and of stiffness, over their peaks. */
static double worst_error(struct wave w)
{
	double *n = NEW(double, NODES), slid = 0, error[2] = { 0 }, peak[2] = { 0 };
	int parts = fmin(ceil(1e3 * w.dt_s * PARTS_PER_MS), 8);
	struct huxley_state state = { 0 };

	for (int i = 1; i <= STEPS; i++) {
		double phase = sin(2 * M_PI * (i + 0.25) / w.steps_per_period), activation = i < 0.8 * STEPS ? 1 : 0.2;
		double next = w.centre + w.amplitude * (w.square ? copysign(1, phase) : phase), right[2] = { 0 };
		struct huxley_answer answer =
			step(&state, HUXLEY_COMMIT, 1 + next / law.reaches_per_stretch, activation, w.dt_s);

		for (int k = 0; k < NODES; k++) {
			double x = (k + 0.5) / NODES_PER_REACH - REACHES / 2.0 + slid, stride = (next - slid) / parts;

			for (int part = 0; part < parts; part++, x += stride)
				n[k] = follow(n[k], x, x + stride, activation, w.dt_s / parts);
			right[0] += law.stress_mpa * n[k] * x / NODES_PER_REACH;
			right[1] += law.stress_mpa * n[k] * law.reaches_per_stretch / NODES_PER_REACH;
		}
		for (int k = 0; k < 2; k++) {
			error[k] = fmax(error[k], fabs((k ? answer.stiffness_mpa : answer.stress_mpa) - right[k]));
			peak[k] = fmax(peak[k], right[k]);
		}
		slid = next;
	}
	free(n);
	return fmax(error[0] / peak[0], error[1] / peak[1]);
}

static void check_oscillations(void)
{
	static const struct wave waves[] = {
		{ 0.3, 0.002, 4, 2e-3, true },  { 0.01, 0.014, 10, 2e-3, false }, { 0, 0.05, 7, 1e-3, true },
		{ -0.1, 0.3, 25, 4e-3, false }, { 0, 2.5, 50, 1e-3, false },      { 0, 0.02, 9, 2e-2, false },
	};

	for (size_t i = 0; i < COUNT_OF(waves); i++)
		CHECK_NEAR(worst_error(waves[i]), 0, 1e-3);
}

/* Slides that take one piece and several, both ways, on the rising and falling limbs of the force-length curve. */
static void check_tangents(double length)
{
	static const double slides[] = { -0.6, -0.1, -0.01, 0.01, 0.1, 0.6 };
	const double probe = 0.003 / law.reaches_per_stretch;
	struct huxley_state state = { 0 }, before;

	step(&state, HUXLEY_COMMIT, length, 0, 0);
	for (int i = 1; i <= 30; i++)
		step(&state, HUXLEY_COMMIT, length + 3e-4 * sin(i / 4.0), 1, 1e-3);
	before = state;
	for (size_t i = 0; i < COUNT_OF(slides); i++) {
		double stretch = state.stretch + slides[i] / law.reaches_per_stretch;
		double rise = step(&state, HUXLEY_TRIAL, stretch + probe, 0.8, 2e-3).stress_mpa -
			      step(&state, HUXLEY_TRIAL, stretch - probe, 0.8, 2e-3).stress_mpa;
		struct huxley_answer answer = step(&state, HUXLEY_TRIAL_WITH_TANGENT, stretch, 0.8, 2e-3);

		CHECK_NEAR(answer.tangent_mpa / (rise / (2 * probe)), 1, 1e-3);
		CHECK(answer.stress_mpa == step(&state, HUXLEY_TRIAL, stretch, 0.8, 2e-3).stress_mpa);
	}
	CHECK(!memcmp((const char *)&before, (const char *)&state, sizeof state));
}

/* Bursts of attachment, dragged hundreds of reaches, leave more edges than a state has room for. */
static void check_no_bridge_is_dropped(void)
{
	struct huxley_state state = { 0 };
	double stretch = 1, lost = 0;
	int most_strips = 0;

	law = (struct huxley_law){ 40, 0, 0, 1, 1, 1, 70 };
	for (int burst = 0; burst < 200; burst++) {
		double before = step(&state, HUXLEY_COMMIT, stretch, 1, 0.02).stiffness_mpa;

		stretch += 1.7 / law.reaches_per_stretch;
		lost = fmax(lost, fabs(step(&state, HUXLEY_COMMIT, stretch, 0, 1e-3).stiffness_mpa / before - 1));
		most_strips = state.count > most_strips ? state.count : most_strips;
	}
	CHECK_NEAR(lost, 0, 1e-4);
	CHECK(most_strips > 100 && most_strips < HUXLEY_STRIP_SLOTS);
}

static void choose(const char *force_length)
{
	const struct huxley_options options = { .force_length = force_length, .refine = 1 };
	struct error e;

	CHECK(!huxley_setup_params(&setup, &options, &e) && !huxley_setup_tables(&setup, &options, &e));
	setup.params.z = 3;
	CHECK(!huxley_law_of(&law, &setup, &setup.params, &e));
}

int main(void)
{
	CHECK(sizeof(struct huxley_state) == 2048);
	choose(NULL);
	check_tangents(0.7);
	check_tangents(1.3);
	choose("off");
	check_oscillations();
	law = (struct huxley_law){ 6, 70, 30, 10, 1, 1, 70 }; /* here it matters whether attachment comes first */
	CHECK_NEAR(worst_error((struct wave){ 0, 0.3, 16, 1e-3, false }), 0, 1e-3);
	check_no_bridge_is_dropped();
	return tap_finish();
}
