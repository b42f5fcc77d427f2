#include "matter/fermi_dirac.h"
#include <math.h>
#include <stdbool.h>

/* Between the Boltzmann and the Sommerfeld series, the nearest node of a table gives a Taylor series. */
enum { LOWEST_Y = -12, HIGHEST_Y = 32, NODES_PER_UNIT = 2, DEGREE = 8, SOMMERFELD_TERMS = 5 };

struct node {
	double integral[DEGREE + FERMI_ORDERS]; /* order -1/2 is at DEGREE, and its derivatives go downward */
	bool filled;
};

/* Add the derivatives of f = 1 / (exp(-y) + 1), which are polynomials in f since f' = f (1 - f). */
static void add_derivatives(struct node *node, double f, double weight)
{
	double taylor[DEGREE + 1] = { f };

	for (int k = 1; k <= DEGREE; k++) {
		double f_squared = 0;

		for (int i = 0; i < k; i++)
			f_squared += taylor[i] * taylor[k - 1 - i];
		taylor[k] = (taylor[k - 1] - f_squared) / k;
		weight *= k;
		node->integral[DEGREE - k] += weight * taylor[k];
	}
}

/* With x = t^2 the integrands are even and analytic, so the trapezoidal rule converges geometrically. */
static void fill_node(struct node *node, double y)
{
	double dt = 0.2 / sqrt(fmax(y, 0) + 3);
	int count = (int)(sqrt(fmax(y, 0) + 45) / dt);

	for (int i = 0; i <= count; i++) {
		double x = i * dt * i * dt, f = 1 / (exp(x - y) + 1);
		double weight = (i ? 2 : 1) * dt / sqrt(M_PI);

		add_derivatives(node, f, weight);
		for (int j = 0; j < FERMI_ORDERS; j++) {
			node->integral[DEGREE + j] += weight * f;
			weight *= x / (j + 0.5);
		}
	}
	node->filled = true;
}

static void from_table(double y, double *restrict integral)
{
	static struct node table[(HIGHEST_Y - LOWEST_Y) * NODES_PER_UNIT + 1];
	int nearest = (int)((y - (LOWEST_Y - 0.5 / NODES_PER_UNIT)) * NODES_PER_UNIT);
	double node_y = LOWEST_Y + (double)nearest / NODES_PER_UNIT;
	struct node *node = &table[nearest];
	double sum[FERMI_ORDERS] = { 0 };

	if (!node->filled)
		fill_node(node, node_y);
#pragma GCC unroll 9
	for (int k = DEGREE; k >= 0; k--) {
		double factor = (y - node_y) * (1.0 / (k + 1));

#pragma GCC unroll 8
		for (int j = 0; j < FERMI_ORDERS; j++)
			sum[j] = sum[j] * factor + node->integral[DEGREE + j - k];
	}
#pragma GCC unroll 8
	for (int j = 0; j < FERMI_ORDERS; j++)
		integral[j] = sum[j];
}

/* F_j = SUM 2 eta(2k) y^(j + 1 - 2k) / Gamma(j + 2 - 2k), with Dirichlet's eta. */
static void sommerfeld(double y, double *restrict integral)
{
	static const double twice_eta[SOMMERFELD_TERMS] = { 1, 1.6449340668482264, 1.8940656589944918,
							    1.9711021825948702, 1.9924660037052958 };
	enum { HALF = 2 * (SOMMERFELD_TERMS - 1) };
	double power[HALF + FERMI_ORDERS]; /* y^a / Gamma(a + 1), with a = 1/2 at HALF */
	double inverse = 1 / y;

	power[HALF] = M_2_SQRTPI * sqrt(y);
#pragma GCC unroll 8
	for (int j = 1; j < FERMI_ORDERS; j++)
		power[HALF + j] = power[HALF + j - 1] * (y * (1 / (j + 0.5)));
#pragma GCC unroll 8
	for (int j = 1; j <= HALF; j++)
		power[HALF - j] = power[HALF - j + 1] * (inverse * (1.5 - j));
#pragma GCC unroll 8
	for (int j = 0; j < FERMI_ORDERS; j++) {
		integral[j] = 0;
#pragma GCC unroll 5
		for (int k = 0; k < SOMMERFELD_TERMS; k++)
			integral[j] += twice_eta[k] * power[HALF + j - 2 * k];
	}
}

static void boltzmann(double y, double *integral)
{
	/* Far below, stop short of the subnormal numbers, which are slow. */
	double fugacity = y < -300 ? 0 : exp(y), second = fugacity * fugacity * M_SQRT1_2;

	for (int j = 0; j < FERMI_ORDERS; j++) {
		integral[j] = fugacity - second;
		second /= 2;
	}
}

void fermi_dirac(double y, double integral[FERMI_ORDERS])
{
	if (y > HIGHEST_Y)
		sommerfeld(y, integral);
	else if (y > LOWEST_Y)
		from_table(y, integral);
	else
		boltzmann(y, integral);
}
