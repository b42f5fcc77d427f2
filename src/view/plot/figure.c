#include "plot/figure.h"

#include <gd.h>
#include <gdfontl.h>
#include <gdfonts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "io/colour.h"

enum { MARGIN = 14, HEADER = 32, FOOTER = 34 };
enum { BAR_GAP = 18, BAR_WIDTH = 16, LEGEND_WIDTH = 104 };
enum { LEAST_WIDTH = 260, LEAST_HEIGHT = 150 };
enum { PAPER, INK, FIRST_COLOUR, PALETTE_COLOURS = 256 - FIRST_COLOUR };

struct figure {
	gdImagePtr image;
	const struct style *style;
	const struct view *view;
	int height;         /* of the picture and the colour bar */
	int levels, shades; /* a GIF's 256 colours are shared between the two */
	int *colours;       /* PAPER, INK, then each shade of each level */
};

static const double DIMMEST = 0.4;

static struct figure figure_new(const struct view *v, const struct style *style, bool for_gif)
{
	struct figure f = { .style = style, .view = v, .height = v->height > LEAST_HEIGHT ? v->height : LEAST_HEIGHT };
	int width = 2 * MARGIN + (v->width > LEAST_WIDTH ? v->width : LEAST_WIDTH) + LEGEND_WIDTH;
	bool true_colour = v->surface && !for_gif;

	f.shades = true_colour ? 64 : v->surface ? 7 : 1;
	f.levels = true_colour ? PALETTE_COLOURS : PALETTE_COLOURS / f.shades;
	f.image = (true_colour ? gdImageCreateTrueColor : gdImageCreate)(width, HEADER + f.height + FOOTER);
	f.colours = NEW(int, FIRST_COLOUR + f.levels * f.shades);
	f.colours[PAPER] = gdImageColorAllocate(f.image, 255, 255, 255);
	f.colours[INK] = gdImageColorAllocate(f.image, 24, 24, 24);
	for (int level = 0; level < f.levels; level++) {
		uint32_t rgb = colour_at(style->colours, level / (f.levels - 1.0));

		for (int shade = 0; shade < f.shades; shade++) {
			double light = shade ? 1 - (1 - DIMMEST) * shade / (f.shades - 1) : 1;

			f.colours[FIRST_COLOUR + level * f.shades + shade] =
				gdImageColorAllocate(f.image, (int)((rgb >> 16) * light),
						     (int)((rgb >> 8 & 255) * light), (int)((rgb & 255) * light));
		}
	}
	return f;
}

static void figure_free(struct figure *f)
{
	gdImageDestroy(f->image);
	free(f->colours);
}

static int step_of(double share, int steps, double rounding)
{
	return share <= 0 ? 0 : share >= 1 ? steps - 1 : (int)(share * (steps - 1) + rounding);
}

/* Few shades would show as bands, so they are dithered (Bayer 1973). */
static int colour_of(const struct figure *f, double value, int light, int x, int y)
{
	static const int ORDER[4][4] = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 } };
	const double *range = f->style->range;
	int level = step_of((value - range[0]) / (range[1] - range[0]), f->levels, 0.5);
	int shade =
		step_of((1 - (double)light / FULL_LIGHT) / (1 - DIMMEST), f->shades, (ORDER[y % 4][x % 4] + 0.5) / 16);

	return f->colours[FIRST_COLOUR + level * f->shades + shade];
}

static bool straddle_isochrone(double a, double b, double step)
{
	return step > 0 && fabs(floor(a / step) - floor(b / step)) >= 1;
}

static void draw_picture(struct figure *f)
{
	const struct view *v = f->view;
	double step = f->style->isochrone_step;

	for (int y = 0; y < v->height; y++)
		for (int x = 0; x < v->width; x++) {
			size_t pixel = (size_t)y * v->width + x;
			const float *value = &v->values[pixel];

			if (isnan(*value))
				continue;
			bool on_line = (x > 0 && straddle_isochrone(*value, value[-1], step)) ||
				       (y > 0 && straddle_isochrone(*value, value[-v->width], step));
			gdImageSetPixel(f->image, MARGIN + x, HEADER + y,
					on_line ? f->colours[INK] : colour_of(f, *value, v->light[pixel], x, y));
		}
}

/* align is 0 for text that starts at x, 1 for text that ends there. */
static void draw_text(struct figure *f, gdFontPtr font, int x, int y, int align, const char *text)
{
	gdImageString(f->image, font, x - align * font->w * (int)strlen(text), y, (unsigned char *)text,
		      f->colours[INK]);
}

/* The largest of 1, 2 and 5 times a power of ten that is no more than the limit. */
static double round_step(double limit)
{
	double power = pow(10, floor(log10(limit)));

	return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

static void draw_colour_bar(struct figure *f, const struct field *field)
{
	int left = gdImageSX(f->image) - MARGIN - LEGEND_WIDTH + BAR_GAP, right = left + BAR_WIDTH;
	int top = HEADER + CAPTION_PIXELS, bottom = HEADER + f->height - 1, ink = f->colours[INK];
	double low = f->style->range[0], span = f->style->range[1] - low, per_pixel = span / (bottom - top);
	double step = round_step(fmin(span / 2, 70 * per_pixel));
	char text[96];

	for (int y = top; y <= bottom; y++) {
		double value = low + (bottom - y) * per_pixel;
		bool on_line =
			straddle_isochrone(value - per_pixel / 2, value + per_pixel / 2, f->style->isochrone_step);

		gdImageLine(f->image, left, y, right, y, on_line ? ink : colour_of(f, value, FULL_LIGHT, 0, 0));
	}
	gdImageRectangle(f->image, left, top, right, bottom, ink);
	for (int i = 0; i < 100 && (ceil(low / step) + i) * step <= low + span * (1 + 1e-9); i++) {
		double value = (ceil(low / step) + i) * step;
		int y = bottom - (int)round((value - low) / per_pixel);

		snprintf(text, sizeof text, "%.7g", value + 0.0);
		gdImageLine(f->image, right, y, right + 4, y, ink);
		draw_text(f, gdFontGetSmall(), right + 8, y - 7, 0, text);
	}
	snprintf(text, sizeof text, *field->unit ? "%s (%s)" : "%s", field->name, field->unit);
	bool fits = gdFontGetSmall()->w * (int)strlen(text) < gdImageSX(f->image) - left;
	draw_text(f, gdFontGetSmall(), fits ? left : gdImageSX(f->image) - 4, HEADER - 4, !fits, text);
}

static void draw_scale(struct figure *f)
{
	const struct view *v = f->view;
	double length = round_step(fmax(v->width / 4.0, 40) / v->pixels_per_length);
	int right = MARGIN + (int)round(length * v->pixels_per_length), y = HEADER + v->height + FOOTER / 2;
	char text[48];

	snprintf(text, sizeof text, "%g %s", length, v->grid.unit);
	gdImageFilledRectangle(f->image, MARGIN, y - 1, right - 1, y + 1, f->colours[INK]);
	draw_text(f, gdFontGetSmall(), right + 8, y - 7, 0, text);
}

static void draw(struct figure *f, const struct field *field)
{
	int right = gdImageSX(f->image) - MARGIN - LEGEND_WIDTH;
	bool is_count = strcmp(field->time_unit, "beat") == 0 || strcmp(field->time_unit, "frame") == 0;
	char stamp[64];

	gdImageFilledRectangle(f->image, 0, 0, gdImageSX(f->image), gdImageSY(f->image), f->colours[PAPER]);
	draw_picture(f);
	for (const struct panel *p = f->view->panels; p < f->view->panels + f->view->panel_count; p++)
		draw_text(f, gdFontGetSmall(), MARGIN + p->left, HEADER + p->top - 15, 0, p->caption);
	draw_colour_bar(f, field);
	draw_scale(f);
	if (is_count)
		snprintf(stamp, sizeof stamp, "%s %g", field->time_unit, field->time);
	else
		snprintf(stamp, sizeof stamp, "t = %.7g %s", field->time, field->time_unit);
	if (*field->time_unit)
		draw_text(f, gdFontGetLarge(), f->style->title ? right : MARGIN, 10, f->style->title != NULL, stamp);
	if (f->style->title)
		draw_text(f, gdFontGetLarge(), MARGIN, 10, 0, f->style->title);
}

int figure_write_png(struct reel *r, const struct style *style, FILE *file, struct error *e)
{
	if (reel_show(r, 0, e) < 0)
		return -1;
	struct figure f = figure_new(&r->view, style, false);
	draw(&f, &r->field);
	gdImagePng(f.image, file);
	figure_free(&f);
	return 0;
}

/* libgd stores only the rectangle that differs from the frame before, so two images take turns. */
int figure_write_gif(struct reel *r, const struct style *style, FILE *file, struct error *e)
{
	struct figure turns[2] = { figure_new(&r->view, style, true), figure_new(&r->view, style, true) };
	int status = 0, delay_cs = (int)round(100 / style->frames_per_s);

	gdImageGifAnimBegin(turns[0].image, file, 1, 0);
	for (size_t i = 0; i < r->count && (status = reel_show(r, i, e)) == 0; i++) {
		draw(&turns[i % 2], &r->field);
		gdImageGifAnimAdd(turns[i % 2].image, file, 0, 0, 0, delay_cs, gdDisposalNone,
				  i ? turns[(i - 1) % 2].image : NULL);
	}
	gdImageGifAnimEnd(file);
	figure_free(&turns[0]);
	figure_free(&turns[1]);
	return status;
}
