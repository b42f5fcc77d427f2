#include "task/stage.h"
#include "task/environment.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct preparation {
	const struct script *script;
	const struct stage *stage;
	struct buffer printed;
	int status;
};

static int redirect(const struct redirection *redirection, const char *path)
{
	struct stat file;

	if (redirection->copy_of >= 0)
		return dup2(redirection->copy_of, redirection->fd) < 0 ? -1 : 0;
	/* Opening a named pipe can wait for ever, and our parent with us. */
	if (!stat(path, &file) && S_ISFIFO(file.st_mode))
		return -1;

	int fd = open(path, redirection->flags, 0666);

	return fd < 0 || dup2(fd, redirection->fd) < 0 ? -1 : close(fd);
}

static int prepare(const void *context)
{
	const struct preparation *p = context;

	for (int i = 0; i < p->stage->redirection_count; i++)
		if (redirect(&p->stage->redirections[i], p->script->text.data + p->stage->redirections[i].path))
			return -1;
	if (p->stage->action == RUN_PROGRAM)
		return 0;
	if (p->printed.size && write(1, p->printed.data, p->printed.size) != (ssize_t)p->printed.size)
		return -1;
	_exit(p->status);
}

int stage_run_builtin(const struct script *script, const struct stage *stage, struct buffer *printed)
{
	if (stage->action != RUN_ECHO)
		return stage->action == RUN_FALSE;
	for (size_t i = 1; i < stage->word_count; i++) {
		if (i > 1)
			buffer_putc(printed, ' ');
		buffer_puts(printed, script_argument(script, stage, i));
	}
	buffer_putc(printed, '\n');
	return 0;
}

pid_t stage_start_shell(const struct shell *shell, const char *command, struct child child, struct error *e)
{
	/* "--" would do for a command that starts with a dash, but a blank does in every shell. */
	char *text = alloc_printf("%s%s", *command == '-' || *command == '+' ? " " : "", command);

	child.path = shell->path;
	child.argv = (const char *[]){ shell->path, "-c", text, NULL };

	pid_t pid = child_start(&child, e);

	free(text);
	return pid;
}

static const char **assign(const char *const *environment, const char *const *assignments, size_t count)
{
	text_list settings = environment_copy(environment);

	for (size_t i = 0; i < count; i++)
		environment_set(&settings, assignments[i]);
	PUSH(&settings, NULL);
	return settings.items;
}

static pid_t start_directly(const struct script *script, const struct stage *stage, struct child child, struct error *e)
{
	struct preparation preparation = { .script = script, .stage = stage };
	const char **words = NEW(const char *, stage->word_count + 1), **assigned = NULL;
	struct buffer path = { 0 };
	pid_t pid = -1;

	for (size_t i = 0; i < stage->word_count; i++)
		words[i] = script_argument(script, stage, i);
	if (stage->assignment_count)
		child.environment = assigned = assign(child.environment, words, stage->assignment_count);
	child.argv = words + stage->assignment_count;
	child.prepare = prepare;
	child.context = &preparation;
	preparation.status = stage_run_builtin(script, stage, &preparation.printed);
	if (stage->action != RUN_PROGRAM || child_find(child.argv[0], &path)) {
		child.path = path.data;
		pid = child_start(&child, e);
	}
	buffer_free(&preparation.printed);
	buffer_free(&path);
	free(assigned);
	free(words);
	return pid;
}

pid_t stage_start(const struct shell *shell, const struct script *script, const struct stage *stage, struct child child,
		  struct error *e)
{
	pid_t pid = start_directly(script, stage, child, e);

	if (pid > 0)
		return pid;

	char *source = alloc_printf("%.*s", (int)(stage->source_end - stage->source), stage->source);

	pid = stage_start_shell(shell, source, child, e);
	free(source);
	return pid;
}
