#include "run/gate.h"
#include "base/progress.h"
#include <limits.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Longer than this, and the thread that we wait for has probably lost its core, or needs ours. */
static const double longest_spin_s = 50e-6;
enum { POLLS_PER_LOOK_AT_CLOCK = 2000 };

static bool is_short_of(unsigned arrivals, unsigned needed)
{
	return (int)(arrivals - needed) < 0;
}

static bool opens_soon(struct gate *gate, unsigned needed)
{
	for (double since_s = 0;;) {
		for (int i = 0; i < POLLS_PER_LOOK_AT_CLOCK; i++)
			if (!is_short_of(atomic_load(&gate->arrivals), needed))
				return true;
		if (since_s == 0)
			since_s = clock_s();
		else if (clock_s() - since_s > longest_spin_s)
			return false;
	}
}

void gate_pass(struct gate *gate, int team)
{
	if (team == 1)
		return;
	unsigned before = atomic_fetch_add(&gate->arrivals, 1), needed = before - before % team + team;

	if (before + 1 == needed) {
		if (atomic_load(&gate->sleepers))
			syscall(SYS_futex, &gate->arrivals, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
		return;
	}
	if (opens_soon(gate, needed))
		return;
	atomic_fetch_add(&gate->sleepers, 1);
	for (unsigned seen; is_short_of(seen = atomic_load(&gate->arrivals), needed);)
		syscall(SYS_futex, &gate->arrivals, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
	atomic_fetch_sub(&gate->sleepers, 1);
}
