/*
 * XML, read element by element.  Populations run to gigabytes and citysim must build with zlib alone, so this is no
 * job for io/xml.h.  A DTD is never fetched, and its entities are never expanded.
 */
#pragma once
#include "base/alloc.h"
#include "io/input.h"
#include <stdio.h>

struct markup {
	struct input *input;
	const char *name;               /* of the element just entered */
	ARRAY(const char *) attributes; /* its names and values by turns */
	ARRAY(uint64_t) open;           /* hashes of the names of the elements that are open */
	bool closes_itself;
	int64_t line;
	struct buffer tag, text;
};

/* Takes over the input, also on failure, and enters the root element, which is at depth 1. */
int markup_start(struct markup *, struct input *, struct error *e);
void markup_close(struct markup *);

/* Enter the next child of the open element at that depth, skipping all else: 1, or 0 at its end, or -1. */
int markup_child(struct markup *, size_t depth, struct error *e);

/* Leave the element just entered, and give the text inside it; NULL on failure.  Its attributes are then gone. */
char *markup_text(struct markup *, struct error *e);

bool markup_is(const struct markup *, const char *name);

/* NULL if there is none; markup_need() then sets e. */
const char *markup_attribute(const struct markup *, const char *name);
const char *markup_need(const struct markup *, const char *name, struct error *e);
int markup_real(const struct markup *, const char *name, double *value, struct error *e);

/* Set e to "file:line: cause" and return -1. */
int markup_fail(const struct markup *, struct error *e, const char *format, ...) PRINTF_LIKE(3);

/* Append text so that it is safe in any element or attribute; or ` name="text"`. */
void markup_put_text(struct buffer *, const char *text);
void markup_put_attribute(struct buffer *, const char *name, const char *text);
void markup_put_number(struct buffer *, const char *name, double value, int decimals);
