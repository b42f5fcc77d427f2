#include "problem/problem.h"
#include "base/map.h"

#define DEFAULT_DURATION_S 0.5

static double last_time_s(const struct curve *curve)
{
	return curve->points.count ? curve->points.items[curve->points.count - 1].x : 0;
}

static int choose_timeline(struct problem *p, struct timeline asked, struct error *e)
{
	double tables_end_s = 0;

	for (size_t i = 0; i < p->materials.list.count; i++)
		tables_end_s = fmax(tables_end_s, last_time_s(&p->materials.list.items[i].activation));
	for (size_t i = 0; i < p->supports.list.count; i++)
		tables_end_s = fmax(tables_end_s, last_time_s(&p->supports.list.items[i].value));
	p->timeline = asked;
	if (isnan(asked.duration_s))
		p->timeline.duration_s = tables_end_s > 0 ? tables_end_s : DEFAULT_DURATION_S;
	if (timeline_steps(p->timeline) > TIMELINE_MAX_STEPS)
		return error_set(e, "%g s at a --dt of %g s is over the limit of %d steps", p->timeline.duration_s,
				 asked.dt_s, TIMELINE_MAX_STEPS);
	return 0;
}

static void choose_order(struct problem *p)
{
	size_t count = p->mesh.element_count, next[2] = { 0, 0 };

	for (size_t element = 0; element < count; element++)
		p->muscle_count += problem_is_muscle(p, element);
	p->order = NEW(int32_t, count);
	for (size_t i = 0; i < count; i++) {
		bool muscle = (i + 1) * p->muscle_count / count > i * p->muscle_count / count;

		while (problem_is_muscle(p, next[muscle]) != muscle)
			next[muscle]++;
		p->order[i] = next[muscle]++;
	}
}

static int check_fibres(const struct problem *p, struct error *e)
{
	for (size_t element = 0; element < p->mesh.element_count; element++) {
		struct integration_point point = mesh_point(&p->mesh, element, 0);
		bool needs_them =
			problem_is_muscle(p, element) || problem_material(p, element)->passive_mpa.points.count;
		double direction[3];

		if (needs_them && !fibres_at(&p->fibres, &p->mesh, element, &point, direction))
			return error_set(e, "element %lld gets no direction", (long long)p->mesh.element_ids[element]);
	}
	return 0;
}

int problem_read(struct problem *p, const char *mesh_path, const struct problem_options *o, struct error *e)
{
	p->full_integration = o->full_integration;
	p->full_newton = o->full_newton;
	if (huxley_setup_tables(&p->setup, &o->bridges, e) || mesh_read(&p->mesh, mesh_path, e) ||
	    materials_read(&p->materials, &o->materials, o->activation, &p->setup, &p->mesh, e) ||
	    supports_read(&p->supports, o->supports, o->gauge, &p->mesh, e) || choose_timeline(p, o->timeline, e))
		return -1;
	if (fibres_read(&p->fibres, o->fibres, &p->mesh, e) || check_fibres(p, e))
		return error_prefix(e, "--fibres");
	choose_order(p);
	return 0;
}

static uint64_t hash_array(uint64_t hash, const void *items, size_t count, size_t size)
{
	return items ? hash_bytes(hash, items, count * size) : hash;
}

uint64_t problem_hash(const struct problem *p)
{
	const struct mesh *mesh = &p->mesh;
	const struct gauge *gauge = &p->supports.gauge;
	const double settings[] = { p->timeline.duration_s, p->timeline.dt_s, p->full_integration, p->full_newton,
				    gauge->axis };
	uint64_t hash = hash_bytes(0, settings, sizeof settings);

	hash = hash_bytes(hash, &p->setup.curves, sizeof p->setup.curves);
	hash = hash_array(hash, mesh->xyz, mesh->node_count, sizeof *mesh->xyz);
	hash = hash_array(hash, mesh->element_nodes, mesh->element_count * mesh->nodes_per_element, sizeof(int32_t));
	hash = hash_array(hash, p->materials.of_element, mesh->element_count, sizeof(int32_t));
	hash = hash_array(hash, p->supports.equation_of, 3 * mesh->node_count, sizeof(int32_t));
	hash = hash_array(hash, gauge->group->nodes.items, gauge->group->nodes.count, sizeof(int32_t));
	hash = hash_bytes(hash, p->fibres.constant, sizeof p->fibres.constant);
	hash = hash_array(hash, p->fibres.of_element, mesh->element_count, sizeof *p->fibres.of_element);
	for (int end = 0; end < 2 && p->fibres.potential; end++) /* whose last bits depend on the CPU */
		hash = hash_array(hash, p->fibres.ends[end]->nodes.items, p->fibres.ends[end]->nodes.count,
				  sizeof(int32_t));
	for (size_t i = 0; i < p->materials.list.count; i++) {
		const struct material *m = p->materials.list.items + i;

		hash = hash_bytes(hash, m, offsetof(struct material, activation));
		hash = curve_hash(curve_hash(hash, &m->activation), &m->passive_mpa);
	}
	for (size_t i = 0; i < p->supports.list.count; i++) {
		const struct support *s = p->supports.list.items + i;
		const int32_t role[] = { s->kind, s->equation };

		hash = curve_hash(hash_bytes(hash, role, sizeof role), &s->value);
	}
	return hash;
}
