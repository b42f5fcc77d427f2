#include "base/progress.h"
#include "base/text.h"
#include "fem/share.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "report/run.h"
#include <stdlib.h>
#include <string.h>

#define SECONDS_PER_POINT_STEP 1e-6
enum { POINTS_PER_THREAD = 500 }; /* with fewer, threads spend more time meeting than working */

static struct problem_options given = {
	.bridges.refine = 1, .activation = "1", .fibres = "1,0,0", .timeline = { NAN, 1e-3 }
};
static struct run_files files = { .steps_per_frame = 10 };
static const char *plan_path;
static int64_t threads;
static int device = DEVICE_CPU;

static const struct opt options[] = {
	OPT_LIST(0, "material", "GROUP:NAME=VALUE,...", &given.materials,
		 "Give a group's E (MPa), nu, phi, m, cross-bridge parameters, activation or passive curve."),
	OPT_TEXT(0, "fibres|fibers", "X,Y,Z|TABLE|laplace:FROM,TO", &given.fibres, "Which way the fibres run."),
	OPT_LIST(0, "fix", "GROUP[:AXES]", given.supports + SUPPORT_FIX,
		 "Hold a group, along all axes or those named."),
	OPT_LIST(0, "move", "GROUP:AXIS=mm,...", given.supports + SUPPORT_MOVE,
		 "Move a group, and hold it along the axes not named; AXIS=free lets one go."),
	OPT_LIST(0, "load", "GROUP:AXIS=N,...", given.supports + SUPPORT_LOAD,
		 "Pull on a group with this force in all."),
	OPT_LIST(0, "spring", "GROUP:AXIS=N/mm,...", given.supports + SUPPORT_SPRING,
		 "Tie a group to its place with a spring."),
	OPT_TEXT(0, "activation", "A|TABLE", &given.activation,
		 "Activation from 0 to 1; like a move or load, a constant or a table over t (s)."),
	OPT_REAL(0, "duration", "s", &given.timeline.duration_s, 1e-9, 1e6,
		 "How long to simulate (default: to the end of the tables, or 0.5)."),
	OPT_REAL(0, "dt", "s", &given.timeline.dt_s, 1e-9, 1e6, "The time step."),
	HUXLEY_OPTIONS(&given.bridges),
	OPT_FLAG(0, "full-integration", &given.full_integration,
		 "Resist change of volume at every point, as C3D8 in CalculiX does; it can lock."),
	OPT_FLAG(0, "full-newton", &given.full_newton, "Factor the tangent afresh in every iteration."),
	OPT_TEXT(0, "force", "GROUP[:AXIS]", &given.gauge, "Report the force (N) and displacement (mm) of this group."),
	OPT_TEXT(0, "vtk", "FILE", &files.vtk, "Write a series (.pvd) or the last state (.vtu) for ParaView."),
	OPT_INTEGER(0, "every", "N", &files.steps_per_frame, 1, TIMELINE_MAX_STEPS,
		    "Steps between the frames of the series."),
	OPT_TEXT(0, "svg", "FILE", &files.svg, "Draw the last state, coloured by stress."),
	OPT_TEXT(0, "plan", "FILE", &plan_path, "Share the elements among the ranks as this chunk map says."),
	OPT_CHECKPOINT(&files.checkpoint),
	OPT_DEVICE(&device),
	OPT_THREADS(&threads),
	OPT_OUTPUT(&files.table),
	{ 0 },
};

static struct problem problem;
static struct error e;

static void check_usage(void)
{
	const char *paths[] = { files.table ? files.table : "-", files.vtk, files.svg, files.checkpoint };

	if (huxley_setup_params(&problem.setup, &given.bridges, &e))
		cli_usage("%s", e.text);
	if (files.vtk && !text_ends(files.vtk, ".pvd") && !text_ends(files.vtk, ".vtu"))
		cli_usage("--vtk: the name must end in .pvd or .vtu");
	for (size_t i = 1; i < COUNT_OF(paths); i++)
		for (size_t k = 0; k < i; k++)
			if (paths[i] && paths[k] && !strcmp(paths[i], paths[k]))
				cli_usage("two outputs would go to %s", paths[i]);
}

static void note_defaults(void)
{
	int along = mesh_long_axis(&problem.mesh);

	if (!given.materials.count)
		cli_note("with no --material, the whole mesh is muscle");
	if (along && problem.muscle_count && !cli_given("fibres"))
		cli_note("the fibres run along x, but the mesh is longest along %c; see --fibres", 'x' + along);
}

static int choose_threads(void)
{
	size_t points = problem.mesh.element_count * problem.mesh.points_per_element / rank_count();
	int count = threads_choose(threads, SECONDS_PER_POINT_STEP * points * timeline_steps(problem.timeline));

	return threads ? count : (int)fmin(count, 1 + (double)points / POINTS_PER_THREAD);
}

int main(int argc, char **argv)
{
	const struct cli cli = { .summary = "simulate a whole muscle, with cross-bridge models in finite elements",
				 .operands = "MESH",
				 .options = options,
				 .min_operands = 1,
				 .max_operands = 1 };
	struct engine engine;
	struct body body;

	ranks_start(&argc, &argv);
	const char *mesh_path = cli_parse(&cli, argc, argv)[0];
	uint64_t *counts = NEW(uint64_t, rank_count());

	check_usage();
	stats_phase("read");
	if (problem_read(&problem, mesh_path, &given, &e))
		cli_die(&e);
	note_defaults();
	stats_phase("start");
	if (ranks_agree(engine_open(&engine, &problem.setup.curves, device, choose_threads(), &e), &e) ||
	    share_elements(&problem, &engine, plan_path, counts, &e) ||
	    body_open(&body, &problem, &engine, counts, &e) || run_to_end(&body, &files, &e))
		cli_die(&e);
	free(counts);
	return cli_finish();
}
