#include "io/record.h"
#include "base/alloc.h"
#include <string.h>
#include <zlib.h>

static const char magic[4] = "\x89SU\n";

/* The header has a CRC of its own, so a damaged size is never believed. */
struct frame {
	char magic[4], name[RECORD_NAME_MAX];
	uint64_t size;
	uint32_t version, crc;
};
_Static_assert(sizeof(struct frame) == RECORD_HEADER_SIZE, "the header has no padding");

static uint32_t crc_of(const void *bytes, size_t size)
{
	return crc32_z(0, bytes, size);
}

static struct frame frame_of(const char *name, uint32_t version, size_t size)
{
	struct frame frame = { .size = size, .version = version };

	memcpy(frame.magic, magic, sizeof magic);
	memcpy(frame.name, name, strnlen(name, RECORD_NAME_MAX));
	frame.crc = crc_of(&frame, offsetof(struct frame, crc));
	return frame;
}

void record_write(FILE *file, const char *name, uint32_t version, const void *payload, size_t size)
{
	struct frame frame = frame_of(name, version, size);
	uint32_t crc = crc_of(payload, size);

	fwrite(&frame, sizeof frame, 1, file);
	if (size)
		fwrite(payload, size, 1, file);
	fwrite(&crc, sizeof crc, 1, file);
}

void record_append(struct buffer *b, const char *name, uint32_t version, const void *payload, size_t size)
{
	struct frame frame = frame_of(name, version, size);
	uint32_t crc = crc_of(payload, size);

	buffer_append(b, &frame, sizeof frame);
	buffer_append(b, payload, size);
	buffer_append(b, &crc, sizeof crc);
}

int record_is_next(struct input *in, struct error *e)
{
	const char *bytes;
	ssize_t count = input_peek(in, 1, &bytes, e);

	if (count > 0 && *bytes == *magic)
		count = input_peek(in, sizeof magic, &bytes, e);
	return count < 0 ? -1 : count > 0 && !memcmp(bytes, magic, count < 4 ? (size_t)count : sizeof magic);
}

static int fail_at(const struct input *in, const struct record *r, const char *cause, struct error *e)
{
	return error_set(e, "%s: byte %llu: %s", input_name(in), (unsigned long long)r->offset, cause);
}

static int read_whole(struct input *in, struct record *r, void *bytes, size_t size, struct error *e)
{
	ssize_t count = input_read(in, bytes, size, e);

	if (count < 0)
		return -1;
	r->torn = (size_t)count < size;
	return r->torn ? fail_at(in, r, "the file is truncated inside this record", e) : 0;
}

/* Memory is taken as the bytes arrive, so a false size costs nothing. */
static int read_payload(struct input *in, struct record *r, uint64_t size, struct error *e)
{
	buffer_clear(&r->payload);
	while (r->payload.size < size) {
		size_t piece = size - r->payload.size < 1 << 26 ? size - r->payload.size : 1 << 26;

		if (read_whole(in, r, buffer_room(&r->payload, piece), piece, e))
			return -1;
		r->payload.size += piece;
	}
	r->payload.data[size] = 0;
	return 0;
}

int record_read(struct input *in, struct record *r, struct error *e)
{
	struct frame frame;
	const char *bytes;
	uint32_t crc;

	r->offset = input_offset(in);
	r->torn = false;
	ssize_t count = input_peek(in, 1, &bytes, e);

	if (count <= 0)
		return (int)count;
	int framed = record_is_next(in, e);

	if (framed <= 0)
		return framed ? -1
			      : fail_at(in, r, r->offset ? "damaged: no record starts here" : "not a scaleutils file",
					e);
	if (read_whole(in, r, &frame, sizeof frame, e))
		return -1;
	if (frame.crc != crc_of(&frame, offsetof(struct frame, crc)))
		return fail_at(in, r, "damaged: the record's header fails its checksum", e);
	if (read_payload(in, r, frame.size, e) || read_whole(in, r, &crc, sizeof crc, e))
		return -1;
	if (crc != crc_of(r->payload.data, r->payload.size))
		return fail_at(in, r, "damaged: the record fails its checksum", e);
	memcpy(r->name, frame.name, RECORD_NAME_MAX);
	r->name[RECORD_NAME_MAX] = 0;
	r->version = frame.version;
	return 1;
}

int record_expect(const struct input *in, const struct record *r, const char *name, uint32_t newest, struct error *e)
{
	if (strncmp(r->name, name, RECORD_NAME_MAX) != 0)
		error_set(e, "expected a \"%s\" record, but found \"%s\"", name, r->name);
	else if (r->version > newest)
		error_set(e, "\"%s\" version %u needs a later scaleutils; this one reads up to %u", name, r->version,
			  newest);
	else
		return 0;
	return fail_at(in, r, e->text, e);
}
