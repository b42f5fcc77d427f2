#include "scan/ledger.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

void ledger_free(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->outcomes.count; i++) {
		struct outcome *outcome = ledger->outcomes.items[i];

		ranking_free(&outcome->least);
		ranking_free(&outcome->greatest);
		free(outcome->coverage.spans.items);
		free(outcome);
	}
	free(ledger->outcomes.items);
	map_free(&ledger->orders);
}

struct outcome *ledger_outcome(struct ledger *ledger, const struct question *question, int order)
{
	size_t number = map_add(&ledger->orders, &order, sizeof order);

	if (number == ledger->outcomes.count) {
		struct outcome *outcome = NEW(struct outcome, 1);

		outcome->order = order;
		outcome->least = (struct ranking){ question->top, .keeps_all = question->report == REPORT_LIST };
		outcome->greatest.most_rows = 1;
		PUSH(&ledger->outcomes, outcome);
	}
	return ledger->outcomes.items[number];
}

void ledger_pack(const struct ledger *ledger, struct buffer *out)
{
	for (size_t i = 0; i < ledger->outcomes.count; i++) {
		const struct outcome *outcome = ledger->outcomes.items[i];

		pack_varint(out, outcome->order);
		pack_varint(out, outcome->scanned);
		ranking_pack(&outcome->least, out);
		ranking_pack(&outcome->greatest, out);
		pack_real(out, outcome->sum.high);
		pack_real(out, outcome->sum.low);
		for (int t = 0; t < THRESHOLDS_MAX; t++)
			pack_varint(out, outcome->below[t]);
	}
}

void ledger_add_packed(struct ledger *ledger, const struct question *question, const struct buffer *packed)
{
	for (struct unpack in = unpack_start(packed->data, packed->size); in.at < in.end;) {
		struct outcome *outcome = ledger_outcome(ledger, question, unpack_varint(&in));
		struct exact sum = { 0 };

		outcome->scanned += unpack_varint(&in);
		ranking_add_packed(&outcome->least, &in);
		ranking_add_packed(&outcome->greatest, &in);
		sum.high = unpack_real(&in);
		sum.low = unpack_real(&in);
		outcome->sum = exact_sum(outcome->sum, sum);
		for (int t = 0; t < THRESHOLDS_MAX; t++)
			outcome->below[t] += unpack_varint(&in);
	}
}

int thresholds_parse(const char *text, struct question *question, struct error *e)
{
	question->threshold_count =
		strcmp(text, "none") ? parse_reals(text, ',', question->thresholds, THRESHOLDS_MAX) : 0;
	if (question->threshold_count < 0)
		return error_set(e, "thresholds are up to %d numbers with commas between; not \"%s\"", THRESHOLDS_MAX,
				 text);
	return 0;
}

void thresholds_put(const struct question *question, struct buffer *out)
{
	char number[NUMBER_TEXT_SIZE];

	for (int t = 0; t < question->threshold_count; t++)
		buffer_printf(out, "%s%s", t ? "," : "", format_real(number, question->thresholds[t]));
	if (!question->threshold_count)
		buffer_puts(out, "none");
}
