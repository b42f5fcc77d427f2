/* The part of a header that steps a cell: its constants, its functions of V, and the step itself. */
#include "codegen/emit.h"
#include "codegen/generate.h"
#include <stdlib.h>

static const char *const column_functions[] = { "cell_columns", "cell_mid_columns" };
static const char *const column_counts[] = { "CELL_COLUMNS", "CELL_MID_COLUMNS" };

struct writer {
	struct buffer *out;
	struct system *s;
	const struct analysis *analysis;
	const struct plan *plan;
	int *results;        /* for each state its next value, or its change if it is slow; then V at the midpoint */
	node_list constants; /* the first is the number of the table */
	int table_constant_count;
};

static bool is_listed(const node_list *list, int node)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == node)
			return true;
	return false;
}

static void list_constant(struct writer *w, int node)
{
	if (is_constant(w->s, node) && node_at(w->s, node).op != EXPR_NUMBER && !is_listed(&w->constants, node))
		PUSH(&w->constants, node);
}

/* The greatest constant parts of the roots are worked out once, in double. */
static void list_constants(struct writer *w, const int *roots, size_t count)
{
	int *uses = expr_count_uses(&w->s->graph, roots, (int)count);

	for (int node = 0; node < (int)w->s->graph.nodes.count; node++)
		for (int k = 0; uses[node] && !is_constant(w->s, node) && k < expr_arity(node_at(w->s, node).op); k++)
			list_constant(w, node_at(w->s, node).operand[k]);
	for (size_t i = 0; i < count; i++)
		list_constant(w, roots[i]);
	free(uses);
}

static int slot_of(const struct system *s, int i)
{
	return i - (i > s->voltage);
}

/* Residues follow the states; for i = state_count, this is the number of slots. */
static int residue_slot_of(const struct writer *w, int i)
{
	int slot = w->s->state_count - 1;

	for (int j = 0; j < i; j++)
		slot += w->analysis->states[j].slow;
	return slot;
}

static void write_sizes(const struct writer *w)
{
	const struct plan *plan = w->plan;
	int n = w->s->state_count;

	buffer_printf(w->out, "\n#define CELL_METHOD \"%s\"\n#define CELL_STABLE_DT_MS ", method_names[plan->method]);
	put_literal(w->out, method_stable_dt_ms(w->s, w->analysis, plan->method));
	buffer_printf(w->out, "\n#define CELL_SLOTS BY_PRECISION(%d, %d)\n", residue_slot_of(w, n), n - 1);
	buffer_printf(w->out, "#define CELL_CONSTANTS %zu\n#define CELL_TABLE_CONSTANTS %d\n", w->constants.count,
		      w->table_constant_count);
	for (int stage = 0; stage < 2; stage++)
		buffer_printf(w->out, "#define %s %zu\n", column_counts[stage], plan->columns[stage].count);
	buffer_puts(w->out, "#define CELL_TABLE_SIZE (TABLE_SIZE(CELL_COLUMNS) + TABLE_SIZE(CELL_MID_COLUMNS))\n\n"
			    "static const int cell_residue_slot[] __attribute__((unused)) = {\n");
	for (int i = 0; i < n; i++)
		buffer_printf(w->out, "\tBY_PRECISION(%d, -1),\n",
			      w->analysis->states[i].slow ? residue_slot_of(w, i) : -1);
	buffer_puts(w->out, "};\n");
}

static void write_derive(const struct writer *w)
{
	struct emitter em = emitter_new(w->s, w->out, PLAIN_C, NULL, 0);

	buffer_puts(
		w->out,
		"\n#ifndef __cplusplus\nRARELY_RUN void cell_derive(const double *values, double dt_ms, double *k)\n{\n"
		"\t(void)values, (void)dt_ms;\n");
	emit_as(&em, input(w->s, IN_DT), "dt_ms");
	for (int i = IN_STATES; i < system_input_count(w->s); i++)
		emit_as(&em, input(w->s, i), "values[%d]", i - IN_STATES);
	for (size_t i = 0; i < w->constants.count; i++) {
		const char *text = emit(&em, w->constants.items[i]);

		buffer_printf(w->out, "\tk[%zu] = %s;\n", i, text);
	}
	buffer_puts(w->out, "}\n#endif\n");
	emitter_free(&em);
}

static struct emitter kernel_emitter(const struct writer *w, enum dialect dialect, const int *roots, size_t count)
{
	struct emitter em = emitter_new(w->s, w->out, dialect, roots, (int)count);

	for (size_t i = 1; i < w->constants.count; i++)
		emit_as(&em, w->constants.items[i], "k[%zu]", i);
	emit_as(&em, state(w->s, w->s->voltage), "v");
	return em;
}

static void write_columns(const struct writer *w, int stage)
{
	const node_list *columns = &w->plan->columns[stage];
	struct emitter em = kernel_emitter(w, RARE_KERNEL, columns->items, columns->count);

	buffer_printf(
		w->out,
		"\nOUT_OF_LINE void %s(real v, const real *k, real *columns)\n{\n\t(void)v, (void)k, (void)columns;\n",
		column_functions[stage]);
	emit_as(&em, input(w->s, IN_MID_VOLTAGE), "v");
	for (size_t i = 0; i < columns->count; i++) {
		const char *text = emit(&em, columns->items[i]);

		buffer_printf(w->out, "\tcolumns[%zu] = %s;\n", i, text);
	}
	buffer_puts(w->out, "}\n");
	emitter_free(&em);
}

static void write_lookup(const struct writer *w, struct emitter *em, int stage, const char *voltage)
{
	const node_list *columns = &w->plan->columns[stage];
	const char *count = column_counts[stage];

	if (!columns->count)
		return;
	buffer_printf(w->out, "\treal c%d[PADDED(%s)], spare%d[PADDED(%s)];\n", stage, count, stage, count);
	buffer_printf(w->out,
		      "\tconst struct table_place table%d = { tables ? tables + %s : NULL, CELL_TABLE_SIZE };\n", stage,
		      stage ? "TABLE_SIZE(CELL_COLUMNS)" : "0");
	buffer_printf(w->out, "\tlook_up(table%d, %s, %s, k, %s, c%d, spare%d);\n", stage, column_functions[stage],
		      voltage, count, stage, stage);
	for (size_t i = 0; i < columns->count; i++)
		emit_as(em, columns->items[i], "c%d[%zu]", stage, i);
}

/* V's goes to v itself, which is returned. */
static void write_store(const struct writer *w, struct emitter *em, int i)
{
	const char *place = emit(em, state(w->s, i)), *result = emit_number(em, w->results[i]);

	if (w->analysis->states[i].slow)
		buffer_printf(w->out, "\t%s = advance_slowly(%s, %s, y, %d);\n", place, place, result,
			      residue_slot_of(w, i));
	else
		buffer_printf(w->out, "\t%s = %s;\n", place, result);
}

static void write_advance(const struct writer *w)
{
	struct system *s = w->s;
	int n = s->state_count;
	struct emitter em = kernel_emitter(w, HOT_KERNEL, w->results, n + 1);

	buffer_puts(w->out,
		    "\n/* One step: returns the next V.  k holds the constants, and y the cell's first slot. */\n"
		    "CELL_KERNEL real cell_advance(real v, real stimulus, real time_ms, const real *__restrict__ k,\n"
		    "\t\t\t      real *__restrict__ y, const scalar *__restrict__ tables)\n"
		    "{\n\t(void)stimulus, (void)time_ms, (void)k, (void)y, (void)tables;\n");
	emit_as(&em, input(s, IN_TIME), "time_ms");
	emit_as(&em, input(s, IN_STIMULUS), "stimulus");
	for (int i = 0; i < n; i++)
		if (i != s->voltage)
			emit_as(&em, state(s, i), "SLOT(%d)", slot_of(s, i));
	write_lookup(w, &em, 0, "v");

	const char *mid_voltage = emit(&em, w->results[n]);

	emit_as(&em, input(s, IN_MID_VOLTAGE), "%s", mid_voltage);
	write_lookup(w, &em, 1, mid_voltage);

	/* All that reads a state comes before all that writes one. */
	for (int i = 0; i < n; i++)
		emit(&em, w->results[i]);
	for (int i = 0; i < n; i++)
		write_store(w, &em, i);
	buffer_puts(w->out, "\treturn v;\n}\n");
	emitter_free(&em);
}

void write_kernel(struct buffer *out, struct system *s, const struct analysis *analysis, const struct plan *plan)
{
	int n = s->state_count;
	struct writer w = { out, s, analysis, plan, alloc_copy(plan->increments, n + 1, sizeof(int)), { 0 }, 0 };

	for (int i = 0; i < n; i++)
		if (!analysis->states[i].slow)
			w.results[i] = expr_binary(&s->graph, EXPR_ADD, state(s, i), w.results[i]);
	PUSH(&w.constants, number(s, 0));
	for (int stage = 0; stage < 2; stage++)
		list_constants(&w, plan->columns[stage].items, plan->columns[stage].count);
	w.table_constant_count = (int)w.constants.count - 1;
	list_constants(&w, w.results, n + 1);
	write_sizes(&w);
	write_derive(&w);
	write_columns(&w, 0);
	write_columns(&w, 1);
	write_advance(&w);
	free(w.results);
	free(w.constants.items);
}
