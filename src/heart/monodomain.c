/* monodomain: electrical waves in cardiac tissue. */
#include <string.h>

#include "base/params.h"
#include "base/text.h"
#include "cell/options.h"
#include "par/ranks.h"
#include "tissue/share.h"
#include "tissue/simulation.h"

static struct settings s = { .cell.model = "tp06",
			     .diffusion = "0.1",
			     .dx_mm = NAN,
			     .chi_per_mm = 140,
			     .cm_uf_per_mm2 = 0.01,
			     .dt_ms = 0.01,
			     .repolarised_mv = -70,
			     .sample_ms = 1,
			     .bath_s_per_m = 0.7 };
static const char *output, *predict;
static int device_wish = DEVICE_CPU;

/* Of --diffusion and --conductivity the last one holds, so that either can override a preset. */
static int choose_conduction(void *option, const char *value, struct error *e)
{
	(void)e;
	s.diffusion = s.conductivity = NULL;
	*(const char **)option = value;
	return 0;
}

static const struct opt options[] = {
	OPT_TEXT(0, "cell", "MODEL", &s.cell.model,
		 "bueno, tp06, grandi, a .mmt or CellML file, or a module from cellgen."),
	OPT_TEXT(0, "method", CELL_METHODS, &s.cell.method, "The cells' integrator, as in cellgen (default: block)."),
	OPT_TEXT(0, "precision", CELL_PRECISIONS, &s.cell.precision,
		 "Floats where they are harmless (the default), or all doubles."),
	OPT_FLAG(0, "no-tables", &s.cell.no_tables, "Evaluate functions of V instead of looking them up."),
	OPT_VOLTAGE(&s.cell.voltage),
	OPT_TEXT(0, "stimulus", "VARIABLE", &s.cell.stimulus,
		 "The stimulus current, for a model file that does not mark it."),
	OPT_SET(&s.sets),
	OPT_SCALE(&s.scales),
	OPT_TEXT(0, "state", "FILE", &s.state, "Start from what cellrun or monodomain kept with --save-state."),

	OPT_TEXT(0, "size", "X,Y,Z", &s.size, "A cable, sheet or slab of so many mm, with nodes on its faces."),
	OPT_TEXT(0, "mask", "FILE", &s.mask, "The voxels of a NRRD file of labels; 0 is not tissue."),
	OPT_TEXT(0, "ventricle", "RADIUS,HEIGHT,WALL", &s.ventricle,
		 "Half an ellipsoid, in mm, with labels 1 endo, 2 mid, 3 epi and 4 scar."),
	OPT_REAL(0, "dx", "mm", &s.dx_mm, ABOVE_ZERO, 1e6, "The distance between nodes; a mask has its own."),
	OPT_CALL(0, "diffusion", "D1,D2,D3", choose_conduction, &s.diffusion,
		 "In mm^2/ms, along x, y and z, or along and across the fibres (default: 0.1)."),
	OPT_CALL(0, "conductivity", "S1,S2,S3", choose_conduction, &s.conductivity, "In S/m, instead of --diffusion."),
	OPT_REAL(0, "chi", "1/mm", &s.chi_per_mm, ABOVE_ZERO, 1e9, "Membrane area per volume."),
	OPT_REAL(0, "cm", "uF/mm^2", &s.cm_uf_per_mm2, ABOVE_ZERO, 1e9, "Membrane capacitance per area."),
	OPT_TEXT(0, "fibres|fibers", "FILE|ENDO,EPI", &s.fibres,
		 "A NRRD file of vectors, or the angles in degrees between which fibres turn through the wall."),
	OPT_LIST(0, "label", "N:SETTING", &s.labels, "Give one label its own cells or conduction, or turn it off."),

	OPT_REAL(0, "dt", "ms", &s.dt_ms, 1e-9, 1e3, "The time step."),
	OPT_REAL(0, "duration", "ms", &s.duration_ms, ABOVE_ZERO, 1e9, "How long to simulate."),
	OPT_LIST(0, "stim", "WHERE,START,DURATION,A/F", &s.stimuli,
		 "Stimulate a box x0,y0,z0,x1,y1,z1 or a label; PERIOD and COUNT may follow."),

	OPT_LIST(0, "probe", "X,Y,Z", &s.probes, "Print when this point fires and recovers."),
	OPT_REAL(0, "threshold", "mV", &s.threshold_mv, -500, 500, "Rising through this is activation."),
	OPT_REAL(0, "repolarised", "mV", &s.repolarised_mv, -500, 500, "Falling through this is repolarisation."),
	OPT_TEXT('o', "output", "FILE", &output, "Where the frames go, or else the probes' table."),
	OPT_REAL(0, "frames", "ms", &s.frames_ms, ABOVE_ZERO, 1e9, "Write V everywhere this often."),
	OPT_TEXT(0, "activation", "FILE", &s.maps[MAP_ACTIVATION],
		 "Write a map of activation times, in ms, for each beat."),
	OPT_TEXT(0, "apd", "FILE", &s.maps[MAP_APD],
		 "Write a map of action potential durations, in ms, for each beat."),
	OPT_TEXT(0, "velocity", "FILE", &s.maps[MAP_VELOCITY],
		 "Write a map of conduction velocities, in mm/ms, for each beat."),
	OPT_TEXT(0, "traces", "FILE", &s.traces, "Write a table of V at the probes, in mV."),
	OPT_LIST(0, "electrode", "X,Y,Z", &s.electrodes, "A point outside the tissue, in mm, for --ecg."),
	OPT_TEXT(0, "ecg", "FILE", &s.ecg, "Write a table of the potentials at the electrodes, in mV."),
	OPT_REAL(0, "bath", "S/m", &s.bath_s_per_m, ABOVE_ZERO, 1e9, "The conductivity around the tissue, for --ecg."),
	OPT_REAL(0, "sample", "ms", &s.sample_ms, ABOVE_ZERO, 1e9, "The time between rows of --traces and --ecg."),
	OPT_TEXT(0, "save-state", "FILE", &s.save_state, "Keep the final state of every cell, for --state."),
	OPT_CHECKPOINT(&s.checkpoint),

	OPT_TEXT(0, "predict", "RANKS,...", &predict, "Only print the memory and time that so many ranks would need."),
	OPT_THREADS(&s.threads),
	OPT_DEVICE(&device_wish),
	{ 0 }
};
static const struct cli cli = { .summary = "simulate electrical waves in cardiac tissue",
				.operands = "",
				.options = options };

static void check_options(void)
{
	if (!!s.size + !!s.mask + !!s.ventricle != 1)
		cli_usage("give one of --size, --mask and --ventricle");
	if (!s.mask && isnan(s.dx_mm))
		cli_usage("--dx is needed");
	if (s.duration_ms < s.dt_ms)
		cli_usage("--duration is needed, of at least one step");
	if (s.repolarised_mv >= s.threshold_mv)
		cli_usage("--repolarised must be below --threshold");
	if ((s.frames_ms > 0 && s.frames_ms < s.dt_ms) || ((s.traces || s.ecg) && s.sample_ms < s.dt_ms))
		cli_usage("--frames and --sample must be at least one step");
	if (s.traces && !s.probes.count)
		cli_usage("--traces needs a --probe");
	if (s.ecg && !s.electrodes.count)
		cli_usage("--ecg needs an --electrode");
	if (s.checkpoint && s.frames_ms > 0 && output && text_ends(output, ".gz"))
		cli_usage("frames that a checkpoint carries on cannot be gzipped");
}

/* stdout goes to whichever result asks for it, then to the probes' table, then to the ECG. */
static void route_outputs(void)
{
	bool names_field =
		output && (field_path_is_vtk(output) || text_ends(output, ".nrrd") || text_ends(output, ".nrrd.gz"));
	bool stdout_is_taken = false;

	if (s.frames_ms > 0 || names_field || (output && !s.probes.count))
		s.frames = output ? output : "-";
	else
		s.table = output;

	const char *paths[] = { s.table, s.frames, s.traces, s.ecg, s.maps[0], s.maps[1], s.maps[2] };
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		stdout_is_taken |= paths[i] && output_is_stdout(paths[i]);
	if (s.electrodes.count && !s.ecg && (stdout_is_taken || (s.probes.count && !s.table)))
		cli_usage("--electrode needs --ecg FILE when stdout has another result");
	if (s.electrodes.count && !s.ecg)
		s.ecg = "-";
	else if (s.probes.count && !s.table && !stdout_is_taken)
		s.table = "-";
	if (!s.table && !s.frames && !s.traces && !s.ecg && !settings_want_maps(&s) && !s.save_state && !cli_stats)
		cli_usage("no result is asked for; try --probe, --frames or --activation");
}

static int print_prediction(struct error *e)
{
	double ranks[64];
	int count = parse_reals(predict, ',', ranks, COUNT_OF(ranks));
	struct body body;

	for (int i = 0; i < count; i++)
		count = ranks[i] >= 1 && ranks[i] <= 1e6 && ranks[i] == floor(ranks[i]) ? count : 0;
	if (count < 1 || rank_count() > 1)
		cli_usage("--predict takes numbers of ranks from 1 to a million, and runs without a launcher");
	if (body_open(&body, &s, e) < 0 || share_predict(&body, &s, ranks, count, stdout, e) < 0)
		return -1;
	body_close(&body);
	return 0;
}

static int simulate(const struct device *device, struct error *e)
{
	struct simulation run;

	if (simulation_open(&run, &s, device, e) < 0 || simulation_run(&run, e) < 0)
		return -1;
	simulation_close(&run);
	return 0;
}

int main(int argc, char **argv)
{
	struct device device;
	struct error e;

	ranks_start(&argc, &argv);
	cli_parse(&cli, argc, argv);
	if (!predict)
		route_outputs();
	check_options();
	if (ranks_agree(device_open(&device, device_wish, rank_on_host(), &e), &e) < 0)
		cli_die(&e);
	s.cell.gpu = device.gpu;
	if ((predict ? print_prediction(&e) : simulate(&device, &e)) < 0)
		cli_die(&e);
	return cli_finish();
}
