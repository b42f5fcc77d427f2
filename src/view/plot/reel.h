/* The frames of the input, reduced to pixels and kept in a temporary file, since their range sets the colours. */
#pragma once
#include <stdio.h>

#include "plot/view.h"

struct selection {
	const char *name; /* of the quantity; NULL for that of the first frame */
	int64_t frame;    /* counted from 1; 0 for all */
	double above;     /* lesser values count as NaN */
	bool last_only;
};

/* Starts zeroed. */
struct reel {
	struct view view;
	struct field field; /* of the frame that the view holds */
	bool started;
	int64_t seen;
	size_t count;
	float least, most;
	FILE *spool;
};

/* Take the chosen frames of one more file. */
int reel_add(struct reel *, const char *path, const struct selection *, const struct camera *, struct error *e);

/* Put frame number i back into the view and the field. */
int reel_show(struct reel *, size_t i, struct error *e);
void reel_close(struct reel *);
