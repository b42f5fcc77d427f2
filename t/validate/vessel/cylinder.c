/* The drag coefficient of Schaefer and Turek's (1996) case 3D-1Z, in the first metre of its channel:
 * from the balance of momentum around the cylinder, and from the stresses on its surface. */
#include <stdlib.h>

#include "base/cli.h"
#include "flow/outcome.h"
#include "par/threads.h"
#include "shape/vessel.h"

static const double SIDE_MM = 410, RADIUS_MM = 50, MEAN_M_S = 0.2, DX_MM = 410.0 / 64;

enum { UPSTREAM = 62, DOWNSTREAM = 104 };

static double from_cylinder_mm(const struct level *l, struct vec point)
{
	const struct vec at = level_to_space(l, point);

	return hypot(at.x - 500, at.y + 5) - RADIUS_MM;
}

/* The case prescribes a product of parabolas, which is not the developed flow of a duct. */
static void reshape_inlet(struct opening *o)
{
	const size_t side = o->profile.grid.size[1];

	for (size_t i = 0; i < side * side; i++) {
		struct vec at = vec_scale(vec_step(level_point(&o->profile, i), -0.5 * (side - 1), vec(0, 1, 1)),
					  DX_MM / SIDE_MM);

		o->profile.values[i] = fmax(0, 1 - at.y * at.y) * fmax(0, 1 - at.z * at.z);
	}
}

/* Along x, through the plane half a node beyond slice x; in Pa times nodes squared, at a density of 1. */
static double momentum_flux(const struct flow *f, size_t x)
{
	double flux = 0;

	for (size_t node = x; node < grid_nodes(&f->domain->level.grid); node += f->domain->level.grid.size[0])
		for (const struct motion *m = f->field + node; m < f->field + node + 2; m++)
			flux += f->domain->kinds[node] == NODE_FLUID
					? (m->pressure + m->velocity[0] * m->velocity[0]) / 2
					: 0;
	return flux;
}

/* Likewise, on the cylinder, or on the channel between the two planes. */
static double wall_force(const struct flow *f, const struct outcome *o, bool cylinder)
{
	double force = 0;

	for (size_t i = 0; i < f->wall.count; i++) {
		const struct wall_point *p = &f->wall.items[i];
		bool on_cylinder = from_cylinder_mm(&f->domain->level, p->place) < DX_MM && direction(p->link, 2) == 0;

		if (on_cylinder == cylinder && p->place.x > UPSTREAM + 0.5 && p->place.x < DOWNSTREAM + 0.5)
			force += p->area * (o->stresses[i].shear.x - cylinder * p->inward.x * o->stresses[i].pressure);
	}
	return force;
}

int main(void)
{
	static struct vessel v;
	static struct domain d;
	static struct slabs slabs;
	static struct outcome outcome;
	static struct flow f;
	struct error e;

	threads_choose(0, 10);
	if (vessel_built_in(&v, &(struct vessel_request){ .duct = "410,410,1018", .dx_mm = DX_MM }, &e) < 0)
		cli_die(&e);
	for (size_t node = 0; node < grid_nodes(&v.level.grid); node++)
		v.level.values[node] =
			fmin(v.level.values[node], from_cylinder_mm(&v.level, level_point(&v.level, node)) / DX_MM);
	struct cut cuts[2] = { v.ends.items[0].cut, v.ends.items[1].cut };
	cuts[0].inlet = true;
	cuts[0].condition = (struct condition){ GIVEN_VELOCITY, MEAN_M_S };
	if (domain_open(&d, &v.level, &(cut_list){ cuts, 2, 2 }, &e) < 0)
		cli_die(&e);
	reshape_inlet(&d.openings.items[0]);
	if (flow_open(&f, &d, (struct fluid){ 1, 0.001 }, NEW(struct motion, grid_nodes(&d.level.grid)), &slabs, false,
		      &e) < 0)
		cli_die(&e);
	flow_guess(&f);
	if (flow_settle(&f, 0.005, 0, &e) < 0)
		cli_die(&e);
	outcome_open(&outcome, &f);
	outcome_measure(&outcome, &f);
	const double by_balance =
		momentum_flux(&f, UPSTREAM) - momentum_flux(&f, DOWNSTREAM) - wall_force(&f, &outcome, false);
	const double scale = DX_MM * DX_MM / (MEAN_M_S * MEAN_M_S * RADIUS_MM * SIDE_MM);
	printf("%.5g %.5g\n", scale * by_balance, scale * wall_force(&f, &outcome, true));
	return 0;
}
