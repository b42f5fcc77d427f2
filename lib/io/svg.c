#include "io/svg.h"
#include <math.h>

enum { TICK_PX = 4, LABEL_PX = 12, BAR_PX = 14, TICKS_MAX = 64 };

/* The length of the UTF-8 character there, or 0 if the bytes are none. */
static int character_length(const unsigned char *at)
{
	int length = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;

	for (int i = 1; i < length; i++)
		if ((at[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

void svg_escape(FILE *file, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		int length = character_length(at);

		if (*at == '<' || *at == '>' || *at == '&' || *at == '"' || *at == '\'')
			fprintf(file, "&#%d;", *at);
		else if (!length || *at < ' ') /* XML has no way to hold these */
			putc(length ? ' ' : '?', file);
		else
			fwrite(at, 1, length, file);
		at += length ? length : 1;
	}
}

void svg_begin(FILE *file, double width, double height, const char *title)
{
	fprintf(file,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\"",
		width, height, width, height);
	fputs(" font-family=\"sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>", file);
	svg_escape(file, title ? title : "");
	fputs("</title>\n", file);
	svg_rect(file, 0, 0, width, height, SVG_FILL(0xffffff));
}

void svg_end(FILE *file)
{
	fputs("</svg>\n", file);
}

static void end_shape(FILE *file, struct svg_style style)
{
	if (style.fill == SVG_NONE)
		fputs(" fill=\"none\"", file);
	else
		fprintf(file, " fill=\"#%06x\"", style.fill);
	if (style.stroke != SVG_NONE)
		fprintf(file, " stroke=\"#%06x\" stroke-width=\"%.3g\"", style.stroke, style.stroke_px);
	fputs("/>\n", file);
}

void svg_line(FILE *file, double x0, double y0, double x1, double y1, struct svg_style style)
{
	svg_path(file, (const double[]){ x0, y0, x1, y1 }, 2, style);
}

void svg_rect(FILE *file, double x, double y, double width, double height, struct svg_style style)
{
	fprintf(file, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"", x, y, width, height);
	end_shape(file, style);
}

void svg_circle(FILE *file, double x, double y, double radius, struct svg_style style)
{
	fprintf(file, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\"", x, y, radius);
	end_shape(file, style);
}

void svg_path(FILE *file, const double *xy, size_t count, struct svg_style style)
{
	fputs(style.fill == SVG_NONE ? "<polyline points=\"" : "<polygon points=\"", file);
	for (size_t i = 0; i < count; i++)
		fprintf(file, "%s%.2f,%.2f", i ? " " : "", xy[2 * i], xy[2 * i + 1]);
	putc('"', file);
	end_shape(file, style);
}

void svg_text(FILE *file, double x, double baseline_y, double size_px, enum svg_anchor anchor, const char *text)
{
	static const char *const anchors[] = { "start", "middle", "end" };

	fprintf(file, "<text x=\"%.2f\" y=\"%.2f\" font-size=\"%.3g\" text-anchor=\"%s\" fill=\"#%06x\">", x,
		baseline_y, size_px, anchors[anchor], SVG_INK);
	svg_escape(file, text);
	fputs("</text>\n", file);
}

static void upright_label(FILE *file, double x, double middle_y, const char *text)
{
	fprintf(file, "<g transform=\"translate(%.2f %.2f) rotate(-90)\">", x, middle_y);
	svg_text(file, 0, 0, LABEL_PX + 1, SVG_MIDDLE, text);
	fputs("</g>\n", file);
}

static double share_of(const struct svg_axis *axis, double value)
{
	if (axis->to == axis->from)
		return 0.5;
	if (axis->logarithmic)
		return log(value / axis->from) / log(axis->to / axis->from);
	return (value - axis->from) / (axis->to - axis->from);
}

double svg_plot_x(const struct svg_plot *plot, double value)
{
	return plot->left + plot->width * share_of(&plot->x, value);
}

double svg_plot_y(const struct svg_plot *plot, double value)
{
	return plot->top + plot->height * (1 - share_of(&plot->y, value));
}

double svg_tick_step(double span, int parts)
{
	double least = span > 0 ? span / parts : 1, power = pow(10, floor(log10(least)));

	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

struct tick {
	double value;
	char text[32];
};

static int ticks_of(const struct svg_axis *axis, double length_px, struct tick ticks[TICKS_MAX])
{
	double low = fmin(axis->from, axis->to), high = fmax(axis->from, axis->to);
	bool decades = axis->logarithmic && high >= 20 * low;
	int count = 0, parts = (int)fmax(2, length_px / 60);

	if (!axis->label)
		return 0;
	if (decades) {
		low = log10(low);
		high = log10(high);
	}
	double step = fmax(svg_tick_step(high - low, parts), decades), first = ceil(low / step - 1e-9);

	for (; count < TICKS_MAX && first + count <= high / step + 1e-9; count++) {
		double at = (first + count) * step;

		ticks[count].value = decades ? pow(10, at) : at;
		snprintf(ticks[count].text, sizeof ticks[count].text, "%.7g", ticks[count].value);
	}
	return count;
}

/* side is -1 for ticks to the left of x, and 1 for the right. */
static void upright_axis(FILE *file, const struct svg_plot *plot, double x, int side)
{
	struct tick ticks[TICKS_MAX];

	for (int i = ticks_of(&plot->y, plot->height, ticks); i--;) {
		double y = svg_plot_y(plot, ticks[i].value);

		svg_line(file, x, y, x + side * TICK_PX, y, SVG_STROKE(SVG_INK, 1));
		svg_text(file, x + side * (TICK_PX + 3), y + 4, LABEL_PX, side < 0 ? SVG_END : SVG_START,
			 ticks[i].text);
	}
	if (plot->y.label)
		upright_label(file, x + (side < 0 ? -56 : 62), plot->top + plot->height / 2, plot->y.label);
}

void svg_axes(FILE *file, const struct svg_plot *plot)
{
	double bottom = plot->top + plot->height;
	struct tick ticks[TICKS_MAX];

	svg_rect(file, plot->left, plot->top, plot->width, plot->height, SVG_STROKE(SVG_INK, 1));
	upright_axis(file, plot, plot->left, -1);
	for (int i = ticks_of(&plot->x, plot->width, ticks); i--;) {
		double x = svg_plot_x(plot, ticks[i].value);

		svg_line(file, x, bottom, x, bottom + TICK_PX, SVG_STROKE(SVG_INK, 1));
		svg_text(file, x, bottom + 18, LABEL_PX, SVG_MIDDLE, ticks[i].text);
	}
	if (plot->x.label)
		svg_text(file, plot->left + plot->width / 2, bottom + 37, LABEL_PX + 1, SVG_MIDDLE, plot->x.label);
}

void svg_colour_bar(FILE *file, double left, double top, double height, enum colour_map map, struct svg_axis axis)
{
	const int bands = 64;

	/* Each band reaches down to the foot, so no seams show. */
	for (int i = 0; i < bands; i++)
		svg_rect(file, left, top + height * i / bands, BAR_PX, height * (bands - i) / bands,
			 SVG_FILL(colour_at(map, 1 - (i + 0.5) / bands)));
	upright_axis(file, &(struct svg_plot){ .top = top, .height = height, .y = axis }, left + BAR_PX, 1);
}
