#pragma once
#include "sched/mapping.h"

/*
 * Cuts compact pieces off each overloaded worker and gives them straight to workers with room, neighbours or not, so
 * that nothing is moved just to make way.  With `displace`, a block that fits nowhere may push lighter ones out.
 */
void shed_overload(struct mapping *, bool displace);
