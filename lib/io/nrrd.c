/* Reading the values of NRRD frames. */
#include "io/nrrd.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/alloc.h"
#include "io/nrrd_header.h"

enum { CHUNK_VALUES = 8192, NUMBER_MAX_BYTES = 64, GZIP_OR_ZLIB = 32 + MAX_WBITS };
static const char TEXT_SEPARATORS[] = " \t\r\n,;";

struct nrrd {
	struct input *header, *data; /* the same, unless the header names a data file */
	struct nrrd_layout layout;
	size_t frames_given, frames_left; /* in all; under the present header */
	size_t values_left;               /* in the present frame */
	bool inflating, stream_ended;
	z_stream stream;
	float *planes; /* a whole frame whose components are stored last */
};

struct nrrd *nrrd_open(const char *path, struct error *e)
{
	struct input *in = input_open(path, e);

	if (!in)
		return NULL;
	struct nrrd *n = NEW(struct nrrd, 1);
	n->header = n->data = in;
	return n;
}

static void drop_data(struct nrrd *n)
{
	if (n->inflating)
		inflateEnd(&n->stream);
	if (n->data && n->data != n->header)
		input_close(n->data);
	n->data = n->header;
	n->inflating = n->stream_ended = false;
}

void nrrd_close(struct nrrd *n)
{
	if (!n)
		return;
	drop_data(n);
	input_close(n->header);
	free(n->planes);
	free(n);
}

static int truncated(const struct nrrd *n, struct error *e)
{
	return error_set(e, "%s: the data end before the sizes in the header are filled", input_name(n->data));
}

static int inflate_some(struct nrrd *n, struct error *e)
{
	const char *bytes;
	ssize_t have = input_peek(n->data, 1, &bytes, e);

	if (have <= 0)
		return have < 0 ? -1 : truncated(n, e);
	n->stream.next_in = (Bytef *)bytes;
	n->stream.avail_in = have < 1 << 30 ? (uInt)have : 1 << 30;
	int status = inflate(&n->stream, Z_NO_FLUSH);
	input_skip(n->data, (size_t)((const char *)n->stream.next_in - bytes));
	n->stream_ended = status == Z_STREAM_END;
	if (status == Z_BUF_ERROR)
		return error_set(e, "%s: there are more data than the header's sizes say", input_name(n->data));
	return status == Z_OK || n->stream_ended ? 0
						 : error_set(e, "%s: the gzip data are damaged", input_name(n->data));
}

static int read_bytes(struct nrrd *n, void *bytes, size_t size, struct error *e)
{
	if (!n->inflating) {
		ssize_t got = input_read(n->data, bytes, size, e);

		return got < 0 ? -1 : (size_t)got < size ? truncated(n, e) : 0;
	}
	n->stream.next_out = bytes;
	n->stream.avail_out = (uInt)size;
	while (n->stream.avail_out > 0) {
		if (n->stream_ended)
			inflateReset(&n->stream); /* parallel compressors write several members */
		if (inflate_some(n, e) < 0)
			return -1;
	}
	return 0;
}

/* Returns 1 when something other than a separator is next, 0 at the end, or -1. */
static int skip_separators(struct input *in, struct error *e)
{
	const char *bytes;
	ssize_t have;

	while ((have = input_peek(in, 1, &bytes, e)) > 0 && *bytes && strchr(TEXT_SEPARATORS, *bytes))
		input_skip(in, 1);
	return have > 0 ? 1 : (int)have;
}

static int read_number(struct nrrd *n, float *value, struct error *e)
{
	char text[NUMBER_MAX_BYTES + 1] = "", *end;
	const char *bytes;
	ssize_t have = skip_separators(n->data, e);

	if (have > 0)
		have = input_peek(n->data, NUMBER_MAX_BYTES, &bytes, e);
	if (have <= 0)
		return have < 0 ? -1 : truncated(n, e);
	memcpy(text, bytes, have < NUMBER_MAX_BYTES ? (size_t)have : NUMBER_MAX_BYTES);
	text[strcspn(text, TEXT_SEPARATORS)] = '\0';
	*value = strtof(text, &end);
	input_skip(n->data, strlen(text));
	return end == text || *end ? error_set(e, "%s: \"%.20s\" is not a number", input_name(n->data), text) : 0;
}

union chunk {
	unsigned char bytes[CHUNK_VALUES * 8];
	float f32[CHUNK_VALUES];
	double f64[CHUNK_VALUES];
	uint8_t u8[CHUNK_VALUES];
	int8_t i8[CHUNK_VALUES];
	uint16_t u16[CHUNK_VALUES];
	int16_t i16[CHUNK_VALUES];
	uint32_t u32[CHUNK_VALUES];
	int32_t i32[CHUNK_VALUES];
	uint64_t u64[CHUNK_VALUES];
	int64_t i64[CHUNK_VALUES];
};

static void convert(const union chunk *from, enum field_type type, float *to, size_t count)
{
#define CONVERT(label, member)                          \
	case label:                                     \
		for (size_t i = 0; i < count; i++)      \
			to[i] = (float)from->member[i]; \
		break
	switch (type) {
		CONVERT(FIELD_F32, f32);
		CONVERT(FIELD_F64, f64);
		CONVERT(FIELD_U8, u8);
		CONVERT(FIELD_I8, i8);
		CONVERT(FIELD_U16, u16);
		CONVERT(FIELD_I16, i16);
		CONVERT(FIELD_U32, u32);
		CONVERT(FIELD_I32, i32);
		CONVERT(FIELD_U64, u64);
		CONVERT(FIELD_I64, i64);
	case FIELD_TYPES:
		break;
	}
}

static void swap_bytes(unsigned char *bytes, size_t width, size_t count)
{
	for (; count > 0; count--, bytes += width)
		for (size_t k = 0; k < width / 2; k++) {
			unsigned char low = bytes[k];

			bytes[k] = bytes[width - 1 - k];
			bytes[width - 1 - k] = low;
		}
}

static int read_in_file_order(struct nrrd *n, float *values, size_t count, struct error *e)
{
	size_t width = field_type_bytes(n->layout.field.type);
	union chunk chunk;

	for (size_t some; count > 0; count -= some, values += some) {
		bool text = n->layout.encoding == NRRD_TEXT;

		some = text ? 1 : count < CHUNK_VALUES ? count : CHUNK_VALUES;
		if ((text ? read_number(n, values, e) : read_bytes(n, chunk.bytes, some * width, e)) < 0)
			return -1;
		if (!text && n->layout.big_endian)
			swap_bytes(chunk.bytes, width, some);
		if (!text)
			convert(&chunk, n->layout.field.type, values, some);
	}
	return 0;
}

/* Reading on to the end of a gzip stream checks its CRC; text must hold no further number. */
static int finish_data(struct nrrd *n, struct error *e)
{
	const char *next;

	while (n->inflating && !n->stream_ended)
		if (inflate_some(n, e) < 0)
			return -1;
	if (n->layout.encoding == NRRD_TEXT && skip_separators(n->data, e) > 0 &&
	    input_peek(n->data, 1, &next, e) > 0 && isdigit((unsigned char)*next))
		return error_set(e, "%s: there are more data than the header's sizes say", input_name(n->data));
	return 0;
}

int nrrd_read(struct nrrd *n, float *values, size_t count, struct error *e)
{
	size_t nodes = grid_nodes(&n->layout.field.grid), components = (size_t)n->layout.field.components;
	size_t at = nodes * components - n->values_left;

	if (count > n->values_left)
		return truncated(n, e);
	if (n->layout.components_last && at == 0) {
		if (memory_check((double)n->values_left * sizeof(float), input_name(n->header), e) < 0)
			return -1;
		n->planes = alloc_resize(n->planes, n->values_left, sizeof(float));
		if (read_in_file_order(n, n->planes, n->values_left, e) < 0)
			return -1;
	}
	for (size_t i = 0; n->layout.components_last && i < count; i++)
		values[i] = n->planes[(at + i) % components * nodes + (at + i) / components];
	if (!n->layout.components_last && read_in_file_order(n, values, count, e) < 0)
		return -1;
	n->values_left -= count;
	return n->values_left == 0 && n->frames_left == 0 ? finish_data(n, e) : 0;
}

static int open_data(struct nrrd *n, struct error *e)
{
	const char *file = n->layout.data_file, *header = input_name(n->header), *slash = strrchr(header, '/');
	char *line, byte;

	if (*file) {
		char *path =
			alloc_printf("%.*s%s", *file != '/' && slash ? (int)(slash + 1 - header) : 0, header, file);

		n->data = input_open(path, e); /* which gunzips it */
		free(path);
		if (!n->data)
			return -1;
	}
	for (int64_t i = 0; i < n->layout.line_skip; i++)
		if (input_line(n->data, &line, e) <= 0)
			return truncated(n, e);
	if (n->layout.encoding == NRRD_GZIP && !*file) {
		n->stream = (z_stream){ 0 };
		if (inflateInit2(&n->stream, GZIP_OR_ZLIB) != Z_OK)
			return error_set(e, "zlib could not start");
		n->inflating = true;
	}
	for (int64_t i = 0; i < n->layout.byte_skip; i++)
		if (read_bytes(n, &byte, 1, e) < 0)
			return -1;
	return 0;
}

int nrrd_next(struct nrrd *n, struct field *f, struct error *e)
{
	float unwanted[CHUNK_VALUES];

	while (n->values_left > 0)
		if (nrrd_read(n, unwanted, n->values_left < CHUNK_VALUES ? n->values_left : CHUNK_VALUES, e) < 0)
			return -1;
	if (n->frames_left == 0) {
		drop_data(n);
		int more = skip_separators(n->header, e);
		if (more <= 0)
			return more < 0 || n->frames_given ? more
							   : error_set(e, "%s: it is empty", input_name(n->header));
		if (nrrd_parse_header(n->header, &n->layout, e) < 0 || open_data(n, e) < 0)
			return -1;
		n->frames_left = n->layout.frames;
	}
	*f = n->layout.field;
	f->time += n->layout.time_step * (double)(n->layout.frames - n->frames_left);
	n->values_left = grid_nodes(&f->grid) * (size_t)f->components;
	n->frames_left--;
	n->frames_given++;
	return 1;
}

void nrrd_vector_to_space(const struct nrrd *n, double vector[3])
{
	const double(*frame)[3] = n->layout.measurement_frame, measured[3] = { vector[0], vector[1], vector[2] };

	for (int k = 0; k < 3; k++)
		vector[k] = measured[0] * frame[0][k] + measured[1] * frame[1][k] + measured[2] * frame[2][k];
}

static int load(struct nrrd *n, struct field *f, struct error *e)
{
	if (nrrd_next(n, f, e) < 0 ||
	    memory_check((double)n->values_left * sizeof(float), input_name(n->header), e) < 0)
		return -1;
	f->type = FIELD_F32;
	f->data = NEW(float, n->values_left);
	if (nrrd_read(n, f->data, n->values_left, e) == 0)
		return 0;
	free(f->data);
	f->data = NULL;
	return -1;
}

int nrrd_load(const char *path, struct field *f, struct error *e)
{
	struct nrrd *n = nrrd_open(path, e);
	int status = n ? load(n, f, e) : -1;

	nrrd_close(n);
	return status;
}
