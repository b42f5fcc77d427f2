#include "cell/newton.h"
#include "math/kernel.h"
#include <stdint.h>

#define UNROLLED _Pragma("GCC unroll 8")

/*
 * A first-order change is a linear form in the changes of the four fields of its shell and of the three mu, with a
 * constant: eight numbers, one vector.  A row of the block-tridiagonal system, border and residual included, is one
 * too.
 */
enum { MU = FIELDS, CONSTANT = MU + SPECIES, TERMS };
typedef double form __attribute__((vector_size(TERMS * sizeof(double))));

static const form unit[TERMS] = { { 1 },
				  { 0, 1 },
				  { 0, 0, 1 },
				  { 0, 0, 0, 1 },
				  { 0, 0, 0, 0, 1 },
				  { 0, 0, 0, 0, 0, 1 },
				  { 0, 0, 0, 0, 0, 0, 1 },
				  { 0, 0, 0, 0, 0, 0, 0, 1 } };

/* The weights that make the field equations the gradient of one functional, and so the system symmetric. */
static const form field_weight = { -1 / (4 * M_PI * CHARGE_SQUARED), -1 / HBAR_C, -1 / HBAR_C, 1 / HBAR_C };
static const form border_ones = { 0, 0, 0, 0, 1, 1, 1, 1 };

/* The unknowns that never leave their shell are eta_n, eta_p and the drop in mass. */
enum { DROP = NUCLEONS, LOCALS };

struct block {
	form local[LOCALS];
	form row[FIELDS];
};
_Static_assert(sizeof(struct block) == NEWTON_SCRATCH_BYTES_PER_SHELL, "the scratch space is an array of blocks");

KERNEL void solve_three(double matrix[3][3], const form *right, form *solution)
{
	double cofactor[3][3];

	UNROLLED
	for (int i = 0; i < 3; i++) {
		const double *next = matrix[(i + 1) % 3], *last = matrix[(i + 2) % 3];

		UNROLLED
		for (int j = 0; j < 3; j++)
			cofactor[i][j] = next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
	}
	double scale =
		1 / (matrix[0][0] * cofactor[0][0] + matrix[0][1] * cofactor[0][1] + matrix[0][2] * cofactor[0][2]);
	UNROLLED
	for (int j = 0; j < 3; j++)
		solution[j] =
			(cofactor[0][j] * right[0] + cofactor[1][j] * right[1] + cofactor[2][j] * right[2]) * scale;
}

/* The derivatives of the local equations, eta + potential = mu and drop = G_sigma sigma, by the local unknowns. */
KERNEL void local_jacobian(const struct site *site, const struct interaction *with, double matrix[LOCALS][LOCALS])
{
	const struct gas *n = &site->gas[NEUTRON], *p = &site->gas[PROTON];
	const double neutrons[LOCALS] = { n->n_eta, 0, -n->n_mass }, protons[LOCALS] = { 0, p->n_eta, -p->n_mass };
	const double scalar_density[LOCALS] = { n->n_eta - n->n_mass, p->n_eta - p->n_mass, -n->ns_mass - p->ns_mass };
	double pull[FIELDS], bend = 0;

	UNROLLED
	for (int f = RHO; f < FIELDS; f++) {
		pull[f] = with->coupling[f].slope * site->field[f];
		bend += with->coupling[f].curvature * site->field[f] * with->charge[f];
	}
	UNROLLED
	for (int j = 0; j < LOCALS; j++) {
		double density = neutrons[j] + protons[j];
		double common = (bend + 2 * pull[OMEGA]) * density + pull[RHO] * (protons[j] - neutrons[j]) -
				pull[SIGMA] * scalar_density[j] - (j == DROP);

		matrix[NEUTRON][j] = (j == NEUTRON) + common - pull[RHO] * density;
		matrix[PROTON][j] = (j == PROTON) + common + pull[RHO] * density;
		matrix[DROP][j] = (j == DROP) - pull[SIGMA] * density;
	}
}

KERNEL void eliminate_locals(const struct cell *cell, const struct site *site, const struct interaction *with,
			     form *local)
{
	const struct coupling *G = with->coupling;
	double matrix[LOCALS][LOCALS];
	form common = G[OMEGA].value * unit[OMEGA], isovector = G[RHO].value * unit[RHO], right[LOCALS];

	UNROLLED
	for (int f = RHO; f < FIELDS; f++)
		common += G[f].slope * with->charge[f] * unit[f];
	UNROLLED
	for (int q = 0; q < NUCLEONS; q++)
		right[q] = unit[MU + q] - common + (cell->mu[q] - site->eta[q] - with->potential[q]) * unit[CONSTANT];
	right[NEUTRON] += isovector;
	right[PROTON] -= isovector + unit[COULOMB];
	right[DROP] =
		G[SIGMA].value * unit[SIGMA] + (G[SIGMA].value * site->field[SIGMA] - site->mass_drop) * unit[CONSTANT];
	local_jacobian(site, with, matrix);
	solve_three(matrix, right, local);
}

/* What the matter of shell i adds to its field equations, and to the counts of particles. */
KERNEL void add_matter(const struct cell *cell, int i, form *local, form *row, form *border)
{
	const struct site *site = &cell->sites[i];
	const struct gas *gas = site->gas;
	const struct interaction with = site_interaction(site, cell->spec.model);
	double volume = cell->shells[i].volume;
	form n[SPECIES], charge[FIELDS];

	eliminate_locals(cell, site, &with, local);
	charge[SIGMA] = (gas[NEUTRON].ns_mass + gas[PROTON].ns_mass) * local[DROP];
	UNROLLED
	for (int q = 0; q < NUCLEONS; q++) {
		n[q] = gas[q].n_eta * local[q] - gas[q].n_mass * local[DROP];
		charge[SIGMA] -= (gas[q].n_eta - gas[q].n_mass) * local[q];
	}
	n[ELECTRON] = (cell->spec.electrons == ELECTRONS_RESPOND ? gas[ELECTRON].n_eta : 0) *
		      (unit[COULOMB] + unit[MU + ELECTRON]);
	charge[COULOMB] = n[PROTON] - n[ELECTRON];
	charge[RHO] = n[PROTON] - n[NEUTRON];
	charge[OMEGA] = n[PROTON] + n[NEUTRON];
	UNROLLED
	for (int f = 0; f < FIELDS; f++)
		row[f] = volume * with.coupling[f].value * (charge[f] + with.charge[f] * unit[CONSTANT]) +
			 volume * with.coupling[f].slope * with.charge[f] * charge[OMEGA];
	UNROLLED
	for (int q = 0; q < SPECIES; q++)
		border[q] -= volume * (n[q] + gas[q].n * unit[CONSTANT]);
}

/* (-laplacian + mass^2) field.  Mesons have no slope at the wall; the Coulomb potential has its given value there. */
KERNEL void add_operators(const struct cell *cell, int i, const form *weight, form *row)
{
	const struct site *site = &cell->sites[i];
	bool last = i == cell->grid.count - 1;
	double inward = i ? cell->shells[i - 1].conductance : 0;

	UNROLLED
	for (int f = 0; f < FIELDS; f++) {
		double outward = last && f != COULOMB ? 0 : cell->shells[i].conductance;
		double inner = site[i ? -1 : 0].field[f],
		       outer = last ? cell_wall_potential(&cell->spec) : site[1].field[f];
		double screening = square(cell->spec.model->meson[f].mass * (1 / HBAR_C)) * cell->shells[i].volume;
		double applied = inward * (site->field[f] - inner) + outward * (site->field[f] - outer) +
				 screening * site->field[f];

		row[f] += (*weight)[f] * (inward + outward + screening) * unit[f] +
			  field_weight[f] * applied * unit[CONSTANT];
	}
}

/*
 * Gauss-Jordan in place on the unknowns from "first" on: their columns become the inverse, and the other columns are
 * multiplied by it.  Returns the number of positive pivots.
 */
KERNEL int invert(form *row, int count, int first)
{
	int positive = 0;

	UNROLLED
	for (int k = 0; k < count; k++) {
		const form column = unit[first + k], others = 1 - column;
		double pivot = row[k][first + k];

		positive += pivot > 0;
		row[k] = (row[k] * others + column) * (1 / pivot);
		UNROLLED
		for (int j = 0; j < count; j++)
			if (j != k)
				row[j] = row[j] * others - row[j][first + k] * row[k];
	}
	return positive;
}

/* From the centre outward.  Returns the number of positive pivots, and leaves the equations of the three mu. */
KERNEL int eliminate_shells(const struct cell *cell, const form *weight, struct block *blocks, form *border)
{
	int positive = 0;

	/* Apart from the next loop, whose long chain of divisions would hold these up. */
	for (int i = 0; i < cell->grid.count; i++) {
		add_matter(cell, i, blocks[i].local, blocks[i].row, border);
		add_operators(cell, i, weight, blocks[i].row);
	}
	for (int i = 0; i < cell->grid.count; i++) {
		form link = *weight * (i ? -cell->shells[i - 1].conductance : 0), row[FIELDS], before[FIELDS];

		UNROLLED
		for (int f = 0; f < FIELDS; f++)
			row[f] = before[f] =
				blocks[i].row[f] - link[f] * (link + border_ones) * blocks[i ? i - 1 : 0].row[f];
		positive += invert(row, FIELDS, 0);
		UNROLLED
		for (int f = 0; f < FIELDS; f++) {
			blocks[i].row[f] = row[f];
			UNROLLED
			for (int q = 0; q < SPECIES; q++)
				border[q] -= before[f][MU + q] * row[f];
		}
	}
	return positive;
}

KERNEL double evaluate(const form *coefficients, const form *values)
{
	form p = *coefficients * *values;

	return ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]));
}

KERNEL void substitute_back(const struct cell *cell, const form *weight, const struct block *blocks,
			    struct cell_change *change)
{
	const form shared = { 0, 0, 0, 0, change->mu[NEUTRON], change->mu[PROTON], change->mu[ELECTRON], 1 };
	form fields = { 0 };

	for (int i = cell->grid.count - 1; i >= 0; i--) {
		struct site_change *site = &change->sites[i];
		form known = shared - *weight * cell->shells[i].conductance * fields;

		UNROLLED
		for (int f = 0; f < FIELDS; f++)
			site->field[f] = -evaluate(&blocks[i].row[f], &known);
		fields = (form){ site->field[0], site->field[1], site->field[2], site->field[3] };
		known = shared + fields;
		site->eta[NEUTRON] = evaluate(&blocks[i].local[NEUTRON], &known);
		site->eta[PROTON] = evaluate(&blocks[i].local[PROTON], &known);
		site->mass_drop = evaluate(&blocks[i].local[DROP], &known);
		site->eta[ELECTRON] =
			cell->spec.electrons == ELECTRONS_RESPOND ? change->mu[ELECTRON] + site->field[COULOMB] : 0;
	}
}

static bool newton_step(const struct cell *cell, double damping, void *scratch, struct cell_change *change)
{
	const form weight = field_weight * (1 + damping * unit[SIGMA]);
	form border[SPECIES];

	for (int q = 0; q < SPECIES; q++)
		border[q] = cell->spec.particles[q] * unit[CONSTANT];
	int positive = eliminate_shells(cell, &weight, scratch, border);
	if (cell->spec.electrons != ELECTRONS_RESPOND)
		border[ELECTRON] = -unit[MU + ELECTRON];
	positive += invert(border, SPECIES, MU);
	/* By Sylvester's law of inertia, a minimum has one positive pivot for each value of sigma. */
	if (positive != cell->grid.count)
		return false;
	for (int q = 0; q < SPECIES; q++)
		change->mu[q] = -border[q][CONSTANT];
	substitute_back(cell, &weight, scratch, change);
	return true;
}

const struct newton_kernel ISA_NAME(newton_kernel) = { newton_step };
