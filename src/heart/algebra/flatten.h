/* Following a model's variables to their equations, into a system's graph. */
#pragma once
#include "algebra/algebra.h"

struct flattener {
	const struct model *model;
	struct system *system;
	int *nodes; /* for each node of the model's graph, and then each variable */
	int *heights;
	node_list trail; /* the variables being followed */
	int depth;
	struct error *e;
};

/* Starts a new system, whose state `voltage` (or NONE) is V. */
void flattener_start(struct flattener *, struct system *, const struct model *, int voltage, struct error *);
void flattener_end(struct flattener *);

/* Use this node for a variable, whatever its equation says. */
void flatten_as(struct flattener *, int variable, int node);
bool was_flattened(const struct flattener *, int variable);

/* The variable's node, or -1.  A constant becomes one of the system's parameters, and anything else an output. */
int flatten_variable(struct flattener *, int variable);

/* Give every state its rate and initial value. */
int flatten_states(struct flattener *);

/* Work out system->defaults. */
void set_defaults(struct system *);
