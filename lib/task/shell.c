#include "task/shell.h"
#include "base/child.h"
#include "par/ranks.h"
#include "task/process.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct shell agreed;

static bool named_among(const char *path, const char *list)
{
	const char *name = basename(path);

	return shell_word_among(name, strcspn(name, "-0123456789"), list);
}

static bool is_posix_shell(const char *path)
{
	return named_among(path, " sh bash dash ash ksh mksh zsh yash posh ");
}

static bool find_among_ancestors(struct shell *shell)
{
	struct process process = { .parent = getppid() };

	while (process.parent > 0 && process_describe(process.parent, &process))
		if (process_read_link(process.pid, "exe", shell->path, sizeof shell->path) &&
		    is_posix_shell(shell->path) && !access(shell->path, X_OK))
			return true;
	return false;
}

static bool find_by_name(struct shell *shell, const char *name)
{
	struct buffer path = { 0 };
	bool found = name && is_posix_shell(name) && child_find(name, &path) && !access(path.data, X_OK);

	if (found)
		snprintf(shell->path, sizeof shell->path, "%s", path.data);
	buffer_free(&path);
	return found;
}

/* bash takes these as code to run, or options to set, before the command. */
static bool bash_is_customised(void)
{
	return getenv("BASH_ENV") || getenv("SHELLOPTS") || getenv("BASHOPTS");
}

int shell_choose(struct shell *shell, struct error *e)
{
	const char *asked = getenv("PARALLEL_SHELL");

	if (*agreed.path) {
		*shell = agreed;
		return 0;
	}
	if (asked && *asked) {
		if (!find_by_name(shell, asked))
			return error_set(e, "PARALLEL_SHELL=%s: there is no POSIX shell of that name", asked);
	} else if (!find_among_ancestors(shell) && !find_by_name(shell, getenv("SHELL"))) {
		strcpy(shell->path, "/bin/sh");
	}
	shell->predictable =
		named_among(shell->path, " sh dash ") || (named_among(shell->path, " bash ") && !bash_is_customised());
	return 0;
}

int shell_agree(struct error *e)
{
	struct shell chosen = { 0 };

	if (ranks_agree(rank_self() ? 0 : shell_choose(&chosen, e), e))
		return -1;
	ranks_broadcast(&chosen, sizeof chosen, 0);
	agreed = chosen;
	return 0;
}

bool shell_is_plain(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("_-.+/", *at))
			return false;
	return *text;
}

void shell_quote(struct buffer *to, const char *text)
{
	if (!*text)
		buffer_puts(to, "''");
	while (*text) {
		bool apostrophes = *text == '\'';
		size_t length = apostrophes ? strspn(text, "'") : strcspn(text, "'");

		buffer_putc(to, apostrophes ? '"' : '\'');
		buffer_append(to, text, length);
		buffer_putc(to, apostrophes ? '"' : '\'');
		text += length;
	}
}

void shell_put_word(struct buffer *to, const char *text)
{
	if (shell_is_plain(text))
		buffer_puts(to, text);
	else
		shell_quote(to, text);
}

size_t shell_name_length(const char *text)
{
	size_t length = 0;

	if (isdigit((unsigned char)*text))
		return 0;
	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

bool shell_word_among(const char *word, size_t length, const char *list)
{
	for (const char *at = list + 1; *at; at = strchr(at, ' ') + 1)
		if (!strncmp(at, word, length) && strcspn(at, " ") == length)
			return true;
	return false;
}
