/* Number distinct keys 0, 1, 2, ... in the order they are first met; values then live in plain arrays.  Starts zeroed.
 */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>

struct map {
	size_t count;
	struct buffer keys;
	ARRAY(size_t) key_ends;
	uint64_t *slots;
	size_t slot_count;
};

/* The key's number, which is count - 1 if it is new.  The key is copied.  A map holds up to 2^32 - 2 keys. */
size_t map_add(struct map *, const void *key, size_t size);

/* The key's number, or -1. */
ptrdiff_t map_find(const struct map *, const void *key, size_t size);

/* Key number i with a NUL after it, unaligned, and valid until the next map_add(). */
const char *map_key(const struct map *, size_t i);
void map_free(struct map *);

/* Chain calls through seed to fingerprint inputs and settings.  Stored files hold these values: never change it. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
