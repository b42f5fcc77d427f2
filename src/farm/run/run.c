#include "run/run.h"
#include "base/progress.h"
#include "par/hosts.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "task/shell.h"
#include <stdlib.h>

static int open_tasks(struct run *run, struct error *e)
{
	const struct settings *s = run->settings;
	bool needs_total = s->bar || s->halt.in_percent || s->plan;
	int64_t slots = s->slots ? s->slots : threads_cpu_count();

	ranks_reduce_integers(&slots, 1, RANKS_SUM);
	run->tasks = tasks_open(s, rank_count() == 1 && !needs_total && !s->resume && !s->checkpoint, (int)slots, e);
	if (ranks_agree(run->tasks ? 0 : -1, e))
		return -1;

	/* Every rank reads the inputs for itself, so they must be files that do not change meanwhile. */
	int64_t count = (int64_t)tasks_count(run->tasks), bounds[] = { count, -count };

	ranks_reduce_integers(bounds, 2, RANKS_MAX);
	return bounds[0] == -bounds[1]
		       ? 0
		       : error_set(e, "the ranks read different inputs; give them all the same plain files");
}

/* The first rank reads what was done, and tells the others. */
static int find_remainder(struct run *run, struct error *e)
{
	struct history *history = &run->ledger.books.history;
	struct buffer packed = { 0 };

	if (ranks_agree(rank_self() ? 0 : history_recover(history, run->settings, run->tasks, e), e))
		return -1;
	taskset_pack(run->settings->resume_failed ? &history->succeeded : &history->ended, &packed);

	size_t size = packed.size;

	ranks_broadcast(&size, sizeof size, 0);
	buffer_room(&packed, size);
	ranks_broadcast(packed.data, size, 0);

	struct unpack from = unpack_start(packed.data, size);

	remainder_make(&run->remainder, &from);
	buffer_free(&packed);
	return 0;
}

static uint64_t remaining_count(const struct run *run)
{
	return remainder_position(&run->remainder, tasks_count(run->tasks));
}

static int print_commands(struct run *run, struct error *e)
{
	const struct settings *s = run->settings;
	int slots = s->slots ? s->slots : threads_cpu_count(), status;
	struct presenter presenter;
	struct made_task task = { 0 };

	if (presenter_start(&presenter, s, run->tasks, e))
		return -1;
	for (uint64_t position = 0; !(status = tasks_read(run->tasks, position, true, e)) &&
				    position < remaining_count(run) && !ferror(stdout);
	     position++) {
		tasks_make(run->tasks, remainder_task(&run->remainder, position), (int)(position % slots) + 1, &task);

		struct task_output line = present_command(&presenter, &task.values, task.command.data);

		fwrite(line.bytes, 1, line.size, stdout);
	}
	made_task_free(&task);
	presenter_free(&presenter);
	return status;
}

/* A few tasks get few slots, and so more threads each. */
static int slots_wanted(const struct run *run)
{
	const struct settings *s = run->settings;
	uint64_t slots = s->slots ? s->slots : threads_cpu_count(), count = remaining_count(run);

	if (s->gpus || relay_chosen(&s->relay) || rank_count() > 1 || !tasks_all_known(run->tasks) || count >= slots)
		return s->slots;
	return count ? (int)count : 1;
}

static int open_crew_and_ledger(struct run *run, struct error *e)
{
	struct crew *crew = &run->crew;

	*crew = (struct crew){
		.settings = run->settings, .tasks = run->tasks, .remainder = &run->remainder, .ledger = &run->ledger
	};
	hosts_survey();
	if (shell_agree(e) || ranks_agree(crew_open(crew, slots_wanted(run), e), e))
		return -1;

	int *slots = NEW(int, rank_count()), lane_count = 0;
	uint64_t total = tasks_all_known(run->tasks) ? remaining_count(run) : 0;

	ranks_allgather(&(int){ executor_slots(crew->executor) }, sizeof *slots, slots);
	for (int rank = 0; rank < rank_count(); lane_count += slots[rank++])
		if (rank == rank_self())
			crew->first_lane = lane_count;
	free(slots);
	return ranks_agree(rank_self() ? 0 : ledger_open(&run->ledger, total, lane_count, e), e);
}

static int conclude(struct run *run, struct error *e)
{
	bool complete = tasks_all_known(run->tasks) && run->ledger.entered == remaining_count(run);
	int status = stopping_exit_status(run->stop, &run->ledger, complete);

	return ledger_close(&run->ledger, complete || run->ledger.tally.halted, e) ? -1 : status;
}

static int execute(struct run *run, struct error *e)
{
	if (ranks_agree(shares_choose(&run->shares, run->settings, tasks_count(run->tasks), &run->remainder,
				      rank_count(), e),
			e))
		return -1;
	stopping_catch_signals();

	int status = open_crew_and_ledger(run, e) ? -1 : rank_count() > 1 ? run_together(run, e) : run_alone(run, e);

	if (!status)
		status = ranks_agree(stop_kills(run->stop) ? 0 : executor_dismiss_workers(run->crew.executor, e), e);
	crew_close(&run->crew);
	shares_free(&run->shares);
	if (!status && !rank_self())
		status = conclude(run, e);
	if (status < 0 || !run->has_bad_input)
		return status;
	*e = run->bad_input;
	return -1;
}

int run_tasks(const struct settings *settings, struct error *e)
{
	struct run run = { .settings = settings, .start_s = clock_s(), .ledger.books.settings = settings };

	if (open_tasks(&run, e) || find_remainder(&run, e))
		return -1;

	int status = !settings->dry_run ? execute(&run, e) : rank_self() ? 0 : print_commands(&run, e);

	remainder_free(&run.remainder);
	tasks_close(run.tasks);
	return status;
}
