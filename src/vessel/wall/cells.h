/* The wall's agents.  Every rank holds them all; their numbers never change, and key their random draws. */
#pragma once
#include "wall/artery.h"
#include "wall/relax.h"

enum cell_type { CELL_INNER_LAMINA, CELL_MUSCLE, CELL_OUTER_LAMINA, CELL_MATRIX };

/* A byte for each cell, so that the hourly scans are short. */
enum cell_flag {
	CELL_FIXED = 1,
	CELL_AWAKE = 2,    /* it is relaxed in the next round */
	CELL_RESTLESS = 4, /* and wakes its neighbours for the one after */
	CELL_ACTIVE = 8,   /* muscle near the stent, which follows the rules */
	CELL_CROWDED = 16,
	CELL_EXPOSED = 32, /* all its neighbours are to one side */
	CELL_COVERED = 64, /* with endothelium */
	CELL_CYCLING = 128
};

enum { MOST_BONDS = 12 };
#define NO_CELL UINT32_MAX

/* Free places hold NO_CELL. */
struct bonds {
	uint32_t partner[MOST_BONDS];
	float per_rest[MOST_BONDS]; /* one over the length at rest */
};

struct life {
	float strain; /* its bonds' when deployment ended, or its mother's */
	uint16_t clock_h, g1_h;
};

struct cells {
	size_t count, capacity;
	size_t original; /* those before this one were there from the start */
	struct ball *balls;
	struct bonds *bonds;
	struct life *lives;
	uint8_t *types, *flags;
	ARRAY(uint32_t) unbonded; /* born since the last round */
};

/* The artery before the stent: close-packed sheets, rolled up. */
int cells_build(struct cells *, const struct artery *, struct error *e);
void cells_free(struct cells *);
void cells_resize(struct cells *, size_t count);

/* Nothing happens if they are bonded already, or either has no place left. */
void cells_bond(struct cells *, uint32_t a, uint32_t b, double rest_mm);
void cells_unbond(struct cells *, uint32_t cell, int place);

static inline struct vec ball_centre(struct ball b)
{
	return vec(b.x, b.y, b.z);
}

static inline struct ball ball_at(struct vec centre, double radius)
{
	return (struct ball){ centre.x, centre.y, centre.z, radius };
}

static inline float ball_distance(struct ball a, struct ball b)
{
	return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}
