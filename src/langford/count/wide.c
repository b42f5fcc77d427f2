#include "count/wide.h"
#include <string.h>

enum { MOST_DIGITS = 76 };

struct wide wide_from(__int128 value)
{
	uint64_t sign = value < 0 ? UINT64_MAX : 0;

	return (struct wide){ { (uint64_t)value, (uint64_t)(value >> 64), sign, sign } };
}

struct wide wide_add(struct wide a, struct wide b)
{
	unsigned __int128 carry = 0;

	for (int i = 0; i < WIDE_LIMBS; i++) {
		carry += (unsigned __int128)a.limb[i] + b.limb[i];
		a.limb[i] = (uint64_t)carry;
		carry >>= 64;
	}
	return a;
}

struct wide wide_times(struct wide a, int64_t factor)
{
	/* -a is ~a + 1. */
	uint64_t flip = factor < 0 ? UINT64_MAX : 0, size = factor < 0 ? -(uint64_t)factor : (uint64_t)factor;
	unsigned __int128 carry = size & flip;

	for (int i = 0; i < WIDE_LIMBS; i++) {
		carry += (unsigned __int128)(a.limb[i] ^ flip) * size;
		a.limb[i] = (uint64_t)carry;
		carry >>= 64;
	}
	return a;
}

bool wide_is_negative(struct wide a)
{
	return a.limb[WIDE_LIMBS - 1] >> 63;
}

uint64_t wide_divide(struct wide *a, uint64_t divisor)
{
	unsigned __int128 rest = 0;

	for (int i = WIDE_LIMBS - 1; i >= 0; i--) {
		rest = rest << 64 | a->limb[i];
		a->limb[i] = (uint64_t)(rest / divisor);
		rest %= divisor;
	}
	return (uint64_t)rest;
}

const char *wide_format(char buffer[WIDE_TEXT_SIZE], struct wide a)
{
	struct wide rest = wide_is_negative(a) ? wide_times(a, -1) : a;
	char *start = buffer + WIDE_TEXT_SIZE - 1;

	*start = 0;
	do
		*--start = (char)('0' + wide_divide(&rest, 10));
	while (rest.limb[0] | rest.limb[1] | rest.limb[2] | rest.limb[3]);
	if (wide_is_negative(a))
		*--start = '-';
	return start;
}

bool wide_parse(const char *text, struct wide *a)
{
	const char *digits = text + (*text == '-' || *text == '+');
	size_t count = strspn(digits, "0123456789");

	if (!count || count > MOST_DIGITS || digits[count])
		return false;
	*a = wide_from(0);
	for (size_t i = 0; i < count; i++)
		*a = wide_add(wide_times(*a, 10), wide_from(digits[i] - '0'));
	*a = wide_times(*a, *text == '-' ? -1 : 1);
	return true;
}
