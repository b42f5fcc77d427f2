#include "par/threads.h"
#include "base/quota.h"
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const double small_job_cpu_s = 0.005;
static int competing_ranks = 1;

void threads_share_cpus(int rank_count)
{
	competing_ranks = rank_count;
}

int threads_cpu_count(void)
{
	int count = (int)fmin(omp_get_num_procs(), ceil(quota_of("cpu.max"))) / competing_ranks;

	return count > 1 ? count : 1;
}

int threads_choose(int64_t asked, double estimated_cpu_s)
{
	const char *from_environment = getenv("OMP_NUM_THREADS");
	int count = (int)asked;

	if (count < 1 && estimated_cpu_s < small_job_cpu_s)
		count = 1;
	if (count < 1 && from_environment)
		count = atoi(from_environment);
	if (count < 1)
		count = threads_cpu_count();
	omp_set_num_threads(count);
	return count;
}
