/* Lists of NAME=VALUE settings.  They point to their text, and do not own it. */
#pragma once
#include "base/cli.h"

/* The value of the variable whose name is the first length characters of name, or NULL. */
const char *environment_find(const char *const *environment, const char *name, size_t length);

/* Without the NULL at its end. */
text_list environment_copy(const char *const *environment);

/* Add or replace a setting, and return its place. */
size_t environment_set(text_list *, const char *setting);
