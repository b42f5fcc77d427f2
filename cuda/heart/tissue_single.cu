#define KERNEL_FLOAT
#include "tissue_launches.cuh"

const struct gpu_pass single_pass_gpu = { diffuse, watch, gather };
