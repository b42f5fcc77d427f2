/* The least few distinct values met, with how many trees have each. */
#pragma once
#include "flow/flow.h"
#include "index/exact.h"
#include "io/pack.h"

struct specimen {
	struct position position;
	char *sparse6;
};

struct row {
	struct exact value;
	uint64_t count;
	ARRAY(struct specimen) specimens; /* all of the trees, or just the earliest */
};

struct ranking {
	size_t most_rows;
	bool keeps_all;
	ARRAY(struct row *) rows; /* rising */
};

void ranking_free(struct ranking *);
void ranking_keep_rows(struct ranking *, size_t rows);

/* The row for this value, new if need be; NULL if the value is not among the least. */
struct row *ranking_row(struct ranking *, const struct exact *value);

/* What a tree must not exceed to get in; INFINITY while there is room. */
double ranking_worst(const struct ranking *);

/* Whether a tree from there would be kept; then keep its text. */
bool row_wants(const struct ranking *, const struct row *, struct position);
void row_keep(const struct ranking *, struct row *, struct position, const struct exact *value, const char *sparse6);
void row_sort(struct row *);

void ranking_pack(const struct ranking *, struct buffer *);
void ranking_add_packed(struct ranking *, struct unpack *);
