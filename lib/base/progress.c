#include "base/progress.h"
#include "base/cli.h"
#include "base/leave.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double first_after_s = 1, interval_s = 0.2;

static struct {
	atomic_bool wanted, on_screen;
	const char *label;
	double total, done, start_s, due_s;
} progress;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

double clock_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_start(const char *label, double total)
{
	progress.label = label;
	progress.total = total;
	progress.done = 0;
	progress.start_s = clock_s();
	progress.due_s = progress.start_s + first_after_s;
	progress.wanted = !cli_quiet && !leave_hooks.silent && isatty(STDERR_FILENO);
}

void progress_force(void)
{
	progress.wanted = !leave_hooks.silent;
	progress.due_s = 0;
}

static void draw(double elapsed_s)
{
	progress.on_screen = true;
	if (progress.total <= 0 || progress.done <= 0) {
		fprintf(stderr, "\r%s: %.4g so far\033[K", progress.label, progress.done);
		return;
	}
	double share = fmin(progress.done / progress.total, 1);
	long left_s = lround(fmin(elapsed_s * (1 - share) / share, 1e15));

	fprintf(stderr, "\r%s: %.1f%%, %ld:%02ld:%02ld left\033[K", progress.label, 100 * share, left_s / 3600,
		left_s / 60 % 60, left_s % 60);
}

void progress_add(double amount)
{
	if (!progress.wanted)
		return;
	double now_s = clock_s();

	pthread_mutex_lock(&lock);
	progress.done += amount;
	if (now_s >= progress.due_s) {
		progress.due_s = now_s + interval_s;
		draw(now_s - progress.start_s);
	}
	pthread_mutex_unlock(&lock);
}

void progress_erase(void)
{
	if (atomic_exchange(&progress.on_screen, false))
		fputs("\r\033[K", stderr);
}

void progress_end(void)
{
	progress.wanted = false;
	progress_erase();
}
