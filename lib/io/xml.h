/* An XML document as a tree of elements.  External entities are never fetched. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stddef.h>

struct xml {
	char *space, *name; /* the namespace's URI, or ""; the local name */
	char **attributes;  /* names and values by turns, then NULL */
	char *text, *tail;  /* trimmed: before its first child, and between it and its next sibling */
	struct xml *child, *next;
	int line;
};

#define XML_EACH(element, parent) for (const struct xml *element = (parent)->child; element; element = element->next)

/* Returns the root.  On failure: NULL, and e says "name:line: cause". */
struct xml *xml_parse(const char *name, const char *bytes, size_t size, struct error *e);
void xml_free(struct xml *);

/* Whether its name is that one, and its namespace starts with that. */
bool xml_is(const struct xml *, const char *space, const char *name);

/* By local name, in any namespace; or the fallback. */
const char *xml_attribute(const struct xml *, const char *name, const char *fallback);
