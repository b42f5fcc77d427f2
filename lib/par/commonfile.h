/* An existing file that several ranks write through MPI-IO, each when it likes, at offsets that they have agreed on. */
#pragma once
#include "base/error.h"
#include <stddef.h>
#include <stdint.h>

struct commonfile;

/* Collective, on the first rank's path.  NULL on all ranks if that is NULL, or if any of them cannot open the file. */
struct commonfile *commonfile_open(const char *path);

int commonfile_write(struct commonfile *, uint64_t offset, const char *bytes, size_t size, struct error *e);

/* Collective. */
int commonfile_close(struct commonfile *, struct error *e);
