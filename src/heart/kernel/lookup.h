/* Reading the tables of functions of V.  Where V is off the table, or there is none, they are evaluated instead. */
#pragma once
#include "kernel/prelude.h"

struct table_place {
	const scalar *first; /* this stage's table for table number 0, or NULL */
	size_t stride;       /* from one table number to the next */
};

/* In rows from the table's low end. */
CELL_KERNEL real table_position(real v)
{
	return MAD(v, N(CELL_ROWS_PER_MV), N(-CELL_TABLE_LOW_MV * CELL_ROWS_PER_MV));
}

/* Unlike the position, never NaN. */
CELL_KERNEL real on_table(real position)
{
	return at_most(at_least(N(0), position), N(CELL_TABLE_ROWS - 1));
}

#ifdef KERNEL_VECTORS
enum { QUAD = 16 / sizeof(scalar) }; /* the lanes in 128 bits */

typedef int32_t lane_integers __attribute__((vector_size(4 * LANES)));

#define TWO_LANES(f, i) f(i), f((i) + 1)
#define FOUR_LANES(f, i) TWO_LANES(f, i), TWO_LANES(f, (i) + 2)
#define EIGHT_LANES(f, i) FOUR_LANES(f, i), FOUR_LANES(f, (i) + 4)
#if LANES == 16
#define EACH_LANE(f) EIGHT_LANES(f, 0), EIGHT_LANES(f, 8)
#elif LANES == 8
#define EACH_LANE(f) EIGHT_LANES(f, 0)
#elif LANES == 4
#define EACH_LANE(f) FOUR_LANES(f, 0)
#else
#define EACH_LANE(f) TWO_LANES(f, 0)
#endif

/* Lane i of the result is lane source(i) of a and b laid end to end. */
#ifdef __clang__
#define PICK(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
#define PICK(a, b, source) __builtin_shuffle(a, b, (real_bits){ EACH_LANE(source) })
#endif

/* Each of these is one instruction: interleave within 128 bits, or take every other 128 bits. */
#define LOW_HALVES(i) ((i) / QUAD * QUAD + (i) % QUAD / 2 + (i) % 2 * LANES)
#define HIGH_HALVES(i) (LOW_HALVES(i) + QUAD / 2)
#define EVEN_QUADS(i) ((i) / QUAD * 2 * QUAD + (i) % QUAD)
#define ODD_QUADS(i) (EVEN_QUADS(i) + QUAD)

KERNEL void transpose_step(real *rows, int distance)
{
#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++) {
		if (i & distance)
			continue;

		real a = rows[i], b = rows[i + distance];

		rows[i] = distance < QUAD ? PICK(a, b, LOW_HALVES) : PICK(a, b, EVEN_QUADS);
		rows[i + distance] = distance < QUAD ? PICK(a, b, HIGH_HALVES) : PICK(a, b, ODD_QUADS);
	}
}

KERNEL void transpose(real *rows)
{
	if (QUAD == 4)
		transpose_step(rows, 2);
	transpose_step(rows, 1);
	if (LANES > QUAD)
		transpose_step(rows, QUAD);
	if (LANES > 2 * QUAD)
		transpose_step(rows, 2 * QUAD);
}

/* Each lane's row is loaded whole and interpolated, and then the rows are turned into columns: no gathers. */
KERNEL void read_rows(const scalar *table, lane_integers offsets, real fractions, int count, real *columns)
{
	uint32_t offset[LANES];
	scalar fraction[LANES];

	/* Lanes are cheaper to load than to shuffle out of a register, so the compiler is made to forget them. */
	memcpy(offset, &offsets, sizeof offset);
	memcpy(fraction, &fractions, sizeof fraction);
	__asm__("" : "+m"(offset), "+m"(fraction));
#pragma GCC unroll 4
	for (int first = 0; first < count; first += LANES) {
		real square[LANES];

#pragma GCC unroll 16
		for (int lane = 0; lane < LANES; lane++) {
			const scalar *at = table + offset[lane] + first;

			square[lane] =
				MAD(*(const real *)(at + PADDED(count)), SPLAT(fraction[lane]), *(const real *)at);
		}
		transpose(square);
#pragma GCC unroll 16
		for (int lane = 0; lane < LANES; lane++)
			columns[first + lane] = square[lane];
	}
}

/* The same bits for less work, where all lanes share a row, as in resting tissue. */
KERNEL void read_shared_row(const scalar *row, real fractions, int count, real *columns)
{
#pragma GCC unroll 128
	for (int i = 0; i < count; i++)
		columns[i] = MAD(SPLAT(row[PADDED(count) + i]), fractions, SPLAT(row[i]));
}

/* `columns` and `spare` have room for PADDED(count). */
KERNEL void look_up(struct table_place table, column_function *evaluate, real v, const real *k, int count,
		    real *columns, real *spare)
{
	if (!table.first) {
		evaluate(v, k, columns);
		return;
	}

	real position = table_position(v), inside = on_table(position);
	lane_integers rows = __builtin_convertvector(inside, lane_integers);

	lane_integers offsets =
		__builtin_convertvector(k[0], lane_integers) * (int)table.stride + rows * 2 * PADDED(count);

	real row = __builtin_convertvector(rows, real);

	if (lanes_differ(row, SPLAT(row[0])) | lanes_differ(k[0], SPLAT(k[0][0])))
		read_rows(table.first, offsets, inside - row, count, columns);
	else
		read_shared_row(table.first + offsets[0], inside - row, count, columns);
	if (__builtin_expect(lanes_differ(position, inside), 0)) {
		evaluate(v, k, spare);
		for (int i = 0; i < count; i++)
			columns[i] = SELECT(position == inside, columns[i], spare[i]);
	}
}
#else
/* Loaded by one instruction. */
struct alignas(16) row_part {
	scalar at[16 / sizeof(scalar)];
};

CELL_KERNEL void look_up(struct table_place table, column_function *evaluate, real v, const real *k, int count,
			 real *columns, real *spare)
{
	const int part_size = 16 / sizeof(scalar);
	real position = table_position(v), inside = on_table(position);

	/* A call must not see `columns`, or they could not live in registers. */
	if (!table.first || position != inside) {
		evaluate(v, k, spare);
#pragma unroll
		for (int i = 0; i < count; i++)
			columns[i] = spare[i];
		return;
	}

	int row = (int)inside;
	const row_part *values = (const row_part *)(table.first + (int)k[0] * table.stride + row * 2 * PADDED(count));

#pragma unroll
	for (int part = 0; part * part_size < count; part++) {
		const row_part value = values[part], slope = values[part + PADDED(count) / part_size];

#pragma unroll
		for (int i = 0; i < part_size; i++)
			columns[part * part_size + i] = MAD(slope.at[i], inside - (real)row, value.at[i]);
	}
}
#endif
