/*
 * W = shear/2 (J^(-2/3) I1 - 3) + bulk/2 (Jmean - 1)^2, in plane strain when there are two dimensions.
 * The mean dilatation is that of Nagtegaal, Parks and Rice (1974).
 */
#define KERNEL_VECTORS
#include "fem/element.h"
#include "math/kernel.h"

enum { MAX_FREEDOMS = 3 * SHAPE_MAX_NODES };

#define DIMENSION shape_facts[shape].dimension
#define NODES shape_facts[shape].nodes
#define POINTS shape_facts[shape].points
#define ZERO SPLAT(0.0)

struct point {
	const real *gradient, *fibre;
	real volume;
	real f[3][3], cofactor[3][3], j; /* the deformation gradient, J F^-T and J */
	real along[3];                   /* F a0 */
	real i1, shear, pressure, pull;  /* shear includes J^(-2/3) */
};

struct block {
	struct point point[SHAPE_MAX_POINTS];
	struct fibre_point *fibres;
	real bulk, volume;
};

KERNEL real dot(enum shape shape, const real *a, const real *b)
{
	real sum = a[0] * b[0];

	for (int i = 1; i < DIMENSION; i++)
		sum = MAD(a[i], b[i], sum);
	return sum;
}

KERNEL void point_deform(enum shape shape, struct point *p, const real *constants, const real *displacement)
{
	real f[3][3] = { { SPLAT(1.0) }, { ZERO, SPLAT(1.0) }, { ZERO, ZERO, SPLAT(1.0) } };

	p->volume = constants[POINT_VOLUME];
	p->fibre = constants + POINT_FIBRE;
	p->gradient = constants + POINT_GRADIENTS;
	for (int a = 0; a < NODES; a++)
		for (int i = 0; i < DIMENSION; i++)
			for (int k = 0; k < DIMENSION; k++)
				f[i][k] = MAD(displacement[a * DIMENSION + i], p->gradient[a * DIMENSION + k], f[i][k]);
#pragma GCC unroll 9
	for (int n = 0; n < 9; n++) {
		int i = n / 3, k = n % 3;
		const real *a = f[(i + 1) % 3], *b = f[(i + 2) % 3];

		p->f[i][k] = f[i][k];
		p->cofactor[i][k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
	}
	p->j = dot(shape, f[0], p->cofactor[0]);
	p->i1 = SPLAT(3.0 - DIMENSION);
	p->along[2] = ZERO;
	for (int i = 0; i < DIMENSION; i++) {
		p->along[i] = dot(shape, f[i], p->fibre);
		p->i1 += dot(shape, f[i], f[i]);
	}
}

KERNEL const real *block_constants(enum shape shape, const struct element_job *job, size_t index)
{
	return (const real *)job->constants + index * block_fields(shape);
}

KERNEL void block_deform(enum shape shape, struct block *b, const struct element_job *job, size_t index)
{
	const int32_t *nodes = job->nodes + index * LANES * NODES;
	real displacement[MAX_FREEDOMS];

	for (int lane = 0; lane < LANES; lane++)
		for (int a = 0; a < NODES; a++)
			for (int i = 0; i < DIMENSION; i++)
				displacement[a * DIMENSION + i][lane] =
					job->displacement_mm[3 * (size_t)nodes[lane * NODES + a] + i];
	for (int q = 0; q < POINTS; q++)
		point_deform(shape, b->point + q,
			     block_constants(shape, job, index) + BLOCK_POINTS + q * point_fields(shape), displacement);
	b->fibres = job->points + index * LANES * POINTS;
}

KERNEL void block_load(enum shape shape, struct block *b, const struct element_job *job, size_t index)
{
	const real *constants = block_constants(shape, job, index);
	real swelling = ZERO;

	block_deform(shape, b, job, index);
	b->bulk = constants[BLOCK_BULK];
	b->volume = ZERO;
	for (struct point *p = b->point; p < b->point + POINTS; p++) {
		b->volume += p->volume;
		swelling += p->volume * (p->j - 1);
	}
	for (int q = 0; q < POINTS; q++) {
		struct point *p = b->point + q;

		p->shear = constants[BLOCK_SHEAR] * kernel_pow(p->j, SPLAT(-2.0 / 3));
		p->pressure = b->bulk * (job->full_integration ? p->j - 1 : swelling / b->volume);
		for (int lane = 0; lane < LANES; lane++)
			p->pull[lane] = b->fibres[lane * POINTS + q].pull_mpa;
	}
}

/* The first Piola-Kirchhoff stress, times the point's volume. */
KERNEL real nominal_stress(const struct point *p, int i, int k)
{
	real of_cofactor = p->pressure - p->shear * p->i1 / (3 * p->j);

	return p->volume *
	       (p->shear * p->f[i][k] + of_cofactor * p->cofactor[i][k] + p->pull * p->along[i] * p->fibre[k]);
}

KERNEL void put_results(const real *results, int count, size_t block, double *out, size_t stride)
{
	for (int lane = 0; lane < LANES; lane++)
		for (int i = 0; i < count; i++)
			out[(block * LANES + lane) * stride + i] = results[i][lane];
}

KERNEL void deform_as(enum shape shape, const struct element_job *job, size_t index)
{
	struct block b;

	block_deform(shape, &b, job, index);
	for (int q = 0; q < POINTS; q++) {
		real stretch = kernel_sqrt(dot(shape, b.point[q].along, b.point[q].along));

		for (int lane = 0; lane < LANES; lane++) {
			b.fibres[lane * POINTS + q].stretch = stretch[lane];
			b.fibres[lane * POINTS + q].volume_ratio = b.point[q].j[lane];
		}
	}
}

KERNEL void forces_as(enum shape shape, const struct element_job *job, size_t index, double *out, size_t stride)
{
	real force[MAX_FREEDOMS];
	struct block b;

	block_load(shape, &b, job, index);
	memset(force, 0, NODES * DIMENSION * sizeof *force);
	for (const struct point *p = b.point; p < b.point + POINTS; p++) {
		real stress[3][3];

		for (int i = 0; i < DIMENSION; i++)
			for (int k = 0; k < DIMENSION; k++)
				stress[i][k] = nominal_stress(p, i, k);
		for (int a = 0; a < NODES; a++)
			for (int i = 0; i < DIMENSION; i++)
				force[a * DIMENSION + i] += dot(shape, stress[i], p->gradient + a * DIMENSION);
	}
	put_results(force, NODES * DIMENSION, index, out, stride);
}

KERNEL void stress_as(enum shape shape, const struct element_job *job, size_t index, double *out, size_t stride)
{
	static const int row[STRESS_COMPONENTS] = { 0, 1, 2, 0, 1, 0 },
			 column[STRESS_COMPONENTS] = { 0, 1, 2, 1, 2, 2 };
	real stress[STRESS_COMPONENTS] = { ZERO }, volume = ZERO;
	struct block b;

	block_load(shape, &b, job, index);
	for (const struct point *p = b.point; p < b.point + POINTS; p++)
		volume += p->volume * p->j;
	for (const struct point *p = b.point; p < b.point + POINTS; p++)
		for (int n = 0; n < STRESS_COMPONENTS; n++)
			for (int k = 0; k < 3; k++)
				stress[n] += nominal_stress(p, row[n], k) * p->f[column[n]][k] / volume;
	put_results(stress, STRESS_COMPONENTS, index, out, stride);
}

/* The vectors, one number for each node and axis, whose products make up a point's stiffness. */
struct point_vectors {
	real spatial[MAX_FREEDOMS]; /* F^-T grad N */
	real paired[MAX_FREEDOMS];  /* what multiplies it, both ways round */
	real fibre[MAX_FREEDOMS];   /* (a0 . grad N) F a0 */
	real fibre_slope[SHAPE_MAX_NODES];
};

KERNEL void point_vectors_of(enum shape shape, struct point_vectors *v, const struct point *p, real own_bulk)
{
	real per_j = 1 / p->j;
	real of_spatial = p->volume * (p->shear * p->i1 * (1.0 / 9) + (p->pressure + own_bulk * p->j) * p->j * 0.5);
	real of_pushed = p->volume * p->shear * (-2.0 / 3);

	for (int a = 0; a < NODES; a++) {
		const real *gradient = p->gradient + a * DIMENSION;

		v->fibre_slope[a] = dot(shape, gradient, p->fibre);
		for (int i = 0; i < DIMENSION; i++) {
			int n = a * DIMENSION + i;

			v->spatial[n] = dot(shape, p->cofactor[i], gradient) * per_j;
			v->paired[n] = of_spatial * v->spatial[n] + of_pushed * dot(shape, p->f[i], gradient);
			v->fibre[n] = v->fibre_slope[a] * p->along[i];
		}
	}
}

KERNEL void add_point_stiffness(enum shape shape, real *matrix, const struct point *p, const struct point_vectors *v,
				real stiffening)
{
	real crossed = p->volume * (p->shear * p->i1 * (1.0 / 3) - p->pressure * p->j);

	for (int a = 0; a < NODES; a++) {
		for (int b = 0; b <= a; b++) {
			real isotropic = p->volume * (p->shear * dot(shape, p->gradient + a * DIMENSION,
								     p->gradient + b * DIMENSION) +
						      p->pull * v->fibre_slope[a] * v->fibre_slope[b]);

			for (int i = 0; i < DIMENSION; i++) {
				for (int k = 0; k < DIMENSION; k++) {
					int m = a * DIMENSION + i, n = b * DIMENSION + k;
					real sum = MAD(v->paired[m], v->spatial[n], i == k ? isotropic : ZERO);

					sum = MAD(v->spatial[m], v->paired[n], sum);
					sum = MAD(crossed * v->spatial[a * DIMENSION + k],
						  v->spatial[b * DIMENSION + i], sum);
					if (n <= m)
						matrix[packed_index(m, n)] +=
							MAD(stiffening * v->fibre[m], v->fibre[n], sum);
				}
			}
		}
	}
}

KERNEL void stiffness_as(enum shape shape, const struct element_job *job, size_t index, double *out, size_t stride)
{
	const int freedoms = NODES * DIMENSION, entries = packed_index(freedoms, 0);
	real matrix[MAX_FREEDOMS * (MAX_FREEDOMS + 1) / 2], volume_slope[MAX_FREEDOMS] = { ZERO };
	struct block b;

	block_load(shape, &b, job, index);
	memset(matrix, 0, entries * sizeof *matrix);
	for (int q = 0; q < POINTS; q++) {
		const struct point *p = b.point + q;
		struct point_vectors v;
		real stiffening = ZERO;

		for (int lane = 0; lane < LANES; lane++)
			stiffening[lane] = b.fibres[lane * POINTS + q].stiffening_mpa;
		if (job->without_pressure)
			b.point[q].pressure = ZERO;
		point_vectors_of(shape, &v, p, job->full_integration ? b.bulk : ZERO);
		add_point_stiffness(shape, matrix, p, &v, stiffening * p->volume);
		for (int m = 0; m < freedoms; m++)
			volume_slope[m] += p->volume * p->j * v.spatial[m];
	}
	for (int m = 0; m < freedoms && !job->full_integration; m++) {
		real row = b.bulk / b.volume * volume_slope[m];

		for (int n = 0; n <= m; n++)
			matrix[packed_index(m, n)] += row * volume_slope[n];
	}
	put_results(matrix, entries, index, out, stride);
}

/* Each shape gets its own copy of a kernel, with constant loop bounds. */
#define FOR_SHAPE(kernel, job, ...)                                            \
	((job)->shape == SHAPE_HEX8    ? kernel(SHAPE_HEX8, job, __VA_ARGS__)  \
	 : (job)->shape == SHAPE_TET10 ? kernel(SHAPE_TET10, job, __VA_ARGS__) \
	 : (job)->shape == SHAPE_QUAD4 ? kernel(SHAPE_QUAD4, job, __VA_ARGS__) \
				       : kernel(SHAPE_TRI6, job, __VA_ARGS__))

static void deform(const struct element_job *job, size_t block, double *out, size_t stride)
{
	(void)out, (void)stride;
	FOR_SHAPE(deform_as, job, block);
}

static void forces(const struct element_job *job, size_t block, double *out, size_t stride)
{
	FOR_SHAPE(forces_as, job, block, out, stride);
}

static void stiffness(const struct element_job *job, size_t block, double *out, size_t stride)
{
	FOR_SHAPE(stiffness_as, job, block, out, stride);
}

static void stress(const struct element_job *job, size_t block, double *out, size_t stride)
{
	stress_as(job->shape, job, block, out, stride);
}

const struct element_kernels ISA_NAME(element_kernels) = { LANES, deform, forces, stiffness, stress };
