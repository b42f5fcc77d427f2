#include "par/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/progress.h"
#include "base/text.h"
#include "io/pack.h"
#include "io/record.h"
#include "par/joint.h"
#include "par/ranks.h"
#include "par/stop.h"

enum { VERSION = 1, INDEX_BYTES = 1 << 16, PAYLOAD_BYTES = INDEX_BYTES - RECORD_OVERHEAD, CHUNK_BYTES = 1 << 20 };
static const char RECORD_NAME[] = "checkpoint";

struct entry {
	const char *name;
	uint64_t offset, bytes;
	uint32_t crc;
};

struct checkpoint {
	char *path;
	struct buffer index;
	struct joint *out;           /* while writing */
	int fd;                      /* while reading */
	ARRAY(struct entry) entries; /* while reading; the names lie in index */
	int status;
	struct error error;
};

static struct checkpoint *checkpoint_new(const char *path)
{
	struct checkpoint *c = NEW(struct checkpoint, 1);

	c->path = alloc_text(path);
	c->fd = -1;
	return c;
}

int checkpoint_close(struct checkpoint *c, struct error *e)
{
	int status = ranks_agree(c->status, &c->error);

	if (status < 0)
		*e = c->error;
	if (c->fd >= 0)
		close(c->fd);
	buffer_free(&c->index);
	free(c->entries.items);
	free(c->path);
	free(c);
	return status;
}

/* A CRC is linear: that of a whole is the XOR of its parts', each moved past the bytes that follow it. */
static uint32_t crc_moved(uLong crc, uint64_t bytes_after)
{
	return (uint32_t)crc32_combine(crc, 0, (z_off_t)bytes_after);
}

static uint32_t crc_over_ranks(uint32_t mine)
{
	uint32_t *all = NEW(uint32_t, rank_count()), crc = 0;

	ranks_allgather(&mine, sizeof mine, all);
	for (int rank = 0; rank < rank_count(); rank++)
		crc ^= all[rank];
	free(all);
	return crc;
}

struct checkpoint *checkpoint_create(const char *path, const char *tool, uint64_t key, struct error *e)
{
	struct joint *out = joint_open(path, e);

	if (!out)
		return NULL;
	struct checkpoint *c = checkpoint_new(path);
	char *room_for_index = NEW(char, INDEX_BYTES);
	c->out = out;
	c->status = joint_write(out, room_for_index, &(struct spread){ INDEX_BYTES, 1, NULL }, &c->error);
	free(room_for_index);
	pack_text(&c->index, tool);
	pack_u64(&c->index, key);
	return c;
}

void checkpoint_put(struct checkpoint *c, const char *name, const void *local, const struct spread *s)
{
	uint64_t bytes = s->total * s->item_bytes;
	uint32_t crc = !s->pieces && rank_self() == 0 ? (uint32_t)crc32_z(0, local, bytes) : 0;

	if (c->status < 0)
		return;
	for (size_t i = 0; s->pieces && i < s->pieces->count; i++) {
		const struct piece *p = &s->pieces->items[i];
		uLong own = crc32_z(0, (const Bytef *)local + p->local * s->item_bytes, p->count * s->item_bytes);

		crc ^= crc_moved(own, bytes - (p->global + p->count) * s->item_bytes);
	}
	pack_text(&c->index, name);
	pack_u64(&c->index, bytes);
	pack_u32(&c->index, crc_over_ranks(crc));
	c->status = joint_write(c->out, local, s, &c->error);
}

void checkpoint_put_whole(struct checkpoint *c, const char *name, const void *bytes, size_t size)
{
	ranks_broadcast(&size, sizeof size, 0);
	checkpoint_put(c, name, bytes, &(struct spread){ size, 1, NULL });
}

static int write_index(struct checkpoint *c, struct error *e)
{
	struct buffer record = { 0 };

	if (c->index.size + 2 > PAYLOAD_BYTES)
		return error_set(e, "%s: too many arrays for one checkpoint", c->path);
	pack_text(&c->index, "");
	while (c->index.size < PAYLOAD_BYTES)
		buffer_putc(&c->index, 0);
	record_append(&record, RECORD_NAME, VERSION, c->index.data, PAYLOAD_BYTES);
	int status = joint_rewrite(c->out, 0, record.data, record.size, e);
	buffer_free(&record);
	return status < 0 ? -1 : joint_sync(c->out, e);
}

int checkpoint_commit(struct checkpoint *c, struct error *e)
{
	if (c->status == 0)
		c->status = write_index(c, &c->error);
	if (c->status == 0)
		c->status = joint_commit(c->out, &c->error);
	else
		joint_discard(c->out);
	return checkpoint_close(c, e);
}

/* Not through io/input.h: ranks read at offsets, and this is the one input that a run may replace. */
static int read_at(struct checkpoint *c, void *bytes, size_t size, uint64_t offset)
{
	for (size_t done = 0; c->status == 0 && done < size;) {
		ssize_t got = pread(c->fd, (char *)bytes + done, size - done, (off_t)(offset + done));

		if (got < 0)
			c->status = error_system(&c->error, "%s", c->path);
		else if (got == 0)
			c->status = error_set(&c->error, "%s: not a checkpoint, or one that is cut short", c->path);
		done += (size_t)got;
	}
	return c->status;
}

static int read_index(struct checkpoint *c, const char *tool, uint64_t key, struct error *e)
{
	char *stored = buffer_room(&c->index, INDEX_BYTES);
	struct buffer sound = { 0 };

	if (read_at(c, stored, INDEX_BYTES, 0) < 0)
		return -1;
	record_append(&sound, RECORD_NAME, VERSION, stored + RECORD_HEADER_SIZE, PAYLOAD_BYTES);
	bool is_sound = memcmp(sound.data, stored, INDEX_BYTES) == 0;
	buffer_free(&sound);
	if (!is_sound)
		return error_set(e, "%s: not a checkpoint, or one that is damaged or of a later version", c->path);

	struct unpack u = unpack_start(stored + RECORD_HEADER_SIZE, PAYLOAD_BYTES);
	const char *writer = unpack_text(&u);
	if (strcmp(writer, tool) != 0)
		return error_set(e, "%s: this is a checkpoint of %s, not of %s", c->path, writer, tool);
	if (unpack_u64(&u) != key)
		return error_set(e, "%s: it was saved from other inputs or settings", c->path);
	for (struct entry entry = { .offset = INDEX_BYTES }; *(entry.name = unpack_text(&u));
	     entry.offset += entry.bytes) {
		entry.bytes = unpack_u64(&u);
		entry.crc = unpack_u32(&u);
		PUSH(&c->entries, entry);
	}
	return 0;
}

/* Each rank checks an equal share of every array, whatever it will ask for. */
static void verify(struct checkpoint *c)
{
	Bytef *chunk = NEW(Bytef, CHUNK_BYTES);

	for (size_t i = 0; i < c->entries.count; i++) {
		const struct entry *entry = &c->entries.items[i];
		uint64_t share = entry->bytes / (uint64_t)rank_count(), at = share * (uint64_t)rank_self();
		uint64_t end = rank_self() == rank_count() - 1 ? entry->bytes : at + share;
		uLong crc = 0;

		for (size_t size; at < end && c->status == 0; at += size) {
			size = end - at < CHUNK_BYTES ? end - at : CHUNK_BYTES;
			read_at(c, chunk, size, entry->offset + at);
			crc = crc32_z(crc, chunk, size);
		}
		if (crc_over_ranks(crc_moved(crc, entry->bytes - end)) != entry->crc && c->status == 0)
			c->status = error_set(&c->error, "%s: the array \"%s\" is damaged", c->path, entry->name);
	}
	free(chunk);
}

int checkpoint_open(struct checkpoint **opened, const char *path, const char *tool, uint64_t key, struct error *e)
{
	struct checkpoint *c = checkpoint_new(path);

	c->fd = open(path, O_RDONLY | O_CLOEXEC);
	bool exists = c->fd >= 0 || errno != ENOENT;
	c->status = c->fd < 0 ? error_system(&c->error, "%s", path) : read_index(c, tool, key, &c->error);
	if (!ranks_any(exists)) {
		c->status = 0;
		return checkpoint_close(c, e);
	}
	if ((c->status = ranks_agree(c->status, &c->error)) == 0)
		verify(c);
	if ((c->status = ranks_agree(c->status, &c->error)) < 0)
		return checkpoint_close(c, e);
	*opened = c;
	return 1;
}

static const struct entry *find(const struct checkpoint *c, const char *name)
{
	for (size_t i = 0; i < c->entries.count; i++)
		if (strcmp(c->entries.items[i].name, name) == 0)
			return &c->entries.items[i];
	return NULL;
}

uint64_t checkpoint_bytes(const struct checkpoint *c, const char *name)
{
	const struct entry *entry = find(c, name);

	return entry ? entry->bytes : 0;
}

void checkpoint_get(struct checkpoint *c, const char *name, void *local, const struct spread *s)
{
	const struct entry *entry = find(c, name);

	if (!entry || entry->bytes != s->total * s->item_bytes) {
		if (c->status == 0)
			c->status = error_set(&c->error, "%s: the array \"%s\" is missing, or of another size", c->path,
					      name);
		return;
	}
	if (!s->pieces)
		read_at(c, local, entry->bytes, entry->offset);
	for (size_t i = 0; s->pieces && i < s->pieces->count; i++) {
		const struct piece *p = &s->pieces->items[i];

		read_at(c, (char *)local + p->local * s->item_bytes, p->count * s->item_bytes,
			entry->offset + p->global * s->item_bytes);
	}
}

void checkpoint_get_whole(struct checkpoint *c, const char *name, void *bytes, size_t size)
{
	checkpoint_get(c, name, bytes, &(struct spread){ size, 1, NULL });
}

enum checkpoint_call checkpoint_due(double *last_s)
{
	const char *setting = getenv("SCALEUTILS_CHECKPOINT_SECONDS");
	double now_s = clock_s(), interval_s;

	if (!setting || !parse_real(setting, &interval_s))
		interval_s = 600;
	if (*last_s == 0)
		*last_s = now_s;
	int64_t call = stop_requested()                ? CHECKPOINT_AND_STOP
		       : now_s - *last_s >= interval_s ? CHECKPOINT_AND_GO_ON
						       : CHECKPOINT_NOT_YET;
	ranks_reduce_integers(&call, 1, RANKS_MAX);
	if (call != CHECKPOINT_NOT_YET)
		*last_s = now_s;
	return (enum checkpoint_call)call;
}
