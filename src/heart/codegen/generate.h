/* From a model's text to one self-contained C header, for CPU vectors and CUDA alike. */
#pragma once
#include "analysis/plan.h"

struct recipe {
	const struct source *source;
	enum method method;
	const char *stimulus, *voltage; /* or NULL */
};

/* Append the header, and to `report`, unless NULL, a table of how each state is stepped. */
int generate_header(const struct recipe *, struct buffer *header, struct buffer *report, struct error *);

/* Its two parts: the step with its constants and tables, and the model's struct cell_model. */
void write_kernel(struct buffer *, struct system *, const struct analysis *, const struct plan *);
void write_description(struct buffer *, struct system *, const struct analysis *, const char *name, uint64_t hash);
