#include "ledger/ledger.h"
#include "base/progress.h"
#include "par/ranks.h"
#include "task/joblog.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void ledger_start_clock(struct ledger *ledger)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	ledger->start_s = now.tv_sec + now.tv_nsec * 1e-9;
}

int ledger_open(struct ledger *ledger, uint64_t total, int lane_count, struct error *e)
{
	const struct settings *s = ledger->books.settings;
	struct history *history = &ledger->books.history;

	if (books_open(&ledger->books, e))
		return -1;
	/* --resume forgets earlier failures, as GNU parallel does; a checkpoint alone carries the same run on. */
	if (!s->resume)
		ledger->tally.failed_before = taskset_count(&history->ended) - taskset_count(&history->succeeded);
	ledger->tally.total = total;
	ledger->end_offset = history->output_bytes;
	buffer_puts(&ledger->columns, ledger->books.header.size ? ledger->books.header.data : "");
	buffer_clear(&ledger->promised_log);
	ledger->prints_to_terminal = output_is_stdout(s->output) && isatty(STDOUT_FILENO);
	ledger->writes_asked = NEW(uint64_t, rank_count());
	ledger->writes_made = NEW(uint64_t, rank_count());
	ledger_start_clock(ledger);
	account_start(&ledger->account, lane_count, s->timeline);
	if (!s->ungroup || s->bar)
		progress_start("tasks", (double)total);
	if (s->bar)
		progress_force();
	return 0;
}

void ledger_print(struct ledger *ledger, int stream, const char *bytes, size_t size)
{
	FILE *output = ledger->books.output->file;

	if (!size)
		return;
	if (stream == 2 || ledger->prints_to_terminal)
		progress_erase();
	if (stream == 2)
		fflush(output);
	fwrite_unlocked(bytes, 1, size, stream == 2 ? stderr : output);
	ledger->books.unflushed = true;
}

static void format_entry(const struct ledger *ledger, const struct report *report, struct buffer *to)
{
	const struct task_result *result = &report->result;
	struct joblog_entry entry = { result->id,      report->host,       result->start_s,
				      result->seconds, report->sent_bytes, report->out_bytes,
				      result->status,  result->signal,     report->command };

	if (ledger->books.log)
		joblog_format(&entry, to);
}

static int put_header(struct ledger *ledger, struct error *e)
{
	const struct buffer *columns = &ledger->columns;

	buffer_append(&ledger->books.header, columns->data, columns->size);
	ledger->end_offset += columns->size;
	if (ledger->write_at)
		return ledger->write_at(ledger->context, 0, columns->data, columns->size, e);
	ledger_print(ledger, 1, columns->data, columns->size);
	return 0;
}

/* Enter the tasks at the front whose output has been written. */
static void enter_kept_promises(struct ledger *ledger)
{
	size_t kept = 0, log_bytes = 0;

	for (; kept < ledger->promises.count; kept++) {
		const struct promise *p = &ledger->promises.items[kept];

		if (ledger->writes_made[p->rank] < p->writes)
			break;
		books_enter(&ledger->books, p->task, p->failed, p->out_bytes, ledger->promised_log.data + log_bytes,
			    p->log_bytes);
		log_bytes += p->log_bytes;
	}
	if (!kept)
		return;
	ledger->entered += kept;
	ledger->promises.count -= kept;
	memmove(ledger->promises.items, ledger->promises.items + kept, ledger->promises.count * sizeof(struct promise));
	ledger->promised_log.size -= log_bytes;
	memmove(ledger->promised_log.data, ledger->promised_log.data + log_bytes, ledger->promised_log.size);
}

void ledger_confirm(struct ledger *ledger, int rank, uint64_t count)
{
	ledger->writes_made[rank] += count;
	enter_kept_promises(ledger);
}

static void place(struct ledger *ledger, const struct report *report, uint64_t offset)
{
	if (!report->parcel)
		return;
	ledger->place(ledger->context, report->result.rank, report->parcel, offset);
	ledger->writes_asked[report->result.rank]++;
}

static int release(struct ledger *ledger, struct report *report, struct error *e)
{
	const struct task_result *result = &report->result;
	size_t log_start = ledger->promised_log.size;
	bool heads_table = *report->header && !ledger->books.header.size;

	if (heads_table && put_header(ledger, e))
		return -1;
	place(ledger, report, report->out_bytes ? ledger->end_offset : NOWHERE);
	ledger->end_offset += report->out_bytes;
	ledger_print(ledger, 1, result->out.bytes, result->out.size);
	ledger_print(ledger, 2, result->err.bytes, result->err.size);
	if (result->timed_out)
		cli_note("task %llu timed out: %s", (unsigned long long)result->id, report->command);
	report->out_bytes += heads_table ? ledger->columns.size : 0;
	format_entry(ledger, report, &ledger->promised_log);
	PUSH(&ledger->promises,
	     (struct promise){ result->id - 1, report->out_bytes, ledger->promised_log.size - log_start, result->rank,
			       ledger->writes_asked[result->rank], task_failed(result) });
	enter_kept_promises(ledger);
	return 0;
}

static int take_early(struct ledger *ledger, bool print, struct error *e)
{
	buffer_clear(&ledger->scratch);
	if (shelf_take(&ledger->shelf, heap_pop(&ledger->early).id, &ledger->scratch, e))
		return -1;

	struct unpack packed = unpack_start(ledger->scratch.data, ledger->scratch.size);
	struct report report = report_unpack(&packed);

	if (print)
		return release(ledger, &report, e);
	place(ledger, &report, NOWHERE);
	return 0;
}

static bool is_next_early(const struct ledger *ledger)
{
	return ledger->early.count && ledger->early.items[0].key == (double)ledger->next_position;
}

static int release_in_order(struct ledger *ledger, struct report *report, struct error *e)
{
	if (report->position != ledger->next_position) {
		buffer_clear(&ledger->scratch);
		report_pack(report, &ledger->scratch);

		uint64_t handle = shelf_put(&ledger->shelf, ledger->scratch.data, ledger->scratch.size, e);

		if (handle)
			heap_push(&ledger->early, (double)report->position, handle);
		return handle ? 0 : -1;
	}

	int status = release(ledger, report, e);

	for (ledger->next_position++; !status && is_next_early(ledger); ledger->next_position++)
		status = take_early(ledger, true, e);
	return status;
}

static void check_columns(struct ledger *ledger, struct report *report)
{
	const char *header = report->header, *wanted = ledger->columns.data;

	if (!ledger->columns.size) {
		buffer_puts(&ledger->columns, header);
	} else if (*header && strcmp(header, wanted)) {
		cli_note("task %llu is left out, and counts as failed: its columns are \"%.*s\", and not \"%.*s\"",
			 (unsigned long long)report->result.id, (int)strcspn(header, "\n"), header,
			 (int)strcspn(wanted, "\n"), wanted);
		report->result.status = 1;
		report->result.out.size = report->out_bytes = 0;
	}
}

int ledger_accept(struct ledger *ledger, struct report *report, struct error *e)
{
	const struct settings *s = ledger->books.settings;
	const struct task_result *result = &report->result;

	if (s->collect)
		check_columns(ledger, report);
	ledger->longest_s = fmax(ledger->longest_s, result->seconds);
	account_add(&ledger->account, report->lane, report->stolen, result->start_s - ledger->start_s, result->seconds);
	if (s->keep_order ? release_in_order(ledger, report, e) : release(ledger, report, e))
		return -1;
	tally_add(&ledger->tally, &s->halt, report);
	progress_add(1);
	return 0;
}

int ledger_clear_early(struct ledger *ledger, bool print, struct error *e)
{
	while (ledger->early.count)
		if (take_early(ledger, print, e))
			return -1;
	return 0;
}

int ledger_close(struct ledger *ledger, bool complete, struct error *e)
{
	const char *timeline = ledger->books.settings->timeline;

	progress_end();
	if (books_close(&ledger->books, complete, e) ||
	    (timeline && account_draw(&ledger->account, "stealrun", timeline, e)))
		return -1;
	stats_work((double)ledger->tally.ended, "tasks");
	if (cli_stats)
		account_print(&ledger->account);
	account_free(&ledger->account);
	heap_free(&ledger->early);
	shelf_free(&ledger->shelf);
	buffer_free(&ledger->scratch);
	buffer_free(&ledger->columns);
	buffer_free(&ledger->promised_log);
	free(ledger->promises.items);
	free(ledger->writes_asked);
	free(ledger->writes_made);
	return 0;
}
