/* Trees in the texts of other programs, and as a picture. */
#pragma once
#include "flow/flow.h"

enum depiction { DEPICT_GRAPH6, DEPICT_EDGES, DEPICT_DOT, DEPICT_SMILES };

struct consumer *depict_writer(enum depiction);

/* One SVG of all the trees.  Its flow must have one thread. */
struct consumer *drawing_writer(void);
