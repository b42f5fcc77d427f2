/*
 * Forming trees without writing them.  A tree's word has a 1 for each step down and a 0 for each step up, in preorder
 * from the lowest bit.  The sum of the words, modulo 2^64, shows that each tree was made.
 */
#pragma once
#include "flow/flow.h"

/* The sum is complete when the flow has closed. */
struct consumer *words_adder(uint64_t *sum);
