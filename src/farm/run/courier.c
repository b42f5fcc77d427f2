#include "run/courier.h"
#include "par/mail.h"
#include "par/ranks.h"
#include <stdlib.h>

#define SEND_INTERVAL_S 4e-3
enum { BATCH_BYTES = 1 << 16, WRITE_BYTES = 1 << 20, MOST_BACKLOG_BYTES = 8 << 20, MOST_MESSAGES_AT_ONCE = 64 };

/* A message's first number. */
enum { REPORTS, WRITTEN, PLEASE_STOP, FINISHED, /* and from the first rank: */ PLACEMENTS, STOP, DISMISSED };

static void send_number(struct courier *courier, int to, int kind, uint64_t number)
{
	buffer_clear(&courier->message);
	pack_varint(&courier->message, kind);
	pack_varint(&courier->message, number);
	mail_send(to, &courier->message);
}

static void tell_others(struct courier *courier, int kind, uint64_t number)
{
	for (int rank = 1; rank < rank_count(); rank++)
		send_number(courier, rank, kind, number);
}

static void place(void *context, int rank, uint64_t parcel, uint64_t offset)
{
	struct courier *courier = context;
	struct buffer *message = &courier->placements[rank];

	if (!message->size) {
		pack_varint(message, PLACEMENTS);
		PUSH(&courier->placed_ranks, rank);
	}
	pack_varint(message, parcel);
	pack_varint(message, offset);
}

static int write_at(void *context, uint64_t offset, const char *bytes, size_t size, struct error *e)
{
	return commonfile_write(((struct courier *)context)->file, offset, bytes, size, e);
}

void courier_start(struct courier *courier, struct ledger *ledger)
{
	*courier = (struct courier){ .ledger = ledger };
	courier->file = commonfile_open(ledger ? books_shared_path(&ledger->books) : NULL);
	if (!ledger || !courier->file)
		return;
	courier->placements = NEW(struct buffer, rank_count());
	ledger->place = place;
	ledger->write_at = write_at;
	ledger->context = courier;
}

int courier_end(struct courier *courier, struct error *e)
{
	mail_close();
	for (int rank = 0; courier->placements && rank < rank_count(); rank++)
		buffer_free(&courier->placements[rank]);
	free(courier->placements);
	free(courier->placed_ranks.items);
	shelf_free(&courier->shelf);
	buffer_free(&courier->reports);
	buffer_free(&courier->message);
	buffer_free(&courier->received);
	buffer_free(&courier->bytes);
	return courier->file ? commonfile_close(courier->file, e) : 0;
}

static void send_reports(struct courier *courier)
{
	if (courier->reports.size)
		mail_send(0, &courier->reports);
	courier->reports.size = 0;
}

int courier_report(struct courier *courier, struct report *report, struct error *e)
{
	struct task_output *out = &report->result.out;

	if (courier->file && out->size) {
		if (!(report->parcel = shelf_put(&courier->shelf, out->bytes, out->size, e)))
			return -1;
		out->size = 0;
	}
	if (courier->ledger)
		return ledger_accept(courier->ledger, report, e);
	if (!courier->reports.size)
		pack_varint(&courier->reports, REPORTS);
	report_pack(report, &courier->reports);
	if (courier->reports.size >= BATCH_BYTES)
		send_reports(courier);
	return 0;
}

void courier_stop(struct courier *courier, enum stop_cause cause)
{
	if (cause <= courier->stop)
		return;
	courier->stop = cause;
	if (courier->ledger)
		tell_others(courier, STOP, cause);
	else
		send_number(courier, 0, PLEASE_STOP, cause);
}

void courier_finish(struct courier *courier)
{
	send_reports(courier);
	send_number(courier, 0, FINISHED, 0);
}

/* Outputs that lie one after another go out in one write. */
static int write_placed(struct courier *courier, struct unpack *placements, struct error *e)
{
	struct buffer *bytes = &courier->bytes;
	uint64_t start = 0, count = 0;

	for (buffer_clear(bytes); placements->at < placements->end; count++) {
		uint64_t parcel = unpack_varint(placements), offset = unpack_varint(placements);

		if (offset != start + bytes->size || bytes->size > WRITE_BYTES) {
			if (write_at(courier, start, bytes->data, bytes->size, e))
				return -1;
			start = offset;
			buffer_clear(bytes);
		}
		if (shelf_take(&courier->shelf, parcel, offset == NOWHERE ? NULL : bytes, e))
			return -1;
	}
	if (write_at(courier, start, bytes->data, bytes->size, e))
		return -1;
	send_number(courier, 0, WRITTEN, count);
	return 0;
}

static int accept_reports(struct ledger *ledger, struct unpack *reports, struct error *e)
{
	while (reports->at < reports->end) {
		struct report report = report_unpack(reports);

		if (ledger_accept(ledger, &report, e))
			return -1;
	}
	return 0;
}

static int handle(struct courier *courier, int from, struct error *e)
{
	struct unpack message = unpack_start(courier->received.data, courier->received.size);
	uint64_t kind = unpack_varint(&message);

	if (kind == REPORTS)
		return accept_reports(courier->ledger, &message, e);
	if (kind == PLACEMENTS)
		return write_placed(courier, &message, e);

	uint64_t number = unpack_varint(&message);

	if (kind == WRITTEN)
		ledger_confirm(courier->ledger, from, number);
	else if (kind == PLEASE_STOP)
		courier_stop(courier, number);
	else if (kind == STOP && number > courier->stop)
		courier->stop = number;
	courier->finished_count += kind == FINISHED;
	courier->dismissed |= kind == DISMISSED;
	return 0;
}

static int tend_ledger(struct courier *courier, struct error *e)
{
	struct ledger *ledger = courier->ledger;
	bool all_reported = courier->finished_count == rank_count();

	if (all_reported && ledger_clear_early(ledger, stopping_prints_early(courier->stop, ledger->books.settings), e))
		return -1;
	for (; courier->placed_ranks.count; courier->placed_ranks.count--) {
		int rank = courier->placed_ranks.items[courier->placed_ranks.count - 1];

		mail_send(rank, &courier->placements[rank]);
		courier->placements[rank].size = 0;
	}
	if (all_reported && !ledger->promises.count) {
		tell_others(courier, DISMISSED, 0);
		courier->dismissed = true;
	}
	return 0;
}

int courier_tend(struct courier *courier, double now_s, double *wait_s, struct error *e)
{
	int from, count = 0;

	if (courier->reports.size && now_s >= courier->send_at_s) {
		send_reports(courier);
		courier->send_at_s = now_s + SEND_INTERVAL_S;
	}
	for (; count < MOST_MESSAGES_AT_ONCE && mail_receive(&courier->received, &from); count++)
		if (handle(courier, from, e))
			return -1;
	*wait_s = count == MOST_MESSAGES_AT_ONCE ? 0 : fmin(*wait_s, mail_pause_s());
	return courier->ledger ? tend_ledger(courier, e) : 0;
}

bool courier_congested(void)
{
	return mail_backlog_bytes() > MOST_BACKLOG_BYTES;
}
