/* Options that the tools with a cell model share. */
#pragma once
#include "base/cli.h"

/* The first of each is the default; the methods are in the order of enum method. */
#define CELL_METHODS "block|fe|rl|grl1|grl2|grl2m"
#define CELL_PRECISIONS "mixed|double"

#define OPT_VOLTAGE(to) \
	OPT_TEXT(0, "voltage", "VARIABLE", to, "The membrane potential, where the file does not mark it.")
