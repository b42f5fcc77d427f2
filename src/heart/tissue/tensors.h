/* The diffusion tensor at each node, from its label and the fibres. */
#pragma once
#include "tissue/body.h"
#include "tissue/domain.h"

/* In mm^2/ms along the grid's axes. */
struct tensor {
	float along[3];
	float skew[3]; /* yz, xz and xy: each is numbered by the axis that it leaves out */
};

/* For all of the domain's nodes; the caller frees it.  *fingerprint takes in the contents of a file of fibres. */
struct tensor *tensors_make(const struct body *, const struct domain *, const char *fibres, uint64_t *fingerprint,
			    struct error *e);
