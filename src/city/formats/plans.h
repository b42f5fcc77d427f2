/* Plans as MATSim's XML or as our own stream, scaleutils-plans(5). */
#pragma once
#include "formats/markup.h"
#include "io/output.h"
#include "people/people.h"

/* Either form, told by its content. */
int plans_load(struct population *, const struct network *, const char *path, struct error *e);

struct plans_writer {
	const struct population *people; /* for its network, names and routes */
	struct output *output;
	bool as_xml;
	struct buffer pending;
	uint64_t count;
};

#define OPT_XML(to) OPT_FLAG(0, "xml", to, "Write MATSim XML, as is done anyway for a name in .xml or .xml.gz.")

int plans_open(struct plans_writer *, const char *path, bool as_xml, struct error *e);

/* All names must be in the population by now. */
int plans_begin(struct plans_writer *, const struct population *, struct error *e);
int plans_put(struct plans_writer *, const char *id, const struct stage *, size_t count, struct error *e);
int plans_commit(struct plans_writer *, struct error *e);

/* Begin, put the first so many persons, and commit. */
int plans_save(struct plans_writer *, const struct population *, size_t persons, struct error *e);
