/* Radial drawings (Eades 1992): the centroid in the middle, a ring for each depth, and no crossings. */
#include "format/depict.h"
#include "io/svg.h"
#include <stdlib.h>

enum { DRAWN_TREES_MAX = 1000, MARGIN_PX = 16, CAPTION_PX = 36 };
static const double vertex_gap = 0.45; /* the least room along a ring, in lengths of an edge */

struct sheet {
	struct consumer consumer;
	ARRAY(struct tree) trees; /* each hung from its centroid */
};

struct spot {
	double leaves, wedge_from, wedge_per_leaf; /* the wedge is what is left for its children */
	double x, y;
};

static int centroid_of(const struct tree *ascending)
{
	const int *size = tree_branch_sizes(ascending);
	int v = ascending->order - 1;

	while (2 * size[v] <= ascending->order)
		v--;
	return v;
}

static int keep_tree(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	struct sheet *sheet = (struct sheet *)consumer;
	struct tree hung = { 0 }, centred = { 0 };

	if (sheet->trees.count == DRAWN_TREES_MAX)
		return error_set(&lane->error, "a drawing holds up to %d trees; pick some with head", DRAWN_TREES_MAX);
	tree = tree_in_preorder(tree, &hung);
	tree_hang(tree, centroid_of(tree), &centred);
	PUSH(&sheet->trees, centred);
	tree_free(&hung);
	return 0;
}

/* Wide enough for the vertex with the narrowest wedge.  The caller frees it. */
static double *ring_radii(const struct tree *tree, const int *depth, const struct spot *spots)
{
	double *radius = NEW(double, tree->order + 1);

	for (int v = 1; v < tree->order; v++)
		radius[depth[v]] = fmax(radius[depth[v]], vertex_gap * spots[0].leaves / spots[v].leaves / (2 * M_PI));
	for (int ring = 1; ring <= tree->order; ring++)
		radius[ring] = fmax(radius[ring], radius[ring - 1] + fmax(1, ring > 1 ? radius[1] / 4 : 0));
	return radius;
}

/* Returns how far from the middle the tree reaches. */
static double lay_out(const struct tree *tree, struct spot *spots)
{
	const int *depth = tree_depths(tree);

	for (int v = tree->order - 1; v > 0; v--) {
		spots[v].leaves = fmax(spots[v].leaves, 1);
		spots[tree->parent[v]].leaves += spots[v].leaves;
	}
	double *radius = ring_radii(tree, depth, spots), reach = 1;

	spots[0].wedge_per_leaf = 2 * M_PI / fmax(spots[0].leaves, 1);
	for (int v = 1; v < tree->order; v++) {
		struct spot *spot = &spots[v], *above = &spots[tree->parent[v]];
		double wedge = spot->leaves * above->wedge_per_leaf, angle = above->wedge_from + wedge / 2;
		double r = radius[depth[v]];

		above->wedge_from += wedge;
		wedge = fmin(wedge, 2 * acos(r / radius[depth[v] + 1])); /* edges stay outside their ring's tangent */
		*spot = (struct spot){ spot->leaves, angle - wedge / 2, wedge / spot->leaves, r * cos(angle),
				       r * sin(angle) };
		reach = fmax(reach, r);
	}
	free(radius);
	return reach;
}

static void put_caption(FILE *file, const struct tree *tree, double x, double y, double width_px)
{
	struct buffer caption = { 0 };

	buffer_printf(&caption, "n = %d:  ", tree->order);
	tree_put_degrees(tree, &caption);
	svg_text(file, x, y, fmin(14, 1.6 * width_px / caption.size), SVG_MIDDLE, caption.data);
	buffer_free(&caption);
}

static void draw_tree(FILE *file, const struct tree *tree, double left, double top, double side_px)
{
	struct spot *spots = NEW(struct spot, tree->order);
	double scale = fmin(60, (side_px / 2 - MARGIN_PX) / lay_out(tree, spots));
	double dot_px = fmax(0.5, fmin(4.5, 0.4 * vertex_gap * scale));
	const int *degree = tree_degrees(tree);

	for (int v = 0; v < tree->order; v++) {
		const struct spot *above = &spots[tree->parent[v]];

		spots[v].x = left + side_px / 2 + scale * spots[v].x;
		spots[v].y = top + side_px / 2 - scale * spots[v].y;
		if (v)
			svg_line(file, above->x, above->y, spots[v].x, spots[v].y, SVG_STROKE(0x666666, dot_px / 3.5));
	}
	for (int v = 0; v < tree->order; v++)
		svg_circle(file, spots[v].x, spots[v].y, dot_px * pow(fmax(degree[v], 1), 0.25),
			   SVG_FILL(colour_category(degree[v] ? degree[v] - 1 : 0)));
	put_caption(file, tree, left + side_px / 2, top + side_px + CAPTION_PX / 2.0, side_px);
	free(spots);
}

static int draw_sheet(struct consumer *consumer, struct output *output, struct error *e)
{
	const struct sheet *sheet = (struct sheet *)consumer;
	int count = sheet->trees.count, columns = ceil(sqrt(count));
	double side_px = 260;

	if (!count)
		return error_set(e, "there is no tree to draw");
	for (int i = 0; i < count; i++)
		side_px = fmax(side_px, fmin(round(42 * sqrt(sheet->trees.items[i].order)), 2400));
	svg_begin(output->file, columns * side_px, ceil((double)count / columns) * (side_px + CAPTION_PX), "trees");
	for (int i = 0; i < count; i++) {
		div_t cell = div(i, columns);

		draw_tree(output->file, &sheet->trees.items[i], cell.rem * side_px, cell.quot * (side_px + CAPTION_PX),
			  side_px);
	}
	svg_end(output->file);
	return 0;
}

static void free_sheet(struct consumer *consumer)
{
	struct sheet *sheet = (struct sheet *)consumer;

	for (size_t i = 0; i < sheet->trees.count; i++)
		tree_free(&sheet->trees.items[i]);
	free(sheet->trees.items);
}

struct consumer *drawing_writer(void)
{
	struct sheet *sheet = NEW(struct sheet, 1);

	sheet->consumer = (struct consumer){ .tree = keep_tree, .finish = draw_sheet, .free = free_sheet };
	return &sheet->consumer;
}
