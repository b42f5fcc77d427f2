#include "matter/gas.h"
#include "matter/fermi_dirac.h"
#include "matter/quadrature.h"
#include "matter/root.h"
#include "matter/units.h"

#define COLDEST_T 1e-9 /* below it, heat is lost in rounding */

static void cold_gas(struct gas *gas, double mass, double eta)
{
	if (!(eta > 0)) {
		*gas = (struct gas){ 0 };
		return;
	}
	double nu = mass + eta, k2 = eta * (nu + mass), k = sqrt(k2);
	double per_mass = 1 / mass, y = k2 * per_mass * per_mass;

	gas->n = STATES / 3 * k2 * k;
	/* n - ns: the closed form cancels for slow particles. */
	double deficit = y < 1e-3 ? gas->n * y * (3.0 / 10 - y * (9.0 / 56 - y * (5.0 / 48)))
				  : gas->n - STATES / 2 * mass * (k * nu - mass * mass * log((k + nu) * per_mass));
	gas->ns = gas->n - deficit;
	gas->pressure = (eta * gas->n + mass * deficit) / 4;
	gas->entropy = 0;
	gas->n_eta = STATES * k * nu;
	gas->n_mass = STATES * k * eta;
	gas->ns_mass = 3 * gas->ns * per_mass + (mass * gas->n_mass - 3 * gas->n) / nu;
}

/*
 * p = STATES / 3 INT k^3 f dx over the kinetic energy x, and k^3 = (2 m x)^(3/2) (1 + x / 2m)^(3/2).  The binomial
 * series makes term j a Fermi-Dirac integral of order j + 3/2, times m^(3/2 - j) T^(5/2 + j); the rest are derivatives.
 */
static void slow_particle_gas(struct gas *gas, double mass, double eta, double T)
{
	double per_T = 1 / T, per_mass = 1 / mass, y = eta * per_T, integral[FERMI_ORDERS];
	double term = STATES * mass * T * sqrt(M_PI / 2 * mass * T);
	double n = 0, n_eta = 0, n_mass = 0, p = 0, p_mass = 0, p_mass2 = 0;

	fermi_dirac(y, integral);
#pragma GCC unroll 6
	for (int j = 0; j < FERMI_ORDERS - 2; j++) {
		double power = 1.5 - j;

		n_eta += term * integral[j];
		n += term * integral[j + 1];
		n_mass += term * integral[j + 1] * power;
		p += term * integral[j + 2];
		p_mass += term * integral[j + 2] * power;
		p_mass2 += term * integral[j + 2] * (power * (power - 1));
		term *= T * per_mass * (power * (j + 2.5) / (2 * j + 2));
	}
	gas->n = n;
	gas->ns = n - T * per_mass * p_mass;
	gas->pressure = T * p;
	gas->entropy = 4 * p - p_mass - y * n;
	gas->n_eta = n_eta * per_T;
	gas->n_mass = n_mass * per_mass;
	gas->ns_mass = gas->n_mass - T * per_mass * per_mass * p_mass2;
}

/* To second order in the mass, the pressure of particles and antiparticles is a polynomial. */
static void fast_particle_gas(struct gas *gas, double mass, double eta, double T)
{
	double nu = mass + eta, nu2 = nu * nu, heat = square(M_PI * T), m2 = mass * mass;

	gas->n = STATES / 3 * nu * (nu2 + heat - 1.5 * m2);
	gas->n_eta = STATES * (nu2 + heat * (1.0 / 3) - 0.5 * m2);
	gas->pressure = STATES / 12 * (nu2 * (nu2 + 2 * heat - 3 * m2) + heat * (7.0 / 15 * heat - m2));
	gas->entropy = STATES * M_PI * M_PI / 3 * T * (nu2 + 7.0 / 15 * heat - 0.5 * m2);
}

void gas_general(struct gas *gas, double mass, double eta, double T)
{
	bool slow = (eta > 0 ? eta : 0) + 8 * T<0.35 * mass, no_antiparticles = mass + eta> ANTIPARTICLE_FREE * T;

	if (T < COLDEST_T)
		cold_gas(gas, mass, eta);
	else if (slow && no_antiparticles)
		slow_particle_gas(gas, mass, eta, T);
	else
		ISA_PICK(quadrature_kernel)->gas(gas, mass, eta, T);
}

gas_law *gas_electron_law(double n, double T)
{
	/* The first term left out is (mass / energy)^4, here under 1e-5. */
	return square(cbrt(3 * n / STATES)) + square(2 * T) > square(20 * ELECTRON_MASS) ? fast_particle_gas
											 : gas_general;
}

struct inversion {
	struct gas *gas;
	gas_law *law;
	double mass, n, T;
};

static double density_excess(void *context, double eta, double *slope)
{
	const struct inversion *wanted = context;

	wanted->law(wanted->gas, wanted->mass, eta, wanted->T);
	*slope = wanted->gas->n_eta / wanted->gas->n;
	return log(wanted->gas->n / wanted->n);
}

bool gas_of_density(struct gas *gas, gas_law *law, double mass, double n, double T, double *eta)
{
	double k = cbrt(3 * n / STATES), cold_eta = k * k / (hypot(k, mass) + mass);

	if (n == 0) {
		*eta = T < COLDEST_T ? 0 : -mass;
		law(gas, mass, *eta, T);
		return true;
	}
	if (!(*eta > -mass) || T < COLDEST_T) {
		double fugacity = n / (STATES * mass * T * sqrt(M_PI / 2 * mass * T));

		*eta = fugacity > 1 ? cold_eta : fmax(T * log(fugacity), -0.9 * mass);
	}
	return root_find((struct root){ density_excess, &(struct inversion){ gas, law, mass, n, T }, -INFINITY,
					INFINITY, .reach = 3 * T + cold_eta, .tolerance = 1e-12 * (T + cold_eta) },
			 eta);
}
