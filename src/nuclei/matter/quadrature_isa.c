#include "math/kernel.h"
#include "matter/quadrature.h"
#include "matter/units.h"

/* Sums are kept apart in a fixed number of lanes, so that the width of the vectors does not change them. */
enum { SUM_LANES = 8, GAUSS_POINTS = 3 * SUM_LANES, PANELS = 5 };

struct gauss_rule {
	double x[GAUSS_POINTS], weight[GAUSS_POINTS]; /* on 0 to 1 */
};

struct sums {
	double n[SUM_LANES], ns[SUM_LANES], pressure[SUM_LANES], heat[SUM_LANES];
	double n_eta[SUM_LANES], n_mass[SUM_LANES], ns_mass[SUM_LANES];
};

static const struct gauss_rule *gauss_legendre(void)
{
	static struct gauss_rule rule;

	for (int i = 0; i < GAUSS_POINTS && !rule.weight[GAUSS_POINTS - 1]; i++) {
		double z = cos(M_PI * (i + 0.75) / (GAUSS_POINTS + 0.5)), slope = 0;

		for (int step = 0; step < 4; step++) {
			double legendre = 1, previous = 0;

			for (int k = 1; k <= GAUSS_POINTS; k++) {
				double older = previous;

				previous = legendre;
				legendre = ((2 * k - 1) * z * previous - (k - 1) * older) / k;
			}
			slope = GAUSS_POINTS * (z * legendre - previous) / (z * z - 1);
			z -= legendre / slope;
		}
		rule.x[i] = (1 - z) / 2;
		rule.weight[i] = 1 / ((1 - z * z) * slope * slope);
	}
	return &rule;
}

/* sign is 1 for particles and -1 for antiparticles, whose own eta is given. */
KERNEL void add_momentum_shell(struct sums *sums, int lane, double mass, double eta, double per_T, double sign,
			       double k, double dk)
{
	double energy = kernel_sqrt(k * k + mass * mass), inverse = 1 / (energy * (energy + mass));
	double per_energy = inverse * (energy + mass), kinetic = k * k * inverse * energy, ratio = mass * per_energy;
	double excess = (kinetic - eta) * per_T, f = 1 / (exp_in_range(at_most(at_least(excess, -300), 300)) + 1);
	double filled = STATES * k * k * dk * f, rising = filled * (1 - f) * per_T;

	sums->n[lane] += sign * filled;
	sums->ns[lane] += ratio * filled;
	sums->pressure[lane] += filled * k * k * per_energy * (1.0 / 3);
	sums->heat[lane] += excess * filled;
	sums->n_eta[lane] += rising;
	sums->n_mass[lane] += rising * (1 - sign * ratio);
	sums->ns_mass[lane] += filled * (1 - ratio * ratio) * per_energy + rising * ratio * (sign - ratio);
}

static void integrate(struct sums *restrict sums, double mass, double eta, double T, double sign)
{
	const struct gauss_rule *rule = gauss_legendre();
	double top = eta > 0 ? eta : 0, from = 0, per_T = 1 / T;
	const double kinetic_ends[PANELS] = { eta - 32 * T, eta - 8 * T, eta, top + 8 * T, top + 40 * T };

	for (int panel = 0; panel < PANELS; panel++) {
		if (kinetic_ends[panel] <= 0)
			continue;
		double width = sqrt(kinetic_ends[panel] * (kinetic_ends[panel] + 2 * mass)) - from;
		for (int first = 0; first < GAUSS_POINTS; first += SUM_LANES) {
			const double *x = rule->x + first, *weight = rule->weight + first;

#pragma omp simd
			for (int lane = 0; lane < SUM_LANES; lane++)
				add_momentum_shell(sums, lane, mass, eta, per_T, sign, from + width * x[lane],
						   width * weight[lane]);
		}
		from += width;
	}
}

KERNEL double total(const double *lane)
{
	return ((lane[0] + lane[4]) + (lane[2] + lane[6])) + ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

static void gas_by_quadrature(struct gas *gas, double mass, double eta, double T)
{
	struct sums sums = { 0 };

	integrate(&sums, mass, eta, T, 1);
	if (mass + eta < ANTIPARTICLE_FREE * T)
		integrate(&sums, mass, -2 * mass - eta, T, -1);
	*gas = (struct gas){ .n = total(sums.n),
			     .ns = total(sums.ns),
			     .pressure = total(sums.pressure),
			     .entropy = total(sums.pressure) / T + total(sums.heat),
			     .n_eta = total(sums.n_eta),
			     .n_mass = total(sums.n_mass),
			     .ns_mass = total(sums.ns_mass) };
}

const struct quadrature_kernel ISA_NAME(quadrature_kernel) = { gas_by_quadrature };
