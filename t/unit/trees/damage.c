/* damage ARCHIVE: no cut, changed byte or lost record may go unnoticed. */
#include "flow/read.h"
#include "format/delta.h"
#include "io/record.h"
#include "tap.h"
#include <string.h>

/* Whether the archive is refused with its name, once the bytes from "from" to "to" are left out. */
static bool is_refused(const struct buffer *archive, size_t from, size_t to)
{
	char path[] = "damaged", *paths[] = { path, NULL };
	FILE *file = fopen(path, "wb");
	struct error e, closing;

	fwrite(archive->data, 1, from, file);
	fwrite(archive->data + to, 1, archive->size - to, file);
	fclose(file);
	struct flow *flow = flow_open(NEW(struct consumer, 1), NULL, 1);
	int status = read_trees(paths, false, flow, &e);

	return !flow_close(flow, &closing) && status && !strncmp(e.text, "damaged:", strlen("damaged:"));
}

static size_t record_end(const struct buffer *archive, size_t start)
{
	struct unpack header = unpack_start(archive->data + start + 16, 8);

	return start + RECORD_OVERHEAD + unpack_u64(&header);
}

static int64_t order_of_run(const char *bytes, size_t size)
{
	struct unpack in = unpack_start(bytes, size);
	struct delta delta = { 0 };
	struct catalog catalog;

	catalog_start(&catalog);
	return delta_get_run(&delta, &in, &catalog);
}

int main(int argc, char **argv)
{
	struct buffer archive = { 0 };
	bool cuts = true, changes = true, losses = true;
	struct error e;

	if (argc != 2 || input_slurp(argv[1], &archive, &e))
		return 1;
	CHECK(!is_refused(&archive, 0, 0));
	for (size_t at = 0; at < archive.size; at++) {
		cuts &= is_refused(&archive, at, archive.size);
		archive.data[at] ^= 1 << at % 8;
		changes &= is_refused(&archive, 0, 0);
		archive.data[at] ^= 1 << at % 8;
	}
	for (size_t at = 0; at < archive.size; at = record_end(&archive, at))
		losses &= is_refused(&archive, at, record_end(&archive, at));
	CHECK(cuts);
	CHECK(changes);
	CHECK(losses);

	/* A leaf beside a leaf; then with a token, a slice and a sweep that leave the catalog. */
	CHECK(order_of_run("\0\1\2\2\4\0", 6) == 3);
	CHECK(order_of_run("\0\1\4\2\4\0", 6) == -1);
	CHECK(order_of_run("\0\1\2\2\6\0", 6) == -1);
	CHECK(order_of_run("\0\1\2\2\4\2", 6) == -1);
	return tap_finish();
}
