#pragma once
#include "sched/mapping.h"

/* Redraws the border between each two neighbouring workers, as far as that brings the mapping nearer to its goal. */
void borders_refine(struct mapping *);
