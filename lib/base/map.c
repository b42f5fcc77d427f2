/* Open addressing.  A slot holds the high half of its key's hash and the key's number plus one, or is 0. */
#include "base/map.h"
#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t x)
{
	x = (x ^ x >> 32) * 0x9e3779b97f4a7c15u;
	x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
	return x ^ x >> 32;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
	const unsigned char *at = bytes;
	uint64_t hash = mix(seed + 1) + size, word;

	for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
		memcpy(&word, at, sizeof word);
		hash = mix(hash ^ word);
	}
	for (word = 0; size--;)
		word = word << 8 | at[size];
	return mix(hash ^ word);
}

const char *map_key(const struct map *m, size_t i)
{
	return m->keys.data + (i ? m->key_ends.items[i - 1] + 1 : 0);
}

static bool key_is(const struct map *m, size_t i, const void *key, size_t size)
{
	const char *stored = map_key(m, i);

	return stored + size == m->keys.data + m->key_ends.items[i] && !memcmp(stored, key, size);
}

/* The key's slot, or the empty one where it belongs. */
static uint64_t *slot_of(const struct map *m, uint32_t hash, const void *key, size_t size)
{
	for (size_t i = hash;; i++) {
		uint64_t *slot = &m->slots[i & (m->slot_count - 1)];

		if (!*slot || (*slot >> 32 == hash && key && key_is(m, (uint32_t)*slot - 1, key, size)))
			return slot;
	}
}

static void grow(struct map *m)
{
	uint64_t *old = m->slots;
	size_t old_count = m->slot_count;

	m->slot_count = old_count ? 2 * old_count : 16;
	m->slots = alloc_aligned(m->slot_count, sizeof *m->slots);
	for (size_t i = 0; i < old_count; i++)
		if (old[i])
			*slot_of(m, old[i] >> 32, NULL, 0) = old[i];
	free(old);
}

size_t map_add(struct map *m, const void *key, size_t size)
{
	if (2 * m->count >= m->slot_count)
		grow(m);
	uint64_t hash = hash_bytes(0, key, size) >> 32, *slot = slot_of(m, hash, key, size);

	if (!*slot) {
		buffer_append(&m->keys, key, size);
		PUSH(&m->key_ends, m->keys.size++);
		*slot = hash << 32 | ++m->count;
	}
	return (uint32_t)*slot - 1;
}

ptrdiff_t map_find(const struct map *m, const void *key, size_t size)
{
	if (!m->count)
		return -1;
	return (ptrdiff_t)(uint32_t)*slot_of(m, hash_bytes(0, key, size) >> 32, key, size) - 1;
}

void map_free(struct map *m)
{
	buffer_free(&m->keys);
	free(m->key_ends.items);
	free(m->slots);
	*m = (struct map){ 0 };
}
