/* A barrier for steps of a few microseconds, in which the system call that OpenMP's makes every time would show. */
#pragma once
#include <stdatomic.h>

/* Starts zeroed. */
struct gate {
	_Alignas(64) atomic_uint arrivals;
	_Alignas(64) atomic_uint sleepers;
};

/* Returns when all the team has come. */
void gate_pass(struct gate *, int team);
