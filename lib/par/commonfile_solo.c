/* Without MPI there is no such file, and the caller writes its own. */
#include "par/commonfile.h"

struct commonfile *commonfile_open(const char *path)
{
	(void)path;
	return NULL;
}

int commonfile_write(struct commonfile *file, uint64_t offset, const char *bytes, size_t size, struct error *e)
{
	(void)file, (void)offset, (void)bytes, (void)size;
	return error_set(e, "this build has no MPI-IO");
}

int commonfile_close(struct commonfile *file, struct error *e)
{
	return commonfile_write(file, 0, NULL, 0, e);
}
