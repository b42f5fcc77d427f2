/* The two forms behind formats/plans.h. */
#pragma once
#include "formats/plans.h"

int plans_read_xml(struct population *, struct markup *, struct error *e);
int plans_read_stream(struct population *, struct input *, struct error *e);

/* Each adds to the writer's pending bytes, or sends them on. */
struct plan_form {
	void (*begin)(struct plans_writer *);
	int (*put)(struct plans_writer *, const char *id, const struct stage *, size_t count, struct error *e);
	void (*flush)(struct plans_writer *);
	void (*end)(struct plans_writer *);
};

extern const struct plan_form plans_as_xml, plans_as_stream;
