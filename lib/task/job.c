#include "task/job.h"
#include "base/progress.h"
#include "par/nap.h"
#include "task/stage.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_S 0.35
enum { CANNOT_START = 126, WATCH_EXIT = 3 };

static void close_end(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

void job_init(struct job *job)
{
	job->pidfd = -1;
	for (int i = 0; i < 3; i++)
		job->our_ends[i] = job->their_ends[i] = -1;
}

/* We hold both ends until the job is over: later commands of a list need them, and no write of ours can get SIGPIPE. */
static int open_pipes(struct job *job, struct error *e)
{
	struct stat pipe;

	job->has_pipes = true;
	for (int i = 0; i < 3; i++) {
		int ends[2];

		if (i ? !job->captured[i] : !job->fed)
			continue;
		if (pipe2(ends, O_CLOEXEC))
			return error_system(e, "cannot make a pipe");
		job->our_ends[i] = ends[!i];
		job->their_ends[i] = ends[!!i];
		fcntl(job->our_ends[i], F_SETFL, O_NONBLOCK);
	}
	if (job->captured[1] && !fstat(job->our_ends[1], &pipe))
		job->lineage->pipe = pipe.st_ino;
	return 0;
}

/* Returns 1 if there may be more. */
static int read_stream(struct job *job, int stream, struct error *e)
{
	return job->our_ends[stream] < 0 ? 0 : capture_read(&job->output[stream], job->our_ends[stream], e);
}

/* A process may have made its pipe larger, but one left in the background must not keep us here. */
static int drain(struct job *job, struct error *e)
{
	enum { MOST_READS = 64 };
	int more = 0;

	for (int stream = 1; stream <= 2 && more >= 0; stream++)
		for (int reads = 0; reads < MOST_READS && (more = read_stream(job, stream, e)) > 0; reads++)
			continue;
	return more < 0 ? -1 : 0;
}

static void finish(struct job *job)
{
	for (int i = 0; i < 3; i++) {
		close_end(&job->our_ends[i]);
		close_end(&job->their_ends[i]);
	}
	close_end(&job->pidfd);
	kin_free(&job->dying);
	*job->lineage = (struct lineage){ 0 };
	buffer_clear(&job->input);
	job->lent_input.size = job->input_sent = 0;
	job->running = job->has_pipes = false;
}

static struct child describe_child(struct job *job)
{
	struct child child = { .environment = job->seat.environment, .directory = job->directory };

	child.group = &job->lineage->group;
	child.streams[0] = job->fed ? job->their_ends[0] : job->empty_input;
	for (int i = 1; i <= 2; i++)
		child.streams[i] = job->captured[i] ? job->their_ends[i] : i;
	return child;
}

/* A start that fails is the task's failure, and not ours. */
static void note_start(struct job *job, pid_t pid, const struct error *why)
{
	if (pid > 0) {
		job->pids[job->pid_count++] = pid;
		return;
	}
	job->pids[job->pid_count++] = 0;
	if (job->captured[2])
		buffer_printf(&job->output[2].memory, "%s\n", why->text);
	else
		fprintf(stderr, "%s\n", why->text);
}

static int start_pipeline(struct job *job, struct error *e)
{
	struct child child = describe_child(job);
	int last_output = child.streams[1], link[2] = { -1, -1 }, from_previous = -1;
	const struct stage *stage;

	do {
		stage = &job->script.stages.items[job->next_stage++];
		if (stage->then == THEN_PIPE && pipe2(link, O_CLOEXEC))
			return error_system(e, "cannot make a pipe");
		child.streams[1] = stage->then == THEN_PIPE ? link[1] : last_output;
		note_start(job, stage_start(job->shell, &job->script, stage, child, e), e);
		close_end(&from_previous);
		close_end(&link[1]);
		child.streams[0] = from_previous = link[0];
	} while (stage->then == THEN_PIPE);
	return 0;
}

/* Run the next pipeline; a lone echo needs no process. */
static int start_next(struct job *job, struct error *e)
{
	const struct stage *stage = job->by_shell ? NULL : &job->script.stages.items[job->next_stage];

	job->pid_count = job->reaped = job->lineage->group = 0;
	if (stage && stage->action != RUN_PROGRAM && stage->then != THEN_PIPE && !stage->redirection_count &&
	    job->captured[1]) {
		job->status = stage_run_builtin(&job->script, stage, &job->output[1].memory);
		job->next_stage++;
		return 0;
	}
	if (!job->has_pipes && open_pipes(job, e))
		return -1;
	if (stage)
		return start_pipeline(job, e);
	note_start(job, stage_start_shell(job->shell, job->command, describe_child(job), e), e);
	return 0;
}

/* Pass over the pipelines that && and || leave out.  False if none is left. */
static bool choose_next(struct job *job)
{
	for (; !job->by_shell && job->next_stage < job->script.stages.count; job->next_stage++) {
		int then = job->script.stages.items[job->next_stage - 1].then;

		if (then == THEN_ALWAYS || then == (job->status ? THEN_IF_FALSE : THEN_IF_TRUE))
			return true;
	}
	return false;
}

static void note_exit(struct job *job, int wait_status)
{
	bool alone = job->by_shell || job->script.stages.count == 1;

	job->signal = alone && WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	job->status = job->signal ? 0 : child_shell_status(wait_status);
}

/* Returns 1 once the pipeline's processes have all ended. */
static int reap(struct job *job, struct error *e)
{
	for (; job->reaped < job->pid_count; job->reaped++) {
		pid_t pid = job->pids[job->reaped];
		int wait_status = W_EXITCODE(CANNOT_START, 0);

		if (pid && !waitpid(pid, &wait_status, WNOHANG)) {
			if (job->pidfd < 0 && (job->pidfd = (int)syscall(SYS_pidfd_open, pid, 0)) < 0)
				return error_system(e, "cannot watch a task, which takes Linux 5.3");
			return 0;
		}
		close_end(&job->pidfd);
		note_exit(job, wait_status);
	}
	return 1;
}

static int carry_on(struct job *job, struct error *e)
{
	int ended;

	while ((ended = reap(job, e)) > 0) {
		if (drain(job, e))
			return -1;
		if (job->killed && isfinite(job->kill_at_s) && kin_alive(&job->dying))
			return 0;
		if (job->killed || !choose_next(job)) {
			finish(job);
			return 0;
		}
		if (start_next(job, e))
			return -1;
	}
	return ended;
}

int job_start(struct job *job, const char *command, const char *directory, bool fed, struct error *e)
{
	job->command = command;
	job->directory = directory;
	job->fed = fed;
	job->running = true;
	job->killed = job->input_ends = false;
	job->status = job->signal = 0;
	job->next_stage = 0;
	job->by_shell = !job->shell->predictable || !script_parse(&job->script, command, job->seat.environment);
	return start_next(job, e) ? -1 : carry_on(job, e);
}

void job_feed(struct job *job)
{
	struct task_output input =
		job->lent_input.size ? job->lent_input : (struct task_output){ job->input.data, job->input.size };
	size_t unsent = job->our_ends[0] < 0 ? 0 : input.size - job->input_sent;

	if (unsent > PIPE_SIZE && !job->input_sent)
		fcntl(job->our_ends[0], F_SETPIPE_SZ, WIDE_PIPE_SIZE);

	ssize_t sent = unsent ? write(job->our_ends[0], input.bytes + job->input_sent, unsent) : 0;

	job->input_sent += sent > 0 ? sent : 0;
	if (job->input_sent < input.size)
		return;
	job->input.size = job->lent_input.size = job->input_sent = 0;
	if (job->input_ends)
		close_end(&job->our_ends[0]);
}

void job_watch(const struct job *job, struct pollfd watch[JOB_WATCH_COUNT])
{
	watch[0] = (struct pollfd){ job->input.size || job->lent_input.size ? job->our_ends[0] : -1, POLLOUT, 0 };
	watch[1] = (struct pollfd){ job->our_ends[1], POLLIN, 0 };
	watch[2] = (struct pollfd){ job->our_ends[2], POLLIN, 0 };
	watch[WATCH_EXIT] = (struct pollfd){ job->pidfd, POLLIN, 0 };
}

int job_advance(struct job *job, const struct pollfd watch[JOB_WATCH_COUNT], struct error *e)
{
	if (!job->running)
		return 0;
	if (job->killed && clock_s() >= job->kill_at_s) {
		kin_signal(&job->dying, SIGKILL);
		job->kill_at_s = INFINITY;
	}
	if (watch[0].revents)
		job_feed(job);
	for (int stream = 1; stream <= 2; stream++)
		if (watch[stream].revents && read_stream(job, stream, e) < 0)
			return -1;
	return watch[WATCH_EXIT].revents || job->killed ? carry_on(job, e) : 0;
}

static bool pipe_is_empty(int fd)
{
	int waiting;

	return !ioctl(fd, FIONREAD, &waiting) && !waiting;
}

bool job_starves(const struct job *job)
{
	struct kin kin = { 0 };

	kin_add(&kin, *job->lineage);

	bool starves = !job->input.size && pipe_is_empty(job->our_ends[0]) && kin_await_input(&kin) &&
		       pipe_is_empty(job->our_ends[1]);

	kin_free(&kin);
	return starves;
}

void job_kill(struct job *job)
{
	kin_add(&job->dying, *job->lineage);
	kin_signal(&job->dying, SIGTERM);
	job->killed = true;
	job->kill_at_s = clock_s() + GRACE_S;
}

void jobs_kill(struct job *const *jobs, int count)
{
	double kill_at_s = clock_s() + GRACE_S;
	struct kin kin = { 0 };
	struct nap nap = { 0 };
	struct error ignored;

	for (int i = 0; i < count; i++) {
		kin_add(&kin, *jobs[i]->lineage);
		for (size_t j = 0; j < jobs[i]->dying.groups.count; j++)
			kin_add(&kin, (struct lineage){ .group = jobs[i]->dying.groups.items[j] });
	}
	kin_signal(&kin, SIGTERM);
	while (kin_alive(&kin) && clock_s() < kill_at_s) {
		nap_between_polls(&nap);
		for (int i = 0; i < count; i++)
			reap(jobs[i], &ignored);
	}
	kin_signal(&kin, SIGKILL);
	kin_free(&kin);
	for (int i = 0; i < count; i++) {
		for (struct job *job = jobs[i]; job->reaped < job->pid_count; job->reaped++)
			if (job->pids[job->reaped])
				child_wait(job->pids[job->reaped]);
		finish(jobs[i]);
	}
}

void job_free(struct job *job)
{
	seat_free(&job->seat);
	script_free(&job->script);
	buffer_free(&job->input);
	capture_free(&job->output[1]);
	capture_free(&job->output[2]);
}
