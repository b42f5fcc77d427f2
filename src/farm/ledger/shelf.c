#include "ledger/shelf.h"
#include "base/alloc.h"
#include "task/capture.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_IN_MEMORY = 32 << 20 };

struct parcel {
	size_t size;
	int64_t offset; /* in the file, or -1 */
	char bytes[];
};

static int file_away(struct shelf *shelf, const char *bytes, size_t size, struct error *e)
{
	if (!shelf->file && !(shelf->file = scratch_file(e)))
		return -1;
	if ((shelf->moved && fseeko(shelf->file, (off_t)shelf->file_bytes, SEEK_SET)) ||
	    fwrite(bytes, 1, size, shelf->file) != size)
		return error_system(e, "cannot keep output in TMPDIR");
	shelf->moved = false;
	shelf->file_bytes += size;
	shelf->filed_count++;
	return 0;
}

uint64_t shelf_put(struct shelf *shelf, const char *bytes, size_t size, struct error *e)
{
	bool in_memory = shelf->memory_bytes + size <= MOST_IN_MEMORY;
	int64_t offset = in_memory ? -1 : (int64_t)shelf->file_bytes;

	if (!in_memory && file_away(shelf, bytes, size, e))
		return 0;

	struct parcel *parcel = alloc_resize(NULL, sizeof *parcel + (in_memory ? size : 0), 1);

	*parcel = (struct parcel){ size, offset };
	if (in_memory) {
		memcpy(parcel->bytes, bytes, size);
		shelf->memory_bytes += size;
	}
	return (uintptr_t)parcel;
}

static int fetch(struct shelf *shelf, const struct parcel *parcel, struct buffer *to, struct error *e)
{
	if (fseeko(shelf->file, parcel->offset, SEEK_SET) ||
	    fread(buffer_room(to, parcel->size), 1, parcel->size, shelf->file) != parcel->size)
		return error_system(e, "cannot read output back from TMPDIR");
	to->size += parcel->size;
	return 0;
}

int shelf_take(struct shelf *shelf, uint64_t handle, struct buffer *to, struct error *e)
{
	struct parcel *parcel = (struct parcel *)(uintptr_t)handle;
	int status = 0;

	if (parcel->offset < 0) {
		if (to)
			buffer_append(to, parcel->bytes, parcel->size);
		shelf->memory_bytes -= parcel->size;
	} else {
		status = to ? fetch(shelf, parcel, to, e) : 0;
		shelf->moved = true;
		if (!--shelf->filed_count)
			shelf->file_bytes = 0;
	}
	free(parcel);
	return status;
}

void shelf_free(struct shelf *shelf)
{
	if (shelf->file)
		fclose(shelf->file);
}
