#include "ledger/report.h"
#include "task/wire.h"

void report_pack(const struct report *report, struct buffer *to)
{
	wire_put_result(to, &report->result);
	pack_varint(to, report->position);
	pack_varint(to, (uint64_t)report->lane << 1 | report->stolen);
	pack_text(to, report->host);
	pack_text(to, report->command);
	pack_varint(to, report->sent_bytes);
	pack_varint(to, report->out_bytes);
	pack_text(to, report->header);
	pack_varint(to, report->parcel);
}

struct report report_unpack(struct unpack *from)
{
	struct report report = { .result = wire_get_result(from) };

	report.position = unpack_varint(from);

	uint64_t lane_and_theft = unpack_varint(from);

	report.lane = (int)(lane_and_theft >> 1);
	report.stolen = lane_and_theft & 1;
	report.host = unpack_text(from);
	report.command = unpack_text(from);
	report.sent_bytes = unpack_varint(from);
	report.out_bytes = unpack_varint(from);
	report.header = unpack_text(from);
	report.parcel = unpack_varint(from);
	return report;
}
