#include "ring/journal.h"
#include "base/cli.h"
#include "io/record.h"
#include "task/wire.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define RECORD_NAME "ringrun"
enum { JOURNAL_VERSION = 1 };

void fact_pack(struct buffer *to, const struct fact *fact)
{
	pack_varint(to, fact->kind);
	pack_u64(to, fact->run);
	pack_varint(to, fact->handle);
	wire_put_bytes(to, fact->body.at, rest_size(&fact->body));
}

bool fact_unpack(struct unpack *from, struct fact *fact)
{
	fact->kind = unpack_varint(from);
	fact->run = unpack_u64(from);
	fact->handle = unpack_varint(from);

	struct task_output body = wire_get_bytes(from);

	fact->body = unpack_start(body.bytes, body.size);
	return !from->failed;
}

static int descriptor(struct journal *journal)
{
	if (journal->fd < 0 && (journal->fd = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
		journal->failure = errno;
	return journal->fd;
}

void journal_open(struct journal *journal, const char *path, uint64_t keep_bytes, bool scratch)
{
	*journal = (struct journal){ .path = alloc_text(path), .fd = -1, .written = keep_bytes };
	if (descriptor(journal) >= 0 && (scratch ? unlink(path) : ftruncate(journal->fd, keep_bytes)))
		journal->failure = errno;
}

void journal_rest(struct journal *journal)
{
	if (journal->fd >= 0)
		close(journal->fd);
	journal->fd = -1;
}

void journal_close(struct journal *journal)
{
	journal_rest(journal);
	free(journal->path);
	buffer_free(&journal->unwritten);
}

struct place_in_journal journal_append(struct journal *journal, const struct fact *fact)
{
	static struct buffer packed;
	uint64_t offset = journal->written + journal->unwritten.size + RECORD_HEADER_SIZE;

	buffer_clear(&packed);
	fact_pack(&packed, fact);
	record_append(&journal->unwritten, RECORD_NAME, JOURNAL_VERSION, packed.data, packed.size);
	return (struct place_in_journal){ offset, (uint32_t)packed.size };
}

int journal_flush(struct journal *journal, struct error *e)
{
	for (size_t done = 0; done < journal->unwritten.size && !journal->failure;) {
		ssize_t count = pwrite(descriptor(journal), journal->unwritten.data + done,
				       journal->unwritten.size - done, journal->written + done);

		if (count < 0 && !journal->failure)
			journal->failure = errno;
		done += count;
	}
	if ((errno = journal->failure))
		return error_system(e, "%s", journal->path);
	journal->written += journal->unwritten.size;
	buffer_free(&journal->unwritten);
	return 0;
}

void journal_fetch(struct journal *journal, struct place_in_journal place, struct buffer *to)
{
	if (place.offset >= journal->written)
		buffer_append(to, journal->unwritten.data + (place.offset - journal->written), place.size);
	else if (pread(descriptor(journal), buffer_room(to, place.size), place.size, place.offset) == place.size)
		to->size += place.size;
	else if (!journal->failure)
		journal->failure = EIO;
}

int64_t journal_replay(const char *path, void (*take)(void *context, const struct fact *, struct place_in_journal),
		       void *context, struct error *e)
{
	struct input *in = input_open(path, e);
	struct record record = { 0 };
	int got = 0;

	if (!in)
		return -1;
	while ((got = record_read(in, &record, e)) > 0 &&
	       !record_expect(in, &record, RECORD_NAME, JOURNAL_VERSION, e)) {
		struct unpack payload = unpack_all(&record.payload);
		struct fact fact;

		if (fact_unpack(&payload, &fact))
			take(context, &fact,
			     (struct place_in_journal){ record.offset + RECORD_HEADER_SIZE,
							(uint32_t)record.payload.size });
	}
	if (got < 0 && !record.torn)
		cli_note("%s; what follows is dropped, to be fetched or computed again", e->text);
	input_close(in);
	buffer_free(&record.payload);
	return got > 0 ? -1 : (int64_t)record.offset;
}
