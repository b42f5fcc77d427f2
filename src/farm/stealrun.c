#include "base/duration.h"
#include "par/ranks.h"
#include "run/run.h"
#include "steal/simulate.h"
#include "task/sweep.h"
#include <signal.h>

static struct settings s = { .delimiter = "\n",
			     .delimiter_size = 1,
			     .trim = -1,
			     .seed = 1,
			     .rows_per_task = -1,
			     .block_bytes = 1 << 20,
			     .tries = 1,
			     .policy = -1,
			     .latency_s = 1e-3 };
static bool ignored;

static int refuse(void *unused, const char *value, struct error *e)
{
	(void)unused, (void)value;
	return error_set(e, "this option of GNU parallel's is not supported; stealrun(1) names what to use instead");
}

static const struct opt options[] = {
	OPT_SWEEP(&s.sweep),
	OPT_TEXT(0, "table", "FILE", &s.table, "Take a task from each row; {NAME} is the cell in that column."),
	OPT_INTEGER(0, "sample", "N", &s.samples, 1, INT64_MAX, "Run a Latin hypercube of N of the sweep's points."),
	OPT_SEED(&s.seed),
	OPT_CALL('a', "arg-file|argfile", "FILE", read_argument_file, &s, "Read values from FILE, as :::: does."),
	OPT_FLAG(0, "link|xapply", &s.link,
		 "Pair the sources' values instead of combining them; short ones wrap round."),
	OPT_CALL('0', "null", NULL, read_null, &s, "Values end with NUL."),
	OPT_CALL('d', "delimiter", "TEXT", read_delimiter, &s, "Values end with TEXT, which may hold escapes as in C."),
	OPT_TEXT('E', "eof", "VALUE", &s.end_value, "Read no further than this value."),
	OPT_FLAG('r', "no-run-if-empty", &s.skip_empty, "Drop blank values."),
	OPT_TEXT('C', "colsep|col-sep", "REGEX", &s.colsep,
		 "Split each value into trimmed columns: {1}, {2} and so on."),
	OPT_CALL(0, "trim", "n|l|r|lr", read_trim, &s, "Cut white space off no end, the left, the right or both."),
	OPT_CALL(0, "header", ":", read_header, &s,
		 "A source's first line names it; with --pipe, it starts every block."),
	OPT_INTEGER('n', "max-args|maxargs", "N", &s.rows_per_task, 0, INT32_MAX,
		    "Give each task N values, or with --pipe N lines."),
	OPT_INTEGER('N', "max-replace-args", "N", &s.rows_per_task, 0, INT32_MAX, "The same."),
	OPT_FLAG('m', "xargs", &s.fill, "Give each task many values, spread over the slots."),
	OPT_FLAG('X', "context-replace", &s.fill_repeating, "The same, and repeat the word around {} for each."),
	OPT_FLAG(0, "pipe|spreadstdin|pipepart|pipe-part", &s.pipe,
		 "Cut the input into blocks, each the stdin of a task."),
	OPT_CALL(0, "block|block-size|blocksize", "BYTES", read_size, &s.block_bytes,
		 "The size of a block (default: 1M)."),

	OPT_TEXT('I', "replace", "TEXT", &s.marker, "Use TEXT in place of {}."),
	OPT_FLAG(0, "plus", &s.plus, "Also replace {##}, {..}, {+.} and {+/}."),
	OPT_FLAG('q', "quote", &s.quote_words, "The command is a program and its arguments, and not shell text."),
	OPT_FLAG(0, "worker", &s.worker, "Start the command once in each slot, and send it a line for each task."),
	OPT_FLAG(0, "dry-run|dryrun", &s.dry_run, "Print the commands, and run none."),

	OPT_CALL('j', "jobs", "N", read_slots, &s,
		 "Slots on each rank: N, +N, -N or N% of its CPUs (default: 100%); 0 is 256."),
	OPT_CALL('P', "max-procs", "N", read_slots, &s, NULL),
	OPT_FLAG(0, "gpus", &s.gpus,
		 "Give each slot a GPU of its own; by default there are then as many slots as GPUs."),
	OPT_RELAY(&s.relay),
	OPT_FLAG(0, "centralised|centralized", &s.relay.centralised,
		 "With --ring: send results here only, and end the run when we end."),
	OPT_INTEGER(0, "retries", "N", &s.tries, 0, INT32_MAX, "Try a failing task N times in all."),
	OPT_CALL(0, "timeout", "TIME", read_duration, &s.timeout_s, "Kill a task after TIME: seconds, or as in 1h30m."),
	OPT_CALL(0, "deadline", "TIME", read_duration, &s.deadline_s,
		 "End within TIME: start no task that might not finish."),
	OPT_CALL(0, "halt|halt-on-error", "RULE", read_halt_rule, &s.halt,
		 "Stop early: now or soon, then fail, success or done, as in now,fail=1 or soon,fail=20%."),

	OPT_OUTPUT(&s.output),
	OPT_FLAG('k', "keep-order|keeporder", &s.keep_order, "Print in the order of the input."),
	OPT_FLAG(0, "collect", &s.collect,
		 "Join the tables that tasks print, with each task's values before its rows."),
	OPT_FLAG(0, "tag", &s.tag, "Put the values and a TAB before each line."),
	OPT_TEXT(0, "tagstring|tag-string", "TEXT", &s.tag_template,
		 "The same with TEXT, which may hold replacement strings."),
	OPT_FLAG('v', "show-commands", &s.verbose, "Print each command before its output."),
	OPT_FLAG('u', "ungroup", &s.ungroup, "Let tasks print directly."),
	OPT_FLAG(0, "line-buffer|linebuffer|line-buffered|lb", &s.line_buffer, "Print whole lines as they come."),
	OPT_TEXT(0, "results|result|res", "DIR", &s.results,
		 "Save each task's output under DIR instead of printing it."),
	OPT_FLAG(0, "bar|eta|progress", &s.bar,
		 "Show the share done and the time left, even if stderr is no terminal."),
	OPT_TEXT(0, "timeline", "FILE", &s.timeline, "Draw what each slot did, as SVG."),

	OPT_TEXT(0, "joblog|jl", "FILE", &s.joblog, "Log each task as it ends; +FILE appends."),
	OPT_FLAG(0, "resume", &s.resume, "Skip the tasks that are in the log."),
	OPT_FLAG(0, "resume-failed", &s.resume_failed, "Skip only those that succeeded."),
	OPT_CHECKPOINT(&s.checkpoint),

	OPT_CHOICE(0, "steal", STEAL_POLICY_NAMES, &s.policy,
		   "How a rank picks others to take tasks from (default: random)."),
	OPT_TEXT(0, "plan", "MAP", &s.plan, "Start from the shares in a chunk map."),
	OPT_INTEGER(0, "simulate", "RANKS", &s.simulated_ranks, 1, 1 << 20,
		    "Replay the job log's times on so many ranks, with -j slots each."),
	OPT_REAL(0, "latency", "s", &s.latency_s, 0, 60, "What one attempt to steal takes in the simulation."),

	OPT_FLAG(0, "will-cite|no-notice|group|gnu", &ignored, NULL),
	OPT_CALL(
		0,
		"arg-file-sep|arg-sep|basefile|bin|block-timeout|cat|cleanup|color|compress|csv|ctag|delay|embed|env|fifo|"
		"files|filter|filter-hosts|group-by|interactive|latest-line|limit|load|max-chars|max-lines|memfree|"
		"memsuspend|nice|nonall|noswap|onall|open-tty|process-slot-var|profile|recend|recstart|regexp|"
		"retry-failed|return|round-robin|rpl|semaphore|shard|shebang|shellquote|shuf|skip-first-line|slf|sql|ssh|"
		"sshlogin|sshloginfile|tee|template|termseq|tmpdir|tmux|transfer|transferfile|trc|tty|verbose|wd|workdir",
		"", refuse, NULL, NULL),
	{ 0 },
};

int main(int argc, char **argv)
{
	const struct cli cli = { "run a command for many values, on all cores or all ranks",
				 "[command] [::: value ... | :::: file ...] ...",
				 options,
				 .max_operands = -1,
				 .operands_end_options = true,
				 .error_status = STATUS_ERROR };
	struct error e;

	ranks_start(&argc, &argv);
	if (settings_complete(&s, cli_parse(&cli, argc, argv), &e))
		cli_usage("%s", e.text);

	int status = !s.simulated_ranks ? run_tasks(&s, &e) : rank_self() ? 0 : simulate(&s, &e);

	if (status < 0)
		cli_die(&e);
	status = cli_finish_with(status);
	/* A shell loop ends at Ctrl-C only if its command died of it. */
	if (stopping_by_signal() == STOP_INTERRUPTED && rank_count() == 1)
		raise(SIGINT);
	return status;
}
