#define KERNEL_FLOAT
#include "tissue/pass_loops.h"

const struct cpu_pass ISA_NAME(single_pass) = { diffuse, watch, shuffle };
