#include "formats/matsim_config.h"
#include "formats/daytime.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *path_beside(const struct markup *m, const char *path)
{
	const char *config = input_name(m->input), *slash = strrchr(config, '/');

	if (!*path || !strcmp(path, "null"))
		return NULL;
	return alloc_printf("%.*s%s", slash && *path != '/' ? (int)(slash + 1 - config) : 0, config, path);
}

static int read_positive(const struct markup *m, const char *name, double *value, struct error *e)
{
	if (markup_real(m, "value", value, e))
		return -1;
	return *value > 0 && *value <= 1e6 ? 1 : markup_fail(m, e, "%s must be above 0 and at most 1e6", name);
}

/* Returns 1 if it was taken, 0 if not, or -1. */
static int read_param(struct matsim_config *c, const struct markup *m, const char *module, const char *name,
		      struct error *e)
{
	const char *value = markup_need(m, "value", e);

	if (!value)
		return -1;
	if (!strcmp(name, "inputNetworkFile"))
		return (c->network_path = path_beside(m, value)) != NULL;
	if (!strcmp(name, "inputPlansFile"))
		return (c->plans_path = path_beside(m, value)) != NULL;
	if (strcmp(module, "qsim") && strcmp(module, "simulation"))
		return 0;
	if (!strcmp(name, "flowCapacityFactor"))
		return read_positive(m, name, &c->flow_factor, e);
	if (!strcmp(name, "storageCapacityFactor"))
		return read_positive(m, name, &c->storage_factor, e);
	if (!strcmp(name, "stuckTime"))
		return read_positive(m, name, &c->stuck_s, e);
	if (strcmp(name, "endTime"))
		return 0;
	if (!daytime_parse(value, &c->end_s))
		return markup_fail(m, e, "endTime \"%.40s\" is no time", value);
	/* To MATSim, midnight means no end. */
	c->end_s = c->end_s ? c->end_s : NO_TIME;
	return 1;
}

/* A module of which nothing is taken is listed by its name alone. */
static int read_module(struct matsim_config *c, struct markup *m, const char *module, struct error *e)
{
	size_t listed = c->ignored.size;
	bool any_taken = false;
	int more;

	while ((more = markup_child(m, 2, e)) > 0) {
		const char *name = markup_need(m, markup_is(m, "param") ? "name" : "type", e);
		int taken = !name ? -1 : markup_is(m, "param") ? read_param(c, m, module, name, e) : 0;

		if (taken < 0)
			return -1;
		if (!taken)
			buffer_printf(&c->ignored, "%s%s.%s", c->ignored.size ? ", " : "", module, name);
		any_taken |= taken;
	}
	if (!any_taken) {
		c->ignored.size = listed;
		buffer_printf(&c->ignored, "%s%s", listed ? ", " : "", module);
	}
	return more;
}

int matsim_config_read(struct matsim_config *c, struct markup *m, struct error *e)
{
	int more;

	*c = (struct matsim_config){ .flow_factor = NAN, .storage_factor = NAN, .stuck_s = NAN, .end_s = NO_TIME };
	while ((more = markup_child(m, 1, e)) > 0) {
		const char *name = markup_need(m, "name", e);

		if (!name)
			return -1;
		char *module = alloc_text(name);
		int status = read_module(c, m, module, e);

		free(module);
		if (status)
			return -1;
	}
	return more || c->network_path ? more : error_set(e, "%s names no inputNetworkFile", input_name(m->input));
}
