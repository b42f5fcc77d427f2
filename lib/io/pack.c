#include "io/pack.h"
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold numbers as a little-endian machine does");

void pack_u32(struct buffer *b, uint32_t value)
{
	buffer_append(b, &value, sizeof value);
}

void pack_u64(struct buffer *b, uint64_t value)
{
	buffer_append(b, &value, sizeof value);
}

void pack_real(struct buffer *b, double value)
{
	buffer_append(b, &value, sizeof value);
}

void pack_varint(struct buffer *b, uint64_t value)
{
	char *at = buffer_room(b, 10);

	for (; value >= 0x80; value >>= 7)
		*at++ = (char)(value | 0x80);
	*at++ = (char)value;
	*at = 0;
	b->size = at - b->data;
}

void pack_text(struct buffer *b, const char *text)
{
	pack_varint(b, strlen(text));
	buffer_append(b, text, strlen(text) + 1);
}

struct unpack unpack_start(const void *bytes, size_t size)
{
	const char *at = bytes ? bytes : "";

	return (struct unpack){ at, at + size, false };
}

const void *unpack_bytes(struct unpack *u, size_t size)
{
	if (u->failed || size > (size_t)(u->end - u->at)) {
		u->failed = true;
		return NULL;
	}
	u->at += size;
	return u->at - size;
}

static void take(struct unpack *u, void *value, size_t size)
{
	const void *bytes = unpack_bytes(u, size);

	if (bytes)
		memcpy(value, bytes, size);
}

uint32_t unpack_u32(struct unpack *u)
{
	uint32_t value = 0;

	take(u, &value, sizeof value);
	return value;
}

uint64_t unpack_u64(struct unpack *u)
{
	uint64_t value = 0;

	take(u, &value, sizeof value);
	return value;
}

double unpack_real(struct unpack *u)
{
	double value = 0;

	take(u, &value, sizeof value);
	return value;
}

uint64_t unpack_varint(struct unpack *u)
{
	uint64_t value = 0;

	for (int shift = 0; shift < 64 && u->at < u->end; shift += 7) {
		unsigned char byte = *u->at++;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	u->failed = true;
	return 0;
}

const char *unpack_text(struct unpack *u)
{
	const char *text = unpack_bytes(u, unpack_varint(u)), *nul = unpack_bytes(u, 1);

	u->failed |= !nul || *nul;
	return u->failed ? "" : text;
}
