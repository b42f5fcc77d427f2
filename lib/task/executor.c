#include "task/backend.h"
#include <math.h>

int executor_dismiss_workers(struct executor *executor, struct error *e)
{
	return executor->backend->dismiss_workers(executor, e);
}

void executor_close(struct executor *executor)
{
	if (executor)
		executor->backend->close(executor);
}

int executor_slots(const struct executor *executor)
{
	return executor->slots;
}

int executor_pending(const struct executor *executor)
{
	return executor->pending;
}

int executor_room(const struct executor *executor)
{
	int room = executor->backend->capacity(executor) - executor->pending;

	return room > 0 ? room : 0;
}

int executor_submit(struct executor *executor, const struct task *task, struct error *e)
{
	if (executor->backend->submit(executor, task, e))
		return -1;
	executor->pending++;
	return 0;
}

int executor_wait(struct executor *executor, double timeout_s, struct task_result *result, struct error *e)
{
	int got = executor->backend->wait(executor, fmin(timeout_s, LONGEST_WAIT_S), result, e);

	executor->pending -= got > 0;
	return got;
}

void executor_watch(struct executor *executor, int fd)
{
	executor->watched_fd = fd;
}
