#include "io/output.h"
#include "base/alloc.h"
#include "base/leave.h"
#include "base/map.h"
#include "base/text.h"
#include "io/claims.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 16, PIPE_BYTES = 1 << 20 };

/* Entries are reused but never freed, so a signal handler can walk the list. */
struct entry {
	struct output output;
	char *target;
	_Atomic uint64_t destination;
	atomic_bool in_use, unfinished;
	char temporary[4096], buffer[BUFFER_BYTES];
	struct entry *next;
};
static struct entry *_Atomic entries;
static pid_t owner;

static void discard_unfinished(void)
{
	/* A forked child must leave its parent's files alone. */
	for (struct entry *o = entries; o && getpid() == owner; o = o->next)
		if (o->unfinished)
			unlink(o->temporary);
}

static void discard_and_die(int signal_number)
{
	discard_unfinished();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void discard_at_any_end(void)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ };
	struct sigaction old;

	owner = getpid();
	leave_hooks.discard_outputs = discard_unfinished;
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (!sigaction(fatal[i], NULL, &old) && old.sa_handler == SIG_DFL)
			signal(fatal[i], discard_and_die);
}

static struct entry *take_entry(const char *name)
{
	struct entry *o = entries;

	while (o && atomic_exchange(&o->in_use, true))
		o = o->next;
	if (!o) {
		o = NEW(struct entry, 1);
		o->in_use = true;
		o->next = entries;
		while (!atomic_compare_exchange_weak(&entries, &o->next, o))
			;
	}
	o->output = (struct output){ .name = alloc_text(name) };
	o->target = NULL;
	return o;
}

static ssize_t gzip_write(void *gzip, const char *bytes, size_t size)
{
	return (ssize_t)gzfwrite(bytes, 1, size, gzip);
}

static int gzip_close(void *gzip)
{
	return gzclose(gzip) == Z_OK ? 0 : -1;
}

/* Level 1 is six times as fast as the default, for a tenth more bytes. */
static FILE *gzip_stream(int fd)
{
	gzFile gzip = gzdopen(fd, "wb1");

	return gzip ? fopencookie(gzip, "w", (cookie_io_functions_t){ .write = gzip_write, .close = gzip_close })
		    : NULL;
}

static struct output *attach(struct entry *o, int fd, bool gzipped, struct error *e)
{
	if (fd < 0 || !(o->output.file = gzipped ? gzip_stream(fd) : fdopen(fd, "w"))) {
		error_system(e, "%s", o->output.name);
		output_discard(&o->output);
		return NULL;
	}
	setvbuf(o->output.file, o->buffer, _IOFBF, sizeof o->buffer);
	return &o->output;
}

/* By folder and name, since the file itself may not exist yet. */
static uint64_t destination_of(const char *path)
{
	const char *base = basename(path);
	char *folder = alloc_printf("%.*s.", (int)(base - path), path);
	struct stat status = { 0 };

	stat(folder, &status);
	free(folder);
	return hash_bytes(hash_bytes(status.st_dev, &status.st_ino, sizeof status.st_ino), base, strlen(base));
}

static bool is_being_written(uint64_t destination)
{
	for (const struct entry *o = entries; o; o = o->next)
		if (o->unfinished && o->destination == destination)
			return true;
	return false;
}

static int create_temporary(struct entry *o, const char *path, const struct stat *old)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static atomic_uint serial;
	int fd;

	if (old && access(path, W_OK))
		return -1;
	pthread_once(&once, discard_at_any_end);
	/* The real path, so that a symbolic link stays one. */
	if (!(o->target = old ? realpath(path, NULL) : alloc_text(path)))
		return -1;
	const char *base = basename(o->target);

	do {
		snprintf(o->temporary, sizeof o->temporary, "%.*s.%.200s.%d-%u.part", (int)(base - o->target),
			 o->target, base, getpid(), serial++);
		fd = open(o->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
	} while (fd < 0 && errno == EEXIST);
	o->destination = destination_of(path);
	o->unfinished = fd >= 0;
	o->output.temporary = o->temporary;
	if (fd >= 0 && old)
		fchmod(fd, old->st_mode & 0777);
	return fd;
}

bool output_is_stdout(const char *path)
{
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static struct output *open_stdout(enum output_kind kind, struct error *e)
{
	struct stat status;

	if (kind == OUTPUT_BINARY && isatty(STDOUT_FILENO)) {
		error_set(e, "binary data is not written to a terminal; redirect it, or give -o FILE");
		return NULL;
	}
	if (!fstat(STDOUT_FILENO, &status) && claim_file(&status, true, "stdout", e))
		return NULL;
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
	struct entry *o = take_entry("stdout");

	o->output.file = stdout;
	return &o->output;
}

struct output *output_open(const char *path, enum output_kind kind, struct error *e)
{
	struct stat old;

	if (output_is_stdout(path))
		return open_stdout(kind, e);
	bool exists = !stat(path, &old), gzipped = text_ends(path, ".gz");

	if (exists && claim_file(&old, true, path, e))
		return NULL;
	if (is_being_written(destination_of(path))) {
		error_set(e, "%s is named for two outputs", path);
		return NULL;
	}
	struct entry *o = take_entry(path);

	if (exists && (!S_ISREG(old.st_mode) || text_starts(path, "/dev/fd/") || !strcmp(path, "/dev/stderr")))
		return attach(o, open(path, O_WRONLY | O_APPEND | O_CLOEXEC), gzipped, e);
	return attach(o, create_temporary(o, path, exists ? &old : NULL), gzipped, e);
}

struct output *output_append(const char *path, uint64_t keep_bytes, struct error *e)
{
	struct stat status;

	if (output_is_stdout(path))
		return open_stdout(OUTPUT_TEXT, e);
	bool is_file = !stat(path, &status) && S_ISREG(status.st_mode);

	if (keep_bytes > (is_file ? (uint64_t)status.st_size : 0)) {
		error_set(e, "%s is shorter than the %llu bytes that were written to it", path,
			  (unsigned long long)keep_bytes);
		return NULL;
	}
	/* A log that is carried on has just been read; one that starts afresh must not have been. */
	if (is_file && !keep_bytes && status.st_size && claim_file(&status, true, path, e))
		return NULL;
	if (is_file && truncate(path, (off_t)keep_bytes)) {
		error_system(e, "%s", path);
		return NULL;
	}
	return attach(take_entry(path), open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), false, e);
}

int output_check(const struct output *output, struct error *e)
{
	return ferror(output->file) ? error_system(e, "%s", output->name) : 0;
}

int output_commit(struct output *output, struct error *e)
{
	struct entry *o = (struct entry *)output;
	bool failed = fflush(output->file) || ferror(output->file);

	if (!failed && output->file != stdout) {
		failed = fclose(output->file) != 0;
		output->file = NULL;
	}
	if (!failed && o->unfinished) {
		failed = rename(o->temporary, o->target) != 0;
		o->unfinished = failed;
	}
	if (failed)
		error_system(e, "%s", output->name);
	output_discard(output);
	return failed ? -1 : 0;
}

void output_discard(struct output *output)
{
	struct entry *o = (struct entry *)output;

	if (!output)
		return;
	if (output->file && output->file != stdout)
		fclose(output->file);
	if (atomic_exchange(&o->unfinished, false))
		unlink(o->temporary);
	free((char *)output->name);
	free(o->target);
	o->in_use = false;
}
