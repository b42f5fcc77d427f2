/* Which way the fibres run. */
#pragma once
#include "mesh/mesh.h"

struct fibres {
	double constant[3];
	double (*of_element)[3];     /* or NULL; zeros where the table is silent */
	double *potential;           /* at the nodes, or NULL: the fibres follow its gradient */
	const struct group *ends[2]; /* between which it rises */
};

/* Collective.  text is X,Y[,Z], laplace:ORIGIN,INSERTION, or the name of a table `element x y z`. */
int fibres_read(struct fibres *, const char *text, const struct mesh *, struct error *e);

/* A unit vector; or zeros and false where there is no direction. */
bool fibres_at(const struct fibres *, const struct mesh *, size_t element, const struct integration_point *,
	       double direction[3]);
