/* restenosis: the growth of an artery's wall into a stent. */
#include "growth/course.h"
#include "io/output.h"
#include "par/ranks.h"
#include "par/threads.h"

static struct course_options o = { .days = 30, .seed = 1 };
static text_list sets, scales;
static int preset, device_wish = DEVICE_CPU;
static int64_t threads;
static bool list;

static const struct opt options[] = {
	OPT_INTEGER(0, "days", "N", &o.days, 0, 3650, "How long to follow the artery after deployment."),
	OPT_CHOICE(0, "preset", MODEL_PRESETS, &preset, "The published artery, or a short and narrow one."),
	OPT_SET(&sets),
	OPT_SCALE(&scales),
	OPT_FLAG(0, "list", &list, "Only list the parameters, with their values, units and meanings."),
	OPT_TEXT(0, "stent", "FILE", &o.stent, "An STL of the stent, in mm, instead of the built-in helices."),
	OPT_SEED(&o.seed),
	OPT_OUTPUT(&o.table),
	OPT_TEXT(0, "slices", "FILE", &o.slices, "Write a table of each slice along the stent, for each day."),
	OPT_TEXT(0, "fields", "FILE", &o.fields,
		 "Write tissue, drug, flow and wall shear, as NRRD or .vti; .pvd for a series."),
	OPT_TEXT(0, "cells", "FILE", &o.cells, "Write the cells as a .vtu; .pvd for a series."),
	OPT_INTEGER(0, "frames", "DAYS", &o.every_days, 1, 3650,
		    "Write those two this often, and not just at the end."),
	OPT_TEXT(0, "lumen", "FILE", &o.mask, "Write the last lumen as a NRRD mask, for lbflow."),
	OPT_CHECKPOINT(&o.checkpoint),
	OPT_THREADS(&threads),
	OPT_DEVICE(&device_wish),
	{ 0 }
};
static const struct cli cli = { .summary = "simulate the growth of an artery's wall into a stent",
				.operands = "",
				.options = options };

static void check_options(void)
{
	const char *extras[] = { o.slices, o.fields, o.cells, o.mask };
	int on_stdout = output_is_stdout(o.table);

	for (size_t i = 0; i < COUNT_OF(extras); i++)
		on_stdout += extras[i] && output_is_stdout(extras[i]);
	if (on_stdout > 1)
		cli_usage("only one result can go to stdout; -o FILE takes the table");
	if (o.every_days && !o.fields && !o.cells)
		cli_usage("--frames needs --fields or --cells");
	if (o.fields && 24 % (int)o.model.flow_interval_h)
		cli_usage("--fields needs a flow_interval that divides 24 h");
}

int main(int argc, char **argv)
{
	struct device device;
	struct error e;

	ranks_start(&argc, &argv);
	cli_parse(&cli, argc, argv);
	if (model_make(&o.model, preset, &sets, &scales, &e) < 0)
		cli_usage("%s", e.text);
	check_options();
	if (list) {
		if (rank_self() == 0)
			params_print(MODEL_PARAMS, &o.model, stdout);
		return cli_finish();
	}
	threads_choose(threads, 10);
	if (ranks_agree(device_open(&device, device_wish, rank_on_host(), &e), &e) < 0)
		cli_die(&e);
	o.gpu = device.gpu;
	if (course_run(&o, &e) < 0)
		cli_die(&e);
	return cli_finish();
}
