#include "net/setup.h"
#include "base/text.h"
#include "net/private.h"
#include "net/protocol.h"
#include "task/shell.h"
#include "task/wire.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* These describe the place where a task runs, and not the client. */
static bool belongs_to_host(const char *setting)
{
	static const char *const prefixes[] = {
		"SLURM_", "SLURMD_", "PBS_", "LSB_", "HOSTNAME=", "TMPDIR=", "CUDA_VISIBLE_DEVICES=",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (text_starts(setting, prefixes[i]))
			return true;
	return false;
}

static int pack_environment(struct buffer *to, struct error *e)
{
	struct buffer settings = { 0 };
	struct shell shell;

	if (shell_choose(&shell, e))
		return -1;
	setenv("PARALLEL_SHELL", shell.path, 1);
	buffer_clear(&settings);
	for (char **setting = environ; *setting; setting++)
		if (!belongs_to_host(*setting))
			pack_text(&settings, *setting);
	wire_put_bytes(to, settings.data, settings.size);
	buffer_free(&settings);
	return 0;
}

static int pack_file(struct buffer *to, const char *name, struct error *e)
{
	struct buffer bytes = { 0 };
	struct stat file;

	if (*name == '/' || strstr(path_of("/%s/", name).text, "/../"))
		return error_set(e, "--ship %s: name a file in or below the present folder, without / or .. first",
				 name);
	if (stat(name, &file))
		return error_system(e, "--ship %s", name);
	if (!S_ISREG(file.st_mode))
		return error_set(e, "--ship %s: this is not a plain file; name each file in a folder", name);
	if (to->size + file.st_size > RELAY_MOST_BYTES)
		return error_set(e, "--ship %s: the files may hold %d MiB in all", name, RELAY_MOST_MIB);

	int status = private_read(name, &bytes, e);

	pack_text(to, name);
	pack_varint(to, !!(file.st_mode & S_IXUSR));
	wire_put_bytes(to, bytes.data, bytes.size);
	buffer_free(&bytes);
	return status;
}

int setup_pack(struct buffer *to, struct unpack opening, struct error *e)
{
	struct executor_options options = relay_get_options(&opening);
	char directory[PATH_SIZE];
	struct timespec now;
	mode_t mask = umask(0);

	umask(mask);
	clock_gettime(CLOCK_REALTIME, &now);
	if (!getcwd(directory, sizeof directory))
		return error_system(e, "the present folder");
	relay_put_options(to, &options);
	pack_varint(to, unpack_varint(&opening));
	pack_real(to, now.tv_sec + now.tv_nsec * 1e-9);
	pack_varint(to, mask);
	pack_text(to, directory);

	int status = pack_environment(to, e);

	while (!status && rest_size(&opening))
		status = pack_file(to, unpack_text(&opening), e);
	return status;
}

struct setup setup_unpack(struct unpack from)
{
	struct setup setup = { .options = relay_get_options(&from) };

	setup.centralised = unpack_varint(&from);
	setup.started_s = unpack_real(&from);
	setup.umask = unpack_varint(&from);
	setup.directory = unpack_text(&from);

	struct task_output settings = wire_get_bytes(&from);

	setup.environment = unpack_start(settings.bytes, settings.size);
	setup.files = from;
	return setup;
}

/* Our own PATH follows the client's, for hosts that keep their programs elsewhere. */
static void adopt_environment(struct unpack settings)
{
	const char *own_path = getenv("PATH");
	text_list kept = { 0 };

	for (char **setting = environ; *setting; setting++)
		if (belongs_to_host(*setting))
			PUSH(&kept, *setting);
	while (rest_size(&settings) && !settings.failed) {
		const char *setting = unpack_text(&settings);

		PUSH(&kept,
		     own_path && text_starts(setting, "PATH=") ? alloc_printf("%s:%s", setting, own_path) : setting);
	}
	PUSH(&kept, NULL);
	environ = (char **)kept.items;
	if (access(getenv("PARALLEL_SHELL"), X_OK))
		setenv("PARALLEL_SHELL", basename(getenv("PARALLEL_SHELL")), 1);
	/* A slot stands for one CPU. */
	setenv("OMP_NUM_THREADS", "1", 0);
}

static int unpack_files(struct unpack files, struct error *e)
{
	while (rest_size(&files) && !files.failed) {
		const char *name = unpack_text(&files);
		bool executable = unpack_varint(&files);
		struct task_output content = wire_get_bytes(&files);

		for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
			mkdir(path_of("%.*s", (int)(slash - name), name).text, 0700);
		if (private_write(name, content.bytes, content.size, e))
			return -1;
		if (executable && chmod(name, 0700))
			return error_system(e, "%s", name);
	}
	return 0;
}

int setup_adopt(const struct setup *setup, const char *refuge, struct error *e)
{
	adopt_environment(setup->environment);
	umask(setup->umask);
	if (!rest_size(&setup->files) && !chdir(setup->directory))
		return 0;
	if (!refuge)
		return error_system(e, "a pilot cannot enter %s", setup->directory);
	if (private_folder(refuge, e))
		return -1;
	return chdir(refuge) ? error_system(e, "%s", refuge) : unpack_files(setup->files, e);
}
