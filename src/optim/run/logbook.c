#include "run/logbook.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cli.h"
#include "io/claims.h"
#include "io/input.h"
#include "par/nap.h"
#include "problem/declare.h"
#include "run/rows.h"

#define FORMAT_LINE "gaopt problem 1\n"
#define WORTH_SYNCING_S 1.0

static void describe(const struct problem *problem, const char *evaluator, struct buffer *out)
{
	buffer_puts(out, FORMAT_LINE);
	for (size_t i = 0; i < problem->n; i++) {
		buffer_puts(out, "variable ");
		variable_describe(&problem->variables[i], out);
		buffer_putc(out, '\n');
	}
	buffer_printf(out, "%s %zu\n", problem->maximize ? "maximize" : "minimize", problem->objectives);
	buffer_printf(out, "constraints %zu\n%s", problem->constraints, evaluator);
}

static int compare_descriptions(const char *path, const char *stored, const char *ours, struct error *e)
{
	size_t line = 0;

	if (strcmp(stored, ours) == 0)
		return 0;
	for (size_t k = 0; stored[k] == ours[k]; k++)
		line = stored[k] == '\n' ? k + 1 : line;
	return error_set(e, "%s is the log of another problem: it has \"%.*s\" where this has \"%.*s\"", path,
			 (int)MIN(strcspn(stored + line, "\n"), 300), stored + line,
			 (int)MIN(strcspn(ours + line, "\n"), 300), ours + line);
}

static int check_problem(const char *path, const char *companion, const char *description, struct error *e)
{
	struct buffer stored = { 0 };

	if (access(companion, F_OK) < 0) {
		cli_note("%s is missing, so only the log's columns and bounds are checked", companion);
		return 0;
	}
	buffer_clear(&stored);
	int status =
		input_slurp(companion, &stored, e) < 0 ? -1 : compare_descriptions(path, stored.data, description, e);

	claim_release(companion);
	buffer_free(&stored);
	return status;
}

static int store_problem(const char *companion, const char *description, struct error *e)
{
	struct output *out = output_open(companion, OUTPUT_TEXT, e);

	if (!out)
		return -1;
	fputs(description, out->file);
	return output_commit(out, e);
}

/* The descriptor stays open, and the lock held, until the process ends.  Some file systems have no locks. */
static int lock(const char *path, struct error *e)
{
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0)
		return error_system(e, "%s", path);
	/* A run that has just been killed may take a moment to let go. */
	for (int tries = 0; flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK; tries++) {
		if (tries == 20)
			return error_set(e, "%s is in use by another run", path);
		nap_s(0.05);
	}
	return fd;
}

static int read_rows(struct logbook *log, const char *path, const char *bytes, size_t size, struct error *e)
{
	struct table *table = table_of_input(input_of_bytes(path, bytes, size), NULL, e);
	int status = -1;

	while (table && (status = table_next(table, e)) > 0) {
		struct point *p = point_create(log->problem);

		points_add(&log->earlier, p);
		if ((status = row_read(log->problem, table, p, e)) < 0)
			break;
	}
	if (table)
		table_close(table);
	return status;
}

/* Find how many bytes are a header and whole rows. */
static int read_log(struct logbook *log, const char *path, const struct buffer *header, size_t *whole, struct error *e)
{
	struct buffer bytes = { 0 };
	struct stat file;
	int status = 0;

	buffer_clear(&bytes);
	if (input_slurp(path, &bytes, e) < 0)
		return -1;
	if (stat(path, &file) < 0 || (size_t)file.st_size != bytes.size) {
		status = error_set(e, "%s: a log cannot be compressed", path);
	} else if (memcmp(bytes.data, header->data, MIN(bytes.size, header->size)) != 0) {
		status = error_set(
			e, "%s is the log of another problem, or no log: its first line is not this one's header",
			path);
	} else if (bytes.size >= header->size) {
		*whole = (size_t)((char *)memrchr(bytes.data, '\n', bytes.size) + 1 - bytes.data);
		status = read_rows(log, path, bytes.data, *whole, e);
	}
	buffer_free(&bytes);
	return status;
}

static bool any_worked(const struct points *points)
{
	for (size_t k = 0; k < points->count; k++)
		if (points->at[k]->status == POINT_OK)
			return true;
	return false;
}

/* Read what there is, and find how much of it to keep. */
static int resume(struct logbook *log, const char *path, const struct buffer *header, const char *evaluator,
		  size_t *keep, struct error *e)
{
	struct buffer description = { 0 };
	int fd = lock(path, e), status = 0;

	if (fd < 0 || read_log(log, path, header, keep, e) < 0)
		return -1;
	char *companion = alloc_printf("%s.problem", path);

	describe(log->problem, evaluator, &description);
	if (any_worked(&log->earlier)) {
		status = check_problem(path, companion, description.data, e);
	} else {
		/* Nothing but failures: the evaluator was wrong, and has presumably been mended. */
		points_destroy(&log->earlier);
		*keep = 0;
		status = ftruncate(fd, 0) < 0 ? error_system(e, "%s", path) : 0;
	}
	if (status == 0)
		status = store_problem(companion, description.data, e);
	buffer_free(&description);
	free(companion);
	return status;
}

static int flush(struct logbook *log, struct error *e)
{
	fflush(log->output->file);
	return output_check(log->output, e);
}

int logbook_open(struct logbook *log, const char *path, const struct problem *problem, const char *evaluator,
		 struct error *e)
{
	struct buffer header = { 0 };
	struct stat file;
	size_t keep = 0;

	*log = (struct logbook){ .problem = problem };
	if (!path)
		return 0;
	if (text_ends(path, ".gz"))
		return error_set(e, "%s: a log cannot be compressed", path);
	log->is_file = !output_is_stdout(path) && !text_starts(path, "/dev/std") && !text_starts(path, "/dev/fd/") &&
		       (stat(path, &file) < 0 || S_ISREG(file.st_mode));
	rows_header(problem, &header);
	if (!log->is_file || resume(log, path, &header, evaluator, &keep, e) == 0)
		log->output = output_append(path, keep, e);
	if (log->output && keep == 0)
		fputs(header.data, log->output->file);
	buffer_free(&header);
	if (!log->output || flush(log, e) < 0)
		return -1;
	/* Only now, as a claim goes by the time of the last write: no result may replace the log. */
	return log->is_file ? claim_input(path, e) : 0;
}

int logbook_append(struct logbook *log, const struct point *p, struct error *e)
{
	if (!log->output)
		return 0;
	row_write(log->problem, p, log->output->file);
	if (flush(log, e) < 0)
		return -1;
	if (log->is_file && p->seconds > WORTH_SYNCING_S && fdatasync(fileno(log->output->file)) < 0)
		return error_system(e, "%s", log->output->name);
	return 0;
}

int logbook_close(struct logbook *log, struct error *e)
{
	return log->output ? output_commit(log->output, e) : 0;
}
