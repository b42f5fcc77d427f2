/*
 * Shell text simple enough to run without a shell: pipelines joined by ; && and ||, whose words hold only quotes,
 * exported variables and integer arithmetic, with assignments before a program, and redirections of 0, 1 and 2.
 */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"
#include <stdbool.h>

enum { SCRIPT_MOST_STAGES = 8 /* in one pipeline */, SCRIPT_MOST_REDIRECTIONS = 4 };

struct redirection {
	int fd;
	int copy_of; /* or -1, to open the word numbered path with these flags */
	int flags;
	size_t path;
};

struct stage {
	const char *source, *source_end;
	size_t first_word, assignment_count, word_count; /* among the arguments, which start with the assignments */
	struct redirection redirections[SCRIPT_MOST_REDIRECTIONS];
	int redirection_count;
	enum { RUN_PROGRAM, RUN_ECHO, RUN_TRUE, RUN_FALSE } action;
	enum { THEN_END, THEN_PIPE, THEN_ALWAYS, THEN_IF_TRUE, THEN_IF_FALSE } then;
};

/* Starts zeroed, and can be used again. */
struct script {
	struct buffer text;      /* every word after expansion, with a NUL after each */
	ARRAY(size_t) arguments; /* where in text */
	ARRAY(struct stage) stages;
};

/* False if the command needs a shell.  The script points into the command. */
bool script_parse(struct script *, const char *command, const char *const *environment);
void script_free(struct script *);

static inline const char *script_argument(const struct script *script, const struct stage *stage, size_t i)
{
	return script->text.data + script->arguments.items[stage->first_word + i];
}
