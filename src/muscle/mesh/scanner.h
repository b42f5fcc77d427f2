/* Numbers from a Gmsh file, as text or binary.  The first failure sticks, and every later read gives 0. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

struct scanner {
	const char *path, *start, *at, *end;
	bool binary, failed;
	struct error *e;
};

void scan_fail(struct scanner *, const char *format, ...) PRINTF_LIKE(2);

/* In binary they have 4, 8 and 8 bytes. */
int64_t scan_int(struct scanner *);
int64_t scan_size(struct scanner *);
double scan_real(struct scanner *);

/* Takes a count that has just been read, and fails if the rest of the file cannot hold so many things. */
int64_t scan_count(struct scanner *, int64_t count);

/* The rest of the line, or the next one that is not blank, cut to size; "" at the end of the file. */
void scan_line(struct scanner *, char *line, int size);

/* Past the end of this line. */
void scan_skip_line(struct scanner *);
