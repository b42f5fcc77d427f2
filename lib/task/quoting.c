#include "task/quoting.h"
#include "base/text.h"
#include "task/shell.h"
#include <ctype.h>
#include <string.h>

#define WORD_ENDS " \t\n;&|()<>"

static struct quoting_frame *innermost(struct quoting *q)
{
	return &q->frames[q->depth];
}

static size_t enter(struct quoting *q, enum nesting nesting, char closer, size_t length)
{
	if (q->depth + 1 == QUOTING_MOST_DEPTH)
		q->lost = true;
	else
		q->frames[++q->depth] = (struct quoting_frame){ .nesting = nesting, .closer = closer };
	return length;
}

static size_t leave(struct quoting *q)
{
	q->depth--;
	return 1;
}

static bool within(const struct quoting *q, enum nesting nesting)
{
	for (int i = 0; i <= q->depth; i++)
		if (q->frames[i].nesting == nesting)
			return true;
	return false;
}

static size_t step_backslash(struct quoting *q, const char *at, bool escapes_all)
{
	/* Backticks take one layer of backslashes off before their command is read. */
	q->lost |= within(q, IN_BACKTICKS) && at[1] && strchr("\\$`\"", at[1]);
	if (at[1] && (escapes_all || strchr("\\$`\"\n", at[1])))
		return 2;
	q->lone_backslash = at;
	return 1;
}

/* In ${a[i]} and ${s:i:n}, bash evaluates i and n. */
static enum nesting parameter_nesting(const char *name)
{
	name += *name == '#' || *name == '!';
	while (isalnum((unsigned char)*name) || *name == '_' || *name == '@' || *name == '*')
		name++;
	if (*name == '[' || *name == '{' || (*name == ':' && !strchr("-=?+", name[1])))
		return IN_ARITHMETIC;
	return IN_PARAMETER;
}

static size_t step_expansion(struct quoting *q, const char *at)
{
	if (*at == '`')
		return enter(q, IN_BACKTICKS, '`', 1);
	if (*at != '$')
		return 1;
	if (text_starts(at, "$(("))
		return enter(q, IN_ARITHMETIC, ')', 2);
	if (at[1] == '(')
		return enter(q, IN_COMMAND, ')', 2);
	if (at[1] == '[')
		return enter(q, IN_ARITHMETIC, ']', 2);
	if (at[1] == '{')
		return enter(q, parameter_nesting(at + 2), '}', 2);
	if (at[1] == '$' || at[1] == '#')
		return 2;
	q->variable_end = at + 1 + shell_name_length(at + 1);
	return 1;
}

static size_t step_unquoted(struct quoting *q, const char *at)
{
	if (*at == '\\')
		return step_backslash(q, at, true);
	if (*at == '"')
		return enter(q, IN_DOUBLE_QUOTES, '"', 1);
	if (*at == '\'')
		return enter(q, IN_SINGLE_QUOTES, '\'', 1);
	if (text_starts(at, "$'"))
		return enter(q, IN_DOLLAR_QUOTES, '\'', 2);
	return step_expansion(q, at);
}

static bool is_assignment(const char *word)
{
	size_t length = shell_name_length(word);

	return length && (word[length] == '=' || text_starts(word + length, "+="));
}

static void end_word(struct quoting *q, const char *at)
{
	struct quoting_frame *frame = innermost(q);
	const char *word = frame->word;

	if (!word)
		return;
	/* The patterns of a case close brackets that were never opened. */
	q->lost |= q->depth && shell_word_among(word, at - word, " case ");
	if (!frame->redirecting && !is_assignment(word) &&
	    !shell_word_among(word, at - word, " if then else elif do while until time ! { "))
		frame->has_command = true;
	frame->word = NULL;
	frame->redirecting = false;
}

static void expect_document(struct quoting *q, const char *word)
{
	size_t length = 0;

	q->lost |= q->coming_document != IN_COMMAND;
	q->coming_document = IN_DOCUMENT;
	q->strip_tabs = *word == '-';
	word += q->strip_tabs;
	for (word += strspn(word, " \t"); !strchr(WORD_ENDS, *word) && length + 1 < sizeof q->delimiter; word++) {
		if (strchr("'\"\\", *word))
			q->coming_document = IN_RAW_DOCUMENT;
		else
			q->delimiter[length++] = *word;
	}
	q->delimiter[length] = '\0';
}

/* At a newline before or in a here-document. */
static size_t step_document_line(struct quoting *q, const char *at)
{
	const char *line = at + 1 + (q->strip_tabs ? strspn(at + 1, "\t") : 0);
	size_t length = strcspn(line, "\n");

	q->line = line;
	if (length != strlen(q->delimiter) || strncmp(line, q->delimiter, length))
		return line - at;
	leave(q);
	return line + length - at;
}

static size_t step_operator(struct quoting *q, const char *at)
{
	struct quoting_frame *frame = innermost(q);

	end_word(q, at);
	if (*at == '<' || *at == '>') {
		size_t length = strspn(at, "<>&");

		frame->redirecting = true;
		if (length == 2 && text_starts(at, "<<"))
			expect_document(q, at + 2);
		return length;
	}
	if (*at == '(')
		return enter(q, at[1] == '(' ? IN_ARITHMETIC : IN_COMMAND, ')', 1);
	if (*at != ' ' && *at != '\t')
		frame->has_command = frame->redirecting = false;
	if (*at == '\n' && q->coming_document != IN_COMMAND) {
		enter(q, q->coming_document, 0, 0);
		q->coming_document = IN_COMMAND;
		return step_document_line(q, at);
	}
	return 1;
}

static size_t step_command(struct quoting *q, const char *at)
{
	struct quoting_frame *frame = innermost(q);

	if (strchr(WORD_ENDS, *at))
		return step_operator(q, at);
	if (*at == '#' && !frame->word)
		return enter(q, IN_COMMENT, 0, 1);
	if (!frame->word)
		frame->word = at;
	if (*at == '[' && !frame->has_command && !frame->redirecting && at > frame->word &&
	    frame->word + shell_name_length(frame->word) == at)
		return enter(q, IN_ARITHMETIC, ']', 1);
	return step_unquoted(q, at);
}

size_t quoting_step(struct quoting *q, const char *at)
{
	const struct quoting_frame *frame = innermost(q);

	if (*at == frame->closer)
		return leave(q);
	q->lost |= *at == '`' && within(q, IN_BACKTICKS);
	switch (frame->nesting) {
	case IN_COMMAND:
	case IN_BACKTICKS:
		return step_command(q, at);
	case IN_SINGLE_QUOTES:
		return 1;
	case IN_DOLLAR_QUOTES:
		q->lost |= text_starts(at, "\\'");
		return *at == '\\' ? step_backslash(q, at, true) : 1;
	case IN_DOUBLE_QUOTES:
		return *at == '\\' ? step_backslash(q, at, false) : step_expansion(q, at);
	case IN_ARITHMETIC:
		if (*at == '(' || *at == '[')
			return enter(q, IN_ARITHMETIC, *at == '(' ? ')' : ']', 1);
		return step_expansion(q, at);
	case IN_PARAMETER:
		q->lost |= *at == '\'';
		return step_unquoted(q, at);
	case IN_COMMENT:
		if (*at != '\n')
			return 1;
		leave(q);
		return step_command(q, at);
	default:
		if (*at == '\n')
			return step_document_line(q, at);
		if (frame->nesting == IN_RAW_DOCUMENT)
			return 1;
		return *at == '\\' ? step_backslash(q, at, false) : step_expansion(q, at);
	}
}

static void place_in_word(struct place *place, struct quoting_frame *frame, const char *at, const char *next)
{
	if (!frame->word)
		frame->word = at;

	size_t before = at - frame->word;
	bool assigning = is_assignment(frame->word);

	place->one_word = (assigning && !frame->has_command) || frame->redirecting;
	place->in_pattern = memchr(frame->word, '[', before) || (before && memchr(next, '}', strcspn(next, WORD_ENDS)));
	place->always_quote |= (!frame->has_command && !place->one_word) || *next == '<' || *next == '>' ||
			       (*frame->word == '~' && !memchr(frame->word, '/', before));
}

struct place quoting_place(struct quoting *q, const char *at, size_t length)
{
	struct quoting_frame *frame = innermost(q);
	struct place place = {
		.nesting = frame->nesting == IN_BACKTICKS ? IN_COMMAND : frame->nesting,
		.indirect = q->lost || within(q, IN_BACKTICKS) || within(q, IN_PARAMETER) || within(q, IN_DOCUMENT),
		.always_quote = q->variable_end == at,
		.after_backslash = q->lone_backslash && q->lone_backslash + 1 == at,
	};

	for (int i = 1; i <= q->depth; i++)
		place.nested |= q->frames[i].nesting == IN_COMMAND || q->frames[i].nesting == IN_BACKTICKS;
	if (place.nesting == IN_COMMAND)
		place_in_word(&place, frame, at, at + length);
	if (place.nesting >= IN_DOCUMENT && (*q->line == *at || *q->line == *q->delimiter))
		memcpy(place.delimiter, q->delimiter, sizeof place.delimiter);
	return place;
}

bool quoting_between_words(const struct quoting *q, const char *at)
{
	return !q->depth && strchr(WORD_ENDS, *at);
}

bool quoting_expands(const struct quoting *q)
{
	enum nesting nesting = q->frames[q->depth].nesting;

	return nesting != IN_SINGLE_QUOTES && nesting != IN_DOLLAR_QUOTES && nesting != IN_COMMENT &&
	       nesting != IN_RAW_DOCUMENT;
}
