/* A list of values, or with --pipe of blocks: read whole, or as a stream of which only a window is kept. */
#pragma once
#include "base/buffer.h"
#include "run/settings.h"

struct span {
	const char *bytes;
	size_t size;
};

struct source;

/* A source that may stream does so unless it is a file of moderate size. */
struct source *source_open(const struct source_spec *, const struct settings *, bool may_stream, struct error *e);
void source_close(struct source *);

/* Read on until there are that many items; forget those before "first". */
int source_read(struct source *, uint64_t first, uint64_t wanted, bool may_wait, struct error *e);

/* So far. */
uint64_t source_count(const struct source *);
bool source_ended(const struct source *);

/* Valid until the next source_read(). */
struct span source_item(const struct source *, uint64_t i);

/* With --header.  For --pipe it keeps its delimiter. */
struct span source_header(const struct source *);

uint64_t source_fingerprint(const struct source *, uint64_t seed);
