/* Small jobs on text and numbers.  No locale is ever set, so the decimal mark is a point. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Cut blanks, no-break spaces and line ends off both ends, in place. */
char *text_trim(char *text);
bool text_starts(const char *text, const char *prefix);

/* In any letter case, for the endings of file names. */
bool text_ends(const char *text, const char *suffix);

/* Offer every known name in turn; best is then the one that "typed" most likely meant, or NULL. */
struct suggestion {
	const char *typed, *best;
	size_t distance;
};
void suggestion_offer(struct suggestion *, const char *name);

/* The whole text, blanks aside, must be a finite number.  An integer may be written 1e6 or 12.0. */
bool parse_real(const char *text, double *value);
bool parse_integer(const char *text, int64_t *value);

/* Numbers between separators, as in "1,2.5,3".  Returns how many, or -1 for a bad one or more than "most". */
int parse_reals(const char *text, char separator, double *values, int most);

enum { NUMBER_TEXT_SIZE = 32 };

/* The fewest digits that read back as the same value.  Returns text. */
char *format_real(char text[NUMBER_TEXT_SIZE], double value);

/* For bulk output, ten times as fast as printf: write at most NUMBER_TEXT_SIZE - 1 bytes and no NUL; return the end. */
char *format_fixed(char *out, double value, int decimals);
char *format_integer(char *out, int64_t value);
