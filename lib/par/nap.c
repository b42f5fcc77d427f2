#include "par/nap.h"
#include "base/progress.h"
#include <math.h>
#include <sched.h>
#include <time.h>

/* A nap overshoots by some 60 microseconds, so it only pays once the wait is several times that. */
static const double eager_s = 300e-6, longest_nap_s = 2e-3, nap_share_of_wait = 0.1;

void nap_s(double seconds)
{
	nanosleep(&(struct timespec){ (time_t)seconds, (long)(1e9 * (seconds - floor(seconds))) }, NULL);
}

void nap_between_polls(struct nap *nap)
{
	double now_s = clock_s();

	if (nap->since_s == 0)
		nap->since_s = now_s;
	if (now_s - nap->since_s < eager_s)
		sched_yield();
	else
		nap_s(fmin(nap_share_of_wait * (now_s - nap->since_s), longest_nap_s));
}
