/* Nodes as C statements.  Nothing from a model's file but numbers gets into them. */
#pragma once
#include "algebra/algebra.h"

enum dialect {
	PLAIN_C,     /* doubles and libm */
	HOT_KERNEL,  /* the words of kernel/prelude.h */
	RARE_KERNEL, /* the same, with calls in place of inlined functions */
};

/* One function's body.  Each node becomes a statement when it is first needed. */
struct emitter {
	struct system *s;
	struct buffer *out;
	enum dialect dialect;
	char **names; /* of each node that has one so far */
	int *uses;
	int node_count;
};

struct emitter emitter_new(struct system *, struct buffer *out, enum dialect, const int *roots, int count);
void emitter_free(struct emitter *);

/* Say what stands for a node, such as an input. */
void emit_as(struct emitter *, int node, const char *format, ...) PRINTF_LIKE(3);

/* Write whatever the node still needs, and return an expression for it that lasts as long as the emitter. */
const char *emit(struct emitter *, int node);

/* The same, but a condition comes as the number 1 or 0. */
const char *emit_number(struct emitter *, int node);

void put_literal(struct buffer *, double value);
void put_string(struct buffer *, const char *text);
