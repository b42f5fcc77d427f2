/* The frame under every binary format and journal: a name, a version, a payload and CRCs.  See scaleutils-record(5). */
#pragma once
#include "base/buffer.h"
#include "io/input.h"
#include <stdio.h>

enum { RECORD_NAME_MAX = 12, RECORD_HEADER_SIZE = 32, RECORD_OVERHEAD = 36 };

/* Starts zeroed and can be reused; free its payload when done. */
struct record {
	char name[RECORD_NAME_MAX + 1];
	uint32_t version;
	struct buffer payload;
	uint64_t offset; /* where it starts; after a failure, where the good records end */
	bool torn;       /* the failure was the file ending inside it, which a journal may forgive */
};

/* Write errors show when the output is checked or committed. */
void record_write(FILE *, const char *name, uint32_t version, const void *payload, size_t size);
void record_append(struct buffer *, const char *name, uint32_t version, const void *payload, size_t size);

/* Whether a record comes next, for recognising formats by content: 1, 0 or -1. */
int record_is_next(struct input *, struct error *e);

/* Returns 1, 0 at a clean end, or -1 with the file and byte offset in e. */
int record_read(struct input *, struct record *, struct error *e);

/* Refuse a record of another name, or of a version later than newest. */
int record_expect(const struct input *, const struct record *, const char *name, uint32_t newest, struct error *e);
