/* What happens to the wall: the injury of deployment, and then the biology of each hour. */
#pragma once
#include "growth/drug.h"
#include "math/random.h"
#include "wall/mechanics.h"

/* Each cell, hour and purpose has a stream of its own. */
enum purpose { FOR_DEPLOYMENT, FOR_COVER, FOR_RULES, PURPOSES };

static inline struct random chance_for(uint64_t seed, uint32_t cell, int64_t hour, enum purpose purpose)
{
	return random_stream(seed, (uint64_t)(hour * PURPOSES + purpose) << 32 | cell);
}

/* Collective. */
int deploy(struct cells *, struct mechanics *, uint64_t seed, struct error *e);

struct surroundings {
	const struct artery *artery;
	const struct lumen *lumen;
	const struct drug *drug;
	uint64_t seed;
	int64_t hour; /* the one that is ending, from 1 */
};

/* Heal the endothelium, then let each muscle cell grow, divide or make matrix. */
void rules_apply(struct cells *, const struct surroundings *);
