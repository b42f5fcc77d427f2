#include "input/source.h"
#include "base/map.h"
#include "io/input.h"
#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define GZIP_MAGIC "\x1f\x8b"
enum { MOST_BYTES_READ_AHEAD = 16 << 20, RETURNS_BEFORE_WARNING = 3 };

struct extent {
	size_t start, size;
};

struct source {
	const struct settings *settings;
	const char *name;
	struct input *input;
	struct buffer window, header;
	void *mapped;
	struct span text; /* the window, or the mapped file */
	size_t cut;       /* where in it the next item starts */
	ARRAY(struct extent) items;
	uint64_t forgotten;
	bool all_read, ended, started, has_header;
	int returns;
};

/* The length of up to that many records with their delimiters; 0 if more text is needed to tell. */
static size_t measure_records(const struct source *source, const char *text, size_t size, int64_t count)
{
	const struct settings *s = source->settings;
	size_t length = 0;

	for (; count > 0; count--) {
		const char *end = memmem(text + length, size - length, s->delimiter, s->delimiter_size);

		if (!end)
			return source->all_read ? size : 0;
		length = end - text + s->delimiter_size;
	}
	return length;
}

/* As many whole records as fit a block, and at least one. */
static size_t measure_block(const struct source *source, const char *text, size_t size)
{
	const struct settings *s = source->settings;

	if (size <= (size_t)s->block_bytes)
		return source->all_read ? size : 0;
	for (size_t end = s->block_bytes; end >= s->delimiter_size; end--)
		if (!memcmp(text + end - s->delimiter_size, s->delimiter, s->delimiter_size))
			return end;
	return measure_records(source, text, size, 1);
}

static size_t measure_item(const struct source *source, const char *text, size_t size)
{
	const struct settings *s = source->settings;

	if (!s->pipe || (s->header && !source->has_header))
		return measure_records(source, text, size, 1);
	return s->rows_per_task > 0 ? measure_records(source, text, size, s->rows_per_task)
				    : measure_block(source, text, size);
}

static bool is_blank(const char *text, size_t size)
{
	while (size && isspace((unsigned char)text[size - 1]))
		size--;
	return !size;
}

/* Turn a record into a value.  Returns 1 if it is to be kept. */
static int refine(struct source *source, struct extent *item, struct error *e)
{
	const struct settings *s = source->settings;
	const char *text = source->text.bytes + item->start;
	size_t mark = strlen(BYTE_ORDER_MARK);

	if (!source->started && source->input && item->size >= mark && !memcmp(text, BYTE_ORDER_MARK, mark)) {
		*item = (struct extent){ item->start + mark, item->size - mark };
		text += mark;
	}
	source->started = true;
	if (item->size >= s->delimiter_size &&
	    !memcmp(text + item->size - s->delimiter_size, s->delimiter, s->delimiter_size))
		item->size -= s->delimiter_size;
	if (memchr(text, '\0', item->size))
		return error_set(e, "%s: a value holds a NUL; give -0 if NULs end the values, or save UTF-16 as UTF-8",
				 source->name);
	if (item->size && text[item->size - 1] == '\r' && !(s->trim & TRIM_RIGHT) &&
	    ++source->returns == RETURNS_BEFORE_WARNING)
		cli_note("%s: lines end in CR LF, and the CR is part of each value; -d '\\r\\n' removes it",
			 source->name);
	source->ended = s->end_value && item->size == strlen(s->end_value) && !memcmp(text, s->end_value, item->size);
	return !source->ended && !(s->skip_empty && is_blank(text, item->size));
}

static int cut_items(struct source *source, struct error *e)
{
	while (!source->ended && source->cut < source->text.size) {
		size_t size = measure_item(source, source->text.bytes + source->cut, source->text.size - source->cut);
		struct extent item = { source->cut, size };

		if (!size)
			return 0;
		source->cut += size;

		int kept = source->settings->pipe ? 1 : refine(source, &item, e);

		if (kept < 0)
			return -1;
		if (kept && source->settings->header && !source->has_header) {
			buffer_append(&source->header, source->text.bytes + item.start, item.size);
			source->has_header = true;
		} else if (kept) {
			PUSH(&source->items, item);
		}
	}
	source->ended |= source->all_read;
	return 0;
}

static int read_more(struct source *source, struct error *e)
{
	const char *bytes;
	ssize_t size = input_peek(source->input, 1, &bytes, e);

	if (size < 0)
		return -1;
	buffer_append(&source->window, bytes, size);
	input_skip(source->input, size);
	source->all_read = !size;
	source->text = (struct span){ source->window.data, source->window.size };
	return cut_items(source, e);
}

static void forget(struct source *source, uint64_t first)
{
	size_t dropped = first - source->forgotten;
	size_t start = dropped < source->items.count ? source->items.items[dropped].start : source->cut;

	if (!dropped)
		return;
	source->items.count -= dropped;
	for (size_t i = 0; i < source->items.count; i++) {
		source->items.items[i] = source->items.items[i + dropped];
		source->items.items[i].start -= start;
	}
	source->text.size = source->window.size -= start;
	memmove(source->window.data, source->window.data + start, source->window.size);
	source->cut -= start;
	source->forgotten = first;
}

int source_read(struct source *source, uint64_t first, uint64_t wanted, bool may_wait, struct error *e)
{
	while (!source->ended && source_count(source) < wanted && (may_wait || !input_would_wait(source->input))) {
		forget(source, first);
		if (read_more(source, e))
			return -1;
	}
	return 0;
}

static int take_words(struct source *source, const text_list *words, struct error *e)
{
	for (size_t i = 0; i < words->count; i++) {
		buffer_puts(&source->window, words->items[i]);
		buffer_append(&source->window, source->settings->delimiter, source->settings->delimiter_size);
	}
	source->text = (struct span){ source->window.data, source->window.size };
	source->all_read = true;
	return cut_items(source, e);
}

/* The blocks of a plain file need no memory of ours, however many ranks look at it. */
static bool map_file(struct source *source, const char *path, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	close(fd);
	if (bytes == MAP_FAILED)
		return false;
	if (size >= strlen(GZIP_MAGIC) && !memcmp(bytes, GZIP_MAGIC, strlen(GZIP_MAGIC))) {
		munmap(bytes, size);
		return false;
	}
	source->mapped = bytes;
	source->text = (struct span){ bytes, size };
	return source->all_read = true;
}

static int take_file(struct source *source, const char *path, bool may_stream, struct error *e)
{
	bool named = strcmp(path, "-");
	struct stat file;

	if (!(source->input = input_open(path, e)))
		return -1;
	source->name = input_name(source->input);
	if (!named && isatty(STDIN_FILENO))
		cli_note("reading values from the terminal, up to Ctrl-D; --help tells how else to give them");

	bool regular = !(named ? stat(path, &file) : fstat(STDIN_FILENO, &file)) && S_ISREG(file.st_mode);
	bool streams = may_stream && (!regular || file.st_size > MOST_BYTES_READ_AHEAD);

	if (source->settings->pipe && named && regular && map_file(source, path, file.st_size))
		return cut_items(source, e);
	while (!source->ended && (!streams || (source->settings->header && !source->has_header)))
		if (read_more(source, e))
			return -1;
	return 0;
}

struct source *source_open(const struct source_spec *spec, const struct settings *settings, bool may_stream,
			   struct error *e)
{
	struct source *source = NEW(struct source, 1);

	source->settings = settings;
	source->name = ":::";
	buffer_clear(&source->header);
	if (spec->path ? take_file(source, spec->path, may_stream, e) : take_words(source, &spec->words, e)) {
		source_close(source);
		return NULL;
	}
	return source;
}

void source_close(struct source *source)
{
	if (!source)
		return;
	if (source->mapped)
		munmap(source->mapped, source->text.size);
	input_close(source->input);
	buffer_free(&source->window);
	buffer_free(&source->header);
	free(source->items.items);
	free(source);
}

uint64_t source_count(const struct source *source)
{
	return source->forgotten + source->items.count;
}

bool source_ended(const struct source *source)
{
	return source->ended;
}

struct span source_item(const struct source *source, uint64_t i)
{
	struct extent item = source->items.items[i - source->forgotten];

	return (struct span){ source->text.bytes + item.start, item.size };
}

struct span source_header(const struct source *source)
{
	return (struct span){ source->header.data, source->header.size };
}

uint64_t source_fingerprint(const struct source *source, uint64_t seed)
{
	for (uint64_t i = 0; i < source_count(source); i++) {
		struct span item = source_item(source, i);

		seed = hash_bytes(seed, item.bytes, item.size);
	}
	return seed;
}
