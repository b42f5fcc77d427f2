#include "par/joint.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/output.h"
#include "io/pack.h"
#include "par/ranks.h"

enum { WINDOW_BYTES = 32 << 20 };

struct joint {
	struct output *out; /* on the first rank */
	char *name;
	int fd; /* -1 when everything goes through the first rank's stream */
	uint64_t size;
};

static bool is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Let every rank open the file that the first one made, if it has a place to write at will. */
static struct joint *join(struct output *out, const char *path, const char *place, uint64_t size, struct error *e)
{
	char shared_place[PATH_MAX] = "";

	if (ranks_agree(rank_self() == 0 && !out ? -1 : 0, e) < 0)
		return NULL;
	if (place && is_regular(place) && !realpath(place, shared_place))
		shared_place[0] = '\0';
	ranks_broadcast(shared_place, sizeof shared_place, 0);

	struct joint *j = NEW(struct joint, 1);
	*j = (struct joint){ out, alloc_text(output_is_stdout(path) ? "stdout" : path), -1, size };
	j->fd = *shared_place ? open(shared_place, O_WRONLY | O_CLOEXEC) : -1;
	if (ranks_any(j->fd < 0) && j->fd >= 0) {
		close(j->fd);
		j->fd = -1;
	}
	return j;
}

struct joint *joint_open(const char *path, struct error *e)
{
	struct output *out = rank_self() == 0 ? output_open(path, OUTPUT_BINARY, e) : NULL;

	return join(out, path, out && out->temporary && !text_ends(path, ".gz") ? out->temporary : NULL, 0, e);
}

struct joint *joint_append(const char *path, uint64_t keep_bytes, struct error *e)
{
	struct output *out = rank_self() == 0 ? output_append(path, keep_bytes, e) : NULL;

	return join(out, path, out && !output_is_stdout(path) ? path : NULL, keep_bytes, e);
}

static int write_at(const struct joint *j, const char *bytes, size_t size, uint64_t offset, struct error *e)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = pwrite(j->fd, bytes + done, size - done, (off_t)(offset + done));

		if (written <= 0)
			return error_system(e, "%s", j->name);
		done += (size_t)written;
	}
	return 0;
}

/* Pack what this rank holds of the bytes from start up to end, as offset, size and bytes. */
static void pack_window(struct buffer *mine, const char *local, const struct spread *s, uint64_t start, uint64_t end)
{
	buffer_clear(mine);
	for (size_t i = 0; i < s->pieces->count; i++) {
		const struct piece *p = &s->pieces->items[i];
		uint64_t first = p->global * s->item_bytes, last = first + p->count * s->item_bytes;
		uint64_t from = first > start ? first : start, to = last < end ? last : end;

		if (from >= to)
			continue;
		pack_varint(mine, from - start);
		pack_varint(mine, to - from);
		buffer_append(mine, local + p->local * s->item_bytes + (from - first), to - from);
	}
}

/* In windows, so that the first rank never holds the whole array. */
static void stream_through_first(struct joint *j, const char *local, const struct spread *s)
{
	uint64_t bytes = s->total * s->item_bytes;
	struct buffer mine = { 0 }, all = { 0 };
	char *window = j->out ? NEW(char, bytes < WINDOW_BYTES ? bytes + 1 : WINDOW_BYTES) : NULL;

	for (uint64_t start = 0, end; start < bytes; start = end) {
		end = bytes - start > WINDOW_BYTES ? start + WINDOW_BYTES : bytes;
		pack_window(&mine, local, s, start, end);
		buffer_clear(&all);
		ranks_gather(mine.data, mine.size, &all);
		if (!window)
			continue;
		for (struct unpack u = unpack_start(all.data, all.size); u.at < u.end;) {
			uint64_t offset = unpack_varint(&u), size = unpack_varint(&u);

			memcpy(window + offset, unpack_bytes(&u, size), size);
		}
		fwrite(window, 1, end - start, j->out->file);
	}
	buffer_free(&mine);
	buffer_free(&all);
	free(window);
}

int joint_write(struct joint *j, const void *local, const struct spread *s, struct error *e)
{
	struct piece all = { .count = s->total };
	const piece_list whole = { &all, rank_self() == 0 && s->total > 0, 1 },
			 *pieces = s->pieces ? s->pieces : &whole;
	bool through_first = j->fd < 0 && s->pieces && rank_count() > 1;
	int status = 0;

	if (through_first)
		stream_through_first(j, local, s);
	for (size_t i = 0; !through_first && status == 0 && i < pieces->count; i++) {
		const struct piece *p = &pieces->items[i];
		const char *bytes = (const char *)local + p->local * s->item_bytes;

		if (j->fd >= 0)
			status = write_at(j, bytes, p->count * s->item_bytes, j->size + p->global * s->item_bytes, e);
		else
			fwrite(bytes, s->item_bytes, p->count, j->out->file);
	}
	if (j->fd < 0 && j->out) {
		fflush(j->out->file);
		status = output_check(j->out, e);
	}
	j->size += s->total * s->item_bytes;
	return ranks_agree(status, e);
}

int joint_rewrite(struct joint *j, uint64_t offset, const void *bytes, size_t size, struct error *e)
{
	int status = 0;

	if (j->out && j->fd >= 0)
		status = write_at(j, bytes, size, offset, e);
	else if (j->out && (fseeko(j->out->file, (off_t)offset, SEEK_SET) < 0 ||
			    fwrite(bytes, 1, size, j->out->file) < size || fseeko(j->out->file, 0, SEEK_END) < 0))
		status = error_set(e, "%s: this must be a plain file, not a pipe or a .gz", j->name);
	return ranks_agree(status, e);
}

uint64_t joint_size(const struct joint *j)
{
	return j->size;
}

int joint_sync(struct joint *j, struct error *e)
{
	return ranks_agree(j->fd >= 0 && fdatasync(j->fd) < 0 ? error_system(e, "%s", j->name) : 0, e);
}

int joint_commit(struct joint *j, struct error *e)
{
	int status = ranks_agree(j->fd >= 0 && close(j->fd) < 0 ? error_system(e, "%s", j->name) : 0, e);

	j->fd = -1;
	if (status == 0 && j->out) {
		status = output_commit(j->out, e);
		j->out = NULL;
	}
	joint_discard(j);
	return ranks_agree(status, e);
}

void joint_discard(struct joint *j)
{
	if (j->fd >= 0)
		close(j->fd);
	if (j->out)
		output_discard(j->out);
	free(j->name);
	free(j);
}
