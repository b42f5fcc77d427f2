/* Flow through a domain, in physical units.  Every function is collective. */
#pragma once
#include "flow/shear.h"

struct fluid {
	double density_kg_m3, viscosity_pa_s;
};

struct flow {
	const struct domain *domain;
	struct fluid fluid;
	struct lattice lattice;
	wall_list wall;
	struct motion *field; /* in m/s along the lattice's axes, and Pa above zero_pa; not owned */
	double zero_pa;
	double outflows_ml_s[MOST_OPENINGS];
	double speed_unit_m_s; /* a node in a step */
	double top_speed;      /* on the lattice, at the last reading; infinite if the flow blew up */
	int64_t steps;
};

int flow_open(struct flow *, const struct domain *, struct fluid, struct motion *field, struct slabs *, bool gpu,
	      struct error *e);
void flow_close(struct flow *);

/* Fill the field with a first guess: developed flow in each slice of a tube along x, and rest in any other shape. */
void flow_guess(struct flow *);

/* The fastest flow to be expected, from the field and the conditions. */
double flow_expected_speed_m_s(const struct flow *);

/*
 * Relax the field until the wall shear is within this share of its limit.  Fails if there is no steady flow, or none
 * that this lattice can hold.  With most_steps above 0, stops there at the latest.
 */
int flow_settle(struct flow *, double tolerance, int64_t most_steps, struct error *e);

/* For drivers.  The inlets' conditions are multiplied by a factor, which moves from one value to another over the
 * steps. */
void flow_start(struct flow *, double speed_unit_m_s, double factor);
int flow_advance(struct flow *, int steps, double from_factor, double to_factor, struct error *e);

double flow_step_s(const struct flow *);
double flow_lattice_viscosity(const struct flow *, double speed_unit_m_s);
double flow_lattice_outflow(const struct flow *, double ml_s);
double flow_opening_pressure_pa(const struct flow *, size_t opening);

/* The domain's extent, in nodes. */
double flow_length(const struct flow *);

/* The error for a flow that blows up however slowly the lattice runs. */
int flow_too_coarse(const struct flow *, double speed_m_s, struct error *e);
