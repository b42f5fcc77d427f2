#include "ledger/prune.h"
#include "base/alloc.h"
#include "io/output.h"
#include "task/joblog.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define PRUNED "%s.pruned"

/* With no "to", pass over them. */
static bool copy_bytes(FILE *from, uint64_t count, FILE *to)
{
	char bytes[1 << 14];

	for (size_t size; count; count -= size) {
		size = count < sizeof bytes ? count : sizeof bytes;
		if (fread(bytes, 1, size, from) != size)
			return false;
		if (to)
			fwrite(bytes, 1, size, to);
	}
	return true;
}

static uint64_t copy_line(FILE *from, FILE *to)
{
	uint64_t size = 0;

	for (int c = 0; c != '\n' && (c = getc(from)) != EOF; size++)
		putc(c, to);
	return size;
}

static int copy_successes(const char *log_path, const char *output_path, bool has_header, FILE *new_log,
			  FILE *new_output, struct error *e)
{
	FILE *output = fopen(output_path, "re");
	struct joblog *log = output ? joblog_open(log_path, e) : NULL;
	int got = log ? 1 : output ? -1 : error_system(e, "%s", output_path);
	struct joblog_entry entry;
	struct buffer line = { 0 };

	fputs(JOBLOG_HEADER, new_log);
	while (got > 0 && (got = joblog_next(log, &entry, e)) > 0) {
		bool failed = entry.status || entry.signal;
		uint64_t header_bytes = has_header && entry.received_bytes ? copy_line(output, new_output) : 0;

		has_header &= !entry.received_bytes;
		if (!copy_bytes(output, entry.received_bytes - header_bytes, failed ? NULL : new_output))
			got = error_set(e, "%s is shorter than %s says", output_path, log_path);
		if (failed)
			entry.received_bytes = header_bytes;
		buffer_clear(&line);
		joblog_format(&entry, &line);
		fwrite(line.data, 1, line.size, new_log);
	}
	if (log)
		joblog_close(log);
	if (output)
		fclose(output);
	buffer_free(&line);
	return got;
}

static struct output *open_pruned(const char *path, struct error *e)
{
	char *pruned = alloc_printf(PRUNED, path);
	struct output *output = output_open(pruned, OUTPUT_TEXT, e);

	free(pruned);
	return output;
}

/* The change holds from the moment that the pruned log appears. */
int prune_failures(const char *log, const char *output, bool has_header, struct error *e)
{
	struct output *new_output = open_pruned(output, e), *new_log = new_output ? open_pruned(log, e) : NULL;

	if (!new_log || copy_successes(log, output, has_header, new_log->file, new_output->file, e)) {
		output_discard(new_output);
		output_discard(new_log);
		return -1;
	}
	if (output_commit(new_output, e)) {
		output_discard(new_log);
		return -1;
	}
	return output_commit(new_log, e) ? -1 : prune_finish(log, output, e);
}

int prune_finish(const char *log, const char *output, struct error *e)
{
	char *new_log = alloc_printf(PRUNED, log), *new_output = alloc_printf(PRUNED, output);
	int status = 0;

	if (!access(new_log, F_OK) && ((rename(new_output, output) && errno != ENOENT) || rename(new_log, log)))
		status = error_system(e, "cannot replace %s and %s", output, log);
	free(new_log);
	free(new_output);
	return status;
}
