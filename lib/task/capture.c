#include "task/capture.h"
#include "base/alloc.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 4 << 20 };

static const char *scratch_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

FILE *scratch_file(struct error *e)
{
	char *path = alloc_printf("%s/scaleutils.XXXXXX", scratch_folder());
	int fd = mkostemp(path, O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (file)
		unlink(path);
	else
		error_system(e, "cannot make a scratch file in %s", scratch_folder());
	free(path);
	return file;
}

static int spill(struct capture *capture, struct error *e)
{
	size_t size = capture->memory.size;

	if (!capture->file && !(capture->file = scratch_file(e)))
		return -1;
	if (fwrite(capture->memory.data, 1, size, capture->file) != size || fflush(capture->file))
		return error_system(e, "cannot keep a task's output in %s", scratch_folder());
	capture->file_size += size;
	buffer_clear(&capture->memory);
	return 0;
}

static int splice_to_file(struct capture *capture, int pipe, struct error *e)
{
	if (capture->memory.size && spill(capture, e))
		return -1;

	ssize_t moved = splice(pipe, NULL, fileno(capture->file), NULL, WIDE_PIPE_SIZE, SPLICE_F_NONBLOCK);

	if (moved < 0 && errno != EAGAIN)
		return error_system(e, "cannot keep a task's output in %s", scratch_folder());
	capture->file_size += moved > 0 ? moved : 0;
	return moved > 0;
}

int capture_read(struct capture *capture, int pipe, struct error *e)
{
	char bytes[PIPE_SIZE];

	if (capture->file)
		return splice_to_file(capture, pipe, e);

	ssize_t got = read(pipe, bytes, sizeof bytes);

	if (got > 0)
		buffer_append(&capture->memory, bytes, got);
	if (capture->memory.size <= MOST_IN_MEMORY)
		return got == PIPE_SIZE;
	fcntl(pipe, F_SETPIPE_SZ, WIDE_PIPE_SIZE);
	return spill(capture, e) ? -1 : 1;
}

int capture_view(struct capture *capture, struct task_output *view, struct error *e)
{
	if (!capture->file) {
		*view = (struct task_output){ capture->memory.size ? capture->memory.data : "", capture->memory.size };
		return 0;
	}
	buffer_putc(&capture->memory, '\0');
	if (spill(capture, e))
		return -1;
	buffer_free(&capture->memory);

	void *mapped = mmap(NULL, capture->file_size, PROT_READ, MAP_SHARED, fileno(capture->file), 0);

	if (mapped == MAP_FAILED)
		return error_system(e, "cannot read a task's output back");
	capture->mapped = mapped;
	*view = (struct task_output){ mapped, capture->file_size - 1 };
	return 0;
}

void capture_free(struct capture *capture)
{
	if (capture->mapped)
		munmap(capture->mapped, capture->file_size);
	if (capture->file)
		fclose(capture->file);
	buffer_free(&capture->memory);
	*capture = (struct capture){ 0 };
}
