#include "task/script.h"
#include "base/text.h"
#include "task/environment.h"
#include "task/expand.h"
#include "task/shell.h"
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char shell_words[] =
	" . [ alias bg bind break builtin caller case cd chdir command compgen complete compopt continue coproc declare "
	"dirs disown do done elif else enable esac eval exec exit export fc fg fi for function getopts hash help history "
	"if in jobs kill let local logout mapfile popd printf pushd pwd read readarray readonly return select set shift "
	"shopt source suspend test then time times trap type typeset ulimit umask unalias unset until wait while ]] ";

struct parser {
	struct script *script;
	const char *at;
	const char *const *environment;
};

static void skip_blanks(struct parser *p)
{
	p->at += strspn(p->at, " \t");
}

static bool take(struct parser *p, const char *text)
{
	bool found = text_starts(p->at, text);

	p->at += found ? strlen(text) : 0;
	return found;
}

static bool starts_redirection(const char *text)
{
	text += strspn(text, "0123456789");
	return *text == '<' || *text == '>';
}

static bool parse_redirection(struct parser *p, struct stage *stage)
{
	int fd = isdigit((unsigned char)*p->at) ? *p->at++ - '0' : *p->at == '>';
	struct redirection redirection = { .fd = fd, .copy_of = -1, .path = p->script->text.size };

	if (fd > 2 || stage->redirection_count == SCRIPT_MOST_REDIRECTIONS)
		return false;
	if (take(p, ">&")) {
		if ((*p->at != '1' && *p->at != '2') || !strchr(" \t;&|", p->at[1]))
			return false;
		redirection.copy_of = *p->at++ - '0';
	} else {
		redirection.flags = take(p, ">>")  ? O_WRONLY | O_CREAT | O_APPEND
				    : take(p, ">") ? O_WRONLY | O_CREAT | O_TRUNC
						   : O_RDONLY;
		if (redirection.flags == O_RDONLY && !take(p, "<"))
			return false;
		skip_blanks(p);
		if (starts_redirection(p->at) || !expand_word(&p->at, p->environment, &p->script->text))
			return false;
	}
	stage->redirections[stage->redirection_count++] = redirection;
	return true;
}

static bool parse_argument(struct parser *p, struct stage *stage)
{
	const char *word = p->at;
	size_t name_length = stage->word_count == stage->assignment_count ? shell_name_length(word) : 0;

	PUSH(&p->script->arguments, p->script->text.size);
	if (!expand_word(&p->at, p->environment, &p->script->text))
		return false;
	stage->word_count++;
	if (!name_length || word[name_length] != '=')
		return !name_length || word[name_length] != '+';
	/* A later assignment could use an earlier one. */
	return !text_starts(word, "PATH=") && !(stage->assignment_count++ && memchr(word, '$', p->at - word));
}

/* Shells differ on echo's options and backslashes; and what it prints must fit an empty pipe. */
static bool echo_is_simple(const struct script *script, const struct stage *stage)
{
	size_t size = 0;

	for (size_t i = 1; i < stage->word_count; i++) {
		const char *word = script_argument(script, stage, i);

		if (strchr(word, '\\') || (i == 1 && *word == '-' && word[1] && strchr("neE", word[1])))
			return false;
		size += strlen(word) + 1;
	}
	return size <= PIPE_BUF;
}

static bool is_function(const char *name, const char *const *environment)
{
	char variable[NAME_MAX + 32];
	int length = snprintf(variable, sizeof variable, "BASH_FUNC_%.*s%%%%", NAME_MAX, name);

	if (environment_find(environment, variable, length))
		return true;
	/* Red Hat's bash spells it so. */
	memcpy(variable + length - 2, "()", sizeof "()");
	return environment_find(environment, variable, length);
}

static bool choose_action(const struct parser *p, struct stage *stage, bool first_in_pipeline)
{
	const char *name = script_argument(p->script, stage, stage->assignment_count);

	if (!*name || *name == '%' || shell_word_among(name, strlen(name), shell_words) ||
	    is_function(name, p->environment))
		return false;
	if (!strcmp(name, "echo"))
		stage->action = RUN_ECHO;
	else if (!strcmp(name, "true") || !strcmp(name, ":"))
		stage->action = RUN_TRUE;
	else if (!strcmp(name, "false"))
		stage->action = RUN_FALSE;
	if (stage->action == RUN_PROGRAM)
		return true;
	/* A failed redirection of ":" ends some shells. */
	return first_in_pipeline && !stage->assignment_count && !(*name == ':' && stage->redirection_count) &&
	       (stage->action != RUN_ECHO || echo_is_simple(p->script, stage));
}

static bool parse_stage(struct parser *p, struct stage *stage, bool first_in_pipeline)
{
	*stage = (struct stage){ .source = p->at, .first_word = p->script->arguments.count };
	for (skip_blanks(p); !strchr(";&|", *p->at); skip_blanks(p))
		if (!(starts_redirection(p->at) ? parse_redirection(p, stage) : parse_argument(p, stage)))
			return false;
	stage->source_end = p->at;
	stage->then = take(p, "&&")   ? THEN_IF_TRUE
		      : take(p, "||") ? THEN_IF_FALSE
		      : take(p, "|")  ? THEN_PIPE
		      : take(p, ";")  ? THEN_ALWAYS
				      : THEN_END;
	skip_blanks(p);
	if (stage->then == THEN_ALWAYS && !*p->at)
		stage->then = THEN_END;
	return stage->word_count > stage->assignment_count && choose_action(p, stage, first_in_pipeline);
}

bool script_parse(struct script *script, const char *command, const char *const *environment)
{
	struct parser p = { script, command, environment };
	struct stage stage;
	int piped = 0;

	buffer_clear(&script->text);
	script->arguments.count = script->stages.count = 0;
	do {
		if (piped == SCRIPT_MOST_STAGES || !parse_stage(&p, &stage, !piped))
			return false;
		PUSH(&script->stages, stage);
		piped = stage.then == THEN_PIPE ? piped + 1 : 0;
	} while (stage.then != THEN_END);
	return !*p.at;
}

void script_free(struct script *script)
{
	buffer_free(&script->text);
	free(script->arguments.items);
	free(script->stages.items);
}
