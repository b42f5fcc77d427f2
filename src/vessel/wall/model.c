/* The values are ISR3D's (Zun 2019; Ye 2022), but for the calibrated ones that restenosis(1) names. */
#include "wall/model.h"

#define P(member, ...) PARAM(struct model, member, __VA_ARGS__)

const struct param MODEL_PARAMS[] = {
	P(length, "length", "mm", 18, 1, 200, "of the artery"),
	P(radius, "radius", "mm", 1, 0.2, 5, "of its lumen"),
	P(thickness, "thickness", "mm", 0.35, 0.07, 2, "of its wall"),
	P(bend_degrees, "bend", "degrees", 45, 0, 90, "between its ends"),
	P(stent_length, "stent_length", "mm", 12, 0.1, 200, "of the built-in stent"),
	P(wires, "wires", "", 12, 1, 100, "helices of each hand"),
	P(pitch, "pitch", "mm", 12, 0.1, 1000, "length of one turn of a helix"),
	P(strut_width, "strut_width", "mm", 0.09, 0.03, 1, "along the wall"),
	P(strut_thickness, "strut_thickness", "mm", 0.09, 0.03, 1, "across the wall"),
	P(strut_rounding, "strut_rounding", "", 0.33, 0, 1, "of the struts' corners: 0 is sharp, 1 is round"),
	P(depth, "depth", "mm", 0.125, 0, 2, "how far the stent is pushed into the wall"),
	P(cell_radius, "cell_radius", "mm", 0.015, 0.005, 0.05, "of a resting cell"),
	P(contact_mpa, "contact_modulus", "MPa", 0.2, 0.01, 10, "of the repulsion between cells"),
	P(bond_mpa, "bond_modulus", "MPa", 2.18, 0.01, 100, "of the bonds between cells"),
	P(bond_strain, "bond_strain", "", 0.6155, 0.2, 1, "gap over the sum of radii at which a bond breaks"),
	P(lamina_strain, "lamina_strain", "", 0.8, 0.01, 1, "strain at which a lamina's bond breaks"),
	P(force_tolerance, "force_tolerance", "N", 1e-5, 1e-8, 1e-3, "a cell under less force than this may rest"),
	P(sweeps, "sweeps", "", 16, 2, 200, "steps of relaxation in an hour"),
	P(fenestration, "fenestration", "", 0.1, 0, 1, "share of the inner lamina that turns into muscle"),
	P(denudation, "denudation", "mm", 0.03, 0, 10, "a cell that deployment moves further loses its endothelium"),
	P(contact_range, "contact_range", "", 1.1, 1, 1.6, "cells within this many times the sum of their radii touch"),
	P(contact_limit, "contact_limit", "", 12.5, 0, 100, "a cell that touches more does not grow"),
	P(g1_h, "g1", "h", 16, 1, 1000, "mean length of the growth phase"),
	P(g1_sd_h, "g1_sd", "h", 2, 0, 100, "its standard deviation"),
	P(mitosis_h, "mitosis", "h", 16, 0, 1000, "from the end of growth to division"),
	P(early_cover, "early_cover", "", 0.3, 0, 1, "share of the surface that has endothelium on day 3"),
	P(healing_days, "healing", "day", 32, 3.5, 1e4, "when all of it has"),
	P(arrest_shear_pa, "arrest_shear", "Pa", 0.386, 0, 1e4,
	  "wall shear at which nitric oxide stops a covered cell"),
	P(matrix_strain, "matrix_strain", "", 0.15, 0, 10, "a cell that was stretched more makes matrix"),
	P(matrix_rate_per_h, "matrix_rate", "1/h", 0.1, 0, 1, "chance that it adds a cell's worth"),
	P(drug, "drug", "", 0, 0, 1e6, "concentration at the struts, over that which stops growth"),
	P(elution_days, "elution", "day", 30, 0.01, 1e6, "time in which that falls by a factor e"),
	P(flow_ml_s, "flow", "ml/s", 0.4178, 0, 100, "of blood"),
	P(viscosity_pa_s, "viscosity", "Pa.s", 0.0027, 1e-4, 1, "of blood"),
	P(density_kg_m3, "density", "kg/m^3", 1000, 100, 1e4, "of blood"),
	P(dx, "dx", "mm", 0.03125, 0.005, 0.2, "spacing of the flow's lattice"),
	P(flow_interval_h, "flow_interval", "h", 24, 1, 1e4, "between solutions of the flow and the drug"),
	{ 0 }
};

/* A short artery of half the width, with the same wall shear. */
static void make_small(struct model *m)
{
	m->length = 2;
	m->radius = 0.5;
	m->thickness = 0.15;
	m->bend_degrees = 10;
	m->stent_length = 1;
	m->wires = 6;
	m->pitch = 6;
	m->strut_width = m->strut_thickness = 0.06;
	m->depth = 0.0625;
	m->flow_ml_s = 0.0522;
	m->dx = 0.04;
}

int model_make(struct model *m, int preset, const text_list *sets, const text_list *scales, struct error *e)
{
	params_reset(MODEL_PARAMS, m);
	if (preset == 1)
		make_small(m);
	if (params_apply(MODEL_PARAMS, m, sets, scales, e) < 0)
		return -1;
	if (m->wires != floor(m->wires) || m->sweeps != floor(m->sweeps) ||
	    m->flow_interval_h != floor(m->flow_interval_h))
		return error_set(e, "wires, sweeps and flow_interval are whole numbers");
	if (m->depth > m->radius / 2 || m->strut_thickness > m->radius / 2)
		return error_set(e, "depth and strut_thickness may be half the radius at most");
	if (m->thickness < 4 * m->cell_radius)
		return error_set(e, "the wall's thickness must be four times cell_radius or more");
	if (m->dx < 1.9 * m->cell_radius || m->dx > m->radius / 4)
		return error_set(e, "dx must lie between 1.9 times cell_radius and a quarter of the radius");
	if (m->bend_degrees * M_PI / 180 * 2 * (m->radius + m->thickness + m->depth) > m->length)
		return error_set(e, "a bend of %g degrees is too tight for a length of %g mm", m->bend_degrees,
				 m->length);
	return 0;
}
