#include "task/decimal.h"
#include "base/text.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS_LIMIT INT64_C(1000000000000000000)
enum { MOST_PLAIN_ZEROS = 20, MOST_EXPONENT = 9999 };

static bool append_digit(int64_t *digits, int digit)
{
	if (llabs(*digits) >= DIGITS_LIMIT / 10)
		return false;
	*digits = *digits * 10 + digit;
	return true;
}

static struct decimal shortest(struct decimal value)
{
	while (value.digits && value.digits % 10 == 0) {
		value.digits /= 10;
		value.exponent++;
	}
	return value.digits ? value : (struct decimal){ 0, 0 };
}

bool decimal_parse(const char *text, struct decimal *value)
{
	bool negative = *text == '-', fraction = false, any = false;
	int64_t exponent = 0;

	*value = (struct decimal){ 0, 0 };
	for (text += negative || *text == '+'; *text && tolower((unsigned char)*text) != 'e'; text++) {
		if (*text == '.' && !fraction) {
			fraction = true;
			continue;
		}
		if (!isdigit((unsigned char)*text) || !append_digit(&value->digits, *text - '0'))
			return false;
		value->exponent -= fraction;
		any = true;
	}
	if (*text && (!parse_integer(text + 1, &exponent) || exponent < -MOST_EXPONENT || exponent > MOST_EXPONENT))
		return false;
	value->exponent += (int)exponent;
	value->digits *= negative ? -1 : 1;
	*value = shortest(*value);
	return any;
}

static char *put_zeros(char *out, int count)
{
	memset(out, '0', count);
	return out + count;
}

char *decimal_format(struct decimal value, char text[DECIMAL_TEXT_SIZE])
{
	char digits[NUMBER_TEXT_SIZE], *out = text;

	value = shortest(value);

	int length = format_integer(digits, llabs(value.digits)) - digits, whole = length + value.exponent;

	if (value.digits < 0)
		*out++ = '-';
	if (value.exponent > MOST_PLAIN_ZEROS || whole < -MOST_PLAIN_ZEROS) {
		out = mempcpy(out, digits, length);
		*out++ = 'e';
		out = format_integer(out, value.exponent);
	} else if (value.exponent >= 0) {
		out = put_zeros(mempcpy(out, digits, length), value.exponent);
	} else if (whole > 0) {
		out = stpcpy(mempcpy(out, digits, whole), ".");
		out = mempcpy(out, digits + whole, length - whole);
	} else {
		out = mempcpy(put_zeros(stpcpy(out, "0."), -whole), digits, length);
	}
	*out = '\0';
	return text;
}

bool decimals_align(struct decimal *values, size_t count)
{
	int least = INT_MAX;

	for (size_t i = 0; i < count; i++)
		if (values[i].digits && values[i].exponent < least)
			least = values[i].exponent;
	for (size_t i = 0; i < count; i++) {
		for (; values[i].exponent > least; values[i].exponent--)
			if (!append_digit(&values[i].digits, 0))
				return false;
		values[i].exponent = least;
	}
	return true;
}

struct decimal decimal_times(struct decimal a, struct decimal b)
{
	__int128 product = (__int128)a.digits * b.digits, divisor = 1;
	int exponent = a.exponent + b.exponent, sign = product < 0 ? -1 : 1;

	for (product *= sign; product / divisor >= DIGITS_LIMIT; divisor *= 10)
		exponent++;
	return shortest((struct decimal){ sign * (int64_t)((product + divisor / 2) / divisor), exponent });
}

static struct decimal longest_size(struct decimal value)
{
	value.digits = llabs(value.digits);
	while (append_digit(&value.digits, 0))
		value.exponent--;
	return value;
}

int decimal_compare_sizes(struct decimal a, struct decimal b)
{
	a = longest_size(a);
	b = longest_size(b);
	if (a.exponent != b.exponent)
		return a.exponent < b.exponent ? -1 : 1;
	return (a.digits > b.digits) - (a.digits < b.digits);
}
