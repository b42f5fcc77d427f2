/* The words of a script, where bash and dash are sure to agree on them. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>

/* Append the word at *at after expansion, and move past it.  False if only a shell can tell what it becomes. */
bool expand_word(const char **at, const char *const *environment, struct buffer *);
