/* What a NRRD header says, for the reader in nrrd.c. */
#pragma once
#include "io/field.h"
#include "io/input.h"

enum nrrd_encoding { NRRD_RAW, NRRD_GZIP, NRRD_TEXT };

struct nrrd_layout {
	struct field field;
	enum nrrd_encoding encoding;
	bool big_endian;
	bool components_last; /* each component is a volume of its own */
	size_t frames;        /* the length of an axis of time, or 1 */
	double time_step;
	double measurement_frame[3][3];
	char data_file[4096]; /* empty when the data follow the header */
	int64_t line_skip, byte_skip;
};

/* Read from the magic line to the empty one. */
int nrrd_parse_header(struct input *, struct nrrd_layout *, struct error *e);
