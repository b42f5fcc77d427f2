#include "grammar/natural.h"
#include <stdlib.h>

void natural_set(natural *number, uint64_t value)
{
	for (number->count = 0; value; value >>= 32)
		PUSH(number, (uint32_t)value);
}

static void trim(natural *number)
{
	while (number->count && !number->items[number->count - 1])
		number->count--;
}

void natural_add_product(natural *sum, const natural *a, const natural *b)
{
	size_t digits = 1 + (sum->count > a->count + b->count ? sum->count : a->count + b->count);

	RESERVE(sum, digits);
	while (sum->count < digits)
		sum->items[sum->count++] = 0;
	for (size_t i = 0; i < a->count; i++) {
		uint64_t carry = 0;

		for (size_t j = 0; j < b->count || carry; j++, carry >>= 32) {
			carry += sum->items[i + j] + (j < b->count ? (uint64_t)a->items[i] * b->items[j] : 0);
			sum->items[i + j] = (uint32_t)carry;
		}
	}
	trim(sum);
}

void natural_add(natural *sum, const natural *term)
{
	uint32_t one = 1;

	natural_add_product(sum, &(natural){ &one, 1, 1 }, term);
}

uint32_t natural_divide(natural *number, uint32_t divisor)
{
	uint64_t remainder = 0;

	for (size_t i = number->count; i-- > 0; remainder %= divisor) {
		remainder = remainder << 32 | number->items[i];
		number->items[i] = remainder / divisor;
	}
	trim(number);
	return remainder;
}

void natural_put_decimal(const natural *number, struct buffer *out)
{
	natural left = { 0 }, groups = { 0 };

	natural_add(&left, number);
	do {
		uint32_t group = natural_divide(&left, 1000000000);

		PUSH(&groups, group);
	} while (left.count);
	for (size_t i = groups.count; i-- > 0;)
		buffer_printf(out, "%0*u", i + 1 == groups.count ? 1 : 9, groups.items[i]);
	free(left.items);
	free(groups.items);
}
