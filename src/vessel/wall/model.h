/* The parameters of the artery, the stent, the cells and the flow.  Lengths are in mm, forces in N. */
#pragma once
#include "base/params.h"

struct model {
	double length, radius, thickness, bend_degrees;
	double stent_length, wires, pitch, strut_width, strut_thickness, strut_rounding, depth;
	double cell_radius, contact_mpa, bond_mpa, bond_strain, lamina_strain, force_tolerance, sweeps;
	double fenestration, denudation, contact_range, contact_limit, g1_h, g1_sd_h, mitosis_h;
	double early_cover, healing_days, arrest_shear_pa, matrix_strain, matrix_rate_per_h;
	double drug, elution_days;
	double flow_ml_s, viscosity_pa_s, density_kg_m3, dx, flow_interval_h;
};

extern const struct param MODEL_PARAMS[];

#define MODEL_PRESETS "default|small"
int model_make(struct model *, int preset, const text_list *sets, const text_list *scales, struct error *e);
