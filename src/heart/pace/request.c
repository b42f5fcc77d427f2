#include "pace/request.h"
#include "analysis/methods.h"
#include "base/progress.h"
#include "base/text.h"
#include "cell/options.h"
#include "pace/step_size.h"
#include <stdlib.h>

enum { MOST_INTERVALS = 100000, USUAL_S1_BEATS = 10 };

#define MOST_STEPS 1e15
/* With shorter steps, even quick gates change by little more than a float's rounding. */
#define SHORTEST_FLOAT_DT_MS 0.004
/* A file's stimulus that alone would move V further than this is a slip of units; it is cut to the second. */
#define ABSURD_STIMULUS_MV 400.0
#define USUAL_STIMULUS_MV 40.0

static void refuse_both(const char *one, const char *other)
{
	if (cli_given(one) && cli_given(other))
		cli_usage("--%s and --%s do not go together", one, other);
}

static void read_stimulus(struct request *r)
{
	char *name = alloc_text(r->stimulus), *equals = strchr(name, '=');

	if (!parse_real(equals ? equals + 1 : name, &r->protocol.level))
		cli_usage("--stimulus %s: expected VARIABLE=LEVEL, or a current in A/F", r->stimulus);
	if (equals) {
		*equals = 0;
		r->choice.stimulus = text_trim(name);
	}
}

static void check(struct request *r)
{
	refuse_both("cells", "restitution");
	refuse_both("cells", "save-state");
	refuse_both("restitution", "save-state");
	refuse_both("restitution", "record");
	refuse_both("biomarkers", "record");
	if (r->s2 && !r->restitution)
		cli_usage("--s2 needs --restitution");
	if (!cli_given("beats"))
		r->beats = r->restitution ? USUAL_S1_BEATS : r->skipped_beats + 1;
	if (r->skipped_beats > r->beats)
		cli_usage("--skip is more than --beats");
	if (r->stimulus)
		read_stimulus(r);
}

void request_parse(struct request *r, int argc, char **argv)
{
	int method = -1, precision = -1;
	const struct opt options[] = {
		OPT_REAL(0, "bcl", "MS", &r->protocol.bcl_ms, ABOVE_ZERO, 1e9,
			 "The time from one stimulus to the next (default: the file's own)."),
		OPT_INTEGER(0, "beats", "N", &r->beats, 1, 1e9,
			    "How many beats (default: 1 more than are skipped; 10 for --restitution)."),
		OPT_REAL(0, "start", "MS", &r->protocol.start_ms, 0, 1e9,
			 "When the first stimulus comes (default: the file's own)."),
		OPT_REAL(0, "pulse", "MS", &r->protocol.pulse_ms, 0, 1e9,
			 "How long a stimulus lasts (default: the file's own)."),
		OPT_TEXT(
			0, "stimulus", "[VARIABLE=]LEVEL", &r->stimulus,
			"Hold the variable at LEVEL during a stimulus, and else at 0; a bare LEVEL is a depolarising current in A/F (default: the file's own)."),
		OPT_REAL(0, "dt", "MS", &r->dt_ms, 1e-6, 10,
			 "The time step; unless you give it, it is halved where accuracy demands."),
		OPT_CHOICE(0, "method", CELL_METHODS, &method, "How to take a step (default: block)."),
		OPT_CHOICE(
			0, "precision", CELL_PRECISIONS, &precision,
			"Mixed is float wherever that is harmless (default: mixed, but double for steps under 0.004 ms)."),
		OPT_FLAG(0, "no-tables", &r->choice.no_tables,
			 "Evaluate the functions of V instead of looking them up."),
		OPT_SET(&r->sets),
		OPT_SCALE(&r->scales),
		OPT_VOLTAGE(&r->choice.voltage),
		OPT_TEXT(0, "state", "FILE", &r->state_path, "Start from the state in FILE."),
		OPT_TEXT(0, "save-state", "FILE", &r->save_path, "Write the final state to FILE."),
		OPT_LIST(0, "record", "NAME[,NAME...]", &r->recorded, "Add these variables to the trace."),
		OPT_REAL(0, "sample", "MS", &r->sample_ms, ABOVE_ZERO, 1e9, "The time between rows of the trace."),
		OPT_INTEGER(0, "skip", "N", &r->skipped_beats, 0, 1e9, "Print nothing for the first N beats."),
		OPT_FLAG(0, "biomarkers", &r->biomarkers, "Print a row for each beat instead of a trace."),
		OPT_TEXT(0, "cells", "TABLE", &r->cells_path, "Run one cell for each row of parameter changes."),
		OPT_FLAG(0, "restitution", &r->restitution, "Run an S1-S2 protocol."),
		OPT_TEXT(0, "s2", "FROM,TO,STEP", &r->s2,
			 "Its S1-S2 intervals, in ms (default: every 10 ms up to the cycle length)."),
		OPT_FLAG(0, "list", &r->list,
			 "Print the states, parameters and other variables, with values and units."),
		OPT_DEVICE(&r->device),
		OPT_THREADS(&r->threads),
		OPT_OUTPUT(&r->output_path),
		{ 0 },
	};
	const struct cli cli = { "pace cardiac cells", "MODEL", options, .min_operands = 1, .max_operands = 1 };

	*r = (struct request){ .protocol = { NAN, NAN, NAN, NAN }, .dt_ms = 0.01, .sample_ms = 0.1 };
	r->choice.model = cli_parse(&cli, argc, argv)[0];
	r->choice.method = method < 0 ? NULL : method_names[method];
	r->choice.precision = precision == 1 ? "double" : "mixed";
	check(r);
}

static struct cell_change *changes_of(const struct request *r, const struct cell *cell)
{
	struct cell_change *changes = cell_changes_new(cell);
	double *saved = NEW(double, cell->model->state_count);
	struct error e;

	if (r->state_path && cell_state_read(cell, r->state_path, saved, &e) < 0)
		cli_die(&e);
	for (int i = 0; i < cell->model->state_count && r->state_path; i++)
		changes[i].value = saved[i];
	free(saved);
	if (cell_changes_apply(cell, changes, &r->sets, &r->scales, &e) < 0)
		cli_usage("%s", e.text);
	return changes;
}

static void find_recorded(struct pacing *p, const text_list *lists)
{
	struct error e;

	for (size_t i = 0; i < lists->count; i++) {
		char *copy = alloc_text(lists->items[i]), *rest = copy;

		while (rest) {
			int variable = cell_find(p->cell, text_trim(strsep(&rest, ",")), &e);

			if (variable < 0)
				cli_usage("--record: %s", e.text);
			PUSH(&p->recorded, variable);
		}
		free(copy);
	}
}

static double own_level(const struct cell *cell)
{
	const struct cell_model *model = cell->model;
	struct cell_change *none = cell_changes_new(cell);
	double *values = NEW(double, cell_value_count(model));

	model->resolve(none, values);

	double push_mv = fabs(model->stimulus_gain(values) * model->protocol.level * model->protocol.pulse_ms);

	free(none);
	free(values);
	if (push_mv <= ABSURD_STIMULUS_MV || model->protocol.pulse_ms > 50)
		return model->protocol.level;
	cli_note("the file's own stimulus would move V by %.0f mV; using %.3g of it", push_mv,
		 USUAL_STIMULUS_MV / push_mv);
	return model->protocol.level * USUAL_STIMULUS_MV / push_mv;
}

static double given_or(double given, double own)
{
	return isnan(given) ? own : given;
}

static struct cell_protocol protocol_of(const struct request *r, const struct cell *cell)
{
	const struct cell_protocol *given = &r->protocol, *own = &cell->model->protocol;
	const struct cell_protocol protocol = {
		.level = r->stimulus ? given->level : own_level(cell),
		.start_ms = given_or(given->start_ms, own->start_ms),
		.pulse_ms = given_or(given->pulse_ms, own->pulse_ms),
		.bcl_ms = given_or(given->bcl_ms, own->bcl_ms),
	};

	if (protocol.pulse_ms > protocol.bcl_ms || protocol.bcl_ms < r->dt_ms)
		cli_usage("the cycle of %g ms is shorter than the stimulus or the time step", protocol.bcl_ms);
	if (protocol.level && protocol.pulse_ms > 0 && protocol.pulse_ms < r->dt_ms / 2)
		cli_usage("the stimulus of %g ms is shorter than the time step", protocol.pulse_ms);
	if (!(protocol.start_ms >= 0 &&
	      (protocol.start_ms + (double)r->beats * protocol.bcl_ms) / r->dt_ms < MOST_STEPS))
		cli_usage("the run must start at 0 ms or later, and take under %g steps", MOST_STEPS);
	return protocol;
}

static struct pacing pacing_of(const struct request *r, const struct cell *cell)
{
	struct pacing p = {
		.cell = cell,
		.changes = changes_of(r, cell),
		.dt_ms = r->dt_ms,
		.protocol = protocol_of(r, cell),
		.level_in_a_per_f = r->stimulus && !r->choice.stimulus,
		.beats = r->beats,
		.skipped_beats = r->skipped_beats,
		.report = r->biomarkers ? REPORT_BIOMARKERS : REPORT_TRACE,
		.sample_ms = r->sample_ms,
	};

	find_recorded(&p, &r->recorded);
	return p;
}

static struct cell *open_cell(struct request *r)
{
	struct error e;

	if (r->dt_ms < SHORTEST_FLOAT_DT_MS && !cli_given("precision") && !text_ends(r->choice.model, ".so"))
		r->choice.precision = "double";

	struct cell *cell = cell_open(&r->choice, &e);

	if (!cell)
		cli_die(&e);
	return cell;
}

struct pacing request_pacing(struct request *r)
{
	struct pacing p = pacing_of(r, open_cell(r));

	/* The usual step is known to suit the built-in models under the usual method. */
	if (cli_given("dt") || r->list || (!p.cell->library && !r->choice.method))
		return p;
	stats_phase("choosing the step");
	r->dt_ms = converged_dt_ms(&p);
	if (r->dt_ms != p.dt_ms) {
		cli_note("using --dt %g, since %g is too coarse here", r->dt_ms, p.dt_ms);
		p.dt_ms = r->dt_ms;
		p.cell = open_cell(r);
	}
	return p;
}

struct intervals request_intervals(const struct request *r, const struct pacing *p)
{
	double ms[3] = { 10, p->protocol.bcl_ms, 10 };

	if (r->s2 && parse_reals(r->s2, ',', ms, 3) != 3)
		cli_usage("--s2 %s: expected FROM,TO,STEP", r->s2);

	const struct intervals intervals = { fmin(ms[0], ms[1]), fmax(ms[0], ms[1]), fabs(ms[2]) };

	if (!(intervals.shortest_ms > 0 && intervals.longest_ms < 1e9 && intervals.step_ms >= p->dt_ms &&
	      (intervals.longest_ms - intervals.shortest_ms) / intervals.step_ms < MOST_INTERVALS))
		cli_usage("--s2 takes up to %d positive intervals, at least a time step apart", MOST_INTERVALS);
	return intervals;
}
