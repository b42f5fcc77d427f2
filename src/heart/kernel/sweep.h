/* A generated kernel's loops on a CPU: over a run of cells, and over the rows of its tables. */
#pragma once

/* How far ahead states are fetched: two blocks, and more for a small model. */
#define PREFETCH_BYTES (1024 + 2 * CELL_BLOCK * CELL_SLOTS * sizeof(scalar))

KERNEL void spread(real *k, const scalar *set)
{
	for (int i = 0; i < CELL_CONSTANTS; i++)
		k[i] = SPLAT(set[i]);
}

/* Give each lane its own set, in one pass over the constants for each set that is new to some lane. */
OUT_OF_LINE void change_sets(real *k, const scalar *sets, const uint32_t *wanted, uint32_t *loaded)
{
	for (int lane = 0; lane < LANES; lane++) {
		const scalar *set = sets + (size_t)wanted[lane] * CELL_CONSTANTS;
		real_bits takes = { 0 };

		if (wanted[lane] == loaded[lane])
			continue;
		for (int other = lane; other < LANES; other++)
			if (wanted[other] == wanted[lane]) {
				takes[other] = ~(scalar_bits)0;
				loaded[other] = wanted[lane];
			}
		for (int i = 0; i < CELL_CONSTANTS; i++)
			k[i] = SELECT(takes, SPLAT(set[i]), k[i]);
	}
}

/* One step of cells that all use k.  Out of line, so that no arithmetic can move across the change of mode. */
OUT_OF_LINE void sweep(const struct cell_constants *constants, const struct cell_run *run, const real *k, size_t first,
		       size_t end, int step)
{
	const real time_ms = N(run->time_ms + step * constants->dt_ms);
	const scalar *tables = constants->tables, *stimulus = run->stimulus;
	scalar *states = run->states, *v_next = (scalar *)run->v_next + step * run->count;
	const scalar *v = step ? v_next - run->count : run->v;

	for (size_t cell = first; cell < end; cell += LANES) {
		real *y = (real *)(states + cell / CELL_BLOCK * CELL_BLOCK * CELL_SLOTS + cell % CELL_BLOCK);
		real current = stimulus ? *(const real *)(stimulus + cell) : N(0);

		/* In a large tissue the states come from memory, in an order that the hardware does not foresee. */
#pragma GCC unroll 128
		for (size_t line = 0; line < CELL_SLOTS * sizeof(real); line += 64)
			__builtin_prefetch((const char *)(states + cell * CELL_SLOTS) + PREFETCH_BYTES + line, 1);
		/* Hoisted out of the loop, the constants would only be copied to the stack. */
		__asm__("" : "+r"(k));
		*(real *)(v_next + cell) = cell_advance(*(const real *)(v + cell), current, time_ms, k, y, tables);
	}
}

KERNEL real sets_at(const struct cell_run *run, size_t cell)
{
	lane_integers sets;

	memcpy(&sets, run->sets + cell, sizeof sets);
	return __builtin_convertvector(sets, real);
}

/* Where the lanes' sets next change. */
KERNEL size_t end_of_span(const struct cell_run *run, size_t first)
{
	size_t end = run->sets ? first + LANES : run->count;

	while (end < run->count && !lanes_differ(sets_at(run, end), sets_at(run, first)))
		end += LANES;
	return end;
}

static void cell_step_run(const struct cell_constants *constants, const struct cell_run *run)
{
	const uint32_t first_set = run->sets && run->count ? run->sets[0] : run->set;
	const unsigned mode = flush_subnormals();
	real k[CELL_CONSTANTS];
	uint32_t loaded[LANES];

	spread(k, (const scalar *)constants->sets + (size_t)first_set * CELL_CONSTANTS);
	for (int lane = 0; lane < LANES; lane++)
		loaded[lane] = first_set;
	for (size_t first = 0, end; first < run->count; first = end) {
		end = end_of_span(run, first);
		if (run->sets)
			change_sets(k, constants->sets, run->sets + first, loaded);
		for (int step = 0; step == 0 || step < run->steps; step++)
			sweep(constants, run, k, first, end, step);
	}
	restore_subnormals(mode);
}

OUT_OF_LINE void fill_rows(column_function *evaluate, const real *k, int count, scalar *table)
{
	real low[CELL_COLUMNS + CELL_MID_COLUMNS + 1], high[CELL_COLUMNS + CELL_MID_COLUMNS + 1];

	for (int first = 0; first < CELL_TABLE_ROWS; first += LANES) {
		real row = (real){ EACH_LANE() } + N(first + CELL_TABLE_LOW_MV * CELL_ROWS_PER_MV);

		evaluate((row + N(CELL_FIT_LOW)) / N(CELL_ROWS_PER_MV), k, low);
		evaluate((row + N(CELL_FIT_HIGH)) / N(CELL_ROWS_PER_MV), k, high);
		for (int i = 0; i < count; i++) {
			real slope = (high[i] - low[i]) / N(CELL_FIT_HIGH - CELL_FIT_LOW);
			real value = MAD(slope, N(-CELL_FIT_LOW), low[i]);

			for (int lane = 0; lane < LANES; lane++) {
				table[(first + lane) * 2 * PADDED(count) + i] = value[lane];
				table[((first + lane) * 2 + 1) * PADDED(count) + i] = slope[lane];
			}
		}
	}
}

static void cell_fill_table(const void *set, void *table)
{
	real k[CELL_CONSTANTS];

	spread(k, set);
	fill_rows(cell_columns, k, CELL_COLUMNS, table);
	fill_rows(cell_mid_columns, k, CELL_MID_COLUMNS, (scalar *)table + TABLE_SIZE(CELL_COLUMNS));
}
