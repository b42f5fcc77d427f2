#include "model/mmt_scan.h"
#include "base/text.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define QUOTES "\"\"\""
#define NO_BREAK_SPACE "\xc2\xa0"

struct scanner {
	const struct model *model;
	const char *at;
	int line;
	struct error *e;
};

int name_length(const char *text)
{
	int length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.')
		length++;
	return isdigit((unsigned char)*text) ? 0 : length;
}

static void skip_line(struct scanner *s)
{
	s->at += strcspn(s->at, "\n");
}

/* The text after a colon runs to the end of the line, or between triple quotes, which alone make a comment. */
static int skip_description(struct scanner *s)
{
	s->at += *s->at == ':';
	s->at += strspn(s->at, " \t");
	if (text_starts(s->at, QUOTES)) {
		const char *end = strstr(s->at + strlen(QUOTES), QUOTES);

		if (!end)
			return model_fail(s->model, s->line, s->e, "this " QUOTES " is never closed");
		for (; s->at < end; s->at++)
			s->line += *s->at == '\n';
	}
	skip_line(s);
	return 0;
}

static int scan_code(struct scanner *s, struct buffer *code)
{
	int depth = 0, first_line = s->line;
	bool continued = false;

	while (*s->at && (*s->at != '\n' || depth > 0 || continued)) {
		char c = *s->at;

		if (c == '#') {
			skip_line(s);
			continue;
		}
		if ((c == ':' && depth <= 0) || (!code->size && text_starts(s->at, QUOTES)))
			return skip_description(s);
		depth += (c == '(') - (c == ')');
		s->line += c == '\n';
		continued = c == '\\' || (continued && (c == ' ' || c == '\t'));
		buffer_putc(code, c == '\\' ? ' ' : c);
		s->at++;
	}
	return depth > 0 ? model_fail(s->model, first_line, s->e, "a ( is never closed") : 0;
}

static int scan_statement(struct scanner *s, struct statement *statement)
{
	struct buffer code = { 0 };
	int status;

	*statement = (struct statement){ .line = s->line };
	for (; *s->at == ' ' || *s->at == '\t'; s->at++)
		statement->indent += *s->at == ' ' ? 1 : 8 - statement->indent % 8;

	const char *after_name = s->at + name_length(s->at);

	after_name += strspn(after_name, " \t");
	statement->is_note = after_name > s->at && *after_name == ':';
	buffer_clear(&code);
	if (statement->is_note) {
		buffer_append(&code, s->at, strcspn(s->at, "\n"));
		s->at = after_name;
		status = skip_description(s);
	} else {
		status = scan_code(s, &code);
	}
	statement->text = alloc_text(text_trim(code.data));
	buffer_free(&code);
	return status;
}

/* The text with plain line ends and blanks, whichever editor saved it. */
static char *plain_copy(const char *text)
{
	char *copy = alloc_text(text), *out = copy;

	for (text += text_starts(text, "\xef\xbb\xbf") ? 3 : 0; *text; text++) {
		if (text_starts(text, NO_BREAK_SPACE)) {
			*out++ = ' ';
			text++;
		} else if (!text_starts(text, "\r\n")) {
			*out++ = *text == '\r' ? '\n' : *text;
		}
	}
	*out = 0;
	return copy;
}

int mmt_scan(const struct model *model, const struct buffer *text, statement_list *list, struct error *e)
{
	if (strlen(text->data) != text->size)
		return error_set(e, "%s: binary data or UTF-16; save a .mmt file as UTF-8", model->path);

	char *plain = plain_copy(text->data);
	struct scanner s = { .model = model, .at = plain, .line = 1, .e = e };
	int status = 0;

	while (status == 0 && *s.at && !text_starts(s.at + strspn(s.at, " \t"), "[[script]]")) {
		struct statement statement;

		status = scan_statement(&s, &statement);
		if (*statement.text)
			PUSH(list, statement);
		else
			free(statement.text);
		s.at += *s.at == '\n';
		s.line++;
	}
	free(plain);
	return status;
}

void statements_free(statement_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].text);
	free(list->items);
}
