/* A vessel as the user names it: a file or a built-in shape, and the ends that it comes with. */
#pragma once
#include "shape/domain.h"

struct end {
	struct cut cut; /* its normal points outward */
	const char *kind;
	double area_mm2;
};

struct vessel_request {
	const char *path;
	const char *pipe, *duct, *stenosis; /* sizes, as typed */
	double tilt_degrees;
	double dx_mm; /* NAN for a default */
	double mm_per_unit;
	int64_t label; /* of the fluid in a mask, or 0 for all that is not 0 */
};

struct vessel {
	struct level level;
	ARRAY(struct end) ends; /* the likely inlet first */
};

/* What lbflow needs for each node of the box around a vessel. */
enum { VESSEL_BYTES_PER_NODE = 140 };

int vessel_built_in(struct vessel *, const struct vessel_request *, struct error *e);
int vessel_from_mask(struct vessel *, const struct vessel_request *, struct error *e);

/* extend(context, end) says whether end number 0, 1... will be opened; with a NULL extend, only the ends are found. */
int vessel_from_surface(struct vessel *, const struct vessel_request *, bool (*extend)(const void *, size_t),
			const void *context, struct error *e);
