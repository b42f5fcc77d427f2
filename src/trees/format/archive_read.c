#include "base/map.h"
#include "base/progress.h"
#include "format/archive.h"
#include "format/delta.h"
#include "io/record.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct reader {
	struct producer producer;
	struct input *in;
	struct record record; /* the next one to act on */
	struct unpack body;
	uint64_t chain;
	struct section section;
	struct catalog catalog;
	uint64_t trees; /* in the section's blocks so far */
};

static int fail(const struct reader *reader, const char *cause, struct error *e)
{
	return error_set(e, "%s: byte %llu: %s", input_name(reader->in), (unsigned long long)reader->record.offset,
			 cause);
}

static bool record_is(const struct reader *reader, const char *name)
{
	return !strcmp(reader->record.name, name);
}

static int next_record(struct reader *reader, struct error *e)
{
	struct record *record = &reader->record;
	int status = record_read(reader->in, record, e);

	if (status <= 0)
		return status ? -1 : fail(reader, "the archive is truncated: its last record is missing", e);
	bool known = record_is(reader, ARCHIVE_BLOCK) || record_is(reader, ARCHIVE_END);

	if (record_expect(reader->in, record, known ? record->name : ARCHIVE_HEAD, ARCHIVE_VERSION, e))
		return -1;
	reader->body = unpack_start(record->payload.data, record->payload.size);
	if (unpack_u64(&reader->body) != reader->chain || reader->body.failed)
		return fail(reader, "damaged: a record before this one is missing, doubled or foreign", e);
	reader->chain = hash_bytes(0, record->payload.data, record->payload.size);
	return 0;
}

/* What is left of in becomes its inflated self, held in raw. */
static int inflate_rest(struct unpack *in, struct buffer *raw)
{
	uLongf claimed = unpack_varint(in), size = claimed;

	raw->size = 0;
	if (in->failed || claimed > ARCHIVE_BLOCK_BYTES_MAX ||
	    uncompress((Bytef *)buffer_room(raw, size), &size, (const Bytef *)in->at, in->end - in->at) != Z_OK)
		return -1;
	*in = unpack_start(raw->data, size);
	return size == claimed ? 0 : -1;
}

static int next_block(struct producer *producer, struct piece *piece, struct error *e)
{
	struct reader *reader = (struct reader *)producer;

	if (next_record(reader, e))
		return -1;
	if (!record_is(reader, ARCHIVE_BLOCK))
		return 0;
	piece->first = reader->record.offset;
	piece->count = unpack_varint(&reader->body);
	piece->bytes.size = 0;
	buffer_append(&piece->bytes, reader->body.at, reader->body.end - reader->body.at);
	reader->trees += piece->count;
	return 1;
}

enum { SOUND, REFUSED /* by the consumer */, NONSENSE };

static int play_runs(const struct section *section, struct delta *delta, struct unpack *in, struct lane *lane)
{
	int64_t order;

	while ((order = delta_get_run(delta, in, section->catalog)) == section->order)
		if (lane_run(lane, &delta->run))
			return REFUSED;
	return order ? NONSENSE : SOUND;
}

static int play_trees(struct delta *delta, struct unpack *in, struct lane *lane)
{
	int status;

	while ((status = delta_get_tree(delta, in, &lane->tree)) > 0)
		if (lane_tree(lane, &lane->tree))
			return REFUSED;
	return status ? NONSENSE : SOUND;
}

static int play_block(struct producer *producer, struct piece *piece, struct lane *lane)
{
	const struct reader *reader = (struct reader *)producer;
	struct unpack in = unpack_start(piece->bytes.data, piece->bytes.size);
	struct delta delta = { 0 };
	int verdict = NONSENSE;

	if (!inflate_rest(&in, &piece->scratch))
		verdict = reader->section.catalog ? play_runs(&reader->section, &delta, &in, lane)
						  : play_trees(&delta, &in, lane);
	free(delta.numbers.items);
	if (verdict == SOUND && lane->position.tree == piece->count)
		return 0;
	if (verdict != REFUSED)
		error_set(&lane->error, "damaged: the block does not hold the trees that it claims");
	return lane_fail_at(lane, input_name(reader->in), ": byte ", piece->first);
}

static bool may_be_added(const struct catalog *catalog, const struct run *run, int64_t size)
{
	const struct entry *last = &catalog->entries.items[catalog->entries.count - 1];

	return size > 1 && size >= last->size && size <= ENTRY_SIZE_MAX &&
	       catalog->entries.count + (run->end - run->first) <= CATALOG_ENTRIES_MAX;
}

static int unpack_catalog(struct unpack in, struct catalog *catalog)
{
	struct buffer raw = { 0 };
	struct delta delta = { 0 };
	int64_t size = inflate_rest(&in, &raw);

	if (!size)
		while ((size = delta_get_run(&delta, &in, catalog)) && may_be_added(catalog, &delta.run, size))
			catalog_add(catalog, &delta.run);
	free(delta.numbers.items);
	buffer_free(&raw);
	return size ? -1 : 0;
}

static int unpack_head(struct reader *reader, struct error *e)
{
	struct section *section = &reader->section;
	struct unpack *in = &reader->body;
	uint64_t order = unpack_varint(in);

	*section = (struct section){ 0 };
	if (!order || order > GENERATED_ORDER_MAX)
		return order || in->failed ? -1 : 0;
	section->catalog = &reader->catalog;
	section->order = order;
	if (bounds_parse(unpack_text(in), &section->bounds, e))
		return -1;
	section->shard.res = unpack_varint(in);
	section->shard.mod = unpack_varint(in);
	section->trees = unpack_varint(in);
	return section->shard.res < section->shard.mod ? unpack_catalog(*in, &reader->catalog) : -1;
}

static int read_section(struct reader *reader, bool alone, struct flow *flow, struct error *e)
{
	if (!record_is(reader, ARCHIVE_HEAD) || unpack_head(reader, e))
		return fail(reader, "damaged: the head of a section makes no sense", e);
	if (alone)
		progress_start("trees", reader->section.trees);
	reader->trees = 0;
	if (flow_section(flow, &reader->section, &reader->producer, e))
		return -1;
	if (reader->section.catalog && reader->trees != reader->section.trees)
		return fail(reader, "damaged: the section before this does not hold the trees that it claims", e);
	return 0;
}

static int read_archive(struct reader *reader, bool alone, struct flow *flow, struct error *e)
{
	reader->chain = 0;
	int status = next_record(reader, e);

	while (!status && !record_is(reader, ARCHIVE_END)) {
		catalog_start(&reader->catalog);
		status = read_section(reader, alone, flow, e);
		catalog_free(&reader->catalog);
	}
	return status;
}

int archive_read(struct input *in, bool alone, struct flow *flow, struct error *e)
{
	struct reader reader = { { next_block, play_block }, .in = in };
	const char *bytes;
	ssize_t more = 1;

	while (more > 0)
		more = read_archive(&reader, alone, flow, e) ? -1 : input_peek(in, 1, &bytes, e);
	buffer_free(&reader.record.payload);
	return more;
}
