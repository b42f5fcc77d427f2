/* Everything that defines a musclefe run.  Every rank has all of it. */
#pragma once
#include "given/timeline.h"
#include "problem/fibres.h"
#include "problem/material.h"
#include "problem/supports.h"

struct problem_options {
	struct huxley_options bridges;
	text_list materials, supports[SUPPORT_KINDS];
	const char *activation, *fibres, *gauge;
	struct timeline timeline; /* a duration of NAN runs to the end of the tables */
	bool full_integration, full_newton;
};

struct problem {
	struct huxley_setup setup;
	struct mesh mesh;
	struct materials materials;
	struct supports supports;
	struct fibres fibres;
	struct timeline timeline;
	bool full_integration, full_newton;

	/* The elements in the order of work: tendon is spread among muscle, so that equal ranges cost the same. */
	int32_t *order;
	size_t muscle_count;
};

/* Collective.  The setup must have its parameters. */
int problem_read(struct problem *, const char *mesh_path, const struct problem_options *, struct error *e);

static inline const struct material *problem_material(const struct problem *p, size_t element)
{
	return p->materials.list.items + p->materials.of_element[element];
}

static inline bool problem_is_muscle(const struct problem *p, size_t element)
{
	return problem_material(p, element)->fibre_share > 0;
}

/* Of all that bears on the results. */
uint64_t problem_hash(const struct problem *);
