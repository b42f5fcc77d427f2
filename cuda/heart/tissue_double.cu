#include "tissue_launches.cuh"

const struct gpu_pass double_pass_gpu = { diffuse, watch, gather };
