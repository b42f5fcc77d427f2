/* What the example evaluators share.  They need only libc and libm, so that they can be copied and changed. */
#pragma once
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT */
#endif
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_VALUES = 1000, MOST_RESULTS = 16 };

/* From n values, set the results and return how many there are. */
typedef int model(const double *x, int n, double *results);

static inline _Noreturn void fail(const char *what, const char *why)
{
	fprintf(stderr, "%s: %s\n", what, why);
	exit(1);
}

static inline FILE *open_data(const char *path)
{
	FILE *file = fopen(path, "r");

	if (!file)
		fail(path, strerror(errno));
	return file;
}

static inline double number(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end)
		fail(text, "not a number");
	return value;
}

/* The fields of the next line that has any, up to a comment; they last until the next call.  0 at the end. */
static inline int read_fields(FILE *file, const char *comment_marks, char **fields)
{
	static char *line;
	static size_t size;
	int count = 0;

	while (count == 0 && getline(&line, &size, file) >= 0) {
		line[strcspn(line, comment_marks)] = '\0';
		for (char *field = strtok(line, " \t,\r\n"); field; field = strtok(NULL, " \t,\r\n")) {
			if (count == MOST_VALUES)
				fail(field, "too many fields in its line");
			fields[count++] = field;
		}
	}
	return count;
}

static inline void answer(model *evaluate, char **values, int n)
{
	double x[MOST_VALUES], results[MOST_RESULTS];

	if (n > MOST_VALUES)
		fail("values", "over 1000");
	for (int i = 0; i < n; i++)
		x[i] = number(values[i]);
	int count = evaluate(x, n, results);

	for (int j = 0; j < count; j++)
		printf("%.17g%c", results[j], j + 1 < count ? '\t' : '\n');
	fflush(stdout);
}

/* Answer for the values on the command line or, with none there, for each line of stdin, as a --worker. */
static inline int serve(model *evaluate, char **values, int n)
{
	char *fields[MOST_VALUES];

	if (n > 0)
		answer(evaluate, values, n);
	else
		while ((n = read_fields(stdin, "", fields)) > 0)
			answer(evaluate, fields, n);
	return ferror(stdout) != 0;
}
