#include "math/random.h"
#include "math/philox.h"
#include <math.h>

struct random random_stream(uint64_t seed, uint64_t item)
{
	return (struct random){ .seed = seed, .item = item };
}

uint64_t random_bits(struct random *r)
{
	if (r->drawn++ % 2)
		return r->spare;
	struct philox bits = philox(r->seed, r->item, r->drawn / 2);

	r->spare = (uint64_t)bits.word[2] << 32 | bits.word[3];
	return (uint64_t)bits.word[0] << 32 | bits.word[1];
}

double random_uniform(struct random *r)
{
	uint64_t bits = random_bits(r);

	return philox_uniform(bits >> 32, (uint32_t)bits);
}

/* Lemire 2019. */
uint64_t random_below(struct random *r, uint64_t count)
{
	unsigned __int128 product;

	do
		product = (unsigned __int128)random_bits(r) * count;
	while ((uint64_t)product < count && (uint64_t)product < -count % count);
	return product >> 64;
}

/* Box and Muller 1958. */
double random_normal(struct random *r)
{
	double radius = sqrt(2 * random_exponential(r));

	return radius * cos(2 * M_PI * random_uniform(r));
}

double random_exponential(struct random *r)
{
	return -log(random_uniform(r));
}

void random_shuffle(struct random *r, void *items, size_t count, size_t size)
{
	for (; count > 1; count--) {
		char *last = (char *)items + (count - 1) * size, *other = (char *)items + random_below(r, count) * size;

		for (size_t i = 0; i < size; i++) {
			char kept = last[i];

			last[i] = other[i];
			other[i] = kept;
		}
	}
}
