/* The artery as voxels: what is lumen, how wide it is, and the flow through it. */
#pragma once
#include "flow/flow.h"
#include "wall/cells.h"

enum tissue { TISSUE_LUMEN, TISSUE_WALL, TISSUE_NEOINTIMA, TISSUE_STENT };

struct lumen {
	const struct artery *artery;
	struct grid grid;
	uint8_t *hull;   /* an enum tissue for each voxel, without the cells: wall where no lumen can be */
	uint8_t *first;  /* likewise, just after deployment */
	uint8_t *tissue; /* and now */
	int16_t *slices; /* of each voxel along the stent, or -1 */
	int slice_count;
	double slice_mm;

	struct domain domain;
	struct motion *field;
	struct slabs slabs;
	struct level shear; /* in Pa, on a coarser grid; spread a little way from the wall, and below 0 elsewhere */
};

int lumen_open(struct lumen *, const struct artery *, struct error *e);
void lumen_close(struct lumen *);

/* Voxelise the cells, and find the fluid.  Fails if the artery has closed. */
int lumen_trace(struct lumen *, const struct cells *, bool is_first, struct error *e);

/* In mm^2, for each slice: the lumen now, and what has become neointima. */
void lumen_areas(const struct lumen *, double *lumen, double *neointima);

/* Collective: bring the flow in the traced lumen up to date, and the shear with it.  The caller closes the flow. */
int lumen_solve(struct lumen *, struct flow *, bool is_first, bool gpu, struct error *e);

double lumen_shear_pa(const struct lumen *, struct ball);

/* The voxel that holds a point, or -1. */
int64_t voxel_of(const struct grid *, struct vec point);
