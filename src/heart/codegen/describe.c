/* The part of a header that does not depend on the method: names, units, and the equations in plain C. */
#include "codegen/emit.h"
#include "codegen/generate.h"
#include <inttypes.h>
#include <stdlib.h>

static struct emitter start_function(struct buffer *out, struct system *s, const char *signature)
{
	struct emitter em = emitter_new(s, out, PLAIN_C, NULL, 0);

	buffer_printf(out, "\nRARELY_RUN %s\n{\n\t(void)values;\n", signature);
	for (int i = IN_STATES; i < system_input_count(s); i++)
		emit_as(&em, input(s, i), "values[%d]", i - IN_STATES);
	return em;
}

static void end_function(struct emitter *em)
{
	buffer_puts(em->out, "}\n");
	emitter_free(em);
}

static void put_names(struct buffer *out, const struct quantity *quantities, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		buffer_puts(out, "\t{ ");
		put_string(out, quantities[i].name);
		buffer_puts(out, ", ");
		put_string(out, quantities[i].unit);
		buffer_puts(out, " },\n");
	}
}

/* Parameters come first, each after those that it needs: an initial value may use them. */
static void write_resolve(struct buffer *out, struct system *s)
{
	struct emitter em =
		start_function(out, s, "void cell_resolve(const struct cell_change *changes, double *values)");
	int count = system_input_count(s) - IN_STATES;

	for (int k = 0; k < count; k++) {
		int i = (k + s->state_count) % count;
		const char *own = emit(&em, i < s->state_count ? s->states[i].node : s->parameters.items[k].node);

		buffer_printf(out, "\tvalues[%d] = changed(changes[%d], %s);\n", i, i, own);
	}
	end_function(&em);
}

static void write_gain(struct buffer *out, struct system *s)
{
	int gain = s->stimulus ? s->gain : number(s, 1);
	struct emitter em = start_function(out, s, "double cell_stimulus_gain(const double *values)");
	const char *text = emit(&em, gain);

	buffer_printf(out, "\treturn %s;\n", text);
	end_function(&em);
}

static void write_observe(struct buffer *out, struct system *s, const struct analysis *a)
{
	struct emitter em = start_function(
		out, s, "void cell_observe(const double *values, double time_ms, double stimulus, double *results)");
	int outputs = (int)s->outputs.count, n = s->state_count;

	buffer_puts(out, "\t(void)time_ms, (void)stimulus;\n");
	emit_as(&em, input(s, IN_TIME), "time_ms");
	emit_as(&em, input(s, IN_STIMULUS), "stimulus");
	for (int i = 0; i < outputs + 2 * n; i++) {
		int k = i - outputs;
		const char *text = emit(&em, k < 0   ? s->outputs.items[i].node
					     : k < n ? s->rates[k]
						     : a->jacobian[(k - n) * (n + 1)]);

		buffer_printf(out, "\tresults[%d] = %s;\n", i, text);
	}
	end_function(&em);
}

static void put_literals(struct buffer *out, const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		put_literal(out, values[i]);
		buffer_puts(out, ", ");
	}
}

void write_description(struct buffer *out, struct system *s, const struct analysis *a, const char *name, uint64_t hash)
{
	const struct cell_protocol *own = &s->protocol;

	buffer_puts(out, "\n#ifdef CELL_MODEL\nstatic const struct cell_variable cell_variables[] = {\n");
	put_names(out, s->states, s->state_count);
	put_names(out, s->parameters.items, s->parameters.count);
	put_names(out, s->outputs.items, s->outputs.count);
	buffer_puts(out, "};\n");
	write_resolve(out, s);
	write_gain(out, s);
	write_observe(out, s, a);
	buffer_puts(out, "\nconst struct cell_model CELL_MODEL = {\n\t");
	put_string(out, name);
	buffer_printf(out, ", 0x%" PRIx64 "u, %d, %zu, %zu, cell_variables, %d,\n\t", hash, s->state_count,
		      s->parameters.count, s->outputs.count, s->voltage);
	put_literals(out, (double[]){ s->mv_per_unit, s->mv_at_zero }, 2);
	if (s->stimulus)
		put_string(out, s->stimulus);
	buffer_puts(out, s->stimulus ? ",\n\t{ " : "NULL,\n\t{ ");
	put_literals(out, (double[]){ s->stimulus ? own->level : 0, own->start_ms, own->pulse_ms, own->bcl_ms }, 4);
	buffer_puts(out, "},\n\tcell_resolve, cell_stimulus_gain, cell_observe,\n};\n#endif\n\n");
}
