#include "run/options.h"

#include "base/duration.h"
#include "problem/declare.h"

enum method_name { METHOD_AUTO, METHOD_GA, METHOD_NSGA2, METHOD_DE, METHOD_CMAES, METHOD_RACE };
#define METHOD_NAMES "auto|ga|nsga2|de|cmaes|race"

/* Variables keep the order in which they are given, so the two options share one list. */
struct declaration {
	const char *text;
	bool is_table;
};
static ARRAY(struct declaration) declarations;

static int note_declaration(void *is_table, const char *text, struct error *e)
{
	(void)e;
	PUSH(&declarations, (struct declaration){ alloc_text(text), is_table != NULL });
	return 0;
}

static void declare_all(struct problem *problem)
{
	struct error e;

	for (size_t k = 0; k < declarations.count; k++) {
		const struct declaration *d = &declarations.items[k];

		if (d->is_table && declare_table(problem, d->text, &e) < 0)
			cli_die(&e);
		if (!d->is_table && declare_variable(problem, d->text, &e) < 0)
			cli_usage("--var %s: %s", d->text, e.text);
	}
	if (!problem->n)
		cli_usage("there are no variables: give --var or --vars");
}

static void check_combinations(const struct options *o)
{
	static const char *const clashes[][2] = {
		{ "worker", "copy" },          { "worker", "template" },     { "worker", "instructions" },
		{ "worker", "observed" },      { "observed", "constraint" }, { "observed", "constraints" },
		{ "filter", "filter-worker" }, { "ship", "copy" },           { "ship", "template" },
		{ "ship", "instructions" },
	};
	static const char *const needs[][2] = { { "metric", "observed" },
						{ "constraint", "objective" },
						{ "batch", "sync" } };
	const struct evaluator_options *v = &o->evaluator;
	struct error e;

	if (relay_check(&o->relay, o->gpus, &e))
		cli_usage("%s", e.text);
	for (size_t k = 0; k < COUNT_OF(clashes); k++)
		if (cli_given(clashes[k][0]) && cli_given(clashes[k][1]))
			cli_usage("--%s does not go with --%s", clashes[k][0], clashes[k][1]);
	for (size_t k = 0; k < COUNT_OF(needs); k++)
		if (cli_given(needs[k][0]) && !cli_given(needs[k][1]))
			cli_usage("--%s needs --%s", needs[k][0], needs[k][1]);
	if (v->observed && o->problem.maximize && v->metric == METRIC_RMSE)
		cli_usage("--maximize does not go with --metric rmse");
}

static const char **parse(struct options *o, int argc, char **argv)
{
	struct evaluator_options *v = &o->evaluator;
	// clang-format off
	const struct opt table[] = {
		OPT_CALL(0, "var", "NAME=RANGE", note_declaration, NULL,
			 "Add a variable: LOW:HIGH, LOW:HIGH:log, LOW:HIGH:int, or labels between commas."),
		OPT_CALL(0, "vars", "FILE", note_declaration, o, "Add the variables of a table: name, low, high, kind, labels."),
		OPT_INTEGER(0, "objectives", "N", &o->objectives, 1, MAX_OBJECTIVES, "How many objectives the evaluator prints."),
		OPT_INTEGER(0, "constraints", "N", &o->constraints, 0, MAX_CONSTRAINTS,
			    "How many constraints follow them; each must be at most 0."),
		OPT_FLAG(0, "maximize|maximise", &o->problem.maximize, "Maximise the objectives."),
		OPT_FLAG(0, "noisy", &o->problem.noisy, "The same point gives different results."),
		OPT_LIST(0, "objective", "COLUMN", &v->objective_columns, "The evaluator prints a table; this column is an objective."),
		OPT_LIST(0, "constraint", "COLUMN", &v->constraint_columns, "This column is a constraint."),
		OPT_TEXT(0, "observed", "FILE", &v->observed, "Score the evaluator's table against these measurements."),
		OPT_CHOICE(0, "metric", METRIC_NAMES, &v->metric, "The score; nse and kge are maximised."),
		OPT_FLAG(0, "worker", &v->worker, "The evaluator stays running, and answers each line of values with a line."),
		OPT_TEXT(0, "copy", "DIR", &v->copy, "Run each evaluation in a private copy of DIR."),
		OPT_LIST(0, "template", "FILE[=INPUT]", &v->templates, "Write the evaluator's INPUT from this template."),
		OPT_LIST(0, "instructions", "FILE[=OUTPUT]", &v->instructions, "Read the evaluator's OUTPUT by these PEST instructions."),
		OPT_INTEGER('j', "jobs", "N", &o->slots, 1, 4096, "Run N evaluations at once on each rank (default: its share of the CPUs)."),
		OPT_FLAG(0, "gpus", &o->gpus, "Give each slot a GPU of its own."),
		OPT_RELAY(&o->relay),
		OPT_CALL(0, "timeout", "TIME", read_duration, &o->timeout_s, "End an evaluation after TIME: seconds, or as in 1h30m."),
		OPT_INTEGER(0, "retries", "N", &o->tries, 0, 1000, "Try a failing evaluation N times in all."),
		OPT_INTEGER(0, "budget", "N", &o->budget, 1, 1e9, "Stop after N evaluations, those in the log included."),
		OPT_CALL(0, "time", "TIME", read_duration, &o->time_s, "Stop after TIME."),
		OPT_REAL(0, "target", "VALUE", &o->target, -1e308, 1e308, "Stop at a feasible point as good as this."),
		OPT_INTEGER(0, "stagnation", "N", &o->stagnation, 1, 1e9, "Stop after N evaluations with no improvement."),
		OPT_CHOICE(0, "method", METHOD_NAMES, &o->method, "The algorithm."),
		OPT_INTEGER(0, "population", "N", &o->population, 4, 100000, "The method's population, or its number of starts."),
		OPT_INTEGER(0, "islands", "N", &o->islands, 1, 256, "Run N copies of the method, with migration."),
		OPT_TEXT(0, "start", "FILE", &o->start, "Evaluate the points of this table first."),
		OPT_TEXT(0, "filter", "COMMAND", &o->filter, "Evaluate only points that this cheap command passes."),
		OPT_TEXT(0, "filter-worker", "COMMAND", &o->filter_worker, "The same, for a filter that stays running."),
		OPT_FLAG(0, "sync", &o->sync, "Work in batches, so that a seed always gives the same run."),
		OPT_INTEGER(0, "batch", "N", &o->batch, 1, 100000, "Points in a batch (default: a generation, or the slots and at least 8)."),
		OPT_SEED(&o->seed),
		OPT_TEXT(0, "log", "FILE", &o->log, "Append each evaluation to FILE, and resume from it."),
		OPT_OUTPUT(&o->output),
		OPT_TEXT(0, "plot", "FILE", &o->plot, "Draw the convergence, or the front, as SVG."),
		{ 0 },
	};
	// clang-format on
	const struct cli cli = { "optimise the inputs of any program", "-- command [argument ...]", table, 1, -1,
				 .operands_end_options = true };

	return (const char **)cli_parse(&cli, argc, argv);
}

void options_parse(struct options *o, int argc, char **argv)
{
	*o = (struct options){ .objectives = 1, .budget = 500, .islands = 1, .tries = 1, .seed = 1, .target = NAN };
	o->evaluator.words = parse(o, argc, argv);
	check_combinations(o);
	/* No result is of use to a search that has ended. */
	o->relay.centralised = true;
	declare_all(&o->problem);
	o->problem.objectives = (size_t)o->objectives;
	o->problem.constraints = (size_t)o->constraints;
}

static void check_settled(const struct options *o)
{
	const struct problem *problem = &o->problem;

	if (cli_given("objectives") && (size_t)o->objectives != problem->objectives)
		cli_usage("--objectives does not match the %zu columns that are scored", problem->objectives);
	if (cli_given("constraints") && (size_t)o->constraints != problem->constraints)
		cli_usage("with --objective, name each constraint's column with --constraint");
	if (problem->objectives > 1 && !isnan(o->target))
		cli_usage("--target is for one objective");
	if (problem->objectives > 1 && o->method != METHOD_AUTO && o->method != METHOD_GA && o->method != METHOD_NSGA2)
		cli_usage("this --method is for one objective: use auto or nsga2");
}

method_maker *options_method(const struct options *o)
{
	static method_maker *const named[] = { [METHOD_GA] = genetic_create,
					       [METHOD_NSGA2] = genetic_create,
					       [METHOD_DE] = differential_create,
					       [METHOD_CMAES] = cmaes_create,
					       [METHOD_RACE] = race_create };
	const struct problem *problem = &o->problem;
	size_t continuous = 0, ordered = 0;

	check_settled(o);
	for (size_t i = 0; i < problem->n; i++) {
		continuous += !problem->variables[i].levels;
		ordered += variable_is_ordered(&problem->variables[i]);
	}
	if (!ordered && (o->method == METHOD_CMAES || o->method == METHOD_RACE))
		cli_usage("this --method needs a variable that is not a category");
	if (o->method != METHOD_AUTO)
		return named[o->method];
	return problem_outputs(problem) == 1 && continuous ? assisted_cmaes_create : portfolio_create;
}
