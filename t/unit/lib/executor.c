/* The executor as a caller sees it, on however many ranks this is started. */
#include "task/executor.h"
#include "base/cli.h"
#include "par/ranks.h"
#include "tap.h"
#include <signal.h>
#include <string.h>

static struct error e;

static struct task_result next_result(struct executor *executor)
{
	struct task_result result;
	int got;

	while (!(got = executor_wait(executor, INFINITY, &result, &e)))
		continue;
	if (got < 0)
		cli_die(&e);
	return result;
}

static struct task_result run(struct executor *executor, struct task task)
{
	if (executor_submit(executor, &task, &e))
		cli_die(&e);
	return next_result(executor);
}

static void check_commands(struct executor *executor)
{
	struct task_result result =
		run(executor, (struct task){ .id = 7, .command = "echo $PARALLEL_SEQ; echo no >&2; exit 3" });

	CHECK(result.id == 7 && result.status == 3 && !strcmp(result.out.bytes, "7\n"));
	CHECK(!strcmp(result.err.bytes, "no\n"));
	result = run(executor, (struct task){ .command = "/bin/pwd && printenv PWD", .directory = "/" });
	CHECK(!strcmp(result.out.bytes, "/\n/\n"));
	result = run(executor, (struct task){ .command = "/bin/pwd", .directory = "no-such-folder" });
	CHECK(result.status == 126 && strstr(result.err.bytes, "no-such-folder"));
	result = run(executor, (struct task){ .command = "tr a b | tr x y", .input = "xa\n", .input_size = 3 });
	CHECK(!strcmp(result.out.bytes, "yb\n"));
	result = run(executor, (struct task){ .command = "head -c 9000000 /dev/zero" });
	CHECK(result.out.size == 9000000 && !result.out.bytes[result.out.size]);
}

static void check_timeout(struct executor *executor)
{
	struct task_result result = run(executor, (struct task){ .command = "sleep 30" });

	CHECK(result.timed_out && result.status == -1 && result.signal == SIGTERM);
}

static void check_workers(struct executor *executor)
{
	static const char *const requests[] = { "a\t1", "b\t2", "c\t3" };
	int submitted = 0, right = 0, rank_sum = 0, count = 10 * executor_slots(executor);

	for (int returned = 0; returned < count; returned++) {
		for (; submitted < count && executor_room(executor); submitted++) {
			const char *const *request = &requests[submitted % 3];
			struct task task = { .context = (void *)request, .input = *request, .input_size = 3 };

			executor_submit(executor, &task, &e);
		}

		struct task_result result = next_result(executor);

		right += result.out.size == 8 && !memcmp(result.out.bytes, "x\ty\n", 4) &&
			 !memcmp(result.out.bytes + 4, *(const char *const *)result.context, 3);
		rank_sum += result.rank;
	}
	CHECK(right == count);
	CHECK((rank_sum > 0) == (rank_count() > 1));
	CHECK(!executor_pending(executor));
}

static void with(struct executor_options options, void (*check)(struct executor *))
{
	if (rank_self() > 0) {
		if (executor_serve(&options, &e))
			cli_die(&e);
		return;
	}

	struct executor *executor = executor_open(&options, &e);

	if (!executor)
		cli_die(&e);
	CHECK(executor_slots(executor) == 2 * rank_count());
	check(executor);
	executor_close(executor);
}

int main(int argc, char **argv)
{
	ranks_start(&argc, &argv);
	with((struct executor_options){ .slots = 2 }, check_commands);
	with((struct executor_options){ .slots = 2, .timeout_s = 0.05, .tries = 2 }, check_timeout);
	with((struct executor_options){ .slots = 2, .worker = "cat", .worker_header = "x\ty" }, check_workers);
	return cli_finish_with(rank_self() ? 0 : tap_finish());
}
