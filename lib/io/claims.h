/* Which files this run reads and which it will replace, so that no file is both. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <sys/stat.h>

/* Fails if the file was claimed the other way before.  Only regular files count. */
int claim_file(const struct stat *, bool as_output, const char *name, struct error *e);

/* Claim a file that is read by other means than input_open(), or later.  A missing one is no failure. */
int claim_input(const char *path, struct error *e);

/* Give up all claims on a file that the run is meant to read and then replace, such as its own checkpoint. */
void claim_release(const char *path);
