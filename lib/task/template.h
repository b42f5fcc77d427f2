/*
 * A command with replacement strings, as GNU parallel has them: {} {2} {-1} {name}, each with . / // or /. before the
 * closing brace; {#} and {%}.  Unlike there, a value stays one piece of text wherever its string stands.
 */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>

struct template_options {
	const char *const *names; /* of the values, in order; any may be NULL */
	size_t name_count;
	bool any_case;      /* a name may be written in another letter case */
	bool check_names;   /* refuse an unquoted {word} that is none of the names */
	const char *marker; /* stands for {}, if not NULL */
	bool plus;          /* also {##} {..} {+.} {+/} */
	bool append;        /* a template with no replacement string gets all values after it */
	bool quote_words;   /* the words are a program and its arguments, and not shell text */
	bool repeat_word;   /* the word around {} is repeated for each value */
	bool plain;         /* the result is text for anything but a shell: nothing is quoted */
};

struct template_values {
	const char *const *items;
	size_t count;
	uint64_t seq, total; /* {#} and {##} */
	int slot;            /* {%}; with 0, the command looks it up as it runs */
};

struct template;

/* The words, which end with NULL, are joined by blanks. */
struct template *template_parse(const char *const *words, const struct template_options *, struct error *e);
void template_free(struct template *);

/* Whether the words held any replacement string. */
bool template_has_fields(const struct template *);

/* Append the text.  Fails if a value cannot stand where it would go, as a word cannot in $(( )). */
int template_render(const struct template *, const struct template_values *, struct buffer *, struct error *e);
