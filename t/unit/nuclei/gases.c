/* Each fast method for a Fermi gas against quadrature, and the derivatives against differences. */
#include "math/random.h"
#include "matter/quadrature.h"
#include "tap.h"

static double worst(double so_far, double got, double wanted)
{
	double error = fabs(got / wanted - 1);

	return error <= so_far ? so_far : error;
}

static double error_of(gas_law *law, double mass, double eta, double T, double warm_T)
{
	struct gas got, wanted;
	double error = 0;

	law(&got, mass, eta, T);
	ISA_PICK(quadrature_kernel)->gas(&wanted, mass, eta, warm_T);
	error = worst(error, got.n, wanted.n);
	error = worst(error, got.pressure, wanted.pressure);
	error = worst(error, got.n_eta, wanted.n_eta);
	if (T > 0)
		error = worst(error, got.entropy, wanted.entropy);
	if (law == gas_general)
		error = worst(worst(worst(error, got.ns, wanted.ns), got.n_mass, wanted.n_mass), got.ns_mass,
			      wanted.ns_mass);
	return error;
}

static void check_derivatives(double mass, double eta, double T)
{
	const double h = 1e-3;
	struct gas at, up, down;

	gas_general(&at, mass, eta, T);
	gas_general(&up, mass, eta + h, T);
	gas_general(&down, mass, eta - h, T);
	CHECK_NEAR((up.pressure - down.pressure) / (2 * h) / at.n, 1, 1e-6);
	CHECK_NEAR((up.n - down.n) / (2 * h) / at.n_eta, 1, 1e-6);
	gas_general(&up, mass + h, eta, T);
	gas_general(&down, mass - h, eta, T);
	CHECK_NEAR((up.n - down.n) / (2 * h) / at.n_mass, 1, 1e-6);
	CHECK_NEAR((up.ns - down.ns) / (2 * h) / at.ns_mass, 1, 1e-6);
	gas_general(&up, mass, eta, T + h);
	gas_general(&down, mass, eta, T - h);
	CHECK_NEAR((up.pressure - down.pressure) / (2 * h) / at.entropy, 1, 1e-6);
}

int main(void)
{
	struct random random = random_stream(1, 0);
	double warm = 0, cold = 0, electrons = 0;

	for (int i = 0; i < 3000; i++) {
		double mass = 500 + 440 * random_uniform(&random), T = 0.5 + 15 * random_uniform(&random);
		double eta = -20 * T + (20 * T + 70) * random_uniform(&random),
		       cold_eta = 80 * pow(random_uniform(&random), 3) + 0.01;

		warm = worst(warm, 1 + error_of(gas_general, mass, eta, T, T), 1);
		cold = worst(cold, 1 + error_of(gas_general, mass, cold_eta, 0, 1e-5 * cold_eta), 1);
		electrons = worst(electrons,
				  1 + error_of(gas_electron_law(1e-3, T), ELECTRON_MASS, 10 + cold_eta, T, T), 1);
	}
	CHECK_NEAR(warm, 0, 1e-6);
	CHECK_NEAR(cold, 0, 1e-6);
	CHECK_NEAR(electrons, 0, 1e-4);
	check_derivatives(600, 30, 5);
	check_derivatives(900, -800, 140);
	return tap_finish();
}
