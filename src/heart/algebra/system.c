#include "algebra/flatten.h"
#include "algebra/lower.h"
#include "algebra/roles.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_STATES = 400, MOST_VARIABLES = 50000 };

void system_free(struct system *s)
{
	expr_free(&s->graph);
	free(s->dependences.items);
	free(s->states);
	free(s->rates);
	free(s->parameters.items);
	free(s->outputs.items);
	free(s->defaults);
	*s = (struct system){ 0 };
}

static int check_size_and_states(const struct model *model, struct error *e)
{
	if (model->states.count > MOST_STATES || model->variables.count > MOST_VARIABLES)
		return error_set(e, "%s has %zu states and %zu variables; the limits are %d and %d", model->path,
				 model->states.count, model->variables.count, MOST_STATES, MOST_VARIABLES);
	for (const struct variable *v = model->variables.items; v < model->variables.items + model->variables.count;
	     v++)
		if (v->rate != NONE && v->initial == NONE)
			return model_fail(model, v->line, e, "the state %s has no initial value", v->name);
	return 0;
}

/* In the order of the file.  What only the replaced stimulus needed is left out, so that nobody sets it in vain. */
static int flatten_all(struct flattener *f, const struct roles *roles)
{
	const struct model *model = f->model;
	struct system *s = f->system;

	if (roles->own_stimulus != NONE)
		flatten_as(f, roles->own_stimulus, number(s, 0));
	if (roles->stimulus != NONE) {
		const struct variable *stimulus = &model->variables.items[roles->stimulus];

		flatten_as(f, roles->stimulus, input(s, IN_STIMULUS));
		PUSH(&s->outputs, (struct quantity){ stimulus->name, stimulus->unit, input(s, IN_STIMULUS) });
		s->stimulus = stimulus->name;
	}
	for (int i = 0; i < (int)model->variables.count; i++) {
		const struct variable *variable = &model->variables.items[i];
		bool wanted = variable->value != NONE && variable->owner == i && !roles->retired[i];

		if (wanted && flatten_variable(f, i) < 0)
			return -1;
	}
	return flatten_states(f);
}

/* Do the same to the rates and the outputs. */
static void transform(struct system *s, int stimulus)
{
	int old = input(s, IN_STIMULUS), count = s->state_count + (int)s->outputs.count;
	int *roots = NEW(int, count);

	for (int i = 0; i < count; i++)
		roots[i] = i < s->state_count ? s->rates[i] : s->outputs.items[i - s->state_count].node;
	substitute(s, roots, count, &old, &stimulus, 1);
	remove_singularities(s, roots, count);
	for (int i = 0; i < count; i++)
		*(i < s->state_count ? &s->rates[i] : &s->outputs.items[i - s->state_count].node) = roots[i];
	free(roots);
}

/* How fast the stimulus variable moves V, at the initial state. */
static int stimulus_gain(struct system *s)
{
	int gain = derivative(s, s->rates[s->voltage], input(s, IN_STIMULUS));

	for (int i = 0; i < IN_STATES + s->state_count && !is_constant(s, gain); i++) {
		int old = input(s, i), new = i < IN_STATES ? number(s, 0) : s->states[i - IN_STATES].node;

		substitute(s, &gain, 1, &old, &new, 1);
	}
	return multiply(s, gain, number(s, s->mv_per_unit));
}

/* A stimulus in A/F goes through the model's own variable, so that it carries ions where the model says so. */
static void drive_in_amperes_per_farad(struct system *s)
{
	int current = input(s, IN_STIMULUS), zero = number(s, 0);
	int is_deaf = apply(s, EXPR_EQUAL, (int[3]){ s->gain, zero });

	transform(s, multiply(s, current, choose(s, is_deaf, zero, divide(s, number(s, 1), s->gain))));

	int direct = multiply(s, current, choose(s, is_deaf, number(s, 1 / s->mv_per_unit), zero));

	s->rates[s->voltage] = add(s, s->rates[s->voltage], direct);
}

static bool starts_finite(struct system *s, int i)
{
	int rate = s->rates[i];

	if (!isfinite(default_value(s, rate)))
		cap_exponentials(s, &rate, 1, CELL_EXP_CEILING_DOUBLE);
	return isfinite(s->defaults[IN_STATES + i] + default_value(s, rate));
}

static int finish(struct system *s, const struct model *model, bool stimulus_was_named, struct error *e)
{
	set_defaults(s);
	s->gain = stimulus_gain(s);
	if (is_number(s, s->gain, 0) && stimulus_was_named)
		return error_set(e, "%s: %s is not a current that moves %s", model->path, s->stimulus,
				 s->states[s->voltage].name);
	if (is_number(s, s->gain, 0))
		s->stimulus = NULL;
	drive_in_amperes_per_farad(s);
	for (int i = 0; i < s->state_count; i++)
		if (!starts_finite(s, i))
			return model_fail(model, model->variables.items[model->states.items[i]].line, e,
					  "the derivative of %s is not finite at the initial state", s->states[i].name);
	return 0;
}

int system_build(struct system *s, const struct model *model, const char *stimulus, const char *voltage,
		 struct error *e)
{
	struct roles roles = { 0 };
	int status = check_size_and_states(model, e) < 0 ? -1 : roles_find(&roles, model, stimulus, voltage, e);

	*s = (struct system){ 0 };
	if (status == 0) {
		struct flattener f;

		flattener_start(&f, s, model, roles.voltage, e);
		s->mv_per_unit = roles.mv_per_unit;
		s->mv_at_zero = roles.mv_at_zero;
		s->protocol = roles.protocol;
		status = flatten_all(&f, &roles) < 0 ? -1 : finish(s, model, stimulus, e);
		flattener_end(&f);
	}
	free(roles.retired);
	return status;
}
