/* The shell that runs commands, and how text is quoted for it. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>

struct shell {
	char path[4096];
	bool predictable; /* we know what it makes of a simple command, and so may run that without it */
};

/* PARALLEL_SHELL, else the nearest ancestor that is a POSIX shell, else SHELL if that is one, else /bin/sh. */
int shell_choose(struct shell *, struct error *e);

/* From now on every rank chooses as the first one does, whose ancestors include the user's shell.  Collective. */
int shell_agree(struct error *e);

/* Whether the text needs no quotes. */
bool shell_is_plain(const char *text);

/* Append the text as one word, in quotes. */
void shell_quote(struct buffer *, const char *text);

/* The same, with quotes only if it needs them. */
void shell_put_word(struct buffer *, const char *text);

/* How many characters at the start of the text could name a variable. */
size_t shell_name_length(const char *text);

/* Whether the word is among those of a list such as " if then else ". */
bool shell_word_among(const char *word, size_t length, const char *list);
