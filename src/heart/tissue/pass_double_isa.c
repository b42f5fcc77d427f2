#include "tissue/pass_loops.h"

const struct cpu_pass ISA_NAME(double_pass) = { diffuse, watch, shuffle };
