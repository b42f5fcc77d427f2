/* lbflow: blood flow in a vessel, by the lattice-Boltzmann method. */
#include <stdlib.h>

#include "base/progress.h"
#include "flow/pulse.h"
#include "io/output.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "shape/plumbing.h"

static struct vessel_request vessel = { .dx_mm = NAN, .mm_per_unit = 1 };
static struct plumbing plumbing = { .inflow.value = NAN };
static struct pulse pulse = { .most_cycles = 10, .frame_count = 20 };
static double given[3] = { NAN, NAN, NAN };
static double density_kg_m3 = 1060, viscosity_pa_s = 0.0035, low_shear_pa = 0.4, tolerance = NAN;
static const char *output, *wall_path, *trace_path, *waveform_path;
static int64_t most_steps, threads;
static int device_wish = DEVICE_CPU;
static bool list;

static const struct opt options[] = {
	OPT_TEXT(0, "pipe", "DIAMETER,LENGTH", &vessel.pipe, "A round pipe along x, in mm, instead of a file."),
	OPT_TEXT(0, "duct", "WIDTH,HEIGHT,LENGTH", &vessel.duct, "A rectangular duct along x, in mm."),
	OPT_TEXT(0, "stenosis", "DIAMETER,LENGTH,PERCENT,EXTENT,AT", &vessel.stenosis,
		 "A pipe that loses PERCENT of its diameter in a cosine, EXTENT mm long and centred on x = AT."),
	OPT_REAL(0, "tilt", "DEGREES", &vessel.tilt_degrees, -90, 90, "Turn a built-in shape against the lattice."),
	OPT_REAL(0, "unit", "mm", &vessel.mm_per_unit, 1e-9, 1e9, "The file's unit of length: 1000 for metres."),
	OPT_INTEGER(0, "label", "N", &vessel.label, 1, 1 << 24, "The fluid's label in a mask (default: all above 0)."),
	OPT_REAL(0, "dx", "mm", &vessel.dx_mm, 1e-9, 1e6,
		 "The distance between nodes (default: about 32 across, or a mask's own)."),
	OPT_FLAG(0, "list", &list, "Only list the ends that the geometry has."),
	OPT_LIST(0, "inlet", "WHERE[:CONDITION]", &plumbing.inlets,
		 "An end's number, or a cut such as y=175 (default: end 1)."),
	OPT_LIST(0, "outlet", "WHERE[:CONDITION]", &plumbing.outlets, "Likewise (default: all other ends, at 0 Pa)."),
	OPT_REAL(0, "flow", "ml/s", &given[GIVEN_FLOW], -1e12, 1e12, "The flow through each inlet."),
	OPT_REAL(0, "velocity", "m/s", &given[GIVEN_VELOCITY], -1e6, 1e6, "Or the mean speed there."),
	OPT_REAL(0, "pressure", "Pa", &given[GIVEN_PRESSURE], -1e12, 1e12, "Or the pressure there."),
	OPT_TEXT(0, "waveform", "FILE", &waveform_path, "Or a table of one period: t, and flow, velocity or pressure."),
	OPT_REAL(0, "density", "kg/m^3", &density_kg_m3, 1e-9, 1e9, "The fluid's density."),
	OPT_REAL(0, "viscosity", "Pa.s", &viscosity_pa_s, 1e-12, 1e9, "Its dynamic viscosity."),
	OPT_REAL(0, "tolerance", "SHARE", &tolerance, 0, 1,
		 "The error left in the wall shear (default: 0.001), or its change in a cycle (default: 0.005)."),
	OPT_INTEGER(0, "steps", "N", &most_steps, 1, 1e15, "Stop a steady flow after N steps, converged or not."),
	OPT_INTEGER(0, "cycles", "N", &pulse.most_cycles, 1, 1e6,
		    "Stop a pulsatile flow after N cycles at the latest."),
	OPT_REAL(0, "low-shear", "Pa", &low_shear_pa, 0, 1e9, "Wall shear below this counts as low."),
	OPT_TEXT('o', "output", "FILE", &output,
		 "Write velocity, pressure and wall shear, as NRRD or .vti; .pvd for a series."),
	OPT_INTEGER(0, "frames", "N", &pulse.frame_count, 1, PHASES, "How many frames of a cycle go there."),
	OPT_TEXT(0, "wall", "FILE", &wall_path, "Write the wall's points as a table, or as a .vtu surface."),
	OPT_TEXT(0, "trace", "FILE", &trace_path,
		 "Write a table of flows, pressures and mean shear through the last cycle."),
	OPT_THREADS(&threads),
	OPT_DEVICE(&device_wish),
	{ 0 }
};
static const struct cli cli = { "simulate blood flow in a vessel", "[vessel.stl | mask.nrrd]", options,
				.max_operands = 1 };

static int results_on_stdout(void)
{
	return (output && output_is_stdout(output)) + (wall_path && output_is_stdout(wall_path)) +
	       (trace_path && output_is_stdout(trace_path));
}

static void check_options(void)
{
	int shapes = !!vessel.pipe + !!vessel.duct + !!vessel.stenosis, drivers = !!waveform_path;

	for (int i = 0; i < 3; i++)
		if (!isnan(given[i])) {
			plumbing.inflow = (struct condition){ i, given[i] };
			drivers++;
		}
	if (shapes + !!vessel.path > 1)
		cli_usage("give one of a file, --pipe, --duct and --stenosis");
	if (!shapes && !vessel.path)
		vessel.path = "-";
	if (drivers > 1 || (!drivers && !list && !plumbing.inlets.count))
		cli_usage("give one of --flow, --velocity, --pressure and --waveform");
	if (!shapes && cli_given("tilt"))
		cli_usage("--tilt is for built-in shapes");
	if (waveform_path ? most_steps > 0 : trace_path || cli_given("cycles") || cli_given("frames"))
		cli_usage("--trace, --cycles and --frames go with --waveform, and --steps without");
	if (results_on_stdout() > 1)
		cli_usage("only one result can go to stdout");
}

static int report(const struct outcome *outcome, const struct flow *f, struct error *e)
{
	stats_phase("writing");
	if ((wall_path && outcome_save_wall(outcome, f, wall_path, e) < 0) ||
	    (trace_path && text_save(trace_path, pulse.trace.data, e) < 0))
		return -1;
	if (!results_on_stdout() || !cli_quiet)
		outcome_print(outcome, f, low_shear_pa, results_on_stdout() ? stderr : stdout);
	if (cli_stats)
		cli_note("%lld fluid nodes %g mm apart, %lld steps of %.3g s", (long long)f->domain->fluid_count,
			 domain_dx_mm(f->domain), (long long)f->steps, flow_step_s(f));
	return 0;
}

static int solve_steady(struct flow *f, struct outcome *outcome, struct frames *frames, struct error *e)
{
	flow_guess(f);
	progress_start("steps", most_steps);
	int status = flow_settle(f, isnan(tolerance) ? 1e-3 : tolerance, most_steps, e);
	progress_end();
	if (status < 0)
		return -1;
	outcome_open(outcome, f);
	outcome_measure(outcome, f);
	struct field fields[FLOW_FIELDS];
	return frames ? fields_flush(fields, outcome_fields(outcome, NULL, f, fields), 0, "", frames, e) : 0;
}

static int simulate(const struct domain *d, bool gpu, struct error *e)
{
	struct motion *field = NEW(struct motion, grid_nodes(&d->level.grid));
	struct slabs slabs = { 0 };
	struct flow f;

	if (output && !(pulse.frames = frames_open(output, waveform_path ? FRAMES_WHOLE : FRAMES_SINGLE, NULL, e)))
		return -1;
	if (flow_open(&f, d, (struct fluid){ density_kg_m3, viscosity_pa_s }, field, &slabs, gpu, e) < 0)
		return -1;
	pulse.tolerance = isnan(tolerance) ? 5e-3 : tolerance;
	if ((waveform_path ? pulse_run(&pulse, &f, e) : solve_steady(&f, &pulse.mean, pulse.frames, e)) < 0 ||
	    (output && frames_close(pulse.frames, e) < 0) || (rank_self() == 0 && report(&pulse.mean, &f, e) < 0))
		return -1;
	flow_close(&f);
	slabs_free(&slabs);
	free(field);
	return 0;
}

int main(int argc, char **argv)
{
	static struct waveform waveform;
	static struct domain domain;
	struct device device;
	struct error e;

	ranks_start(&argc, &argv);
	vessel.path = cli_parse(&cli, argc, argv)[0];
	check_options();
	threads_choose(threads, 1);
	if (list) {
		if (rank_self() == 0 && plumbing_list(&vessel, stdout, &e) < 0)
			cli_die(&e);
		return cli_finish();
	}
	if (waveform_path) {
		if (waveform_read(&waveform, waveform_path, &e) < 0)
			cli_die(&e);
		pulse.waveform = &waveform;
		plumbing.inflow = waveform.peak;
	}
	stats_phase("geometry");
	if (ranks_agree(device_open(&device, device_wish, rank_on_host(), &e), &e) < 0 ||
	    plumbing_open(&domain, &vessel, &plumbing, &e) < 0 || simulate(&domain, device.gpu, &e) < 0)
		cli_die(&e);
	return cli_finish();
}
