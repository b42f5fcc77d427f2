/* What citysim takes from a MATSim config.xml. */
#pragma once
#include "formats/markup.h"

/* What the file does not give is NULL, NAN or NO_TIME.  Paths are taken from the file's folder. */
struct matsim_config {
	char *network_path, *plans_path;
	double flow_factor, storage_factor, stuck_s;
	int32_t end_s;
	struct buffer ignored; /* a list for the user */
};

/* The root has just been entered. */
int matsim_config_read(struct matsim_config *, struct markup *, struct error *e);
