/* Exact decimal numbers, so that three steps of 0.1 reach 0.3. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DECIMAL_DIGITS = 18, DECIMAL_TEXT_SIZE = 64 };

/* digits x 10^exponent */
struct decimal {
	int64_t digits;
	int exponent;
};

bool decimal_parse(const char *text, struct decimal *);

/* With no needless zeros, and with an exponent only when it is very large or small.  Returns text. */
char *decimal_format(struct decimal, char text[DECIMAL_TEXT_SIZE]);

/* Give them all one exponent, if their digits then fit. */
bool decimals_align(struct decimal *, size_t count);

/* Rounded, if it has too many digits. */
struct decimal decimal_times(struct decimal, struct decimal);

/* -1, 0 or 1, by absolute value; neither is 0. */
int decimal_compare_sizes(struct decimal, struct decimal);
