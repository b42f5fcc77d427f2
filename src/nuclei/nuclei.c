#include "base/progress.h"
#include "io/output.h"
#include "report/answer.h"
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define OPT_QUANTITY(q, argument, help)                                                             \
	OPT_REAL(0, quantity_ranges[q].name, argument, &request.given[q], quantity_ranges[q].least, \
		 quantity_ranges[q].most, help)

static struct request request = { .given = { NAN, NAN, NAN, NAN, NAN } };
static const char *output_path;
static bool list_parameters;

/* Returns the table's path, or NULL. */
static const char *parse_options(int argc, char **argv)
{
	bool isolated = false, uniform = false, optimal = false;
	const struct opt options[] = {
		OPT_QUANTITY(GIVEN_NB, "fm^-3", "Mean baryon density."),
		OPT_QUANTITY(GIVEN_T, "MeV", "Temperature."),
		OPT_QUANTITY(GIVEN_A, "N", "Nucleons in the whole cell, gas included."),
		OPT_QUANTITY(GIVEN_YE, "FRACTION", "Protons, and so electrons, per nucleon."),
		OPT_QUANTITY(GIVEN_Z, "N", "Protons in the whole cell, instead of --Ye."),
		OPT_FLAG(0, "beta", &request.beta, "Find Ye from beta equilibrium, with --optimal or --uniform."),
		OPT_FLAG(0, "isolated", &isolated, "Solve a cold nucleus in vacuum."),
		OPT_FLAG(0, "uniform", &uniform, "Solve uniform matter, and give its saturation properties."),
		OPT_FLAG(0, "optimal", &optimal, "Find the cell of least free energy per baryon."),
		OPT_FLAG(0, "profile", &request.profile, "Print densities and fields against the radius."),
		OPT_CHOICE(0, "model", MODEL_NAMES, &request.model_name, "Parameter set."),
		OPT_CHOICE(0, "electrons", ELECTRON_NAMES, &request.electrons,
			   "Whether electrons respond to the Coulomb field."),
		OPT_SET(&request.sets),
		OPT_FLAG(0, "parameters", &list_parameters, "List the model's parameters, and stop."),
		OPT_OUTPUT(&output_path),
		{ 0 },
	};
	const struct cli cli = { "solve nuclei in hot, dense stellar matter", "[points]", options, .max_operands = 1 };
	const char *path = cli_parse(&cli, argc, argv)[0];
	struct error e;

	if (isolated + uniform + optimal > 1)
		cli_usage("choose one of --isolated, --uniform and --optimal");
	request.mode = isolated ? MODE_ISOLATED : uniform ? MODE_UNIFORM : optimal ? MODE_OPTIMAL : MODE_CELL;
	if (request.beta && !uniform && !optimal)
		cli_usage("--beta goes with --optimal or --uniform");
	if (request.profile && uniform)
		cli_usage("uniform matter has no --profile");
	if (request_check_spare(&request, request_given(&request), &e))
		cli_usage("%s", e.text);
	return path;
}

static bool stdin_has_data(void)
{
	int waiting_bytes = 0;

	if (isatty(STDIN_FILENO))
		return false;
	poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, -1);
	return !ioctl(STDIN_FILENO, FIONREAD, &waiting_bytes) && waiting_bytes;
}

/* --uniform alone is symmetric matter at saturation. */
static void go_to_saturation(struct request *point, struct solver *solver)
{
	solver_use(solver, &point->model, point->electrons);
	point->given[GIVEN_NB] = solver_saturation(solver)->density;
	point->given[GIVEN_T] = 0;
	point->given[GIVEN_YE] = point->beta ? NAN : 0.5;
	if (isnan(point->given[GIVEN_NB]))
		cli_fail("with these parameters matter does not saturate");
}

/* Both return the number of points that did not converge. */
static int64_t answer_options(FILE *out, struct request *point, struct solver *solver)
{
	struct error e;

	if (point->mode == MODE_UNIFORM && !request_given(point))
		go_to_saturation(point, solver);
	if (request_check_enough(point, request_given(point), &e))
		cli_usage("%s: give it as an option, or in a table of points", e.text);
	answer_header(out, point);
	stats_work(1, "points");
	return !answer(out, point, solver);
}

static int64_t answer_table(struct output *out, struct table *table, struct solver *solver)
{
	struct request point;
	struct error e;
	int64_t failures = 0;
	int more;

	answer_header(out->file, &request);
	progress_start("points", 0);
	while ((more = table_next(table, &e))) {
		if (more < 0 || request_from_row(&point, table, &request, &e) || output_check(out, &e))
			cli_die(&e);
		failures += !answer(out->file, &point, solver);
		progress_add(1);
		stats_work(1, "points");
	}
	progress_end();
	table_close(table);
	return failures;
}

int main(int argc, char **argv)
{
	const char *path = parse_options(argc, argv);
	struct request point = request;
	struct solver solver = { 0 };
	struct table *table = NULL;
	struct output *out;
	struct error e;
	int64_t failures = 0;

	if (request_complete(&point, &e))
		cli_usage("%s", e.text);
	bool incomplete = request_check_enough(&request, request_given(&request), &e);
	bool has_table = !list_parameters && (path || (incomplete && stdin_has_data()));
	if ((has_table && !(table = request_table_open(path, &request, &e))) ||
	    !(out = output_open(output_path, OUTPUT_TEXT, &e)))
		cli_die(&e);

	stats_phase("solving");
	if (list_parameters)
		params_print(model_params, &point.model, out->file);
	else
		failures = table ? answer_table(out, table, &solver) : answer_options(out->file, &point, &solver);
	solver_free(&solver);
	if (output_commit(out, &e))
		cli_die(&e);
	if (failures)
		cli_fail("%lld %s not converge", (long long)failures, failures == 1 ? "point did" : "points did");
	return cli_finish();
}
