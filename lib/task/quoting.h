/* Follows shell text just far enough to say how a value must be written at each place in it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { QUOTING_MOST_DEPTH = 32, QUOTING_DELIMITER_SIZE = 64 };

enum nesting {
	IN_COMMAND, /* at the top, or within ( ) or $( ) */
	IN_BACKTICKS,
	IN_SINGLE_QUOTES,
	IN_DOLLAR_QUOTES,
	IN_DOUBLE_QUOTES,
	IN_ARITHMETIC,
	IN_PARAMETER,
	IN_COMMENT,
	IN_DOCUMENT, /* a here-document */
	IN_RAW_DOCUMENT,
};

struct place {
	enum nesting nesting;
	bool nested;          /* within another command */
	bool indirect;        /* quotes are not to be trusted here: the value must come through a variable */
	bool always_quote;    /* even letters or digits could join with their neighbours into syntax */
	bool in_pattern;      /* dots and dashes could */
	bool one_word;        /* several values must not become several words */
	bool after_backslash; /* which is text, and must stay so */
	char delimiter[QUOTING_DELIMITER_SIZE]; /* of the here-document, if a value could complete it */
};

struct quoting_frame {
	enum nesting nesting;
	char closer;
	const char *word; /* where the present word starts, or NULL between words */
	bool has_command, redirecting;
};

/* Starts zeroed. */
struct quoting {
	struct quoting_frame frames[QUOTING_MOST_DEPTH];
	int depth;
	bool lost; /* shells differ about something that came earlier */
	const char *lone_backslash, *variable_end, *line;
	enum nesting coming_document; /* at the next newline, unless IN_COMMAND */
	bool strip_tabs;
	char delimiter[QUOTING_DELIMITER_SIZE];
};

/* Take in what stands at "at", and return how long that is. */
size_t quoting_step(struct quoting *, const char *at);

/* Take in a replacement string instead. */
struct place quoting_place(struct quoting *, const char *at, size_t length);

/* Whether "at" is a blank or an operator that no quote or bracket encloses. */
bool quoting_between_words(const struct quoting *, const char *at);

/* Whether a dollar sign would start an expansion. */
bool quoting_expands(const struct quoting *);
