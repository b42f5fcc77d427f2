#include "codegen/generate.h"
#include "base/text.h"
#include "model/embedded.h"
#include <stdlib.h>
#include <string.h>

#define INCLUDE "#include \""

static const char preamble[] =
	"/*\n"
	" * A cell model, written by cellgen " SCALEUTILS_VERSION
	".  It compiles as GNU C and as CUDA: see cellgen(1).\n"
	" * KERNEL_FLOAT asks for mixed precision; CELL_EXPORT and CELL_MODEL name the tables to export.\n"
	" */\n";

/* Append one of our files, with those that it includes in place, each once. */
static void put_file(struct buffer *out, struct map *seen, const char *name)
{
	size_t count = seen->count;

	if (map_add(seen, name, strlen(name)) < count)
		return;
	for (const char *line = embedded_file(name); *line; line += strcspn(line, "\n") + 1) {
		const char *start = text_starts(line, INCLUDE) ? line + strlen(INCLUDE) : "";
		char *included = alloc_printf("%.*s", (int)strcspn(start, "\""), start);

		/* The launch macro stays apart, because the tests' CPU shim comes with it. */
		if (embedded_file(included) && !text_starts(included, "par/"))
			put_file(out, seen, included);
		else if (!text_starts(line, "#pragma once"))
			buffer_append(out, line, strcspn(line, "\n") + 1);
		free(included);
	}
}

static const char *treatment(const struct traits *traits, enum method method)
{
	if (method == METHOD_BLOCK && traits->implicit)
		return "implicit";
	return method > METHOD_RL || (method != METHOD_FE && traits->gate) ? "exponential" : "euler";
}

static void write_report(struct buffer *out, const struct system *s, const struct analysis *a, const struct plan *plan)
{
	buffer_puts(out, "state\tstep\tstorage\tfastest_per_ms\n");
	for (int i = 0; i < s->state_count; i++)
		buffer_printf(out, "%s\t%s\t%s\t%.3g\n", s->states[i].name, treatment(&a->states[i], plan->method),
			      plan->needs_double  ? "double"
			      : a->states[i].slow ? "pair"
						  : "float",
			      a->states[i].fastest_per_ms);
}

/* Of the equations themselves, so that layout, comments and line ends do not count. */
static uint64_t fingerprint(const struct system *s)
{
	struct program rates = program_new(s, s->rates, s->state_count);
	uint64_t hash = hash_bytes(0, rates.graph.nodes.items, rates.graph.nodes.count * sizeof(struct expr_node));

	hash = hash_bytes(hash, rates.roots, s->state_count * sizeof *rates.roots);
	program_free(&rates);
	return hash_bytes(hash, s->defaults, system_input_count(s) * sizeof *s->defaults);
}

static void write_header(struct buffer *out, struct buffer *report, struct system *s, enum method method,
			 const char *name)
{
	uint64_t hash = fingerprint(s);
	struct analysis analysis = analyse(s);
	struct plan plan = plan_new(s, &analysis, method);
	struct map seen = { 0 };

	buffer_puts(out, preamble);
	if (plan.needs_double)
		buffer_puts(out, "#undef KERNEL_FLOAT /* float would harm this model */\n");
	put_file(out, &seen, "kernel/lookup.h");
	write_kernel(out, s, &analysis, &plan);
	write_description(out, s, &analysis, name, hash);
	put_file(out, &seen, "kernel/export.h");
	if (report)
		write_report(report, s, &analysis, &plan);
	map_free(&seen);
	plan_free(&plan);
	analysis_free(&analysis);
}

int generate_header(const struct recipe *recipe, struct buffer *header, struct buffer *report, struct error *e)
{
	struct model model;
	struct system system = { 0 };
	int status = model_read(&model, recipe->source, e);

	if (status == 0)
		status = system_build(&system, &model, recipe->stimulus, recipe->voltage, e);
	if (status == 0)
		write_header(header, report, &system, recipe->method, model.name ? model.name : "model");
	system_free(&system);
	model_free(&model);
	return status;
}
