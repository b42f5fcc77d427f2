/* The elements of the mesh given as the argument, much deformed and with active fibres. */
#include "fem/part.h"
#include "tap.h"
#include <stdlib.h>
#include <string.h>

static struct problem problem;
static struct part part;
static struct error e;

static const double *first_forces(const double *displacement_mm)
{
	const float activation[] = { 1 };

	if (part_try(&part, displacement_mm, activation, 1e-3, &e))
		abort();
	return ((const struct element_tally *)part.tallies)->force_n;
}

/* The worst entry of the first element's matrix against central differences, over the largest. */
static double tangent_error(double *displacement_mm, double probe_mm)
{
	const struct mesh *mesh = &problem.mesh;
	int freedoms = mesh->nodes_per_element * mesh->dimension;
	double error = 0, largest = 0, after[3 * SHAPE_MAX_NODES];

	first_forces(displacement_mm);
	CHECK(!part_stiffen(&part, false, &e));
	for (int m = 0; m < freedoms; m++) {
		double *moved = displacement_mm + 3 * mesh_nodes_of(mesh, part.elements[0])[m / mesh->dimension] +
				m % mesh->dimension;

		*moved += probe_mm;
		memcpy(after, first_forces(displacement_mm), freedoms * sizeof *after);
		*moved -= 2 * probe_mm;
		const double *before = first_forces(displacement_mm);

		*moved += probe_mm;
		for (int n = 0; n < freedoms; n++) {
			double entry = part.matrices[m > n ? packed_index(m, n) : packed_index(n, m)];

			error = fmax(error, fabs(entry - (after[n] - before[n]) / (2 * probe_mm)));
			largest = fmax(largest, fabs(entry));
		}
	}
	return error / largest;
}

/* Turn the deformed body a quarter about z: the forces must turn with it. */
static double rotation_error(const double *displacement_mm)
{
	const struct mesh *mesh = &problem.mesh;
	double *turned = alloc_copy(displacement_mm, 3 * mesh->node_count, sizeof(double)), before[3 * SHAPE_MAX_NODES],
	       error = 0;

	memcpy(before, first_forces(displacement_mm), mesh->nodes_per_element * mesh->dimension * sizeof *before);
	for (size_t node = 0; node < mesh->node_count; node++) {
		turned[3 * node] = -(mesh->xyz[node][1] + displacement_mm[3 * node + 1]) - mesh->xyz[node][0];
		turned[3 * node + 1] = mesh->xyz[node][0] + displacement_mm[3 * node] - mesh->xyz[node][1];
	}
	const double *after = first_forces(turned);

	for (int m = 0; m < mesh->nodes_per_element * mesh->dimension; m += mesh->dimension)
		error += fabs(after[m] + before[m + 1]) + fabs(after[m + 1] - before[m]);
	free(turned);
	return error;
}

static void deform(double *displacement_mm, double amount)
{
	for (size_t i = 0; i < 3 * problem.mesh.node_count; i++) {
		const double *xyz = problem.mesh.xyz[i / 3];

		displacement_mm[i] = amount * (xyz[i % 3] + sin(2 * xyz[0] + (double)(i % 3) * xyz[1] - xyz[2]) / 4);
	}
}

static void check(const char *mesh_path, const char *material, bool full_integration, double tolerance)
{
	const char *fix = "origin";
	const struct problem_options options = { .bridges.refine = 1,
						 .materials = { &material, 1, 1 },
						 .supports[SUPPORT_FIX] = { &fix, 1, 1 },
						 .activation = "1",
						 .fibres = "3,1,0",
						 .timeline = { 1, 1 },
						 .full_integration = full_integration };
	struct engine engine;

	problem = (struct problem){ 0 };
	if (!CHECK(!huxley_setup_params(&problem.setup, &options.bridges, &e) &&
		   !problem_read(&problem, mesh_path, &options, &e) &&
		   !engine_open(&engine, &problem.setup.curves, DEVICE_CPU, 1, &e) &&
		   !part_open(&part, &problem, &engine, 0, 1, &e)))
		exit(1);
	double *displacement_mm = NEW(double, 3 * problem.mesh.node_count);

	for (int step = 0; step < 40; step++) {
		deform(displacement_mm, 0.2 + 3e-4 * step);
		first_forces(displacement_mm);
		if (part_commit(&part, &e))
			abort();
	}
	deform(displacement_mm, 0.2 + 3e-4 * 41);
	CHECK_NEAR(tangent_error(displacement_mm, 1e-5), 0, tolerance);
	CHECK_NEAR(rotation_error(displacement_mm), 0, 1e-5);
	part_close(&part);
	free(displacement_mm);
}

int main(int argc, char **argv)
{
	FILE *curve = fopen("passive.tsv", "w");

	fputs("stretch stress\n0.5 0\n2 3\n", curve);
	fclose(curve);
	for (int full = 0; full < 2 && argc == 2; full++) {
		check(argv[1], "all:phi=0,passive=passive.tsv", full, 1e-7);
		check(argv[1], full ? "all:m=2" : "all:m=1", full, 2e-3);
	}
	return tap_finish();
}
