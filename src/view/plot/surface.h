/* The outside of a body, which is the nodes that are not NaN, lit from beside the camera. */
#pragma once
#include "plot/view.h"

/* Also sets the view's size and scale. */
struct surface *surface_new(struct view *);
void surface_free(struct surface *);

/* Rays are cast again only when the body's shape has changed. */
void surface_look(struct surface *, struct view *, const float *nodes, bool are_labels);
