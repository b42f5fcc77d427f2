/* Numbers and text inside a payload or message: little-endian, unaligned. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>

void pack_u32(struct buffer *, uint32_t);
void pack_u64(struct buffer *, uint64_t);
void pack_real(struct buffer *, double);

/* Seven bits a byte, lowest first. */
void pack_varint(struct buffer *, uint64_t);

/* Its length as a varint, its bytes and a NUL. */
void pack_text(struct buffer *, const char *);

/* Reading past the end gives 0, "" or NULL and sets failed, so one check after the last read is enough. */
struct unpack {
	const char *at, *end;
	bool failed;
};

struct unpack unpack_start(const void *bytes, size_t size);
uint32_t unpack_u32(struct unpack *);
uint64_t unpack_u64(struct unpack *);
double unpack_real(struct unpack *);
uint64_t unpack_varint(struct unpack *);

/* These point into the bytes. */
const char *unpack_text(struct unpack *);
const void *unpack_bytes(struct unpack *, size_t size);
