#include "algebra/roles.h"
#include "algebra/flatten.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SCAN_STEP_MS 0.04
#define SCAN_END_MS 20000.0

static const struct cell_protocol usual_protocol = { .level = 0, .start_ms = 10, .pulse_ms = 1, .bcl_ms = 1000 };

/* The one variable with such a name, in any letter case, that is a state or is not; else NONE. */
static int by_usual_name(const struct model *model, const char *const *names, bool is_state)
{
	int found = NONE;

	for (int i = 0; i < (int)model->variables.count; i++) {
		const struct variable *variable = &model->variables.items[i];
		bool eligible = variable->owner == i && (variable->rate != NONE) == is_state;

		for (const char *const *name = names; *name && eligible; name++) {
			if (strcasecmp(name_leaf(variable->name), *name))
				continue;
			if (found != NONE)
				return NONE;
			found = i;
		}
	}
	return found;
}

/* The variable may be a state, or show one on another scale, as V = 85.7 u - 84 does. */
static int find_voltage(struct roles *roles, struct flattener *f, int variable)
{
	struct system *s = f->system;
	int shown = flatten_variable(f, variable), zero = number(s, 0);

	if (shown < 0)
		return -1;
	for (int i = 0; i < s->state_count; i++) {
		int y = state(s, i), scale = derivative(s, shown, y), offset = shown;

		substitute(s, &offset, 1, &y, &zero, 1);
		if (dependence(s, scale) || dependence(s, offset) || !(node_at(s, scale).number > 0))
			continue;
		roles->voltage = i;
		roles->mv_per_unit = node_at(s, scale).number;
		roles->mv_at_zero = node_at(s, offset).number;
		return 0;
	}
	return model_fail(f->model, f->model->variables.items[variable].line, f->e,
			  "the membrane potential %s must be a state, or a fixed multiple of one plus a number",
			  f->model->variables.items[variable].name);
}

static double stimulus_at(const struct program *stimulus, double *inputs, double time_ms)
{
	double value;

	inputs[IN_TIME] = time_ms;
	program_run(stimulus, inputs, &value);
	return value;
}

/* The first time after that one at which the stimulus is on, or off; else NaN. */
static double next_edge_ms(const struct program *stimulus, double *inputs, double after_ms, bool on)
{
	double before_ms = after_ms;

	while ((stimulus_at(stimulus, inputs, after_ms) != 0) != on) {
		before_ms = after_ms;
		after_ms += SCAN_STEP_MS;
		if (!(after_ms < SCAN_END_MS))
			return NAN;
	}
	while (after_ms - before_ms > 1e-8) {
		double middle_ms = (before_ms + after_ms) / 2;

		*((stimulus_at(stimulus, inputs, middle_ms) != 0) == on ? &after_ms : &before_ms) = middle_ms;
	}
	return after_ms;
}

static double tidy_ms(double ms)
{
	return round(ms * 1e6) / 1e6;
}

/* Watching the file's own stimulus needs no annotations, and no knowledge of its units. */
static struct cell_protocol observed_protocol(struct system *s, int node)
{
	struct program stimulus = program_new(s, &node, 1);
	struct cell_protocol protocol = usual_protocol;
	double on_ms = next_edge_ms(&stimulus, s->defaults, 0, true);
	double off_ms = next_edge_ms(&stimulus, s->defaults, on_ms, false);
	double again_ms = next_edge_ms(&stimulus, s->defaults, off_ms, true);

	if (isfinite(off_ms)) {
		protocol.level = stimulus_at(&stimulus, s->defaults, (on_ms + off_ms) / 2);
		protocol.start_ms = tidy_ms(on_ms);
		protocol.pulse_ms = tidy_ms(off_ms - on_ms);
	} else if (isfinite(on_ms)) {
		protocol.level = stimulus_at(&stimulus, s->defaults, on_ms);
	}
	if (isfinite(off_ms) && isfinite(again_ms))
		protocol.bcl_ms = tidy_ms(again_ms - on_ms);
	program_free(&stimulus);
	return protocol;
}

static int find_protocol(struct roles *roles, struct flattener *f)
{
	const struct model *model = f->model;
	int own = roles->own_stimulus;
	int node = own == NONE || model->variables.items[own].value == NONE ? number(f->system, 0)
									    : flatten_variable(f, own);

	if (node < 0)
		return -1;
	set_defaults(f->system);
	roles->protocol = isnan(model->protocol.level) ? observed_protocol(f->system, node) : model->protocol;
	if (!(roles->protocol.bcl_ms > 0))
		roles->protocol.bcl_ms = usual_protocol.bcl_ms;
	if (isnan(model->protocol.level) && own != NONE && !strcmp(name_leaf(model->variables.items[own].name), "pace"))
		roles->protocol.level = 1;
	for (size_t i = 0; i < model->variables.count; i++)
		roles->retired[i] = was_flattened(f, (int)i);
	return 0;
}

static int name_stimulus(struct roles *roles, const struct model *model, const char *name, struct error *e)
{
	/* Not I_st, which in a pacemaker is the sustained inward current. */
	static const char *const usual[] = { "i_stim", "istim", "i_app", "iapp", NULL };

	roles->own_stimulus = model->stimulus != NONE ? model->stimulus : by_usual_name(model, usual, false);
	roles->stimulus = roles->own_stimulus;
	if (name && (strcmp(name, "pace") || model->stimulus == NONE || isnan(model->protocol.level)) &&
	    (roles->stimulus = model_lookup(model, name, e)) < 0)
		return -1;
	if (roles->stimulus != NONE &&
	    (model->variables.items[roles->stimulus].rate != NONE || roles->stimulus == model->time))
		return error_set(e, "%s: %s cannot carry the stimulus", model->path,
				 model->variables.items[roles->stimulus].name);
	return 0;
}

int roles_find(struct roles *roles, const struct model *model, const char *stimulus, const char *voltage,
	       struct error *e)
{
	static const char *const usual[] = { "V", "Vm", "V_m", NULL };
	int shown = voltage ? model_lookup(model, voltage, e) : model->voltage;

	*roles = (struct roles){ .retired = NEW(bool, model->variables.count) };
	if (voltage && shown < 0)
		return -1;
	if (shown == NONE && (shown = by_usual_name(model, usual, true)) == NONE)
		return error_set(e, "%s does not say which variable is the membrane potential; name it with --voltage",
				 model->path);
	if (name_stimulus(roles, model, stimulus, e) < 0)
		return -1;

	struct system scratch;
	struct flattener f;

	flattener_start(&f, &scratch, model, NONE, e);

	int status = find_protocol(roles, &f) < 0 ? -1 : find_voltage(roles, &f, shown);

	flattener_end(&f);
	system_free(&scratch);
	return status;
}
