#include "task/seats.h"
#include "base/child.h"
#include "base/text.h"
#include "par/hosts.h"
#include "par/threads.h"
#include "task/environment.h"
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DESCRIPTORS_PER_SLOT = 7, SPARE_DESCRIPTORS = 128 };

static void find_devices(struct seats *seats)
{
	const char *visible = getenv("CUDA_VISIBLE_DEVICES");
	struct buffer list = { 0 };
	glob_t nodes;

	buffer_puts(&list, visible ? visible : "");
	if (!visible && !glob("/dev/nvidia[0-9]*", 0, NULL, &nodes)) {
		for (size_t i = 0; i < nodes.gl_pathc; i++)
			buffer_printf(&list, "%zu,", i);
		globfree(&nodes);
	}
	seats->device_text = list.data;
	for (char *rest = list.data; rest;) {
		const char *device = text_trim(strsep(&rest, ","));

		if (*device && *device != '-' && strcmp(device, "NoDevFiles"))
			PUSH(&seats->devices, device);
	}
}

static int share_devices(struct seats *seats, int asked, struct error *e)
{
	bool ours_alone = getenv("SLURM_GPUS_PER_TASK") && getenv("SLURM_STEP_ID");
	int sharers = ours_alone ? 1 : host_self()->rank_count, among_them = ours_alone ? 0 : host_self()->place;

	find_devices(seats);

	int each = (int)seats->devices.count / sharers;

	if (!seats->devices.count)
		return error_set(e, "--gpus: this host has no NVIDIA device, or CUDA_VISIBLE_DEVICES names none");
	if (!each || asked > each)
		return error_set(e, "--gpus: %d slots on this host, but only %zu devices",
				 sharers * (asked ? asked : 1), seats->devices.count);
	seats->count = asked ? asked : each;
	memmove(seats->devices.items, seats->devices.items + among_them * each, each * sizeof *seats->devices.items);
	return 0;
}

static int allow_descriptors(int slots, struct error *e)
{
	rlim_t needed = (rlim_t)slots * DESCRIPTORS_PER_SLOT + SPARE_DESCRIPTORS;
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= needed)
		return 0;
	limit.rlim_cur = needed;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		return error_set(e, "%d slots need %llu open files, but ulimit -Hn allows %llu", slots,
				 (unsigned long long)needed, (unsigned long long)limit.rlim_max);
	return 0;
}

int seats_plan(struct seats *seats, const struct executor_options *options, struct error *e)
{
	int cpus = threads_cpu_count();

	*seats = (struct seats){ .count = options->slots ? options->slots : cpus };
	if (options->gpus && share_devices(seats, options->slots, e))
		return -1;
	seats->first_number = host_self()->place * seats->count + 1;
	seats->threads = cpus > seats->count ? cpus / seats->count : 1;
	return allow_descriptors(seats->count, e);
}

void seats_free(struct seats *seats)
{
	free(seats->devices.items);
	free(seats->device_text);
}

static void name_directory(struct seat *seat, const char *directory)
{
	char *whole = directory ? realpath(directory, NULL) : get_current_dir_name();

	buffer_clear(&seat->directory);
	buffer_printf(&seat->directory, "PWD=%s", whole ? whole : "");
	free(whole);
}

void seat_make(struct seat *seat, const struct seats *seats, int i)
{
	const char **inherited = child_environment();
	text_list environment = environment_copy(inherited);

	free(inherited);
	*seat = (struct seat){ .number = seats->first_number + i, .seq = "PARALLEL_SEQ=0" };
	snprintf(seat->slot, sizeof seat->slot, "PARALLEL_JOBSLOT=%d", seat->number);
	snprintf(seat->pid, sizeof seat->pid, "PARALLEL_PID=%d", getpid());
	snprintf(seat->threads, sizeof seat->threads, "OMP_NUM_THREADS=%d", seats->threads);
	environment_set(&environment, seat->seq);
	environment_set(&environment, seat->slot);
	environment_set(&environment, seat->pid);
	if (!getenv("OMP_NUM_THREADS"))
		environment_set(&environment, seat->threads);
	if (seats->devices.count)
		environment_set(&environment,
				seat->device = alloc_printf("CUDA_VISIBLE_DEVICES=%s", seats->devices.items[i]));
	name_directory(seat, NULL);
	seat->directory_at = environment_set(&environment, seat->directory.data);
	PUSH(&environment, NULL);
	seat->environment = environment.items;
}

void seat_take(struct seat *seat, uint64_t task_id, const char *directory)
{
	*format_integer(seat->seq + strlen("PARALLEL_SEQ="), task_id) = '\0';
	if (directory || seat->elsewhere) {
		name_directory(seat, directory);
		seat->environment[seat->directory_at] = seat->directory.data;
	}
	seat->elsewhere = directory;
}

void seat_free(struct seat *seat)
{
	free(seat->environment);
	free(seat->device);
	buffer_free(&seat->directory);
}
