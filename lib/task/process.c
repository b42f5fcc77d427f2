#include "task/process.h"
#include "base/alloc.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 64 };

static bool read_entry(pid_t pid, const char *name, char *text, size_t size)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof path, "/proc/%d/%s", pid, name);

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;

	ssize_t got = read(fd, text, size - 1);

	close(fd);
	text[got > 0 ? got : 0] = '\0';
	return got > 0;
}

bool process_describe(pid_t pid, struct process *process)
{
	char line[256];
	const char *name_end = read_entry(pid, "stat", line, sizeof line) ? strrchr(line, ')') : NULL;

	process->pid = pid;
	return name_end && sscanf(name_end, ") %*c %d %d", &process->parent, &process->group) == 2;
}

bool process_read_link(pid_t pid, const char *name, char *target, size_t size)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof path, "/proc/%d/%s", pid, name);

	ssize_t length = readlink(path, target, size - 1);

	target[length > 0 ? length : 0] = '\0';
	return length > 0;
}

struct process *process_list(size_t *count)
{
	ARRAY(struct process) found = { 0 };
	DIR *folder = opendir("/proc");
	uid_t user = geteuid();

	for (struct dirent *entry; folder && (entry = readdir(folder));) {
		pid_t pid = atoi(entry->d_name);
		struct process process;
		struct stat owner;

		if (pid > 0 && !fstatat(dirfd(folder), entry->d_name, &owner, 0) && (owner.st_uid == user || !user) &&
		    process_describe(pid, &process))
			PUSH(&found, process);
	}
	if (folder)
		closedir(folder);
	*count = found.count;
	return found.items;
}

static bool thread_awaits_input(pid_t pid, pid_t thread)
{
	char call[128];

	if (!read_entry(thread, "wchan", call, sizeof call))
		return false;
	/* A thread pool with nothing to do waits on a futex. */
	return strstr(call, "pipe_read") || !strcmp(call, "pipe_wait") || !strcmp(call, "do_wait") ||
	       (thread != pid && strstr(call, "futex"));
}

bool process_awaits_input(pid_t pid)
{
	char path[PATH_SIZE];

	snprintf(path, sizeof path, "/proc/%d/task", pid);

	DIR *threads = opendir(path);
	bool awaits = threads;

	for (struct dirent *entry; awaits && (entry = readdir(threads));)
		awaits = *entry->d_name == '.' || thread_awaits_input(pid, atoi(entry->d_name));
	if (threads)
		closedir(threads);
	return awaits;
}
