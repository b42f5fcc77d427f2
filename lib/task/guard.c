#include "task/guard.h"
#include "base/child.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct guard *volatile guards;

static void signal_groups(int signal_number)
{
	for (const struct guard *guard = guards; guard; guard = guard->next)
		for (int i = 0; i < guard->count; i++)
			if (guard->watched[i].group)
				kill(-guard->watched[i].group, signal_number);
}

static void suspend_all(int signal_number)
{
	signal_groups(signal_number);
	raise(SIGSTOP);
	signal_groups(SIGCONT);
}

/*
 * A new child holds the lifeline until it has noted its group in the shared table, so none is missed.  With a session
 * and a name of its own, the guard escapes what is aimed at our process group or at the tool's name.
 */
static _Noreturn void keep_watch(const struct guard *guard, int lifeline)
{
	struct kin kin = { 0 };
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "task-guard");
	memset(program_invocation_name, '-', strlen(program_invocation_name));
	dup2(lifeline, 0);
	closefrom(1);
	while (read(0, &byte, 1) < 0 && errno == EINTR)
		continue;
	for (int i = 0; i < guard->count; i++)
		kin_add(&kin, guard->watched[i]);
	/* Stopped first, they cannot start others while they are being found. */
	kin_signal(&kin, SIGSTOP);
	kin_signal(&kin, SIGKILL);
	_exit(0);
}

int guard_start(struct guard *guard, int count, struct error *e)
{
	void *shared =
		mmap(NULL, count * sizeof *guard->watched, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int ends[2];

	if (shared == MAP_FAILED || pipe2(ends, O_CLOEXEC))
		return error_system(e, "cannot start the tasks' guard");
	*guard = (struct guard){ shared, count, ends[1], 0, guards };
	guards = guard;
	if (signal(SIGTSTP, suspend_all) == SIG_IGN)
		signal(SIGTSTP, SIG_IGN);
	guard->pid = fork();
	if (!guard->pid)
		keep_watch(guard, ends[0]);
	close(ends[0]);
	return guard->pid < 0 ? error_system(e, "cannot start the tasks' guard") : 0;
}

void guard_end(struct guard *guard)
{
	struct guard *volatile *link = &guards;

	if (!guard->watched)
		return;
	while (*link != guard)
		link = &(*link)->next;
	*link = guard->next;
	close(guard->lifeline);
	if (guard->pid > 0)
		child_wait(guard->pid);
	munmap(guard->watched, guard->count * sizeof *guard->watched);
}
