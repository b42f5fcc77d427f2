#include "base/alloc.h"
#include "par/commonfile.h"
#include "par/ranks_mpi.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 30 };

struct commonfile {
	MPI_File handle;
	char path[PATH_MAX];
};

static int check(const struct commonfile *file, int code, struct error *e)
{
	char cause[MPI_MAX_ERROR_STRING];
	int length;

	if (code == MPI_SUCCESS)
		return 0;
	MPI_Error_string(code, cause, &length);
	return error_set(e, "%s: %s", file->path, cause);
}

struct commonfile *commonfile_open(const char *path)
{
	struct commonfile *file = NEW(struct commonfile, 1);

	if (rank_self() || !path || !realpath(path, file->path))
		*file->path = '\0';
	ranks_broadcast(file->path, sizeof file->path, 0);
	/* MPI-IO would take what stands before a colon for the kind of file system. */
	if (rank_count() > 1 && !ranks_any(strchr(file->path, ':') || access(file->path, W_OK)) &&
	    !ranks_any(MPI_File_open(MPI_COMM_WORLD, file->path, MPI_MODE_WRONLY, MPI_INFO_NULL, &file->handle)))
		return file;
	free(file);
	return NULL;
}

int commonfile_write(struct commonfile *file, uint64_t offset, const char *bytes, size_t size, struct error *e)
{
	for (size_t done = 0; done < size; done += PIECE_BYTES) {
		int piece = size - done < PIECE_BYTES ? (int)(size - done) : PIECE_BYTES, written;
		MPI_Status status;

		if (check(file, MPI_File_write_at(file->handle, offset + done, bytes + done, piece, MPI_BYTE, &status),
			  e))
			return -1;
		MPI_Get_count(&status, MPI_BYTE, &written);
		if (written != piece)
			return error_set(e, "%s: only %d of %d bytes could be written", file->path, written, piece);
	}
	return 0;
}

int commonfile_close(struct commonfile *file, struct error *e)
{
	ranks_barrier();

	int status = ranks_agree(check(file, MPI_File_close(&file->handle), e), e);

	free(file);
	return status;
}
