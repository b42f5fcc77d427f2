/* NRRD fields.  The frames of a series follow one another in a file or pipe, each with its own header. */
#pragma once
#include <stdio.h>

#include "base/buffer.h"
#include "io/field.h"

/* Append the header that goes before a field's raw data. */
void nrrd_header(struct buffer *, const struct field *);

/* Write one frame.  The caller finds a failure when it closes the stream. */
void nrrd_write(FILE *, const struct field *);

struct nrrd;

/* Open a file ("-" is stdin) that is raw, gzip or text, with its header attached or apart (.nhdr). */
struct nrrd *nrrd_open(const char *path, struct error *e);
void nrrd_close(struct nrrd *);

/* Describe the next frame, leaving its data NULL: 1, or 0 at the end, or -1 (also for an empty file).  Lengths in um
 * and cm become mm, and spacings that the file does not give are NaN.  An axis of time counts as successive frames. */
int nrrd_next(struct nrrd *, struct field *, struct error *e);

/* Read the frame's next values, components side by side, so that a large volume can be taken row by row. */
int nrrd_read(struct nrrd *, float *values, size_t count, struct error *e);

/* Turn a vector of the frame from the axes it was measured in to those of space. */
void nrrd_vector_to_space(const struct nrrd *, double vector[3]);

/* Read a file's first frame whole, as floats.  The caller frees field->data. */
int nrrd_load(const char *path, struct field *, struct error *e);
