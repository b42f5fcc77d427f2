/* Facts about a run, as peers send and store them.  See ringrun-journal(5). */
#pragma once
#include "net/protocol.h"

/* Journals hold these numbers. */
enum fact_kind { FACT_SETUP = 1, FACT_TASK, FACT_RESULT, FACT_SEAL, FACT_DONE, FACT_DROP };

struct fact {
	enum fact_kind kind;
	uint64_t run, handle;
	struct unpack body;
};

void fact_pack(struct buffer *, const struct fact *);

/* False at the end. */
bool fact_unpack(struct unpack *, struct fact *);

/* Where a fact is in its journal. */
struct place_in_journal {
	uint64_t offset;
	uint32_t size;
};

/* A failure is kept until journal_flush() reports it. */
struct journal {
	char *path;
	int fd;
	uint64_t written;
	struct buffer unwritten;
	int failure;
};

/* A scratch journal leaves no file. */
void journal_open(struct journal *, const char *path, uint64_t keep_bytes, bool scratch);
void journal_close(struct journal *);

struct place_in_journal journal_append(struct journal *, const struct fact *);
int journal_flush(struct journal *, struct error *e);

/* Give back its descriptor until it is next used. */
void journal_rest(struct journal *);

/* Append the packed fact. */
void journal_fetch(struct journal *, struct place_in_journal, struct buffer *);

/* Call for each fact up to the first torn or damaged one, and return where they end, or -1. */
int64_t journal_replay(const char *path, void (*take)(void *context, const struct fact *, struct place_in_journal),
		       void *context, struct error *e);
