/* Inside the option parser: what reading the command line, reading config files and describing the options share. */
#pragma once
#include "base/cli.h"

/* The options' long names, one entry for each spelling. */
struct spelling {
	char *name;
	const struct opt *opt;
};
typedef ARRAY(struct spelling) spelling_list;

/* On failure: NULL, and e suggests the nearest.  dashes go before the names in the message. */
const struct opt *option_find(const spelling_list *, const char *name, const char *dashes, struct error *e);
int option_apply(const struct opt *, const char *value, struct error *e);

/* Also for model parameters. */
int range_check(double value, double min, double max, struct error *e);

int config_apply(const char *path, const spelling_list *, struct error *e);

void describe_help(const struct cli *, const struct opt *options);
void describe_mdoc(const struct opt *options);
