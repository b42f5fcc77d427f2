/*
 * How the body is held, moved and loaded, and so which unknowns it has.  Along an axis on which a group is moved,
 * loaded or sprung, its nodes go together as if clamped, and share one unknown.
 */
#pragma once
#include "base/cli.h"
#include "given/curve.h"
#include "mesh/mesh.h"

enum support_kind { SUPPORT_MOVE, SUPPORT_LOAD, SUPPORT_SPRING, SUPPORT_FIX, SUPPORT_KINDS };
enum { HELD = -1 };

struct support {
	enum support_kind kind;
	const struct group *group;
	int axis;
	bool implied;       /* an axis that --move did not name */
	struct curve value; /* mm, N or N/mm, over time */
	int32_t equation;
};

/* Where the reported force is taken. */
struct gauge {
	const struct group *group;
	int axis;
	double sign; /* makes tension positive */
};

struct supports {
	ARRAY(struct support) list;
	size_t equation_count;
	int32_t *equation_of; /* three for each node; HELD if there is none */
	struct gauge gauge;
};

/* The texts are the values of the four options.  gauge is GROUP[:AXIS], or NULL. */
int supports_read(struct supports *, const text_list texts[SUPPORT_KINDS], const char *gauge, const struct mesh *,
		  struct error *e);
