#include "evaluator/instructions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "evaluator/form.h"
#include "evaluator/numbers.h"
#include "io/input.h"

#define BLANKS " \t\r"

/* Each parser moves *at past what it takes, and returns false for what it cannot. */
static bool parse_count(const char **at, size_t *count)
{
	char *end;

	if (!isdigit((unsigned char)**at))
		return false;
	*count = strtoul(*at, &end, 10);
	*at = end;
	return *count > 0;
}

static bool parse_enclosed(const char **at, char closer, char **text)
{
	const char *start = *at + 1;
	size_t length = strcspn(start, (char[]){ closer, '\n', '\0' });

	if (length == 0 || start[length] != closer)
		return false;
	*text = strndup(start, length);
	*at = start + length + 1;
	return true;
}

static bool parse_reading(const char **at, struct instruction *step)
{
	char opener = **at;

	step->kind = opener == '!' ? READ_FREE : opener == '[' ? READ_FIXED : READ_AROUND;
	if (!parse_enclosed(at, opener == '!' ? '!' : opener == '[' ? ']' : ')', &step->text))
		return false;
	step->text = text_trim(step->text);
	if (strcasecmp(step->text, "dum") == 0)
		step->text = NULL;
	return opener == '!' || (parse_count(at, &step->first) && *(*at)++ == ':' && parse_count(at, &step->last) &&
				 step->first <= step->last);
}

static bool parse_step(const char **at, char marker, bool starts_line, struct instruction *step)
{
	int c = tolower((unsigned char)**at);

	if (c == marker) {
		step->kind = starts_line ? FIND_LINE : FIND;
		return parse_enclosed(at, marker, &step->text);
	}
	if (strchr("![(", c))
		return parse_reading(at, step);
	++*at;
	step->kind = c == 'l' ? ADVANCE : c == 't' ? TAB : SKIP_WORD;
	return c == 'w' || ((c == 'l' || c == 't') && parse_count(at, &step->first));
}

int instructions_read(struct instructions *ins, const char *path, struct error *e)
{
	size_t first = 0, line = 2;
	bool starts_line = true;

	*ins = (struct instructions){ .path = path };
	buffer_puts(&ins->source, "");
	if (input_slurp(path, &ins->source, e) < 0)
		return -1;
	char marker = pest_marker(ins->source.data, "pif", "jif", &first);

	if (!marker)
		return error_set(e, "%s:1: an instruction file starts with pif and a marker, such as \"pif @\"", path);
	for (const char *at = ins->source.data + first; *(at += strspn(at, BLANKS));) {
		struct instruction step = { .line = line };
		const char *word = at;

		if (*at == '\n' || (*at == '&' && starts_line)) {
			starts_line = *at++ == '\n';
			line += starts_line;
			continue;
		}
		if (!parse_step(&at, marker, starts_line, &step))
			return error_set(e, "%s:%zu: \"%.*s\" is no instruction", path, line,
					 (int)strcspn(word, BLANKS "\n"), word);
		if (starts_line && step.kind != ADVANCE && step.kind != FIND_LINE)
			return error_set(e, "%s:%zu: a line starts with a line advance, a marker or &", path, line);
		PUSH(&ins->steps, step);
		starts_line = false;
	}
	return 0;
}

struct cursor {
	const char *line, *at, *end; /* this line, how far it is read, and its end */
	const char *next;            /* the next line */
};

static bool next_line(struct cursor *c)
{
	if (!*c->next)
		return false;
	c->at = c->line = c->next;
	c->end = strchrnul(c->line, '\n');
	c->next = c->end + (*c->end == '\n');
	return true;
}

static const char *locate(const struct cursor *c, const char *marker)
{
	return memmem(c->at, (size_t)(c->end - c->at), marker, strlen(marker));
}

static bool find(struct cursor *c, const char *marker)
{
	const char *found = locate(c, marker);

	if (found)
		c->at = found + strlen(marker);
	return found;
}

/* As in PEST, the search goes on to a line that also has the markers that directly follow the first. */
static bool find_line(struct cursor *c, const struct instruction *step, const struct instruction *end)
{
	while (next_line(c)) {
		if (!find(c, step->text))
			continue;
		struct cursor ahead = *c;
		const struct instruction *next = step + 1;

		while (next < end && next->kind == FIND && find(&ahead, next->text))
			next++;
		if (next == end || next->kind != FIND)
			return true;
	}
	return false;
}

static const char *column_at(const struct cursor *c, size_t columns_before)
{
	return c->line + MIN(columns_before, (size_t)(c->end - c->line));
}

/* A free number ends at a blank, at a comma, or where the marker that is sought next begins. */
static const char *span_free(struct cursor *c, const struct instruction *next)
{
	const char *start = c->at += strspn(c->at, BLANKS ",");
	const char *marker = next && next->kind == FIND ? locate(c, next->text) : NULL;

	c->at += strcspn(c->at, BLANKS ",\n");
	if (marker && marker > start && marker < c->at)
		c->at = marker;
	return start;
}

/* The word that reaches into the columns. */
static const char *span_around(struct cursor *c, const struct instruction *step)
{
	const char *start = column_at(c, step->first - 1);

	start += strspn(start, BLANKS);
	if (start >= column_at(c, step->last))
		return c->at = start;
	while (start > c->line && !isspace((unsigned char)start[-1]))
		start--;
	c->at = start + strcspn(start, BLANKS "\n");
	return start;
}

static bool read_number(struct cursor *c, const struct instruction *step, const struct instruction *end,
			reading_list *readings)
{
	const char *start;
	double value;

	if (step->kind == READ_FIXED) {
		start = column_at(c, step->first - 1);
		c->at = column_at(c, step->last);
	} else {
		start = step->kind == READ_FREE ? span_free(c, step + 1 < end ? step + 1 : NULL) : span_around(c, step);
	}
	if (!step->text)
		return c->at > start;
	if (!number_read(start, (size_t)(c->at - start), &value))
		return false;
	PUSH(readings, (struct reading){ step->text, value });
	return true;
}

static bool follow(struct cursor *c, const struct instruction *step, const struct instruction *end,
		   reading_list *readings)
{
	switch (step->kind) {
	case ADVANCE:
		for (size_t k = 0; k < step->first; k++)
			if (!next_line(c))
				return false;
		return true;
	case FIND_LINE:
		return find_line(c, step, end);
	case FIND:
		return find(c, step->text);
	case SKIP_WORD:
		c->at += strcspn(c->at, BLANKS "\n");
		c->at += strspn(c->at, BLANKS);
		return c->at < c->end;
	case TAB:
		c->at = column_at(c, step->first);
		return step->first <= (size_t)(c->end - c->line);
	default:
		return read_number(c, step, end, readings);
	}
}

int instructions_follow(const struct instructions *ins, const char *text, reading_list *readings, struct error *e)
{
	static const char nothing[] = "";
	struct cursor c = { nothing, nothing, nothing, text };

	for (size_t k = 0; k < ins->steps.count; k++) {
		const struct instruction *step = &ins->steps.items[k];

		if (!follow(&c, step, ins->steps.items + ins->steps.count, readings))
			return error_set(e, "%s:%zu: the output has no %s%s where this looks", ins->path, step->line,
					 step->kind >= READ_FREE ? "number for " : "",
					 step->text ? step->text : "text");
	}
	return 0;
}
