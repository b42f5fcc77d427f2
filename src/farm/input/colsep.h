/* What separates the columns of a value: a Perl regular expression. */
#pragma once
#include "base/error.h"
#include <stddef.h>

struct colsep;

struct colsep *colsep_compile(const char *pattern, struct error *e);
void colsep_free(struct colsep *);

/* Where the first column ends; *skip gets the separator's length, which is 0 after the last column. */
size_t colsep_find(struct colsep *, const char *text, size_t size, size_t *skip);
