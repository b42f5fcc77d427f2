/*
 * The stented tube of the published model, 2 mm wide and 16 mm long, at Reynolds number 98.5.
 *
 *	stented rate ACROSS		million fluid updates a second
 *	stented settle ACROSS MASK	steps and seconds until the wall shear stays within 1%, from a guess; then the
 *steps after the wall has grown by 15 um.  The fluid goes to MASK, a byte for each node
 */
#include <stdlib.h>

#include "base/progress.h"
#include "base/text.h"
#include "flow/outcome.h"
#include "par/threads.h"
#include "shape/vessel.h"
#include "wall/artery.h"

static const struct fluid BLOOD = { 1000, 0.0027 };
static struct error e;
static struct slabs slabs;

static void must(int status)
{
	if (status < 0)
		cli_die(&e);
}

static void build(struct domain *d, int64_t across, double growth_mm)
{
	const double dx = 2.0 / across;
	struct vessel_request request = { .pipe = alloc_printf("2,%.9g", 16 - dx), .dx_mm = dx };
	struct vessel v = { 0 };
	struct model model;
	struct artery artery;

	must(model_make(&model, 0, NULL, NULL, &e));
	model.depth = model.strut_thickness / 3;
	model.cell_radius = dx;
	must(artery_open(&artery, &model, NULL, &e));
	must(vessel_built_in(&v, &request, &e));
	for (size_t node = 0; node < grid_nodes(&v.level.grid); node++) {
		struct vec at = vec_sub(level_to_space(&v.level, level_point(&v.level, node)), vec(8, 0, 0));

		v.level.values[node] = fmin(v.level.values[node], artery_stent_distance(&artery, at) / dx) -
				       (fabs(at.x) < 6 ? growth_mm / dx : 0);
	}
	struct cut cuts[2] = { v.ends.items[0].cut, v.ends.items[1].cut };
	cuts[0].inlet = true;
	cuts[0].condition = (struct condition){ GIVEN_VELOCITY, 0.133 };
	must(domain_open(d, &v.level, &(cut_list){ cuts, 2, 2 }, &e));
}

static void print_rate(struct flow *f, int steps)
{
	double best_s = INFINITY;

	flow_guess(f);
	flow_start(f, 2, 1);
	for (int run = 0; run < 5; run++) {
		const double start_s = clock_s();

		lattice_run(&f->lattice, steps);
		best_s = fmin(best_s, clock_s() - start_s);
	}
	printf("%.0f\n", 1e-6 * steps * f->domain->fluid_count / best_s);
}

static double error_after(struct flow *f, const struct motion *start, int steps, const struct outcome *limit,
			  double *seconds)
{
	const double start_s = clock_s();
	double error = 0, size = 0;
	struct outcome now;

	if (start)
		memcpy(f->field, start, grid_nodes(&f->domain->level.grid) * sizeof *start);
	else
		flow_guess(f);
	f->steps = 0;
	must(flow_settle(f, 0, steps, &e));
	*seconds = clock_s() - start_s;
	outcome_open(&now, f);
	outcome_measure(&now, f);
	for (size_t i = 0; i < f->wall.count; i++) {
		error += pow(now.wss_pa[i] - limit->wss_pa[i], 2);
		size += pow(limit->wss_pa[i], 2);
	}
	outcome_close(&now);
	return sqrt(error / size);
}

/* Counts down from too many steps.  Leaves the converged field. */
static void print_settling(struct flow *f, const struct motion *start, int most, int stride)
{
	const size_t count = grid_nodes(&f->domain->level.grid);
	double seconds, enough_s = NAN;
	struct outcome limit;
	int steps = most;

	if (!start)
		flow_guess(f);
	must(flow_settle(f, 1e-4, 0, &e));
	outcome_open(&limit, f);
	outcome_measure(&limit, f);
	struct motion *converged = alloc_copy(f->field, count, sizeof *converged);
	for (; steps > 0 && error_after(f, start, steps, &limit, &seconds) < 0.01; steps -= stride)
		enough_s = seconds;
	printf("%g %.3f ", isnan(enough_s) ? NAN : steps + stride, enough_s);
	memcpy(f->field, converged, count * sizeof *converged);
	free(converged);
	outcome_close(&limit);
}

int main(int argc, char **argv)
{
	static struct domain d, grown;
	struct flow f;
	int64_t across;

	if (argc != (argc > 1 && !strcmp(argv[1], "rate") ? 3 : 4) || !parse_integer(argv[2], &across))
		cli_usage("stented rate ACROSS, or stented settle ACROSS MASK");
	threads_choose(0, 1);
	build(&d, across, 0);
	const size_t count = grid_nodes(&d.level.grid);
	struct motion *field = NEW(struct motion, count);
	must(flow_open(&f, &d, BLOOD, field, &slabs, false, &e));
	if (argc == 3) {
		print_rate(&f, 20);
		return 0;
	}
	struct field mask = {
		.grid = d.level.grid, .name = "kinds", .type = FIELD_U8, .components = 1, .data = d.kinds
	};
	must(field_save(argv[3], &mask, 1, &e));
	print_settling(&f, NULL, 1000, 100);
	flow_close(&f);
	build(&grown, across, 0.015);
	must(flow_open(&f, &grown, BLOOD, field, &slabs, false, &e));
	print_settling(&f, alloc_copy(field, count, sizeof *field), 1000, 100);
	putchar('\n');
	return 0;
}
