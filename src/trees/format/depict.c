#include "format/depict.h"
#include "base/text.h"
#include "format/graph6.h"

enum { CARBON_VALENCE = 4 };

struct scratch {
	struct tree hung, from_end;
};

static int write_graph6(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	(void)consumer;
	if (graph6_put(tree, &lane->out, &lane->error))
		return -1;
	buffer_putc(&lane->out, '\n');
	return 0;
}

static void put_edge(const struct tree *tree, int child, const char *between, const char *after, struct buffer *out)
{
	char *at = buffer_room(out, NUMBER_TEXT_SIZE);

	out->size += format_integer(at, tree->parent[child]) - at;
	buffer_puts(out, between);
	at = buffer_room(out, NUMBER_TEXT_SIZE);
	out->size += format_integer(at, child) - at;
	buffer_puts(out, after);
}

static int write_edges(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	(void)consumer;
	for (int v = 1; v < tree->order; v++)
		put_edge(tree, v, " ", v + 1 < tree->order ? "  " : "", &lane->out);
	buffer_putc(&lane->out, '\n');
	return 0;
}

static int write_dot(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	(void)consumer;
	buffer_puts(&lane->out, "graph { 0; ");
	for (int v = 1; v < tree->order; v++)
		put_edge(tree, v, " -- ", "; ", &lane->out);
	buffer_puts(&lane->out, "}\n");
	return 0;
}

static int greatest_at(const int *values, int count)
{
	int at = 0;

	for (int i = 1; i < count; i++)
		at = values[i] > values[at] ? i : at;
	return at;
}

/* For each vertex, the child that starts its longest chain down, or 0. */
static const int *chain_children(const struct tree *tree)
{
	int *height = tree->work[1], *next = tree->work[2];

	for (int v = 0; v < tree->order; v++)
		height[v] = next[v] = 0;
	for (int v = tree->order - 1; v > 0; v--)
		if (height[v] + 1 > height[tree->parent[v]]) {
			height[tree->parent[v]] = height[v] + 1;
			next[tree->parent[v]] = v;
		}
	return next;
}

/* In preorder a vertex's children follow it, each after the branch of the one before. */
static void put_chain(const struct tree *tree, const int *size, const int *next, int atom, struct buffer *out)
{
	do {
		buffer_putc(out, 'C');
		for (int child = atom + 1; child < atom + size[atom]; child += size[child])
			if (child != next[atom]) {
				buffer_putc(out, '(');
				put_chain(tree, size, next, child, out);
				buffer_putc(out, ')');
			}
		atom = next[atom];
	} while (atom);
}

/* The backbone is a longest chain, as in an alkane's name. */
static int write_smiles(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	struct scratch *scratch = lane->state;
	const int *degree = tree_degrees(tree);
	int hub = greatest_at(degree, tree->order);

	(void)consumer;
	if (degree[hub] > CARBON_VALENCE)
		return error_set(&lane->error, "no SMILES: a vertex has degree %d, and carbon has %d bonds",
				 degree[hub], CARBON_VALENCE);
	tree = tree_in_preorder(tree, &scratch->hung);
	tree_hang(tree, greatest_at(tree_depths(tree), tree->order), &scratch->from_end);
	tree = &scratch->from_end;
	put_chain(tree, tree_branch_sizes(tree), chain_children(tree), 0, &lane->out);
	buffer_putc(&lane->out, '\n');
	return 0;
}

static void free_scratch(void *state)
{
	tree_free(&((struct scratch *)state)->hung);
	tree_free(&((struct scratch *)state)->from_end);
}

struct consumer *depict_writer(enum depiction depiction)
{
	static int (*const writers[])(struct consumer *, struct lane *, const struct tree *) = {
		[DEPICT_GRAPH6] = write_graph6,
		[DEPICT_EDGES] = write_edges,
		[DEPICT_DOT] = write_dot,
		[DEPICT_SMILES] = write_smiles,
	};
	struct consumer *consumer = NEW(struct consumer, 1);

	*consumer = (struct consumer){
		.state_size = sizeof(struct scratch),
		.writes_each_tree = true,
		.tree = writers[depiction],
		.free_state = free_scratch,
	};
	return consumer;
}
