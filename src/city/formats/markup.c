#include "formats/markup.h"
#include "base/map.h"
#include "base/text.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TAG_BYTES = 1 << 26, MOST_DEPTH = 1000 };
enum token { FAILED = -1, FILE_ENDS, OPENS, CLOSES, ASIDE };

static const char special[] = "<>&\"'";
static const char *const entities[] = { "&lt;", "&gt;", "&amp;", "&quot;", "&apos;" };

int markup_fail(const struct markup *m, struct error *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(e->text, sizeof e->text, format, arguments);
	va_end(arguments);
	return error_prefix(e, "%s:%lld", input_name(m->input), (long long)m->line);
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static char *past_blanks(char *at)
{
	while (is_blank(*at))
		at++;
	return at;
}

static char *put_utf8(char *to, unsigned long code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*to++ = (char)(lead[tail] | code >> 6 * tail);
	while (tail--)
		*to++ = (char)(0x80 | (code >> 6 * tail & 0x3f));
	return to;
}

/* Decode the entity at *from, or else copy its ampersand. */
static char *put_entity(char *to, char **from)
{
	char *at = *from, *end;

	for (size_t i = 0; i < COUNT_OF(entities); i++)
		if (text_starts(at, entities[i])) {
			*from += strlen(entities[i]);
			return put_utf8(to, special[i]);
		}
	if (at[1] == '#') {
		unsigned long code = at[2] == 'x' ? strtoul(at + 3, &end, 16) : strtoul(at + 2, &end, 10);

		if (*end == ';' && code && code < 0x110000) {
			*from = end + 1;
			return put_utf8(to, code);
		}
	}
	return put_utf8(to, *(*from)++);
}

static char *decoded(char *text)
{
	char *to = strchr(text, '&');

	if (!to)
		return text;
	for (char *from = to; *from;)
		if (*from == '&')
			to = put_entity(to, &from);
		else
			*to++ = *from++;
	*to = 0;
	return text;
}

static void consume(struct markup *m, const char *bytes, size_t size)
{
	for (const char *at = bytes; (at = memchr(at, '\n', bytes + size - at)); at++)
		m->line++;
	input_skip(m->input, size);
}

/* Returns 1 at a '<', 0 at the end of the file, or -1. */
static int reach_tag(struct markup *m, bool keep_text, struct error *e)
{
	const char *bytes, *tag = NULL;
	ssize_t size = 0;

	while (!tag && (size = input_peek(m->input, 1, &bytes, e)) > 0) {
		tag = memchr(bytes, '<', size);
		size_t before = tag ? tag - bytes : size;

		if (keep_text)
			buffer_append(&m->text, bytes, before);
		consume(m, bytes, before);
	}
	return tag ? 1 : (int)size;
}

static size_t length_through(const char *bytes, size_t size, const char *ending)
{
	const char *found = memmem(bytes, size, ending, strlen(ending));

	return found ? found - bytes + strlen(ending) : 0;
}

/* 0 if the tag does not end within these bytes.  Each declaration inside a DOCTYPE counts as a tag of its own. */
static size_t tag_length(const char *bytes, size_t size)
{
	if (size > 2 && bytes[1] == '!' && (bytes[2] == '-' || bytes[2] == '['))
		return length_through(bytes, size, bytes[2] == '-' ? "-->" : "]]>");
	for (const char *at = bytes + 1; at < bytes + size; at++) {
		if (*at == '>' || (*at == '[' && bytes[1] == '!'))
			return at + 1 - bytes;
		if ((*at == '"' || *at == '\'') && !(at = memchr(at + 1, *at, bytes + size - at - 1)))
			break;
	}
	return 0;
}

/* Copy what stands between the brackets. */
static int take_tag(struct markup *m, struct error *e)
{
	for (size_t wanted = 1; wanted < MOST_TAG_BYTES;) {
		const char *bytes;
		ssize_t size = input_peek(m->input, wanted, &bytes, e);

		if (size < 0)
			return -1;
		size_t length = tag_length(bytes, size);

		if (length) {
			m->tag.size = 0;
			buffer_append(&m->tag, bytes + 1, length - 2);
			consume(m, bytes, length);
			return 0;
		}
		if ((size_t)size < wanted)
			return markup_fail(m, e, "the file is cut short, inside a tag");
		wanted = 2 * size;
	}
	return markup_fail(m, e, "a tag does not end");
}

static char *past_name(char *at)
{
	while ((unsigned char)*at > ' ' && *at != '=')
		at++;
	return at;
}

static int split_attributes(struct markup *m, char *at, struct error *e)
{
	m->attributes.count = 0;
	while (*(at = past_blanks(at))) {
		char *name_end = past_name(at), *equals = past_blanks(name_end), *quote = equals, *end = NULL;

		if (*equals == '=')
			quote = past_blanks(equals + 1);
		if (quote > equals && (*quote == '"' || *quote == '\''))
			end = strchr(quote + 1, *quote);
		if (!end)
			return markup_fail(m, e, "<%.40s>: expected name=\"value\" at \"%.20s\"", m->name, at);
		*name_end = *end = 0;
		PUSH(&m->attributes, at);
		PUSH(&m->attributes, decoded(quote + 1));
		at = end + 1;
	}
	return 0;
}

static enum token enter(struct markup *m, struct error *e)
{
	char *name = m->tag.data;

	m->closes_itself = m->tag.size && name[m->tag.size - 1] == '/';
	name[m->tag.size - m->closes_itself] = 0;
	char *rest = past_name(name);

	if (m->open.count == MOST_DEPTH)
		return markup_fail(m, e, "elements are nested over %d deep", MOST_DEPTH);
	PUSH(&m->open, hash_bytes(0, name, rest - name));
	if (*rest)
		*rest++ = 0;
	m->name = name;
	return split_attributes(m, rest, e) ? FAILED : OPENS;
}

static enum token next_token(struct markup *m, bool keep_text, struct error *e)
{
	if (m->closes_itself) {
		m->closes_itself = false;
		m->open.count--;
		return CLOSES;
	}
	int found = reach_tag(m, keep_text, e);

	if (!found && m->open.count)
		return markup_fail(m, e, "the file is cut short");
	if (found <= 0)
		return found;
	if (take_tag(m, e))
		return FAILED;
	char *tag = m->tag.data;

	if (keep_text && text_starts(tag, "![CDATA[") && m->tag.size > strlen("![CDATA[]]"))
		buffer_append(&m->text, tag + strlen("![CDATA["), m->tag.size - strlen("![CDATA[]]"));
	if (*tag == '!' || *tag == '?')
		return ASIDE;
	if (*tag != '/')
		return enter(m, e);
	if (!m->open.count || m->open.items[--m->open.count] != hash_bytes(0, tag + 1, past_name(tag) - tag - 1))
		return markup_fail(m, e, "<%.40s> closes another element than the one that is open", tag);
	return CLOSES;
}

static enum token next_outside_root(struct markup *m, struct error *e)
{
	enum token token;

	while ((token = next_token(m, false, e)) == ASIDE)
		;
	return token;
}

int markup_start(struct markup *m, struct input *input, struct error *e)
{
	const char *bytes;

	*m = (struct markup){ .input = input, .line = 1 };
	ssize_t size = input ? input_peek(input, 4, &bytes, e) : -1;

	if (size < 0)
		return -1;
	if (memchr(bytes, 0, size < 4 ? size : 4))
		return error_set(e, "%s: this is UTF-16 or binary data; expected XML in UTF-8", input_name(input));
	enum token token = next_outside_root(m, e);

	if (token == FILE_ENDS)
		return error_set(e, "%s: %s", input_name(input), size ? "this is not XML" : "it is empty");
	return token == OPENS ? 0 : -1;
}

void markup_close(struct markup *m)
{
	input_close(m->input);
	free(m->attributes.items);
	free(m->open.items);
	buffer_free(&m->tag);
	buffer_free(&m->text);
}

int markup_child(struct markup *m, size_t depth, struct error *e)
{
	enum token token;

	while (m->open.count >= depth) {
		if ((token = next_token(m, false, e)) == FAILED)
			return -1;
		if (token == OPENS && m->open.count == depth + 1)
			return 1;
	}
	if (depth > 1 || (token = next_outside_root(m, e)) == FILE_ENDS)
		return 0;
	return token == FAILED ? -1 : markup_fail(m, e, "a second document follows the first");
}

char *markup_text(struct markup *m, struct error *e)
{
	buffer_clear(&m->text);
	for (size_t depth = m->open.count; m->open.count >= depth;)
		if (next_token(m, m->open.count == depth, e) == FAILED)
			return NULL;
	return decoded(m->text.data);
}

bool markup_is(const struct markup *m, const char *name)
{
	return !strcmp(m->name, name);
}

const char *markup_attribute(const struct markup *m, const char *name)
{
	for (size_t i = 0; i < m->attributes.count; i += 2)
		if (*m->attributes.items[i] == *name && !strcmp(m->attributes.items[i], name))
			return m->attributes.items[i + 1];
	return NULL;
}

const char *markup_need(const struct markup *m, const char *name, struct error *e)
{
	const char *value = markup_attribute(m, name);

	if (!value)
		markup_fail(m, e, "<%.40s> has no %s", m->name, name);
	return value;
}

int markup_real(const struct markup *m, const char *name, double *value, struct error *e)
{
	const char *text = markup_need(m, name, e);

	if (!text)
		return -1;
	return parse_real(text, value) ? 0 : markup_fail(m, e, "%s=\"%.40s\" is not a number", name, text);
}

void markup_put_text(struct buffer *out, const char *text)
{
	for (;; text++) {
		size_t plain = strcspn(text, special);

		buffer_append(out, text, plain);
		if (!*(text += plain))
			return;
		buffer_puts(out, entities[strchr(special, *text) - special]);
	}
}

void markup_put_attribute(struct buffer *out, const char *name, const char *text)
{
	buffer_putc(out, ' ');
	buffer_puts(out, name);
	buffer_puts(out, "=\"");
	markup_put_text(out, text);
	buffer_putc(out, '"');
}

void markup_put_number(struct buffer *out, const char *name, double value, int decimals)
{
	char text[NUMBER_TEXT_SIZE];

	*format_fixed(text, value, decimals) = 0;
	markup_put_attribute(out, name, text);
}
