/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011): random bits as a pure function, for CPU vectors and GPUs alike.
 */
#pragma once
#include "math/kernel.h"
#include <stdint.h>

struct philox {
	uint32_t word[4];
};

/* Key it by what is simulated, never by thread or rank. */
KERNEL struct philox philox(uint64_t seed, uint64_t item, uint64_t step)
{
	uint32_t c0 = (uint32_t)item, c1 = (uint32_t)(item >> 32), c2 = (uint32_t)step, c3 = (uint32_t)(step >> 32);
	uint32_t k0 = (uint32_t)seed, k1 = (uint32_t)(seed >> 32);

	for (int round = 0; round < 10; round++) {
		uint64_t p = (uint64_t)0xD2511F53u * c0, q = (uint64_t)0xCD9E8D57u * c2;

		c0 = (uint32_t)(q >> 32) ^ c1 ^ k0;
		c1 = (uint32_t)q;
		c2 = (uint32_t)(p >> 32) ^ c3 ^ k1;
		c3 = (uint32_t)p;
		k0 += 0x9E3779B9u;
		k1 += 0xBB67AE85u;
	}
	struct philox bits = { { c0, c1, c2, c3 } };
	return bits;
}

/* Strictly between 0 and 1. */
KERNEL double philox_uniform(uint32_t high, uint32_t low)
{
	return ((double)(((uint64_t)high << 20) | (low >> 12)) + 0.5) * 0x1p-52;
}
