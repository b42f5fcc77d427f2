#include "io/xml.h"
#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "have/expat.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void xml_free(struct xml *element)
{
	while (element) {
		struct xml *next = element->next;

		xml_free(element->child);
		for (char **text = element->attributes; *text; text++)
			free(*text);
		free(element->attributes);
		free(element->space);
		free(element->name);
		free(element->text);
		free(element->tail);
		free(element);
		element = next;
	}
}

bool xml_is(const struct xml *element, const char *space, const char *name)
{
	return element && !strcmp(element->name, name) && text_starts(element->space, space);
}

const char *xml_attribute(const struct xml *element, const char *name, const char *fallback)
{
	for (char **pair = element->attributes; *pair; pair += 2)
		if (!strcmp(pair[0], name))
			return pair[1];
	return fallback;
}

#if HAVE_EXPAT
#include <expat.h>

enum { MOST_DEPTH = 1000, SEPARATOR = '\n' };

struct reader {
	XML_Parser parser;
	struct xml *root;
	struct xml **place; /* where the next element goes */
	char **text_place;  /* and the text gathered so far */
	ARRAY(struct xml *) open;
	struct buffer text;
};

static const char *local_name(const char *name)
{
	const char *separator = strrchr(name, SEPARATOR);

	return separator ? separator + 1 : name;
}

static void place_text(struct reader *r, char **next_place)
{
	if (r->text_place)
		*r->text_place = alloc_text(text_trim(r->text.data));
	buffer_clear(&r->text);
	r->text_place = next_place;
}

static void on_start(void *context, const char *name, const char **attributes)
{
	struct reader *r = context;
	struct xml *element = NEW(struct xml, 1);
	int prefix = (int)(local_name(name) - name), count = XML_GetSpecifiedAttributeCount(r->parser);

	element->space = alloc_printf("%.*s", prefix ? prefix - 1 : 0, name);
	element->name = alloc_text(name + prefix);
	element->line = (int)XML_GetCurrentLineNumber(r->parser);
	element->attributes = NEW(char *, count + 1);
	for (int i = 0; i < count; i++)
		element->attributes[i] = alloc_text(i % 2 ? attributes[i] : local_name(attributes[i]));
	place_text(r, &element->text);
	*r->place = element;
	r->place = &element->child;
	PUSH(&r->open, element);
	if (r->open.count > MOST_DEPTH)
		XML_StopParser(r->parser, false);
}

static void on_end(void *context, const char *name)
{
	struct reader *r = context;
	struct xml *element = r->open.items[--r->open.count];

	(void)name;
	place_text(r, &element->tail);
	r->place = &element->next;
}

static void on_text(void *context, const char *text, int size)
{
	buffer_append(&((struct reader *)context)->text, text, size);
}

struct xml *xml_parse(const char *name, const char *bytes, size_t size, struct error *e)
{
	struct reader r = { .parser = XML_ParserCreateNS(NULL, SEPARATOR), .place = &r.root };

	buffer_clear(&r.text);
	XML_SetUserData(r.parser, &r);
	XML_SetElementHandler(r.parser, on_start, on_end);
	XML_SetCharacterDataHandler(r.parser, on_text);
	if (XML_Parse(r.parser, bytes, size < INT_MAX ? (int)size : INT_MAX, true) == XML_STATUS_OK) {
		place_text(&r, NULL);
	} else {
		enum XML_Error code = XML_GetErrorCode(r.parser);

		error_set(e, "%s:%d: bad XML: %s", name, (int)XML_GetCurrentLineNumber(r.parser),
			  code == XML_ERROR_ABORTED ? "nested too deeply" : XML_ErrorString(code));
		xml_free(r.root);
		r.root = NULL;
	}
	XML_ParserFree(r.parser);
	free(r.open.items);
	buffer_free(&r.text);
	return r.root;
}
#else
struct xml *xml_parse(const char *name, const char *bytes, size_t size, struct error *e)
{
	(void)bytes, (void)size;
	error_set(e, "%s: reading XML needs Expat: install libexpat1-dev and build again", name);
	return NULL;
}
#endif
