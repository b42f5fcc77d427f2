#include "ledger/history.h"
#include "io/claims.h"
#include "io/output.h"
#include "io/record.h"
#include "ledger/prune.h"
#include "task/joblog.h"
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define CHECKPOINT_NAME "stealrun"
enum { CHECKPOINT_VERSION = 1 };

static uint64_t file_size(const char *path)
{
	struct stat file;

	return path && !stat(path, &file) && S_ISREG(file.st_mode) ? file.st_size : 0;
}

static int check_entry(const struct joblog_entry *entry, const struct settings *s, struct tasks *tasks,
		       struct made_task *task, struct error *e)
{
	if (entry->seq > tasks_count(tasks))
		return error_set(e, "%s: cannot resume: it has task %" PRIu64 ", and there are now only %" PRIu64,
				 s->joblog, entry->seq, tasks_count(tasks));
	tasks_make(tasks, entry->seq - 1, 0, task);
	if (strcmp(entry->command, task->command.data))
		return error_set(e, "%s: cannot resume: task %" PRIu64 " was \"%.300s\", and is now \"%.300s\"",
				 s->joblog, entry->seq, entry->command, task->command.data);
	if (s->pipe && entry->sent_bytes != task->input.size)
		return error_set(e, "%s: cannot resume: block %" PRIu64 " had %" PRIu64 " bytes, and now has %zu",
				 s->joblog, entry->seq, entry->sent_bytes, task->input.size);
	return 0;
}

/* Also adds up what failed tasks printed. */
static int read_log(struct history *history, const struct settings *s, struct tasks *tasks, uint64_t *failed_bytes,
		    struct error *e)
{
	struct joblog *log = joblog_open(s->joblog, e);
	struct joblog_entry entry;
	struct made_task task = { 0 };
	int got;

	if (!log)
		return -1;
	while ((got = joblog_next(log, &entry, e)) > 0 && !(got = check_entry(&entry, s, tasks, &task, e))) {
		taskset_add(&history->ended, entry.seq - 1);
		history->output_bytes += entry.received_bytes;
		if (entry.status || entry.signal)
			*failed_bytes += entry.received_bytes;
		else
			taskset_add(&history->succeeded, entry.seq - 1);
	}
	history->log_bytes = joblog_offset(log);
	joblog_close(log);
	made_task_free(&task);
	claim_release(s->joblog);
	return got;
}

static int recover_from_log(struct history *history, const struct settings *s, struct tasks *tasks, struct error *e)
{
	bool may_prune = !s->dry_run && !output_is_stdout(s->output);
	uint64_t failed_bytes = 0;

	if (may_prune && prune_finish(s->joblog, s->output, e))
		return -1;
	if (read_log(history, s, tasks, &failed_bytes, e))
		return -1;
	if (!may_prune || !s->resume_failed || !failed_bytes || !file_size(s->output))
		return 0;
	if (prune_failures(s->joblog, s->output, s->collect, e))
		return -1;
	history->output_bytes = file_size(s->output);
	history->log_bytes = file_size(s->joblog);
	return 0;
}

static int unpack_checkpoint(struct history *history, const struct buffer *payload, const char *path, struct error *e)
{
	struct unpack from = unpack_start(payload->data, payload->size);

	if (unpack_u64(&from) != history->fingerprint)
		return error_set(
			e, "%s: this checkpoint is of another command or other inputs, or was made with other options",
			path);
	history->output_bytes = unpack_u64(&from);
	history->log_bytes = unpack_u64(&from);
	taskset_unpack(&history->ended, &from);
	taskset_unpack(&history->succeeded, &from);
	return from.failed ? error_set(e, "%s: the checkpoint is incomplete", path) : 0;
}

static int recover_from_checkpoint(struct history *history, const char *path, struct error *e)
{
	struct input *input = input_open(path, e);
	struct record record = { 0 };
	bool failed = !input || record_read(input, &record, e) < 0 ||
		      record_expect(input, &record, CHECKPOINT_NAME, CHECKPOINT_VERSION, e) ||
		      unpack_checkpoint(history, &record.payload, path, e);

	input_close(input);
	buffer_free(&record.payload);
	claim_release(path);
	return failed ? -1 : 0;
}

int history_recover(struct history *history, const struct settings *s, struct tasks *tasks, struct error *e)
{
	struct history saved = { .fingerprint = s->checkpoint ? tasks_fingerprint(tasks) : 0 };

	if (file_size(s->checkpoint) && recover_from_checkpoint(&saved, s->checkpoint, e))
		return -1;
	if (s->resume && file_size(s->joblog)) {
		/* The log is the later of the two. */
		history->fingerprint = saved.fingerprint;
		history_free(&saved);
		return recover_from_log(history, s, tasks, e);
	}
	*history = saved;
	if (s->append_log)
		history->log_bytes = file_size(s->joblog);
	return 0;
}

int history_save(struct history *history, const char *path, struct error *e)
{
	struct output *output = output_open(path, OUTPUT_BINARY, e);
	struct buffer payload = { 0 };

	if (!output)
		return -1;
	pack_u64(&payload, history->fingerprint);
	pack_u64(&payload, history->output_bytes);
	pack_u64(&payload, history->log_bytes);
	taskset_pack(&history->ended, &payload);
	taskset_pack(&history->succeeded, &payload);
	record_write(output->file, CHECKPOINT_NAME, CHECKPOINT_VERSION, payload.data, payload.size);
	buffer_free(&payload);

	int status = output_commit(output, e);

	claim_release(path);
	return status;
}

void history_free(struct history *history)
{
	taskset_free(&history->ended);
	taskset_free(&history->succeeded);
}
