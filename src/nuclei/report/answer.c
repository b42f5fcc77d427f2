#include "report/answer.h"
#include "cell/optimal.h"
#include "matter/uniform.h"

/* Every number that some mode prints, under its column's name. */
struct row {
	double nb, T, A, Ye, Z, B;
	struct solution cell;
	double e_per_A, f_per_A, S, mue, fe_per_A, Pe, n0, E0, K, J, L, mstar0, Tc;
	double r, nn, np, ne, ns, sigma, omega, rho, U;
};

struct output_column {
	const char *name;
	size_t offset;
	bool is_result; /* and so has no number in a row that failed */
};

// clang-format off
#define ASKED(name) { #name, offsetof(struct row, name), false }
#define FOUND(name) { #name, offsetof(struct row, name), true }
#define CELL(name) { #name, offsetof(struct row, cell.name), true }

static const struct output_column cell_columns[] = {
	ASKED(nb), ASKED(T), ASKED(A), ASKED(Ye), ASKED(Z), CELL(R), CELL(E), CELL(F), CELL(dE), CELL(dF), CELL(Ec),
	CELL(mun), CELL(mup), CELL(mupe), CELL(nc), CELL(gn), CELL(gp), CELL(Ncl), CELL(Zcl), CELL(Fcl), CELL(rn),
	CELL(rp), CELL(P), CELL(entropy), CELL(etot), CELL(ftot), { 0 }
};
static const struct output_column isolated_columns[] = {
	ASKED(A), ASKED(Z), FOUND(B), CELL(rn), CELL(rp), CELL(Ec), CELL(mun), CELL(mup), CELL(nc), { 0 }
};
static const struct output_column uniform_columns[] = {
	ASKED(nb), ASKED(T), ASKED(Ye), FOUND(e_per_A), FOUND(f_per_A), CELL(P), CELL(mun), CELL(mup), FOUND(S),
	FOUND(mue), FOUND(fe_per_A), FOUND(Pe), CELL(entropy), FOUND(n0), FOUND(E0), FOUND(K), FOUND(J), FOUND(L),
	FOUND(mstar0), FOUND(Tc), { 0 }
};
static const struct output_column profile_columns[] = {
	ASKED(nb), ASKED(T), ASKED(A), ASKED(Ye), FOUND(r), FOUND(nn), FOUND(np), FOUND(ne), FOUND(ns), FOUND(sigma),
	FOUND(omega), FOUND(rho), FOUND(U), FOUND(S), { 0 }
};
// clang-format on

/* A line whose first word is FAIL is how a worker tells stealrun that a task has failed. */
static const char *const state_names[] = {
	[STATE_FAILED] = "FAIL",           [STATE_UNIFORM] = "uniform", [STATE_CLUSTER] = "cluster",
	[STATE_METASTABLE] = "metastable", [STATE_BUBBLE] = "bubble",   [STATE_SHELL] = "shell",
	[STATE_BOUND] = "bound",           [STATE_UNBOUND] = "unbound",
};

static const struct output_column *columns_of(const struct request *request)
{
	if (request->profile)
		return profile_columns;
	if (request->mode == MODE_UNIFORM)
		return uniform_columns;
	return request->mode == MODE_ISOLATED ? isolated_columns : cell_columns;
}

void answer_header(FILE *out, const struct request *request)
{
	fputs("state\tmodel", out);
	for (const struct output_column *column = columns_of(request); column->name; column++)
		fprintf(out, "\t%s", column->name);
	fputc('\n', out);
}

static bool has_numbers(enum state state)
{
	return state != STATE_FAILED && state != STATE_UNBOUND;
}

static void write_row(FILE *out, const struct request *request, const struct row *row)
{
	fprintf(out, "%s\t%s", state_names[row->cell.state], model_names[request->model_name]);
	for (const struct output_column *column = columns_of(request); column->name; column++) {
		double value = *(const double *)((const char *)row + column->offset);

		if (isnan(value) || (column->is_result && !has_numbers(row->cell.state)))
			fputs("\tnan", out);
		else
			fprintf(out, "\t%.*g", column->is_result ? 9 : 12, value == 0 ? 0 : value);
	}
	fputc('\n', out);
}

static void write_site(FILE *out, const struct request *request, struct row *row, double r, const struct site *site)
{
	row->r = r;
	row->nn = site->gas[NEUTRON].n;
	row->np = site->gas[PROTON].n;
	row->ne = site->gas[ELECTRON].n;
	row->ns = site->gas[NEUTRON].ns + site->gas[PROTON].ns;
	row->sigma = site->field[SIGMA];
	row->omega = site->field[OMEGA];
	row->rho = site->field[RHO];
	row->U = site->field[COULOMB];
	row->S = site->mass_drop;
	write_row(out, request, row);
}

static void write_profile(FILE *out, const struct request *request, struct row *row, const struct solver *solver)
{
	if (row->cell.state == STATE_UNIFORM) {
		write_site(out, request, row, 0, &solver->flat);
		if (!isnan(row->cell.R))
			write_site(out, request, row, row->cell.R, &solver->flat);
		return;
	}
	for (int i = 0; i < solver->fine.grid.count; i++)
		write_site(out, request, row, solver->fine.shells[i].r, &solver->fine.sites[i]);
}

static void fill_saturation(struct row *row, struct solver *solver)
{
	const struct saturation *at = solver_saturation(solver);

	row->n0 = at->density;
	row->E0 = at->energy_per_baryon;
	row->K = at->incompressibility;
	row->J = at->symmetry_energy;
	row->L = at->symmetry_slope;
	row->mstar0 = at->mass_ratio;
	row->Tc = isinf(solver_critical_T(solver)) ? NAN : solver_critical_T(solver);
}

static void fill_uniform(struct row *row, struct solver *solver, bool beta)
{
	struct uniform matter;
	struct electrons electrons;

	if ((beta && !uniform_beta_equilibrium(&solver->model, row->nb, row->T, &row->Ye)) ||
	    !uniform_solve(&matter, &solver->model, (1 - row->Ye) * row->nb, row->Ye * row->nb, row->T) ||
	    !electrons_solve(&electrons, gas_general, row->Ye * row->nb, row->T)) {
		row->Ye = beta ? NAN : row->Ye;
		return;
	}
	row->cell = (struct solution){ .state = STATE_UNIFORM,
				       .P = matter.bulk.pressure,
				       .mun = matter.mu[NEUTRON],
				       .mup = matter.mu[PROTON],
				       .entropy = (matter.bulk.entropy + electrons.bulk.entropy) / row->nb };
	row->f_per_A = matter.bulk.free_energy / row->nb;
	row->e_per_A = row->f_per_A + row->T * matter.bulk.entropy / row->nb;
	row->S = matter.site.mass_drop;
	row->mue = electrons.mu;
	row->fe_per_A = electrons.bulk.free_energy / row->nb;
	row->Pe = electrons.bulk.pressure;
	fill_saturation(row, solver);
}

static void fill_row(struct row *row, const struct request *request, struct solver *solver)
{
	struct point at = { row->nb, row->T, row->A, row->Ye };

	switch (request->mode) {
	case MODE_CELL:
		row->cell = solve_point(solver, at, at.A);
		break;
	case MODE_ISOLATED:
		row->cell = solve_isolated(solver, row->A, row->Z);
		row->B = -row->cell.E;
		row->nb = row->T = 0;
		break;
	case MODE_UNIFORM:
		fill_uniform(row, solver, request->beta);
		break;
	case MODE_OPTIMAL:
		row->cell = solve_optimal(solver, &at, request->beta);
		row->A = at.A;
		row->Ye = at.Ye;
		row->Z = at.A * at.Ye;
		break;
	}
}

bool answer(FILE *out, const struct request *request, struct solver *solver)
{
	const double *given = request->given;
	struct row row = { given[GIVEN_NB], given[GIVEN_T], given[GIVEN_A],
			   given[GIVEN_YE], given[GIVEN_Z], .cell.state = STATE_FAILED };

	solver_use(solver, &request->model, request->electrons);
	fill_row(&row, request, solver);
	if (request->profile && has_numbers(row.cell.state))
		write_profile(out, request, &row, solver);
	else
		write_row(out, request, &row);
	return row.cell.state != STATE_FAILED;
}
