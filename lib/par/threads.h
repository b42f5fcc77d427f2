/* How many OpenMP threads to use. */
#pragma once
#include <stdint.h>

/*
 * The number asked for with -j; if that is 0, OMP_NUM_THREADS or else this rank's share of the CPUs that it may use,
 * but just one when the job would take one core only a few milliseconds.  Also makes that OpenMP's default.
 */
int threads_choose(int64_t asked, double estimated_cpu_s);

/* This rank's share of the CPUs, by affinity mask and cgroup quota. */
int threads_cpu_count(void);

/* ranks_start() tells how many ranks compete for the same CPUs. */
void threads_share_cpus(int rank_count);
