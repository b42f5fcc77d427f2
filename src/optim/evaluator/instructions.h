/* A PEST instruction file, which says where in an output file the numbers are. */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"

struct instruction {
	enum {
		ADVANCE,     /* l3 */
		FIND_LINE,   /* @text@, first on its line: search the lines that follow */
		FIND,        /* @text@, later: search the rest of this line */
		SKIP_WORD,   /* w */
		TAB,         /* t12 */
		READ_FREE,   /* !name! */
		READ_FIXED,  /* [name]5:12 */
		READ_AROUND, /* (name)5:12 */
	} kind;
	char *text;         /* a marker, or a name; NULL for PEST's "dum" */
	size_t first, last; /* columns from 1, or a count of lines */
	size_t line;        /* of the instruction file */
};

struct instructions {
	const char *path;
	struct buffer source;
	ARRAY(struct instruction) steps;
};

struct reading {
	const char *name;
	double value;
};
typedef ARRAY(struct reading) reading_list;

int instructions_read(struct instructions *, const char *path, struct error *e);

/* Add what they find in the text to the readings. */
int instructions_follow(const struct instructions *, const char *text, reading_list *, struct error *e);
