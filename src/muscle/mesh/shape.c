#include "mesh/shape.h"
#include <math.h>

/* Bilinear or trilinear, with a Gauss point towards each corner. */
static struct integration_point box_point(int dimension, int point)
{
	static const int corner[8][3] = { { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, 1, -1 },
					  { -1, -1, 1 },  { 1, -1, 1 },  { 1, 1, 1 },  { -1, 1, 1 } };
	struct integration_point p = { .volume = 1 };

	for (int node = 0; node < 1 << dimension; node++) {
		for (int i = 0; i < dimension; i++) {
			p.gradient[node][i] = corner[node][i] / 2.0;
			for (int k = 0; k < dimension; k++)
				if (k != i)
					p.gradient[node][i] *= (1 + corner[node][k] * corner[point][k] / sqrt(3)) / 2;
		}
	}
	return p;
}

/* Quadratic, with the rule of degree two that has a point towards each corner. */
static struct integration_point simplex_point(int dimension, int nodes, int point)
{
	int corners = dimension + 1;
	double far = dimension == 2 ? 1.0 / 6 : (5 - sqrt(5)) / 20, share[4], slope[4][3];
	struct integration_point p = { .volume = dimension == 2 ? 1.0 / 6 : 1.0 / 24 };

	for (int c = 0; c < corners; c++) {
		share[c] = c == point ? 1 - dimension * far : far;
		for (int i = 0; i < dimension; i++) {
			slope[c][i] = c ? c == i + 1 : -1;
			p.gradient[c][i] = (4 * share[c] - 1) * slope[c][i];
		}
	}
	for (int node = corners; node < nodes; node++) {
		int a = simplex_edges[node - corners][0], b = simplex_edges[node - corners][1];

		for (int i = 0; i < dimension; i++)
			p.gradient[node][i] = 4 * (share[a] * slope[b][i] + share[b] * slope[a][i]);
	}
	return p;
}

struct integration_point shape_point(enum shape shape, int point, double xyz[][3])
{
	int dimension = shape_facts[shape].dimension, nodes = shape_facts[shape].nodes;
	struct integration_point local =
		nodes == 1 << dimension ? box_point(dimension, point) : simplex_point(dimension, nodes, point);
	struct integration_point p = { 0 };
	double jacobian[3][3] = { [2][2] = dimension == 2 }, cofactor[3][3], determinant = 0;

	for (int node = 0; node < nodes; node++)
		for (int i = 0; i < dimension; i++)
			for (int k = 0; k < dimension; k++)
				jacobian[i][k] += (xyz[node][i] - xyz[0][i]) * local.gradient[node][k];
	for (int i = 0; i < 3; i++) {
		const double *a = jacobian[(i + 1) % 3], *b = jacobian[(i + 2) % 3];

		for (int k = 0; k < 3; k++)
			cofactor[i][k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
		determinant += jacobian[i][0] * cofactor[i][0];
	}
	for (int node = 0; node < nodes; node++)
		for (int i = 0; i < dimension; i++)
			for (int k = 0; k < dimension; k++)
				p.gradient[node][i] += cofactor[i][k] / determinant * local.gradient[node][k];
	p.volume = local.volume * determinant;
	return p;
}
