/*
 * Steady diffusion of a drug from the struts, where it is 1, through the wall, to the lumen and the outside, where it
 * is 0.  It spreads ten times as readily along the wall as across it, so the grid is cylindrical.
 */
#pragma once
#include "growth/lumen.h"

/* Without a drug, it is empty. */
struct drug {
	const struct artery *artery;
	size_t rings, sectors, shells; /* shells run fastest */
	double ring_mm, shell_mm, half_length_mm;
	float *values;
};

void drug_open(struct drug *, const struct artery *);
size_t drug_count(const struct drug *);

/* Relax the values to fit the lumen as it is now. */
void drug_solve(struct drug *, const struct lumen *);

/* The concentration at the struts, over that which stops growth. */
static inline double drug_dose(const struct model *m, int64_t hour)
{
	return m->drug * exp(-hour / 24.0 / m->elution_days);
}

/* As a share of the concentration at the struts. */
double drug_at(const struct drug *, struct vec point);
