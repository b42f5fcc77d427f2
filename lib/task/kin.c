#include "task/kin.h"
#include "task/process.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void kin_add(struct kin *kin, struct lineage lineage)
{
	if (lineage.group)
		PUSH(&kin->groups, lineage.group);
	if (lineage.pipe)
		PUSH(&kin->pipes, lineage.pipe);
}

static bool has_group(const struct kin *kin, pid_t group)
{
	for (size_t i = 0; i < kin->groups.count; i++)
		if (kin->groups.items[i] == group)
			return true;
	return false;
}

static bool writes_to_pipe(const struct kin *kin, pid_t pid, const char *stream)
{
	char target[64];
	unsigned long long pipe;

	if (!kin->pipes.count || !process_read_link(pid, stream, target, sizeof target) ||
	    sscanf(target, "pipe:[%llu]", &pipe) != 1)
		return false;
	for (size_t i = 0; i < kin->pipes.count; i++)
		if (kin->pipes.items[i] == pipe)
			return true;
	return false;
}

static int by_pid(const void *a, const void *b)
{
	return ((const struct process *)a)->pid - ((const struct process *)b)->pid;
}

static bool adopt_group(struct kin *kin, pid_t group)
{
	if (group <= 1 || group == getpgrp() || has_group(kin, group))
		return false;
	PUSH(&kin->groups, group);
	return true;
}

/* Add the groups of all descendants, and of orphans that still hold a task's pipe.  Returns all processes. */
static struct process *gather(struct kin *kin, size_t *count)
{
	struct process *all = process_list(count);

	if (!all)
		return NULL;
	qsort(all, *count, sizeof *all, by_pid);
	for (size_t i = 0; i < *count; i++)
		if (writes_to_pipe(kin, all[i].pid, "fd/1"))
			adopt_group(kin, all[i].group);
	for (bool grown = true; grown;) {
		grown = false;
		for (size_t i = 0; i < *count; i++) {
			const struct process *parent =
				bsearch(&(struct process){ .pid = all[i].parent }, all, *count, sizeof *all, by_pid);

			if (parent && parent->group != all[i].group && has_group(kin, parent->group))
				grown |= adopt_group(kin, all[i].group);
		}
	}
	return all;
}

void kin_signal(struct kin *kin, int signal)
{
	size_t count;

	if (kin->groups.count || kin->pipes.count)
		free(gather(kin, &count));
	for (size_t i = 0; i < kin->groups.count; i++)
		kill(-kin->groups.items[i], signal);
}

bool kin_alive(const struct kin *kin)
{
	for (size_t i = 0; i < kin->groups.count; i++)
		if (!kill(-kin->groups.items[i], 0))
			return true;
	return false;
}

bool kin_await_input(struct kin *kin)
{
	size_t count;
	struct process *all = gather(kin, &count);
	bool await = all;

	for (size_t i = 0; await && i < count; i++)
		await = !has_group(kin, all[i].group) || process_awaits_input(all[i].pid);
	free(all);
	return await;
}

void kin_free(struct kin *kin)
{
	free(kin->groups.items);
	free(kin->pipes.items);
	*kin = (struct kin){ 0 };
}
