/* What each element is made of. */
#pragma once
#include "bridge/law.h"
#include "given/curve.h"
#include "mesh/mesh.h"

struct material {
	struct huxley_params bridges;
	double young_mpa, poisson;
	double fibre_share;     /* phi; 0 in tendon */
	double stress_exponent; /* m: the fibre's stress enters S divided by stretch^m */
	struct curve activation;
	struct curve passive_mpa; /* against stretch; it may have no points */
};

struct materials {
	ARRAY(struct material) list;
	struct huxley_law *laws; /* one for each */
	int32_t *of_element;
};

/* Each text is GROUP:NAME=VALUE,...; a later one wins.  With none, the whole mesh is muscle. */
int materials_read(struct materials *, const text_list *texts, const char *activation, const struct huxley_setup *,
		   const struct mesh *, struct error *e);

static inline double material_shear_mpa(const struct material *m)
{
	return (1 - m->fibre_share) * m->young_mpa / (2 + 2 * m->poisson);
}

static inline double material_bulk_mpa(const struct material *m)
{
	return (1 - m->fibre_share) * m->young_mpa / (3 - 6 * m->poisson);
}
