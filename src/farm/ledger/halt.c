#include "ledger/halt.h"

enum { MOST_COUNTED = 100, FIRST_SIGNAL_STATUS = 128 };

static int counted(uint64_t failures)
{
	return failures > MOST_COUNTED ? MOST_COUNTED + 1 : (int)failures;
}

static int halt_status(const struct tally *tally, const struct halt_rule *rule, const struct task_result *last)
{
	if (rule->event == HALT_ON_SUCCESS)
		return 0;
	if (rule->in_percent)
		return (int)ceil(100.0 * tally->failed / tally->total);
	if (rule->amount > 1)
		return counted(tally->failed);
	return last->signal ? FIRST_SIGNAL_STATUS + last->signal : last->status;
}

void tally_add(struct tally *tally, const struct halt_rule *rule, const struct report *report)
{
	static const char *const outcomes[] = { "failed", "succeeded", "ended" };

	tally->ended++;
	tally->failed += task_failed(&report->result);
	if (rule->when == HALT_NEVER || tally->halted)
		return;

	uint64_t counts[] = { tally->failed, tally->ended - tally->failed, tally->ended };

	if (counts[rule->event] < (rule->in_percent ? rule->amount * tally->total / 100 : rule->amount))
		return;
	tally->halted = true;
	tally->halt_status = halt_status(tally, rule, &report->result);
	cli_note("halting, as this task %s: %s", outcomes[rule->event], report->command);
}

int tally_exit_status(const struct tally *tally)
{
	return tally->halted ? tally->halt_status : counted(tally->failed + tally->failed_before);
}
