/* The end of a generated kernel: with CELL_EXPORT defined, its table of functions under that name. */
#pragma once
#ifdef CELL_EXPORT
#ifdef __cplusplus
#include "cell_launch.cuh"
extern "C" const struct cell_kernel CELL_EXPORT;
#else
#include "kernel/sweep.h"
#endif

const struct cell_kernel CELL_EXPORT = {
	CELL_MODULE_VERSION,
	CELL_METHOD,
	sizeof(scalar),
	LANES,
	CELL_STABLE_DT_MS,
	CELL_SLOTS,
	cell_residue_slot,
	CELL_CONSTANTS,
	CELL_TABLE_CONSTANTS,
	CELL_TABLE_SIZE * sizeof(scalar),
#ifdef __cplusplus
	NULL,
	NULL,
#else
	cell_derive,          cell_fill_table,
#endif
	cell_step_run,
};
#endif
