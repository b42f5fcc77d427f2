#include "ledger/books.h"
#include "base/progress.h"
#include "base/text.h"
#include "io/claims.h"
#include "task/joblog.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FLUSH_INTERVAL_S 0.02
#define SAVE_INTERVAL_S 1.0
#define MOST_SHARE_SAVING 0.02

static bool is_regular(const char *path)
{
	struct stat file;

	return !output_is_stdout(path) && !stat(path, &file) && S_ISREG(file.st_mode);
}

static bool can_resume(const struct settings *s)
{
	return s->joblog || s->checkpoint;
}

static int recover_header(struct books *books, struct error *e)
{
	FILE *file = fopen(books->settings->output, "re");
	char *line = NULL;
	size_t capacity;

	if (!file)
		return error_system(e, "%s", books->settings->output);
	if (getline(&line, &capacity, file) > 0)
		buffer_puts(&books->header, line);
	free(line);
	fclose(file);
	return 0;
}

static int open_output(struct books *books, struct error *e)
{
	const struct settings *s = books->settings;
	uint64_t kept = books->history.output_bytes;
	struct stat file;

	if (!can_resume(s) || output_is_stdout(s->output) || (!stat(s->output, &file) && !S_ISREG(file.st_mode))) {
		books->output = output_open(s->output, OUTPUT_TEXT, e);
		return books->output ? 0 : -1;
	}
	/* With something kept, output_append() would take it that the file was read in order to resume. */
	if (is_regular(s->output) && claim_file(&file, true, s->output, e))
		return -1;
	if (s->collect && kept && recover_header(books, e))
		return -1;
	books->output = output_append(s->output, kept, e);
	return books->output ? 0 : kept ? error_prefix(e, "cannot resume") : -1;
}

static bool same_file(const char *a, const char *b)
{
	struct stat left, right;

	return !output_is_stdout(a) && !output_is_stdout(b) &&
	       (!strcmp(a, b) ||
		(!stat(a, &left) && !stat(b, &right) && left.st_dev == right.st_dev && left.st_ino == right.st_ino)) &&
	       !text_starts(a, "/dev/");
}

static int flush(struct books *books, struct error *e)
{
	fflush(books->output->file);
	if (output_check(books->output, e))
		return -1;
	books->unflushed = false;
	if (!books->unlogged.size)
		return 0;
	fwrite(books->unlogged.data, 1, books->unlogged.size, books->log->file);
	fflush(books->log->file);
	books->history.log_bytes += books->unlogged.size;
	buffer_clear(&books->unlogged);
	return output_check(books->log, e);
}

int books_open(struct books *books, struct error *e)
{
	const struct settings *s = books->settings;

	if (same_file(s->output, s->joblog) || same_file(s->output, s->checkpoint) ||
	    same_file(s->joblog, s->checkpoint))
		return error_set(e, "the output, the job log and the checkpoint must be different files");
	if (open_output(books, e))
		return -1;
	if (s->joblog) {
		if (output_is_stdout(s->joblog) || text_starts(s->joblog, "/dev/"))
			books->history.log_bytes = 0;
		if (!(books->log = output_append(s->joblog, books->history.log_bytes, e)))
			return -1;
		if (!books->history.log_bytes)
			buffer_puts(&books->unlogged, JOBLOG_HEADER);
	}
	return flush(books, e) || (s->checkpoint && history_save(&books->history, s->checkpoint, e)) ? -1 : 0;
}

const char *books_shared_path(const struct books *books)
{
	const char *path = books->settings->output;

	if (output_is_stdout(path) || text_ends(path, ".gz") || text_starts(path, "/dev/"))
		return NULL;
	return books->output->temporary ? books->output->temporary : is_regular(path) ? path : NULL;
}

void books_enter(struct books *books, uint64_t task, bool failed, uint64_t out_bytes, const char *log_line, size_t size)
{
	if (books->settings->checkpoint) {
		taskset_add(&books->history.ended, task);
		if (!failed)
			taskset_add(&books->history.succeeded, task);
		books->unsaved = true;
	}
	books->history.output_bytes += out_bytes;
	if (size)
		buffer_append(&books->unlogged, log_line, size);
	books->unflushed = true;
}

static int save(struct books *books, struct error *e)
{
	double start_s = clock_s();

	if (flush(books, e) || history_save(&books->history, books->settings->checkpoint, e))
		return -1;
	books->unsaved = false;
	books->save_at_s = start_s + fmax(SAVE_INTERVAL_S, (clock_s() - start_s) / MOST_SHARE_SAVING);
	return 0;
}

int books_tend(struct books *books, double now_s, double *wait_s, struct error *e)
{
	if (books->unsaved && now_s >= books->save_at_s)
		return save(books, e);
	if (!books->unflushed)
		return 0;
	if (now_s < books->flush_at_s) {
		*wait_s = fmin(*wait_s, books->flush_at_s - now_s);
		return 0;
	}
	books->flush_at_s = now_s + FLUSH_INTERVAL_S;
	return flush(books, e);
}

int books_close(struct books *books, bool complete, struct error *e)
{
	if (books->unsaved ? save(books, e) : flush(books, e))
		return -1;
	if (!complete && books->output->temporary) {
		cli_note("%s is not written, being incomplete; with --joblog or --checkpoint a run can be resumed",
			 books->settings->output);
		output_discard(books->output);
	} else if (output_commit(books->output, e)) {
		return -1;
	}
	history_free(&books->history);
	buffer_free(&books->header);
	buffer_free(&books->unlogged);
	return books->log ? output_commit(books->log, e) : 0;
}
