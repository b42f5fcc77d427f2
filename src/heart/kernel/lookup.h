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

/* Index i is lane i of a, and LANES + i is lane i of b. */
KERNEL real pick(real a, real b, real_bits index)
{
#ifdef __clang__
	real picked = a;

#pragma GCC unroll 16
	for (int lane = 0; lane < LANES; lane++)
		picked[lane] = index[lane] < LANES ? a[index[lane] % LANES] : b[index[lane] % LANES];
	return picked;
#else
	return __builtin_shuffle(a, b, index);
#endif
}

KERNEL real_bits lane_numbers(void)
{
	static const union {
		scalar_bits each[16];
		real_bits all;
	} numbers = { { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 } };

	return numbers.all;
}

/* Each step is one instruction: interleave within 128 bits, or take every other 128 bits. */
KERNEL void transpose_step(real *rows, int distance)
{
	const real_bits lane = lane_numbers();
	const real_bits interleaved = lane / QUAD * QUAD + lane % QUAD / 2 + lane % 2 * LANES;
	const real_bits alternate = lane / QUAD * 2 * QUAD + lane % QUAD;

#pragma GCC unroll 16
	for (int i = 0; i < LANES; i++) {
		if (i & distance)
			continue;

		real a = rows[i], b = rows[i + distance];

		rows[i] = distance < QUAD ? pick(a, b, interleaved) : pick(a, b, alternate);
		rows[i + distance] =
			distance < QUAD ? pick(a, b, interleaved + QUAD / 2) : pick(a, b, alternate + QUAD);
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
KERNEL void read_rows(struct table_place table, real numbers, lane_integers rows, real fraction, int count,
		      real *columns)
{
	const size_t width = PADDED(count);
	const lane_integers tables = __builtin_convertvector(numbers, lane_integers);
	const scalar *row[LANES];

#pragma GCC unroll 16
	for (int lane = 0; lane < LANES; lane++)
		row[lane] = table.first + tables[lane] * table.stride + rows[lane] * 2 * width;
	for (int first = 0; first < count; first += LANES) {
		real square[LANES];

#pragma GCC unroll 16
		for (int lane = 0; lane < LANES; lane++) {
			const scalar *at = row[lane] + first;

			square[lane] = MAD(*(const real *)(at + width), SPLAT(fraction[lane]), *(const real *)at);
		}
		transpose(square);
#pragma GCC unroll 16
		for (int lane = 0; lane < LANES; lane++)
			columns[first + lane] = square[lane];
	}
}

/* The same bits for less work, where all lanes share a row: as in resting tissue, or a single cell. */
KERNEL void read_shared_row(const scalar *row, real fraction, int count, real *columns)
{
#pragma GCC unroll 128
	for (int i = 0; i < count; i++)
		columns[i] = MAD(SPLAT(row[PADDED(count) + i]), fraction, SPLAT(row[i]));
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

	real row = __builtin_convertvector(rows, real);

	if (lanes_differ(row, SPLAT(row[0])) | lanes_differ(k[0], SPLAT(k[0][0])))
		read_rows(table, k[0], rows, inside - row, count, columns);
	else
		read_shared_row(table.first + (int)k[0][0] * table.stride + rows[0] * 2 * PADDED(count), inside - row,
				count, columns);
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
