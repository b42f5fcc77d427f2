/* The cells' mechanics on CPU vectors and threads. */
#define KERNEL_VECTORS
#include "wall/forces.h"

#ifdef __AVX2__
#include <immintrin.h>

#ifdef __AVX512F__
#define WIDE(name) _mm512_##name
#else
#define WIDE(name) _mm256_##name
#endif

/* Every fourth ball, one in each 128 bits. */
KERNEL real every_fourth(const struct ball *balls, const uint32_t *indices)
{
#ifdef __AVX512F__
	real row = _mm512_broadcast_f32x4(_mm_load_ps(&balls[indices[0]].x));

	row = _mm512_mask_broadcast_f32x4(row, 0x00f0, _mm_load_ps(&balls[indices[4]].x));
	row = _mm512_mask_broadcast_f32x4(row, 0x0f00, _mm_load_ps(&balls[indices[8]].x));
	return _mm512_mask_broadcast_f32x4(row, 0xf000, _mm_load_ps(&balls[indices[12]].x));
#else
	return _mm256_loadu2_m128(&balls[indices[4]].x, &balls[indices[0]].x);
#endif
}

/* Whole balls, transposed, cost a quarter of the loads of four gathers. */
KERNEL struct balls gather_balls(const struct ball *balls, const uint32_t *indices)
{
	real a = every_fourth(balls, indices), b = every_fourth(balls, indices + 1);
	real c = every_fourth(balls, indices + 2), d = every_fourth(balls, indices + 3);
	real xy_ab = WIDE(unpacklo_ps)(a, b), xy_cd = WIDE(unpacklo_ps)(c, d);
	real zr_ab = WIDE(unpackhi_ps)(a, b), zr_cd = WIDE(unpackhi_ps)(c, d);

	return (struct balls){ WIDE(shuffle_ps)(xy_ab, xy_cd, 0x44), WIDE(shuffle_ps)(xy_ab, xy_cd, 0xee),
			       WIDE(shuffle_ps)(zr_ab, zr_cd, 0x44), WIDE(shuffle_ps)(zr_ab, zr_cd, 0xee) };
}
#else
KERNEL struct balls gather_balls(const struct ball *balls, const uint32_t *indices)
{
	const struct ball a = balls[indices[0]], b = balls[indices[1]], c = balls[indices[2]], d = balls[indices[3]];

	return (struct balls){
		{ a.x, b.x, c.x, d.x }, { a.y, b.y, c.y, d.y }, { a.z, b.z, c.z, d.z }, { a.r, b.r, c.r, d.r }
	};
}
#endif

static void sweep(const struct relaxation *shared)
{
#pragma omp parallel for schedule(static)
	for (int64_t b = 0; b < shared->batch_count; b++) {
		const struct relaxation job = *shared;
		struct movers *m = &job.batches[b];

		for (int lane = 0; lane < m->count; lane += LANES) {
			struct balls moved = relax_lanes(&job, m, lane);

			for (int k = 0; k < LANES && lane + k < m->count; k++)
				job.to[m->self[lane + k]] =
					(struct ball){ moved.x[k], moved.y[k], moved.z[k], moved.r[k] };
		}
	}
}

const struct relax_kernels ISA_NAME(relax_kernels) = { sweep };
