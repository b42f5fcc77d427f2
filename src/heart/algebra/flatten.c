#include "algebra/flatten.h"
#include <math.h>
#include <stdlib.h>

enum { UNSEEN = -2, BEING_FOLLOWED = -3, MOST_DEPTH = 3000 };

#define TRIAL_DT_MS 0.01

static int flatten_node(struct flattener *, int node);

static const struct variable *variable_at(const struct flattener *f, int variable)
{
	return &f->model->variables.items[variable];
}

static int *node_of_variable(const struct flattener *f, int variable)
{
	return &f->nodes[f->model->graph.nodes.count + variable];
}

/* What a state's stored value is of the file's: 1000 for a V in volts. */
static double magnification(const struct flattener *f, int index)
{
	return index == f->system->voltage && variable_at(f, f->model->states.items[index])->in_volts ? 1000 : 1;
}

void flattener_start(struct flattener *f, struct system *s, const struct model *model, int voltage, struct error *e)
{
	size_t count = model->graph.nodes.count + model->variables.count;

	*s = (struct system){ .state_count = (int)model->states.count, .voltage = voltage, .mv_per_unit = 1 };
	s->states = NEW(struct quantity, s->state_count);
	s->rates = NEW(int, s->state_count);
	*f = (struct flattener){
		.model = model, .system = s, .nodes = NEW(int, count), .heights = NEW(int, count), .e = e
	};
	for (size_t i = 0; i < count; i++)
		f->nodes[i] = UNSEEN;
	for (int i = 0; i < s->state_count; i++) {
		const struct variable *variable = variable_at(f, model->states.items[i]);

		s->states[i] = (struct quantity){ variable->name, magnification(f, i) == 1 ? variable->unit : "mV",
						  number(s, 0) };
		flatten_as(f, model->states.items[i], divide(s, state(s, i), number(s, magnification(f, i))));
	}
	if (model->time != NONE)
		flatten_as(f, model->time, divide(s, input(s, IN_TIME), number(s, model->ms_per_time_unit)));
}

void flattener_end(struct flattener *f)
{
	free(f->nodes);
	free(f->heights);
	free(f->trail.items);
}

void flatten_as(struct flattener *f, int variable, int node)
{
	*node_of_variable(f, variable) = node;
}

bool was_flattened(const struct flattener *f, int variable)
{
	return *node_of_variable(f, variable) != UNSEEN;
}

static int fail_here(const struct flattener *f, const char *cause, const char *name)
{
	const struct variable *user = variable_at(f, f->trail.items[f->trail.count - 1]);

	return model_fail(f->model, user->line, f->e, "%s %s", name ? name : user->name, cause);
}

static int fail_on_cycle(const struct flattener *f, int variable)
{
	struct buffer path = { 0 };
	size_t first = f->trail.count - 1;

	while (first > 0 && f->trail.items[first] != variable)
		first--;
	for (size_t i = first; i < f->trail.count; i++)
		buffer_printf(&path, "%s -> ", variable_at(f, f->trail.items[i])->name);
	model_fail(f->model, variable_at(f, variable)->line, f->e, "cycle: %s%s", path.data,
		   variable_at(f, variable)->name);
	buffer_free(&path);
	return -1;
}

/* One of a variable's equations. */
static int follow(struct flattener *f, int variable, int equation)
{
	PUSH(&f->trail, variable);

	int node = flatten_node(f, equation);

	f->trail.count--;
	return node;
}

static int flatten_rate(struct flattener *f, int variable)
{
	const struct variable *named = variable_at(f, variable), *owner = variable_at(f, named->owner);
	struct system *s = f->system;

	if (owner->rate == NONE)
		return fail_here(f, "has no derivative: it is not a state", named->name);

	/* Another name for a state is a multiple of it. */
	int rate = follow(f, named->owner, owner->rate), owner_value = *node_of_variable(f, named->owner);

	return rate < 0 ? -1 : multiply(s, rate, derivative(s, flatten_variable(f, variable), owner_value));
}

static int flatten_operation(struct flattener *f, int node, struct expr_node n)
{
	for (int k = 0; k < expr_arity(n.op); k++) {
		int operand = n.operand[k];

		if ((n.operand[k] = flatten_node(f, operand)) < 0)
			return -1;
		f->heights[node] = (int)fmax(f->heights[node], f->heights[operand] + 1);
	}
	return apply(f->system, n.op, n.operand);
}

static int flatten_reference(struct flattener *f, int node, int index)
{
	const struct variable *variable = variable_at(f, index / 2);
	int equation = index % 2 ? variable_at(f, variable->owner)->rate : variable->value;
	int result = index % 2 ? flatten_rate(f, index / 2) : flatten_variable(f, index / 2);

	f->heights[node] = equation == NONE ? 0 : f->heights[equation];
	return result;
}

static int flatten_node(struct flattener *f, int node)
{
	struct expr_node n = f->model->graph.nodes.items[node];

	if (f->nodes[node] == BEING_FOLLOWED)
		return fail_on_cycle(f, n.operand[0] / 2);
	if (f->nodes[node] != UNSEEN)
		return f->nodes[node];
	if (++f->depth > MOST_DEPTH)
		return fail_here(f, "is at the end of too long a chain of operations", NULL);

	/* A cycle is caught at a variable, so that it can be named; one through derivatives alone is caught here. */
	f->nodes[node] = n.op == EXPR_INPUT && n.operand[0] % 2 ? BEING_FOLLOWED : UNSEEN;
	f->nodes[node] = n.op == EXPR_NUMBER  ? number(f->system, n.number)
			 : n.op == EXPR_INPUT ? flatten_reference(f, node, n.operand[0])
					      : flatten_operation(f, node, n);
	f->depth--;
	if (f->nodes[node] >= 0 && f->heights[node] > MOST_DEPTH)
		return fail_here(f, "is at the end of too long a chain of operations", NULL);
	return f->nodes[node];
}

int flatten_variable(struct flattener *f, int variable)
{
	const struct variable *v = variable_at(f, variable);
	struct system *s = f->system;
	int *node = node_of_variable(f, variable);

	if (*node != UNSEEN)
		return *node == BEING_FOLLOWED ? fail_on_cycle(f, variable) : *node;
	if (v->value == NONE)
		return model_fail(f->model, v->line, f->e, "%s has no value", v->name);
	*node = BEING_FOLLOWED;
	*node = follow(f, variable, v->value);
	if (*node < 0 || v->owner != variable)
		return *node;

	struct quantity quantity = { v->name, v->unit, *node };

	if (!is_constant(s, *node)) {
		PUSH(&s->outputs, quantity);
		return *node;
	}
	PUSH(&s->parameters, quantity);
	return *node = input(s, system_input_count(s) - 1);
}

int flatten_states(struct flattener *f)
{
	struct system *s = f->system;

	for (int i = 0; i < s->state_count; i++) {
		int variable = f->model->states.items[i];
		const struct variable *v = variable_at(f, variable);
		int rate = follow(f, variable, v->rate), initial = rate < 0 ? -1 : follow(f, variable, v->initial);

		if (initial < 0)
			return -1;
		if (!is_constant(s, initial))
			return model_fail(f->model, v->line, f->e, "the initial value of %s is not constant", v->name);
		s->rates[i] = multiply(s, rate, number(s, magnification(f, i)));
		s->states[i].node = multiply(s, initial, number(s, magnification(f, i)));
	}
	return 0;
}

void set_defaults(struct system *s)
{
	s->defaults = NEW(double, system_input_count(s));
	s->defaults[IN_DT] = TRIAL_DT_MS;
	for (size_t i = 0; i < s->parameters.count; i++)
		s->defaults[IN_STATES + s->state_count + i] = default_value(s, s->parameters.items[i].node);
	for (int i = 0; i < s->state_count; i++)
		s->defaults[IN_STATES + i] = default_value(s, s->states[i].node);
}
