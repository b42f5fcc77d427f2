#include "codegen/emit.h"
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* @A, @B and @C stand for the operands, and @F for the prefix of a function that has two forms. */
static const struct {
	const char *plain, *kernel;
} patterns[] = {
	[EXPR_NEGATE] = { "-@A", "-@A" },
	[EXPR_NOT] = { "!@A", "@A == 0" },
	[EXPR_ABS] = { "fabs(@A)", "kernel_abs(@A)" },
	[EXPR_FLOOR] = { "floor(@A)", "cell_floor(@A)" },
	[EXPR_SQRT] = { "sqrt(@A)", "kernel_sqrt(@A)" },
	[EXPR_EXP] = { "exp(@A)", "@F_exp(@A)" },
	[EXPR_EXPREL] = { "exprel(@A)", "@F_exprel(@A)" },
	[EXPR_LOG] = { "log(@A)", "@F_log(@A)" },
	[EXPR_SIN] = { "sin(@A)", "cell_sin(@A)" },
	[EXPR_COS] = { "cos(@A)", "cell_cos(@A)" },
	[EXPR_TAN] = { "tan(@A)", "cell_tan(@A)" },
	[EXPR_ASIN] = { "asin(@A)", "cell_asin(@A)" },
	[EXPR_ACOS] = { "acos(@A)", "cell_acos(@A)" },
	[EXPR_ATAN] = { "atan(@A)", "cell_atan(@A)" },
	[EXPR_TANH] = { "tanh(@A)", NULL },
	[EXPR_ADD] = { "@A + @B", "@A + @B" },
	[EXPR_SUBTRACT] = { "@A - @B", "@A - @B" },
	[EXPR_MULTIPLY] = { "@A * @B", "@A * @B" },
	[EXPR_DIVIDE] = { "@A / @B", "@A / @B" },
	[EXPR_POWER] = { "pow(@A, @B)", NULL },
	[EXPR_LESS] = { "@A < @B", "@A < @B" },
	[EXPR_AT_MOST] = { "@A <= @B", "@A <= @B" },
	[EXPR_EQUAL] = { "@A == @B", "@A == @B" },
	[EXPR_AND] = { "@A && @B", "@A & @B" },
	[EXPR_OR] = { "@A || @B", "@A | @B" },
	[EXPR_IF] = { "@A ? @B : @C", "SELECT(@A, @B, @C)" },
};

void put_literal(struct buffer *out, double value)
{
	if (!isfinite(value))
		buffer_puts(out, isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "(-INFINITY)");
	else if (value == floor(value) && fabs(value) < 1e15)
		buffer_printf(out, signbit(value) ? "(%.1f)" : "%.1f", value);
	else
		buffer_printf(out, value < 0 ? "(%.17e)" : "%.17e", value);
}

void put_string(struct buffer *out, const char *text)
{
	buffer_putc(out, '"');
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		buffer_printf(out, *c < 128 && (isalnum(*c) || strchr("_.-^ ", *c)) ? "%c" : "\\%03o", *c);
	buffer_putc(out, '"');
}

struct emitter emitter_new(struct system *s, struct buffer *out, enum dialect dialect, const int *roots, int count)
{
	/* Every input gets its node now, so that the graph does not outgrow the arrays. */
	for (int i = 0; i < system_input_count(s); i++)
		input(s, i);

	int node_count = (int)s->graph.nodes.count;

	return (struct emitter){
		s, out, dialect, NEW(char *, 2 * node_count), expr_count_uses(&s->graph, roots, count), node_count
	};
}

void emitter_free(struct emitter *em)
{
	for (int i = 0; i < 2 * em->node_count; i++)
		free(em->names[i]);
	free(em->names);
	free(em->uses);
}

void emit_as(struct emitter *em, int node, const char *format, ...)
{
	char text[64];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	free(em->names[node]);
	em->names[node] = alloc_text(text);
}

static bool is_truth(struct emitter *em, int node)
{
	return is_condition(em->s, node) && !is_constant(em->s, node);
}

/* In a kernel, numbers and truths are different types.  The second half of `names` holds each node as the other. */
static const char *emit_typed(struct emitter *em, int node, bool as_truth)
{
	const char *name = emit(em, node);
	char **converted = &em->names[em->node_count + node];

	if (em->dialect == PLAIN_C || is_truth(em, node) == as_truth)
		return name;
	if (!*converted)
		*converted = alloc_printf(as_truth ? "(%s != N(0))" : "SELECT(%s, N(1), N(0))", name);
	return *converted;
}

const char *emit_number(struct emitter *em, int node)
{
	return emit_typed(em, node, false);
}

static bool can_fuse(const struct emitter *em, int node)
{
	return em->dialect != PLAIN_C && node_at(em->s, node).op == EXPR_MULTIPLY && em->uses[node] == 1 &&
	       !em->names[node];
}

/* Turn a sum with a product in it into a multiply-add of three operands, and return its pattern; else NULL. */
static const char *fuse(const struct emitter *em, struct expr_node *n)
{
	if (n->op != EXPR_ADD && n->op != EXPR_SUBTRACT)
		return NULL;

	int product = can_fuse(em, n->operand[1]) ? 1 : can_fuse(em, n->operand[0]) ? 0 : NONE;

	if (product == NONE)
		return NULL;

	struct expr_node factors = node_at(em->s, n->operand[product]);

	n->operand[0] = n->operand[!product];
	n->operand[1] = factors.operand[0];
	n->operand[2] = factors.operand[1];
	return n->op == EXPR_ADD ? "MAD(@B, @C, @A)" : product ? "MAD(-@B, @C, @A)" : "MAD(@B, @C, -@A)";
}

static void emit_statement(struct emitter *em, int node)
{
	struct expr_node n = node_at(em->s, node);
	const char *fused = fuse(em, &n), *operands[3] = { 0 };
	const char *pattern = fused ? fused : em->dialect == PLAIN_C ? patterns[n.op].plain : patterns[n.op].kernel;

	for (int k = 0; k < (fused ? 3 : expr_arity(n.op)); k++) {
		bool logical = n.op == EXPR_NOT || n.op == EXPR_AND || n.op == EXPR_OR || (n.op == EXPR_IF && k == 0);

		operands[k] = emit_typed(em, n.operand[k], logical);
	}
	emit_as(em, node, "t%d", node);
	buffer_printf(em->out, "\tconst %s t%d = ",
		      em->dialect == PLAIN_C ? "double"
		      : is_truth(em, node)   ? "truth"
					     : "real",
		      node);
	for (const char *c = pattern; *c; c++) {
		if (*c != '@')
			buffer_putc(em->out, *c);
		else if (*++c == 'F')
			buffer_puts(em->out, em->dialect == HOT_KERNEL ? "cell" : "rare");
		else
			buffer_puts(em->out, operands[*c - 'A']);
	}
	buffer_puts(em->out, ";\n");
}

const char *emit(struct emitter *em, int node)
{
	if (em->names[node])
		return em->names[node];
	if (node_at(em->s, node).op == EXPR_NUMBER) {
		struct buffer literal = { 0 };

		put_literal(&literal, node_at(em->s, node).number);
		emit_as(em, node, em->dialect == PLAIN_C ? "%s" : "N(%s)", literal.data);
		buffer_free(&literal);
	} else {
		emit_statement(em, node);
	}
	return em->names[node];
}
