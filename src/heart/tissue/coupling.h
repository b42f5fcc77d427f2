/* Building the stencil of a domain. */
#pragma once
#include "tissue/stencil.h"
#include "tissue/tensors.h"

struct coupling {
	struct stencil stencil;
	ARRAY(struct span) spans;
	ARRAY(bool) reads_halo; /* for each span */
	float *rate_memory;
	size_t rate_bytes;
	uint32_t *links;
	int64_t margin;        /* how far before and after a packed array the kernels may read */
	double fastest_per_ms; /* no pattern of V on this rank decays faster (Gershgorin) */
	uint64_t fingerprint;  /* of a file of fibres */
};

/* As in struct stencil. */
int coupling_edges(const struct body *, const struct settings *);

int coupling_open(struct coupling *, const struct body *, const struct domain *, const struct settings *,
		  struct error *e);
void coupling_close(struct coupling *);
