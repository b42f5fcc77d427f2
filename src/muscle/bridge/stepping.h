/* One time step of one Huxley model, and the two jobs built on it: a whole history, and a trial or commit. */
#pragma once
#include "bridge/kinetics.h"

#define TOP_TURNOVER 1.0f       /* rate times dt, in one slide */
#define NEGLIGIBLE_SLIDE 0.001f /* a shorter one may take any time */
#define TANGENT_PROBE 0.01      /* reaches */

struct huxley_model {
	const struct huxley_curves *curves;
	struct huxley_law law;
	float top_rate_per_s;
};

KERNEL struct huxley_model model_of(const struct huxley_law *law, const struct huxley_curves *curves)
{
	float in_zone = law->f1_per_s + law->g1_per_s, beyond = law->z * law->g1_per_s;
	float top = in_zone > law->g2_per_s ? in_zone : law->g2_per_s;
	struct huxley_model m = { curves, *law,
				  curves->segment_count ? curves->top_rate_per_s
				  : top > beyond        ? top
							: beyond };

	return m;
}

/* Huxley's rates, with Zahalak's factor beyond h.  They are made where they are used, to stay in registers. */
struct own_rates {
	struct rate_segment segment[3];
};

KERNEL struct own_rates own_rates_of(const struct huxley_law *law)
{
	float f1 = law->f1_per_s, g1 = law->g1_per_s, g2 = law->g2_per_s, g3 = law->z * g1;
	struct own_rates rates = { {
		{ 0, 0, 0, g2, 0, 0, -g2 },
		{ 1, 0, f1, 0, g1, -f1, g3 - g1 },
		{ 2 * FAR_AWAY, 0, 0, 0, g3, 0, 0 },
	} };

	return rates;
}

/* The force-length curve. */
KERNEL float overlap_at(const struct huxley_curves *c, double stretch, float *slope)
{
	int i = 0;

	*slope = 0;
	if (!c->overlap_count)
		return 1;
	if (stretch < c->overlap_stretch[0] || stretch > c->overlap_stretch[c->overlap_count - 1])
		return 0;
	for (int left = c->overlap_count; left > 1; left -= left / 2)
		i += c->overlap_stretch[i + left / 2] <= stretch ? left / 2 : 0;
	*slope = (float)c->overlap_slope[i];
	return (float)(c->overlap[i] + c->overlap_slope[i] * (stretch - c->overlap_stretch[i]));
}

/* How many slides a step needs.  It is no whole number, so that the stress stays continuous in the stretch. */
KERNEL float slides_needed(const struct huxley_model *m, float distance, float dt_s)
{
	float for_distance = fabsf(distance) / m->curves->widest_strip,
	      for_time = m->top_rate_per_s * dt_s / TOP_TURNOVER;
	float most = fabsf(distance) * (1 / NEGLIGIBLE_SLIDE);

	for_time = for_time < most ? for_time : most;
	return (for_distance > for_time ? for_distance : for_time) / m->curves->coarseness;
}

KERNEL struct moments model_slide(const struct huxley_model *m, struct huxley_state *s, double distance, float dt_s,
				  float activation, float overlap, bool slopes)
{
	const struct huxley_curves *curves = m->curves;
	float some = fabs(distance) > 1e-20 ? (float)distance : 1e-20f, signed_dt_s = some > 0 ? dt_s : -dt_s;
	const struct slide slide = { (float)s->slid, some, 1 / some, activation * signed_dt_s, signed_dt_s, overlap };
	const struct own_rates own = own_rates_of(&m->law);

	s->slid += distance;
	s->cuts_since_tidy += curves->cut_count;
	if (distance != 0)
		for (int i = curves->cut_count - 1; i >= 0; i--)
			strips_cut(s, curves->cut[i] - (float)s->slid);
	struct moments moments = curves->segment_count
					 ? strips_advance(s, &slide, curves->segment, curves->segment_count, slopes)
					 : strips_advance(s, &slide, own.segment, 3, slopes);

	s->bridges = moments.bridges;
	return moments;
}

KERNEL struct huxley_answer answer_of(const struct huxley_model *m, struct moments moments)
{
	float stress_mpa = m->law.stress_mpa, reaches = (float)m->law.reaches_per_stretch;
	struct huxley_answer answer = { stress_mpa * moments.force, stress_mpa * reaches * moments.bridges, 0, 0 };

	return answer;
}

KERNEL bool model_rests(const struct huxley_state *s, float activation)
{
	return activation == 0 && s->bridges == 0;
}

KERNEL void model_tidy_if_due(const struct huxley_model *m, struct huxley_state *s)
{
	if (s->cuts_since_tidy >= CUTS_BETWEEN_TIDIES)
		strips_tidy(s, m->curves);
}

/* The stretch is linear in time; activation and overlap hold the values that they have at the end. */
KERNEL_APART struct huxley_answer model_step(const struct huxley_model *m, struct huxley_state *s, double stretch,
					     float activation, float dt_s)
{
	double distance = (stretch - s->stretch) * m->law.reaches_per_stretch;
	float slides = slides_needed(m, (float)distance, dt_s), slope, overlap = overlap_at(m->curves, stretch, &slope);
	double share = slides > 1 ? (double)(1 / slides) : 1;
	struct moments moments = { 0, 0, 0, 0 };

	for (double left = model_rests(s, activation) ? 0 : 1; left > 0; left -= share) {
		share = share < left ? share : left;
		model_tidy_if_due(m, s);
		moments = model_slide(m, s, distance * share, dt_s * (float)share, activation, overlap, false);
	}
	s->stretch = stretch;
	return answer_of(m, moments);
}

/* What the step would give, with its tangent: analytic for one slide, by central differences for several. */
KERNEL struct huxley_answer model_try(const struct huxley_model *m, const struct huxley_state *from, double stretch,
				      float activation, float dt_s, struct huxley_state *end)
{
	double reaches = m->law.reaches_per_stretch, distance = (stretch - from->stretch) * reaches;
	struct huxley_answer answer;

	if (slides_needed(m, (float)distance, dt_s) <= 1) {
		float slope, overlap = overlap_at(m->curves, stretch, &slope);

		strips_copy(end, from);
		struct moments moments = model_slide(m, end, distance, dt_s, activation, overlap, true);

		answer = answer_of(m, moments);
		answer.tangent_mpa = m->law.stress_mpa *
				     ((float)reaches * moments.force_by_distance + slope * moments.force_by_overlap);
		return answer;
	}
	double probe = (fabs(distance) < 4 * TANGENT_PROBE ? fabs(distance) / 4 : TANGENT_PROBE) / reaches;
	float stress_mpa[2];

	for (int side = 0; side < 2; side++) {
		strips_copy(end, from);
		stress_mpa[side] =
			model_step(m, end, side ? stretch + probe : stretch - probe, activation, dt_s).stress_mpa;
	}
	strips_copy(end, from);
	answer = model_step(m, end, stretch, activation, dt_s);
	answer.tangent_mpa = (stress_mpa[1] - stress_mpa[0]) / (float)(2 * probe);
	return answer;
}

KERNEL_APART float model_atp_per_s(const struct huxley_model *m, const struct huxley_state *s)
{
	const struct huxley_curves *curves = m->curves;
	const struct own_rates own = own_rates_of(&m->law);

	return m->law.reach_per_h * (curves->segment_count
					     ? strips_detachment(s, curves->segment, curves->segment_count)
					     : strips_detachment(s, own.segment, 3));
}

KERNEL void huxley_run_one(const struct huxley_runs *job, int64_t index)
{
	const struct huxley_run *run = job->run + index;
	const struct huxley_model m = model_of(&run->law, job->curves);
	const struct history_row *row = job->rows + (run->first_row - job->rows_before), *end = row + run->row_count;
	struct huxley_answer *out = job->answers + run->first_answer;
	struct huxley_state s;
	int64_t until_answer = job->every;

	strips_start(&s, m.curves);
	for (double t_s = 0; row < end; t_s = row->t_s, row++) {
		struct huxley_answer answer =
			model_step(&m, &s, row->stretch, (float)row->activation, (float)(row->t_s - t_s));

		if (--until_answer && row + 1 < end)
			continue;
		if (job->atp)
			answer.atp_per_s = model_atp_per_s(&m, &s);
		*out++ = answer;
		until_answer = job->every;
	}
	if (job->ends)
		strips_copy(job->ends + index, &s);
}

KERNEL void huxley_step_one(const struct huxley_steps *job, int64_t index)
{
	const struct huxley_drive drive = job->drives[index];
	const struct huxley_model m = model_of(job->laws + drive.law, job->curves);
	struct huxley_state *state = job->states + index, end;
	struct huxley_answer answer;

	if (!state->count)
		strips_start(state, m.curves);
	if (job->kind == HUXLEY_TRIAL_WITH_TANGENT) {
		answer = model_try(&m, state, drive.stretch, drive.activation, (float)job->dt_s, &end);
	} else {
		strips_copy(&end, state);
		answer = model_step(&m, &end, drive.stretch, drive.activation, (float)job->dt_s);
	}
	if (job->atp)
		answer.atp_per_s = model_atp_per_s(&m, &end);
	if (job->kind == HUXLEY_COMMIT) {
		model_tidy_if_due(&m, &end); /* once here, and not in each trial of the next step */
		strips_copy(state, &end);
	}
	job->answers[index] = answer;
}
