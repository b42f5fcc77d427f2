/* A generated cell kernel's launch: one thread for each cell.  cellgen appends this to what it writes. */
#pragma once
#include "par/launch.cuh"

enum { CELL_THREADS = 128 };

static __global__ void __launch_bounds__(CELL_THREADS) cell_threads(const cell_constants constants, const cell_run run)
{
	const size_t cell = thread_item();

	if (cell >= run.count)
		return;

	const real *k = (const real *)constants.sets + (size_t)(run.sets ? run.sets[cell] : run.set) * CELL_CONSTANTS;
	real *y = (real *)run.states + cell / CELL_BLOCK * CELL_BLOCK * CELL_SLOTS + cell % CELL_BLOCK;
	real v = ((const real *)run.v)[cell];
	real stimulus = run.stimulus ? ((const real *)run.stimulus)[cell] : 0;
	int step = 0;

#pragma unroll 1
	do {
		v = cell_advance(v, stimulus, N(run.time_ms + step * constants.dt_ms), k, y,
				 (const scalar *)constants.tables);
		((real *)run.v_next)[step * run.count + cell] = v;
	} while (++step < run.steps);
}

static void cell_step_run(const cell_constants *constants, const cell_run *run)
{
	const unsigned mode = flush_subnormals();

	if (run->count)
		LAUNCH(cell_threads, blocks_for(run->count, CELL_THREADS), CELL_THREADS, *constants, *run);
	restore_subnormals(mode);
}
