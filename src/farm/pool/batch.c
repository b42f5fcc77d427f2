#include "pool/batch.h"
#include "base/child.h"
#include "base/progress.h"
#include "base/text.h"
#include "pool/slurm.h"
#include "task/process.h"
#include "task/shell.h"
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The queue is asked ever less often while jobs just wait. */
#define FIRST_LOOK_S 0.5
#define RAREST_LOOK_S 30
#define LOOK_GROWTH 1.5

static struct path file_of(const struct batch *batch, const struct batch_job *job, const char *ending)
{
	return path_of("%s/jobs/%s.%s", batch->options->folder, job->tag, ending);
}

static void inherit(struct batch *batch, const char *path)
{
	struct batch_job job = { .inherited = true };
	struct buffer text = { 0 };
	char *cancel = private_read(path, &text, &(struct error){ "" }) ? NULL : strchr(text.data, '\n');

	if (cancel) {
		*cancel++ = '\0';
		snprintf(job.tag, sizeof job.tag, "%.*s", (int)strcspn(basename(path), "."), basename(path));
		job.id = alloc_text(text.data);
		job.cancel = alloc_text(cancel);
		PUSH(&batch->jobs, job);
	}
	buffer_free(&text);
}

int batch_open(struct batch *batch, const struct pool_options *options, struct error *e)
{
	struct path folder = path_of("%s/jobs", options->folder);
	text_list left = private_list(folder.text, ".job");

	*batch = (struct batch){ .options = options, .look_interval_s = FIRST_LOOK_S };
	for (size_t i = 0; i < left.count; i++)
		inherit(batch, left.items[i]);
	text_list_free(&left);
	return private_folder(folder.text, e);
}

static int write_script(const struct batch *batch, const struct batch_job *job, struct error *e)
{
	const struct pool_options *options = batch->options;
	struct path self = { "workbind" }, path = file_of(batch, job, "sh");
	struct buffer script = { 0 };

	process_read_link(getpid(), "exe", self.text, sizeof self.text);
	buffer_puts(&script, "#!/bin/sh\numask 077\nexec >>");
	shell_quote(&script, file_of(batch, job, "log").text);
	buffer_puts(&script, " 2>&1\nexec ");
	shell_quote(&script, self.text);
	buffer_printf(&script, " worker --job %s -j %d --lifetime %.9g --patience %.9g ", job->tag, (int)options->slots,
		      options->lifetime_s, options->patience_s);
	shell_quote(&script, options->folder);
	buffer_putc(&script, '\n');

	int status = private_write(path.text, script.data, script.size, e);

	chmod(path.text, 0700);
	buffer_free(&script);
	return status;
}

static int start_process(struct batch *batch, struct batch_job *job, struct error *e)
{
	struct path script = file_of(batch, job, "sh");
	const char **environment = child_environment();
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	struct child child = { "/bin/sh", (const char *[]){ "sh", script.text, NULL }, environment,
			       .streams = { nothing, nothing, nothing }, .group = &(pid_t){ 0 } };

	job->pid = child_start(&child, e);
	close(nothing);
	free(environment);
	return job->pid < 0 ? -1 : 0;
}

/* Run shell text with one more word, and leave what it printed in its place. */
static int run_with(struct buffer *command, const char *word, struct error *e)
{
	buffer_putc(command, ' ');
	shell_quote(command, word);

	char *text = alloc_text(command->data);

	buffer_clear(command);

	int status = child_run((const char *[]){ "/bin/sh", "-c", text, NULL }, command, e);

	if (status > 0)
		error_set(e, "%.*s ended with status %d: %s", (int)strcspn(text, " "), text, status,
			  text_trim(command->data));
	free(text);
	return status ? -1 : 0;
}

/* Of "123;cluster", "123.server" or "Job <123> is submitted", on the last line: the first word with a digit. */
static const char *find_id(char *printed)
{
	char *line = text_trim(printed), *last = strrchr(line, '\n');

	for (line = last ? last + 1 : line; line;) {
		const char *word = strsep(&line, " \t<>;");

		if (strpbrk(word, "0123456789"))
			return word;
	}
	return NULL;
}

static int save_job(struct batch *batch, struct batch_job *job, const char *id, struct error *e)
{
	if (!id)
		return error_set(e, "the submit command printed no job id");
	job->id = alloc_text(id);
	job->cancel = alloc_text(batch->options->slurm ? "scancel" : batch->options->cancel);

	char *text = alloc_printf("%s\n%s", job->id, job->cancel);
	int status = private_write(file_of(batch, job, "job").text, text, strlen(text), e);

	free(text);
	return status;
}

static int enqueue(struct batch *batch, struct batch_job *job, struct error *e)
{
	const struct pool_options *options = batch->options;
	struct buffer command = { 0 };

	buffer_puts(&command, options->slurm ? "sbatch" : options->submit);
	if (options->slurm)
		slurm_flags(options, &command);
	for (char **flag = options->submit_flags; *flag; flag++) {
		buffer_putc(&command, ' ');
		shell_quote(&command, *flag);
	}

	bool failed =
		run_with(&command, file_of(batch, job, "sh").text, e) || save_job(batch, job, find_id(command.data), e);

	buffer_free(&command);
	batch->look_interval_s = FIRST_LOOK_S;
	batch->next_look_s = fmin(batch->next_look_s, clock_s() + FIRST_LOOK_S);
	return failed ? -1 : 0;
}

int batch_submit(struct batch *batch, struct error *e)
{
	PUSH(&batch->jobs, (struct batch_job){ 0 });

	struct batch_job *job = &batch->jobs.items[batch->jobs.count - 1];

	snprintf(job->tag, sizeof job->tag, "%" PRIx64, random_name());
	if (!write_script(batch, job, e) && !(batch->options->local ? start_process : enqueue)(batch, job, e))
		return 0;
	batch_forget(batch, job, true);
	return -1;
}

struct batch_job *batch_find(struct batch *batch, const char *tag)
{
	for (size_t i = 0; i < batch->jobs.count; i++)
		if (!strcmp(batch->jobs.items[i].tag, tag))
			return &batch->jobs.items[i];
	return NULL;
}

int batch_waiting(const struct batch *batch)
{
	int count = 0;

	for (size_t i = 0; i < batch->jobs.count; i++)
		count += !batch->jobs.items[i].joined;
	return count;
}

void batch_withdraw(struct batch *batch)
{
	size_t i = batch->jobs.count - 1;

	while (batch->jobs.items[i].joined)
		i--;
	batch_forget(batch, &batch->jobs.items[i], true);
}

static void cancel_job(const struct batch_job *job)
{
	struct buffer command = { 0 };

	if (job->pid > 0)
		kill(job->pid, SIGTERM);
	if (job->id) {
		buffer_puts(&command, job->cancel);
		/* It fails, with some systems, for a job that has just ended by itself. */
		run_with(&command, job->id, &(struct error){ "" });
	}
	buffer_free(&command);
}

void batch_forget(struct batch *batch, struct batch_job *job, bool cancel)
{
	struct stat log;

	if (cancel)
		cancel_job(job);
	unlink(file_of(batch, job, "sh").text);
	unlink(file_of(batch, job, "job").text);
	if (!stat(file_of(batch, job, "log").text, &log) && !log.st_size)
		unlink(file_of(batch, job, "log").text);
	free(job->id);
	free(job->cancel);
	memmove(job, job + 1, (batch->jobs.items + --batch->jobs.count - job) * sizeof *job);
}

void batch_close(struct batch *batch)
{
	bool uses_slurm = batch->options->slurm;

	while (batch->jobs.count) {
		struct batch_job *job = &batch->jobs.items[batch->jobs.count - 1];

		uses_slurm |= job->cancel && !strcmp(job->cancel, "scancel");
		batch_forget(batch, job, true);
	}
	if (uses_slurm)
		slurm_clear(batch->options);
	while (wait(NULL) > 0)
		continue;
}

/* Once it is reaped, its number may become another's. */
static void reap(struct batch *batch)
{
	for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) > 0;)
		for (size_t i = 0; i < batch->jobs.count; i++)
			if (batch->jobs.items[i].pid == pid)
				batch->jobs.items[i].pid = -1;
}

/* A pilot writes to its log only when it gives up.  The queue is NULL unless Slurm has listed it. */
static enum batch_news judge(struct batch *batch, struct batch_job *job, const struct buffer *queue, struct error *why)
{
	struct path log = file_of(batch, job, "log"), complaint = private_line(log.text), reason = { "" };
	bool is_gone = job->pid < 0 || (queue && job->id && !slurm_has(queue, job->id, &reason));

	if (!job->started_s && !access(log.text, F_OK))
		job->started_s = clock_s();
	if (*reason.text) {
		error_set(why, "Slurm can never start job %s: %s; check --lifetime, -j and the flags", job->id,
			  reason.text);
		return BATCH_HOPELESS;
	}
	if (!is_gone && !*complaint.text &&
	    (!job->started_s || clock_s() - job->started_s < 2 * batch->options->patience_s))
		return BATCH_FINE;
	error_set(why, "a pilot ended before it had joined: %s",
		  *complaint.text ? complaint.text : "it left no message");
	return BATCH_FAILED_START;
}

enum batch_news batch_review(struct batch *batch, double now_s, struct error *why)
{
	enum batch_news news = BATCH_FINE;
	struct buffer queue = { 0 };

	reap(batch);
	if (now_s < batch->next_look_s || !batch_waiting(batch))
		return news;
	batch->next_look_s = now_s + batch->look_interval_s;
	if (!batch->options->local)
		batch->look_interval_s = fmin(RAREST_LOOK_S, batch->look_interval_s * LOOK_GROWTH);

	bool listed = batch->options->slurm && slurm_list(&queue);

	for (size_t i = batch->jobs.count; i--;) {
		struct batch_job *job = &batch->jobs.items[i];
		enum batch_news verdict = job->joined ? BATCH_FINE : judge(batch, job, listed ? &queue : NULL, why);

		if (verdict > news && !job->inherited)
			news = verdict;
		if (verdict)
			batch_forget(batch, job, true);
	}
	buffer_free(&queue);
	return news;
}
