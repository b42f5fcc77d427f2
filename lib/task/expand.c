#include "task/expand.h"
#include "base/text.h"
#include "task/environment.h"
#include "task/shell.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 32, MOST_DIGITS = 18 };

/* A shell sets these itself, whatever it inherits. */
static const char own_variables[] =
	" _ IFS PWD OLDPWD PPID SHLVL PS1 PS2 PS4 OPTIND OPTERR RANDOM SRANDOM SECONDS LINENO "
	"UID EUID GROUPS EPOCHSECONDS EPOCHREALTIME PIPESTATUS FUNCNAME DIRSTACK HISTCMD ";

struct expansion {
	const char *at;
	const char *const *environment;
	int nesting;
};

static bool take(struct expansion *x, char c)
{
	bool found = *x->at == c;

	x->at += found;
	return found;
}

/* After the dollar sign of $NAME or ${NAME}. */
static const char *take_variable(struct expansion *x)
{
	bool braced = take(x, '{');
	const char *name = x->at;
	size_t length = shell_name_length(name);

	x->at += length;
	if (!length || (braced && !take(x, '}')) || shell_word_among(name, length, own_variables) ||
	    text_starts(name, "BASH"))
		return NULL;
	return environment_find(x->environment, name, length);
}

/* Returns where it ends, or NULL: a leading zero would make it octal. */
static const char *read_number(const char *text, int64_t *value)
{
	size_t length = strspn(text, "0123456789");

	*value = strtoll(text, NULL, 10);
	return length && length <= MOST_DIGITS && (*text != '0' || length == 1) ? text + length : NULL;
}

static bool take_sum(struct expansion *x, int64_t *value);

static bool take_operand(struct expansion *x, int64_t *value)
{
	if (take(x, '('))
		return take_sum(x, value) && take(x, ')');
	if (take(x, '$')) {
		const char *text = take_variable(x), *end = text ? read_number(text, value) : NULL;

		return end && !*end;
	}

	const char *end = read_number(x->at, value);

	x->at = end ? end : x->at;
	return end;
}

static bool take_factor(struct expansion *x, int64_t *value)
{
	x->at += strspn(x->at, " \t");

	bool negative = take(x, '-');

	if (!take_operand(x, value))
		return false;
	x->at += strspn(x->at, " \t");
	return !negative || !__builtin_sub_overflow(0, *value, value);
}

static bool take_product(struct expansion *x, int64_t *value)
{
	if (!take_factor(x, value))
		return false;
	while (*x->at == '*' || *x->at == '/' || *x->at == '%') {
		char operation = *x->at++;
		int64_t right;

		if (!take_factor(x, &right))
			return false;
		if (operation == '*' ? __builtin_mul_overflow(*value, right, value) : !right || *value == INT64_MIN)
			return false;
		if (operation != '*')
			*value = operation == '/' ? *value / right : *value % right;
	}
	return true;
}

static bool take_sum(struct expansion *x, int64_t *value)
{
	if (++x->nesting > MOST_NESTING || !take_product(x, value))
		return false;
	while (*x->at == '+' || *x->at == '-') {
		char operation = *x->at++;
		int64_t right;

		if (*x->at == operation || !take_product(x, &right))
			return false;
		if (operation == '+' ? __builtin_add_overflow(*value, right, value)
				     : __builtin_sub_overflow(*value, right, value))
			return false;
	}
	x->nesting--;
	return true;
}

/* After a dollar sign. */
static bool put_expansion(struct expansion *x, bool quoted, struct buffer *to)
{
	if (take(x, '(')) {
		char text[NUMBER_TEXT_SIZE];
		int64_t number;

		if (!take(x, '(') || !take_sum(x, &number) || !take(x, ')') || !take(x, ')'))
			return false;
		buffer_append(to, text, format_integer(text, number) - text);
		return true;
	}

	const char *value = take_variable(x);

	if (!value || (!quoted && (!*value || strpbrk(value, " \t\n*?[(\\"))))
		return false;
	buffer_puts(to, value);
	return true;
}

static bool put_double_quoted(struct expansion *x, struct buffer *to)
{
	while (!take(x, '"')) {
		if (!*x->at || *x->at == '`' || text_starts(x->at, "\\\n"))
			return false;
		if (take(x, '$')) {
			if (!put_expansion(x, true, to))
				return false;
			continue;
		}
		x->at += *x->at == '\\' && x->at[1] && strchr("$`\"\\", x->at[1]);
		buffer_putc(to, *x->at++);
	}
	return true;
}

static bool put_piece(struct expansion *x, struct buffer *to)
{
	if (take(x, '"'))
		return put_double_quoted(x, to);
	if (take(x, '$'))
		return put_expansion(x, false, to);
	if (take(x, '\'')) {
		size_t length = strcspn(x->at, "'");

		buffer_append(to, x->at, length);
		x->at += length;
		return take(x, '\'');
	}
	if (take(x, '\\') ? !*x->at || *x->at == '\n' : strchr("*?[{}~()`!#\n", *x->at) != NULL)
		return false;
	buffer_putc(to, *x->at++);
	return true;
}

bool expand_word(const char **at, const char *const *environment, struct buffer *to)
{
	struct expansion x = { *at, environment, 0 };

	while (!strchr(" \t;&|<>", *x.at))
		if (!put_piece(&x, to))
			return false;
	buffer_putc(to, '\0');

	bool any = x.at > *at;

	*at = x.at;
	return any;
}
