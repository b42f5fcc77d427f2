#include "base/child.h"
#include "base/alloc.h"
#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns only on failure. */
static void become(const struct child *child)
{
	if (child->group) {
		if (setpgid(0, *child->group))
			return;
		if (!*child->group)
			*child->group = getpid();
	}
	if (child->directory && chdir(child->directory))
		return;
	for (int fd = 0; fd < 3; fd++)
		if (child->streams[fd] != fd && dup2(child->streams[fd], fd) < 0)
			return;
	closefrom(3);
	/* Launchers leave these ignored, and that would outlast the exec. */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGTTIN, SIG_DFL);
	if (child->prepare && child->prepare(child->context))
		return;
	execve(child->path, (char *const *)child->argv, (char *const *)child->environment);
}

pid_t child_start(const struct child *child, struct error *e)
{
	volatile int failure = 0;
	/* fork() would copy the page tables, which more than doubles the cost in a rank. */
	pid_t pid = vfork();

	if (pid == 0) {
		become(child);
		failure = errno ? errno : EINVAL;
		_exit(127);
	}
	if (pid > 0 && !failure)
		return pid;
	if (pid > 0) {
		child_wait(pid);
		if (child->group && *child->group == pid)
			*child->group = 0;
		errno = failure;
	}
	if (child->directory)
		return error_system(e, "cannot start %s in %s", child->argv[0], child->directory);
	return error_system(e, "cannot start %s", child->argv[0]);
}

int child_wait(pid_t pid)
{
	int status = 0;

	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return status;
}

int child_shell_status(int wait_status)
{
	return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

bool child_find(const char *name, struct buffer *path)
{
	const char *folder = getenv("PATH");

	if (strchr(name, '/')) {
		buffer_clear(path);
		buffer_puts(path, name);
		return true;
	}
	for (folder = folder ? folder : "/usr/bin:/bin";; folder++) {
		size_t length = strcspn(folder, ":");
		struct stat file;

		buffer_clear(path);
		buffer_append(path, folder, length);
		buffer_puts(path, length ? "/" : "./");
		buffer_puts(path, name);
		if (!stat(path->data, &file) && S_ISREG(file.st_mode) && !access(path->data, X_OK))
			return true;
		folder += length;
		if (!*folder)
			return false;
	}
}

static bool from_launcher(const char *setting)
{
	static const char *const prefixes[] = {
		"PMI_",         "PMIX_",         "MPI_LOCAL",
		"HYDI_",        "OMPI_COMM_",    "OMPI_MCA_orte_",
		"OMPI_MCA_ess", "OMPI_MCA_pmix", "SLURM_STEP_NUM_TASKS=",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (text_starts(setting, prefixes[i]))
			return true;
	return false;
}

const char **child_environment(void)
{
	ARRAY(const char *) kept = { 0 };

	for (char **setting = environ; *setting; setting++)
		if (!from_launcher(*setting))
			PUSH(&kept, *setting);
	PUSH(&kept, NULL);
	return kept.items;
}

static void read_to_end(int fd, struct buffer *output)
{
	enum { PIECE = 4096 };

	for (;;) {
		ssize_t got = read(fd, buffer_room(output, PIECE), PIECE);

		if (got > 0)
			output->size += got;
		else if (got == 0 || errno != EINTR)
			break;
	}
	output->data[output->size] = '\0';
}

static int run_found(const char *path, const char *const *argv, struct buffer *output, struct error *e)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return error_system(e, "cannot start %s", argv[0]);

	const char **environment = child_environment();
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct child child = { .path = path, .argv = argv, .environment = environment };

	child.streams[0] = nothing;
	child.streams[1] = child.streams[2] = ends[1];

	pid_t pid = child_start(&child, e);

	free(environment);
	close(nothing);
	close(ends[1]);
	read_to_end(ends[0], output);
	close(ends[0]);
	return pid < 0 ? -1 : child_shell_status(child_wait(pid));
}

int child_run(const char *const *argv, struct buffer *output, struct error *e)
{
	struct buffer path = { 0 };
	int status = child_find(argv[0], &path) ? run_found(path.data, argv, output, e)
						: error_set(e, "cannot start %s: it is not on PATH", argv[0]);

	buffer_free(&path);
	return status;
}
