/* MATSim networks, versions 1 and 2. */
#pragma once
#include "formats/markup.h"
#include "roads/network.h"

int network_load(struct network *, const char *path, struct error *e);

/* The same, from a document whose root has just been entered. */
int network_read(struct network *, struct markup *, struct error *e);

void network_write(const struct network *, FILE *);
