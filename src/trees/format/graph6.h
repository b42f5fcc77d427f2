/* McKay's sparse6 and graph6, as nauty reads and writes them: six bits to a character, one graph to a line. */
#pragma once
#include "shape/tree.h"
#include <stdint.h>

enum { SIXBIT_BIAS = 63, GRAPH6_ORDER_MAX = 50000 };

/* Either format, in any labelling.  The text is one graph, with nothing around it. */
int graph6_parse(const char *text, size_t size, struct tree *, struct error *e);

/* These keep the labelling, and write no newline. */
void sparse6_put(const struct tree *, struct buffer *);
int graph6_put(const struct tree *, struct buffer *, struct error *e);

/* For writing the sparse6 of an ascending tree in parts. */
struct sixbit_pen {
	char *at;
	uint64_t bits;
	int held; /* bits not yet written: fewer than six */
};

/* The most characters that a tree needs; the bits that each vertex of an ascending one takes. */
size_t sparse6_room(int order);
int sparse6_group_bits(int order);

struct sixbit_pen sparse6_begin(char *at, int order);
void sparse6_put_parents(struct sixbit_pen *, const struct tree *, int from, int to);

/* Pads the last character; returns the end. */
char *sparse6_end(struct sixbit_pen *);
