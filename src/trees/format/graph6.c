#include "format/graph6.h"
#include <endian.h>
#include <string.h>
#include <sys/param.h>

enum { SHORT_ORDER_MAX = 62, LONG_ORDER_MARK = 63 };

int sparse6_group_bits(int order)
{
	return order > 1 ? 33 - __builtin_clz(order - 1) : 1;
}

size_t sparse6_room(int order)
{
	return 8 + (size_t)order * sparse6_group_bits(order) / 3;
}

static inline void pen_put(struct sixbit_pen *pen, uint32_t value, int bits)
{
	pen->bits = pen->bits << bits | value;
	for (pen->held += bits; pen->held >= 6; pen->held -= 6)
		*pen->at++ = SIXBIT_BIAS + (pen->bits >> (pen->held - 6) & 63);
}

static struct sixbit_pen put_order(char *at, int order)
{
	struct sixbit_pen pen = { .at = at };

	if (order > SHORT_ORDER_MAX)
		pen_put(&pen, LONG_ORDER_MARK, 6);
	pen_put(&pen, order, order > SHORT_ORDER_MAX ? 18 : 6);
	return pen;
}

struct sixbit_pen sparse6_begin(char *at, int order)
{
	*at = ':';
	return put_order(at + 1, order);
}

/* A group is a bit that says "move to the next vertex", then a neighbour, or a later vertex to jump to. */
void sparse6_put_parents(struct sixbit_pen *pen, const struct tree *tree, int from, int to)
{
	struct sixbit_pen own = *pen; /* kept in registers */
	const int *parent = tree->parent;
	int bits = sparse6_group_bits(tree->order), step = 1 << (bits - 1);

	for (int v = from; v < to; v++)
		pen_put(&own, step | parent[v], bits);
	*pen = own;
}

char *sparse6_end(struct sixbit_pen *pen)
{
	if (pen->held)
		pen_put(pen, 63 >> pen->held, 6 - pen->held);
	return pen->at;
}

/* Chain the edges by their greater end, in rising order of the lesser.  An edge is named by its child. */
static void chain_edges(const struct tree *tree, int *first, int *next)
{
	const int *parent = tree->parent;
	int *last = tree->work[2];

	for (int v = 0; v < tree->order; v++)
		first[v] = next[v] = last[v] = 0;
	for (int v = 1; v < tree->order; v++) {
		int greater = parent[v] > v ? parent[v] : v, *link = &first[greater];

		if (greater != v && last[greater])
			link = &next[last[greater]];
		while (greater == v && *link && *link < parent[v])
			link = &next[*link];
		next[v] = *link;
		*link = last[greater] = v;
	}
}

static void put_any_labelling(struct sixbit_pen *pen, const struct tree *tree)
{
	int *first = tree->work[0], *next = tree->work[1];
	int bits = sparse6_group_bits(tree->order), step = 1 << (bits - 1), reached = 0;

	chain_edges(tree, first, next);
	for (int v = 1; v < tree->order; v++)
		for (int child = first[v]; child; child = next[child], reached = v) {
			if (v > reached + 1)
				pen_put(pen, step | v, bits);
			pen_put(pen, (v == reached + 1 ? step : 0) | (child == v ? tree->parent[v] : child), bits);
		}
}

void sparse6_put(const struct tree *tree, struct buffer *out)
{
	struct sixbit_pen pen = sparse6_begin(buffer_room(out, sparse6_room(tree->order)), tree->order);

	if (tree->ascending)
		sparse6_put_parents(&pen, tree, 1, tree->order);
	else
		put_any_labelling(&pen, tree);
	out->size = sparse6_end(&pen) - out->data;
	out->data[out->size] = 0;
}

static size_t triangle(size_t order)
{
	return order * (order - 1) / 2;
}

int graph6_put(const struct tree *tree, struct buffer *out, struct error *e)
{
	if (tree->order > GRAPH6_ORDER_MAX)
		return error_set(e, "graph6 is written for up to %d vertices, not %d", GRAPH6_ORDER_MAX, tree->order);
	size_t size = (triangle(tree->order) + 5) / 6;
	char *matrix = memset(put_order(buffer_room(out, size + 4), tree->order).at, SIXBIT_BIAS, size);

	for (int v = 1; v < tree->order; v++) {
		int u = tree->parent[v];
		size_t bit = u < v ? triangle(v) + u : triangle(u) + v;

		matrix[bit / 6] += 32 >> bit % 6;
	}
	out->size = matrix + size - out->data;
	return 0;
}

struct sixbit_reader {
	const unsigned char *start, *at, *end;
	uint64_t bits;
	int held;
	uint64_t strays; /* not 0 if a character was out of range */
};

static int64_t bits_left(const struct sixbit_reader *in)
{
	return 6 * (in->end - in->at) + in->held;
}

/* Up to seven characters, in one word whose lowest byte is the last of them. */
static inline uint64_t load_characters(const struct sixbit_reader *in, int count)
{
	uint64_t word = 0;

	if (in->end - in->start < 8) {
		for (int i = 0; i < count; i++)
			word = word << 8 | in->at[i];
		return word;
	}
	memcpy(&word, in->end - in->at < 8 ? in->end - 8 : in->at, 8);
	return be64toh(word) >> (in->end - in->at < 8 ? 0 : 8);
}

/* The biases go, and then the gaps close between neighbours, pairs and fours. */
static inline void refill(struct sixbit_reader *in)
{
	const uint64_t each_byte = 0x0101010101010101;
	int count = MIN(in->end - in->at, 7);
	uint64_t word = (load_characters(in, count) - SIXBIT_BIAS * each_byte) & ((UINT64_C(1) << 8 * count) - 1);

	in->strays |= word & 0xc0 * each_byte;
	word = (word & 0x003f003f003f003f) | (word & 0x3f003f003f003f00) >> 2;
	word = (word & 0x00000fff00000fff) | (word & 0x0fff00000fff0000) >> 4;
	in->bits = in->bits << 6 * count | (word & 0xffffff) | word >> 32 << 24;
	in->held += 6 * count;
	in->at += count;
}

/* There must be so many left. */
static inline __attribute__((always_inline)) int take(struct sixbit_reader *in, int bits)
{
	if (in->held < bits)
		refill(in);
	in->held -= bits;
	return in->bits >> in->held & ((1 << bits) - 1);
}

/* From 17 to 32 vertices, in two vectors that overlap. */
static bool parse_one_character_each(const unsigned char *characters, int order, int *parent)
{
	enum { AT_ONCE = 16, FIRST_CHARACTER = SIXBIT_BIAS + 32 };
	uint8_t late[AT_ONCE] = { 0 };

	for (int half = 0; half < 2; half++) {
		int from = half ? order - AT_ONCE : 1;

#pragma omp simd
		for (int i = 0; i < AT_ONCE; i++) {
			uint8_t neighbour = characters[from + i] - FIRST_CHARACTER;

			late[i] |= neighbour >= (uint8_t)(from + i);
			parent[from + i] = neighbour;
		}
	}
	return !memcmp(late, (uint8_t[AT_ONCE]){ 0 }, AT_ONCE);
}

/* Generators write each vertex once, with an earlier neighbour: such a graph is a tree, with no more checks. */
static bool parse_ascending(struct sixbit_reader in, int order, struct tree *tree)
{
	int bits = sparse6_group_bits(order), step = 1 << (bits - 1);
	int64_t padding = bits_left(&in) - (order - 1) * bits;

	if (padding < 0 || padding > 5)
		return false;
	tree_resize(tree, order);
	int *parent = tree->parent;

	parent[0] = 0;
	if (bits == 6)
		return parse_one_character_each(in.at - 1, order, parent);
	for (int v = 1; v < order; v++) {
		unsigned neighbour = take(&in, bits) - step;

		if (neighbour >= (unsigned)v)
			return false;
		parent[v] = neighbour;
	}
	return !in.strays && (padding < bits || take(&in, 1));
}

static int parse_sparse6(struct sixbit_reader in, int order, struct tree *tree, struct error *e)
{
	int bits = sparse6_group_bits(order), step = 1 << (bits - 1), v = 0;

	tree_edges_begin(tree, order);
	while (bits_left(&in) >= bits) {
		int group = take(&in, bits), other = group & (step - 1);

		v += group >= step;
		if (v >= order)
			break;
		if (other == v)
			return error_set(e, "not a tree: vertex %d has a loop", v);
		tree_edges_add_if(tree, MIN(other, v), v, other < v);
		v = MAX(v, other);
	}
	if (bits_left(&in) > 5)
		return error_set(e, "the sparse6 goes on past its last vertex");
	return tree_edges_end(tree, e);
}

static int parse_matrix(struct sixbit_reader in, int order, struct tree *tree, struct error *e)
{
	size_t size = in.end - in.at, wanted = (triangle(order) + 5) / 6, column_start = 0;
	int column = 1;

	if (size != wanted)
		return error_set(e, "graph6 of %d vertices has %zu characters after the size, not %zu", order, wanted,
				 size);
	tree_edges_begin(tree, order);
	for (size_t i = 0; i < size; i++)
		for (unsigned six = in.at[i] - SIXBIT_BIAS; six;) {
			int highest = 31 - __builtin_clz(six);
			size_t bit = 6 * i + 5 - highest;

			while (bit >= column_start + column)
				column_start += column++;
			if (column >= order)
				return error_set(e, "the graph6 goes on past its last vertex");
			tree_edges_add_if(tree, bit - column_start, column, true);
			six ^= 1u << highest;
		}
	return tree_edges_end(tree, e);
}

static int check_characters(const unsigned char *at, const unsigned char *end, struct error *e)
{
	for (; at < end; at++)
		if (*at < SIXBIT_BIAS || *at > SIXBIT_BIAS + 63)
			return error_set(e,
					 *at >= ' ' && *at < SIXBIT_BIAS ? "not sparse6 or graph6: it holds a '%c'"
									 : "not sparse6 or graph6: it holds byte %d",
					 *at);
	return 0;
}

/* Negative if a character is out of range. */
static int take_order(struct sixbit_reader *in)
{
	int order = in->at < in->end ? *in->at++ - SIXBIT_BIAS : 0;

	if (order <= SHORT_ORDER_MAX || order > LONG_ORDER_MARK)
		return order <= SHORT_ORDER_MAX ? order : -1;
	if (in->end - in->at < 3)
		return 0;
	struct sixbit_reader size = { in->at, in->at, .end = in->at + 3 };

	order = take(&size, 18);
	in->at = size.end;
	return size.strays ? -1 : order;
}

int graph6_parse(const char *text, size_t size, struct tree *tree, struct error *e)
{
	bool sparse = size && *text == ':';
	const unsigned char *start = (const unsigned char *)text;
	struct sixbit_reader in = { start, start + sparse, .end = start + size };
	int order = take_order(&in);

	if (sparse && order > 0 && order <= TREE_ORDER_MAX && parse_ascending(in, order, tree))
		return 0;
	if (check_characters(start + sparse, in.end, e))
		return -1;
	if (!order)
		return error_set(e, "not a tree: it has no vertices");
	if (order > TREE_ORDER_MAX)
		return error_set(e, "a tree may have up to %d vertices", TREE_ORDER_MAX);
	return sparse ? parse_sparse6(in, order, tree, e) : parse_matrix(in, order, tree, e);
}
