/* The option table as --help, and as a list for the manual. */
#include "base/buffer.h"
#include "base/options.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static void put_default(struct buffer *b, const struct opt *o)
{
	if (o->kind == OPT_IS_INTEGER && (double)*o->integer >= o->min && (double)*o->integer <= o->max) {
		buffer_printf(b, " Default: %lld.", (long long)*o->integer);
	} else if (o->kind == OPT_IS_REAL && isfinite(*o->real) && *o->real >= o->min && *o->real <= o->max) {
		buffer_printf(b, " Default: %.9g.", *o->real);
	} else if (o->kind == OPT_IS_TEXT && *o->text && **o->text) {
		buffer_printf(b, " Default: %s.", *o->text);
	} else if (o->kind == OPT_IS_CHOICE && *o->choice >= 0) {
		const char *word = o->argument;

		for (int i = 0; i < *o->choice && word; i++)
			word = strchr(word + 1, '|');
		if (word)
			buffer_printf(b, " Default: %.*s.", (int)strcspn(word + 1, "|") + (*word != '|'),
				      word + (*word == '|'));
	} else if (o->kind == OPT_IS_LIST) {
		buffer_puts(b, " Repeatable.");
	}
}

static const char *explanation(struct buffer *b, const struct opt *o)
{
	buffer_clear(b);
	buffer_puts(b, o->help);
	if (!strcasestr(o->help, "default:") && !strcasestr(o->help, "repeatable"))
		put_default(b, o);
	return b->data;
}

/* "-j, --jobs", with the given text for each dash pair and separator. */
static int put_names(const struct opt *o, const char *short_form, const char *long_form, const char *separator)
{
	int width = o->key ? printf("%s%c", short_form, o->key) : 0;

	for (const char *name = o->name; name && *name; name += *name == '|') {
		int length = (int)strcspn(name, "|");

		width += printf("%s%s%.*s", width ? separator : "", long_form, length, name);
		name += length;
	}
	return width;
}

static void put_wrapped(const char *text, int column)
{
	for (int length; (length = (int)strcspn(text, " ")); text += length + strspn(text + length, " ")) {
		if (column < 0 || column + 1 + length > HELP_WIDTH)
			column = printf("\n") - 1;
		column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
	}
	putchar('\n');
}

void describe_help(const struct cli *cli, const struct opt *options)
{
	const char *tool = program_invocation_short_name, *form = cli->operands ? cli->operands : "";
	struct buffer text = { 0 };

	for (const char *lead = "usage:"; form; lead = "      ") {
		int length = (int)strcspn(form, "\n");

		printf("%s %s [options]%s%.*s\n", lead, tool, length ? " " : "", length, form);
		form = form[length] ? form + length + 1 : NULL;
	}
	printf("%s\n\n", cli->summary);
	for (const struct opt *o = options; o->kind; o++) {
		if (!o->help)
			continue;
		int column = printf("%s", o->key ? "  " : "      ");

		column += put_names(o, "-", "--", ", ");
		if (o->argument)
			column += printf(" %s", o->argument);
		put_wrapped(explanation(&text, o), column < HELP_COLUMN - 1 ? column : -1);
	}
	printf("\nman %s has the rest, with examples.\n", tool);
	buffer_free(&text);
}

/* In roff, each sentence starts a line. */
static void put_roff_line(const char *text)
{
	fputs("\\&", stdout);
	for (const char *at = text; *at; at++)
		if (*at == '\\')
			fputs("\\e", stdout);
		else if (*at == ' ' && at > text && at[-1] == '.' && isupper((unsigned char)at[1]))
			fputs("\n\\&", stdout);
		else
			putchar(*at);
	putchar('\n');
}

void describe_mdoc(const struct opt *options)
{
	struct buffer text = { 0 };

	puts(".Bl -tag -width Ds");
	for (const struct opt *o = options; o->kind; o++) {
		if (!o->help)
			continue;
		fputs(".It ", stdout);
		put_names(o, "Fl ", "Fl -", " , ");
		if (o->argument) {
			fputs(" Ar ", stdout);
			put_roff_line(o->argument);
		} else {
			putchar('\n');
		}
		put_roff_line(explanation(&text, o));
	}
	puts(".El");
	buffer_free(&text);
}
