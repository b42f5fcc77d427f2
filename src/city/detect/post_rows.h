/* The rows of a table of posts, as the file gives them. */
#pragma once
#include "base/alloc.h"
#include "detect/dates.h"

struct post_row {
	struct date date;
	double east, north; /* degrees or metres */
};

struct post_rows {
	ARRAY(struct post_row) rows;
	size_t placeless;
	bool in_degrees;
	enum date_order order; /* in which every date can be read */
};

int post_rows_read(struct post_rows *, const char *path, int order, struct error *e);
