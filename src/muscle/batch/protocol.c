#include "batch/protocol.h"
#include "given/spec.h"
#include <string.h>

#define SETTING(...) PARAM(struct protocol, __VA_ARGS__, "")
#define ACTIVATION SETTING(activation, "activation", "", 1, 0, 1)
#define STRETCH SETTING(stretch, "stretch", "", 1, 0.1, 10)

static const struct {
	const char *name;
	double duration_s;
	struct param settings[5];
} kinds[] = {
	[PROTOCOL_ISOMETRIC] = { "isometric", 0.5, { ACTIVATION, STRETCH } },
	[PROTOCOL_TWITCH] = { "twitch", 0.8, { ACTIVATION, STRETCH, SETTING(peak_s, "peak", "s", 0.02, 1e-6, 1e3) } },
	[PROTOCOL_RELEASE] = { "release",
			       0.6,
			       { ACTIVATION, STRETCH, SETTING(release_s, "at", "s", 0.3, 0, 1e6),
				 SETTING(release_by, "by", "", 0.005, -1, 1) } },
	[PROTOCOL_FORCE_VELOCITY] = { "force-velocity",
				      3,
				      { ACTIVATION, SETTING(slowest_per_s, "from", "1/s", -0.5, -100, 100),
					SETTING(fastest_per_s, "to", "1/s", 1.5, -100, 100),
					SETTING(velocity_count, "points", "", 21, 1, 1e4) } },
	[PROTOCOL_LOAD] = { "load",
			    0.6,
			    { ACTIVATION, STRETCH, SETTING(release_s, "at", "s", 0, 0, 1e6),
			      SETTING(load_mpa, "stress", "MPa", 0.1, 0, 1e6) } },
};

static int apply_spec(struct protocol *p, const struct spec *spec, struct error *e)
{
	size_t kind = 0;

	while (kind < COUNT_OF(kinds) && strcmp(kinds[kind].name, spec->name))
		kind++;
	if (kind == COUNT_OF(kinds))
		return error_set(e, "\"%s\" is not isometric, twitch, release, force-velocity or load", spec->name);
	p->kind = kind;
	p->stretch = 1;
	params_reset(kinds[kind].settings, p);
	for (size_t i = 0; i < spec->items.count; i++)
		if (spec_item_put(spec->items.items + i, kinds[kind].settings, p, e))
			return -1;
	if (isnan(p->timeline.duration_s))
		p->timeline.duration_s = kinds[kind].duration_s;
	if (p->release_s >= p->timeline.duration_s)
		return error_set(e, "at=%g is not within the --duration of %g s", p->release_s, p->timeline.duration_s);
	if (p->velocity_count != floor(p->velocity_count))
		return error_set(e, "points must be a whole number");
	return 0;
}

int protocol_parse(struct protocol *p, const char *text, struct error *e)
{
	struct spec spec = spec_split(text);
	int status = apply_spec(p, &spec, e);

	spec_free(&spec);
	return status;
}

static struct history_row row_at(const struct protocol *p, double t_s, double velocity_per_s)
{
	struct history_row row = { t_s, p->activation, p->stretch - velocity_per_s * t_s };

	if (p->kind == PROTOCOL_TWITCH)
		row.activation *= t_s / p->peak_s * exp(1 - t_s / p->peak_s);
	if (p->kind == PROTOCOL_RELEASE && t_s > p->release_s)
		row.stretch -= p->release_by;
	return row;
}

/* A model that starts at another length gets there before it is activated. */
static void add_history(const struct protocol *p, struct study *study, double velocity_per_s)
{
	for (int64_t step = p->stretch == 1; step <= timeline_steps(p->timeline); step++)
		PUSH(&study->rows, row_at(p, timeline_at_s(p->timeline, step), velocity_per_s));
	PUSH(&study->history_ends, study->rows.count);
}

static void add_velocities(const struct protocol *p, struct study *study)
{
	study->setup.curves.overlap_count = 0;
	study->history_labels.heading = "velocity";
	for (int i = 0; i < p->velocity_count; i++) {
		double share = i / fmax(p->velocity_count - 1, 1);
		double velocity_per_s =
			round(1e9 * (p->slowest_per_s + share * (p->fastest_per_s - p->slowest_per_s))) / 1e9;
		char label[32];

		snprintf(label, sizeof label, "%.10g", velocity_per_s + 0.0);
		labels_add(&study->history_labels, label);
		add_history(p, study, velocity_per_s);
	}
}

/* Newton's method, kept inside a bracket: find the stretch at which the step ends with the load as its stress. */
static void balance(const struct huxley_steps *job, struct huxley_drive *drive, double load_mpa)
{
	double longest = 0.5 / job->laws->reaches_per_stretch, low = -INFINITY, high = INFINITY;

	for (int i = 0; i < 100 && high - low > 1e-9; i++) {
		ISA_PICK(huxley_kernels)->step(job, 0, 1);
		double excess = job->answers->stress_mpa - load_mpa, tangent = job->answers->tangent_mpa;

		if (fabs(excess) < 1e-7 * job->laws->stress_mpa)
			return;
		*(excess > 0 ? &high : &low) = drive->stretch;
		drive->stretch -= copysign(tangent > 0 ? fmin(fabs(excess) / tangent, longest) : longest, excess);
		if (drive->stretch <= low || drive->stretch >= high)
			drive->stretch = (low + high) / 2;
	}
}

/* Rewrite an isometric history: the fibre is held until it may go and can lift the load, and then bears just that. */
static void lift_load(const struct protocol *p, const struct study *study, size_t model)
{
	struct study_case c = study_case(study, model);
	struct history_row *row = study->rows.items + c.first_row, *end = row + c.row_count;
	struct huxley_state state = { 0 };
	struct huxley_answer answer = { 0 };
	struct huxley_drive drive = { p->stretch, p->activation, 0 };
	struct huxley_steps job = { .curves = &study->setup.curves,
				    .laws = study->laws.items + model,
				    .drives = &drive,
				    .states = &state,
				    .answers = &answer };
	bool lifted = false;

	for (double t_s = 0; row < end; t_s = row->t_s, row++) {
		job.dt_s = row->t_s - t_s;
		job.kind = HUXLEY_TRIAL_WITH_TANGENT;
		if (!lifted && row->t_s > p->release_s) {
			ISA_PICK(huxley_kernels)->step(&job, 0, 1);
			lifted = answer.stress_mpa > p->load_mpa;
		}
		if (lifted)
			balance(&job, &drive, p->load_mpa);
		row->stretch = drive.stretch;
		job.kind = HUXLEY_COMMIT;
		ISA_PICK(huxley_kernels)->step(&job, 0, 1);
	}
}

int protocol_apply(const struct protocol *p, struct study *study, struct error *e)
{
	study->paired = p->kind == PROTOCOL_LOAD;
	size_t histories = study->paired                        ? study->laws.count
			   : p->kind == PROTOCOL_FORCE_VELOCITY ? (size_t)p->velocity_count
								: 1;
	double rows = (timeline_steps(p->timeline) + 1) * histories;

	if (memory_check(rows * sizeof(struct history_row), "the protocol's steps", e))
		return -1;
	RESERVE(&study->rows, (size_t)rows);
	if (p->kind == PROTOCOL_FORCE_VELOCITY)
		add_velocities(p, study);
	while (study->history_ends.count < histories)
		add_history(p, study, 0);
	if (p->kind != PROTOCOL_LOAD)
		return 0;
#pragma omp parallel for schedule(dynamic)
	for (size_t model = 0; model < histories; model++)
		lift_load(p, study, model);
	return 0;
}
