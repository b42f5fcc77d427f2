/* fieldplot: NRRD frames to a PNG or an animated GIF. */
#include "base/cli.h"
#include "base/text.h"
#include "io/colour.h"
#include "io/output.h"
#include "par/threads.h"
#include "plot/figure.h"

static struct camera camera = { .kind = -1, .axis = -1, .azimuth_deg = 30, .elevation_deg = 25 };
static struct selection selection = { .above = NAN };
static struct style style = { .colours = COLOUR_OCEAN, .frames_per_s = 20 };
static const char *output_path, *place, *range;
static int64_t pixels = 512, threads;

static const struct opt options[] = {
	OPT_TEXT('o', "output", "FILE", &output_path, "Write to FILE, a .png or a .gif, instead of stdout."),
	OPT_CHOICE(0, "view", VIEW_NAMES, &camera.kind,
		   "One slice, three, a projection or the shaded surface (default: slice in 2D, ortho in 3D)."),
	OPT_CHOICE(0, "axis", "x|y|z", &camera.axis, "The axis to slice across or project along (default: z)."),
	OPT_TEXT(0, "at", "X,Y,Z", &place,
		 "A point that slices pass through, or just its place along --axis (default: the middle)."),
	OPT_REAL(0, "azimuth", "DEGREES", &camera.azimuth_deg, -360, 360, "Walk round a surface, from -y towards +x."),
	OPT_REAL(0, "elevation", "DEGREES", &camera.elevation_deg, -90, 90, "Look at a surface from this far above."),
	OPT_REAL(0, "above", "VALUE", &selection.above, -HUGE_VAL, HUGE_VAL, "Show only the nodes above VALUE."),
	OPT_TEXT(0, "range", "LOW,HIGH", &range, "The ends of the colour bar (default: those of all that is shown)."),
	OPT_CHOICE(0, "colours|colors", COLOUR_MAP_NAMES, &style.colours, "The colour map."),
	OPT_REAL(0, "isochrones|contours", "STEP", &style.isochrone_step, ABOVE_ZERO, HUGE_VAL,
		 "Draw a line at each multiple of STEP, in the field's unit."),
	OPT_TEXT(0, "field", "NAME", &selection.name, "The quantity to show, of several (default: the first)."),
	OPT_INTEGER(0, "frame", "N", &selection.frame, 1, INT64_MAX,
		    "Show only frame N, from 1 (default: all in a GIF, the last in a PNG)."),
	OPT_REAL(0, "fps", "RATE", &style.frames_per_s, 0.01, 50, "Frames a second in a GIF."),
	OPT_INTEGER(0, "size", "PIXELS", &pixels, 16, 8192, "The picture's longer side, without its margins."),
	OPT_TEXT(0, "title", "TEXT", &style.title, "A line above the picture, in ASCII."),
	OPT_THREADS(&threads),
	{ 0 }
};
static const struct cli cli = { .summary = "draw fields as a PNG or an animated GIF",
				.operands = "[field.nrrd ...]",
				.options = options,
				.max_operands = -1 };

static void settle_options(void)
{
	int coordinates = place ? parse_reals(place, ',', camera.place, 3) : 0;

	if (place && coordinates != 1 && coordinates != 3)
		cli_usage("--at takes X,Y,Z, or one number");
	if (coordinates == 1) {
		camera.place[1] = camera.place[2] = camera.place[0];
		camera.axis = camera.axis < 0 ? 2 : camera.axis;
	}
	camera.has_place = place != NULL;
	camera.pixels = (int)pixels;
	if (range && (parse_reals(range, ',', style.range, 2) != 2 || style.range[0] >= style.range[1]))
		cli_usage("--range takes LOW,HIGH, in that order");
	selection.last_only = output_path && text_ends(output_path, ".png");
	if (!output_is_stdout(output_path) && !selection.last_only && !text_ends(output_path, ".gif") &&
	    !text_starts(output_path, "/dev/"))
		cli_usage("%s: the name must end in .png or .gif", output_path);
}

static void fit_range(const struct reel *reel)
{
	double low = reel->least, high = reel->most;

	if (low > high) {
		cli_note("nothing is in view: every node there is NaN%s", isnan(selection.above) ? "" : " or too low");
		low = high = 0;
	}
	if (style.colours == COLOUR_DIVERGING && low < 0 && high > 0) {
		high = fmax(high, -low);
		low = -high;
	}
	double widening = high - low > 1e-6 * fabs(high) ? 0 : fmax(1, fabs(high) / 100);
	style.range[0] = low - widening;
	style.range[1] = high + widening;
}

int main(int argc, char **argv)
{
	char **paths = cli_parse(&cli, argc, argv);
	struct reel reel = { 0 };
	struct error e;

	settle_options();
	threads_choose(threads, 1);
	struct output *out = output_open(output_path, OUTPUT_BINARY, &e);
	if (!out)
		cli_die(&e);
	do
		if (reel_add(&reel, *paths, &selection, &camera, &e) < 0)
			cli_die(&e);
	while (*paths && *++paths);
	if (reel.seen == 0)
		cli_fail("no frame holds \"%s\"", selection.name);
	if (reel.count == 0)
		cli_fail("--frame: there are only %lld frames", (long long)reel.seen);
	if (!range)
		fit_range(&reel);

	bool animated = reel.count > 1 || (output_path && text_ends(output_path, ".gif"));
	if ((animated ? figure_write_gif : figure_write_png)(&reel, &style, out->file, &e) < 0 ||
	    output_commit(out, &e) < 0)
		cli_die(&e);
	reel_close(&reel);
	return cli_finish();
}
