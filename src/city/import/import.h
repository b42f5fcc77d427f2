/* Networks from other people's formats.  Each is projected, with capacities per hour, but not yet connected. */
#pragma once
#include "roads/network.h"

/* .pbf, or XML that may be gzipped or come through a pipe. */
int import_osm(struct network *, const char *path, struct error *e);

/* A folder with node.csv, link.csv and perhaps config.csv, any of which may end in .gz. */
int import_gmns(struct network *, const char *folder, struct error *e);
