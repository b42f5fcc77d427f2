/* The deformed body, for ParaView or as a picture. */
#pragma once
#include "fem/part.h"

struct scene {
	const struct problem *problem;
	double t_s;
	const double *displacement_mm;
	const struct element_view *views;
};

double von_mises_mpa(const struct element_view *);
int scene_save_vtu(const struct scene *, const char *path, struct error *e);

/* The surface, coloured by von Mises stress, over its outline at rest. */
void scene_draw(const struct scene *, FILE *svg);
