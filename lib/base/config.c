/* --config FILE: lines of "name = value", under the names of the long options. */
#include "base/options.h"
#include "base/text.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Without its quotes, or else without a comment that follows a blank. */
static char *bare_value(char *value)
{
	value = text_trim(value);
	char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

	if (close && strchr("#", close[1 + strspn(close + 1, " \t")])) {
		*close = 0;
		return value + 1;
	}
	char *comment = strchr(value, '#');

	while (comment && (comment == value || !strchr(" \t", comment[-1])))
		comment = strchr(comment + 1, '#');
	if (comment)
		*comment = 0;
	return text_trim(value);
}

static int apply_switch(const struct opt *o, const char *value, struct error *e)
{
	static const char *const off_on[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	for (size_t i = 0; i < COUNT_OF(off_on); i++) {
		if (strcasecmp(*value ? value : "true", off_on[i]) != 0)
			continue;
		if (i % 2)
			return option_apply(o, NULL, e);
		if (o->kind == OPT_IS_FLAG)
			*o->flag = false;
		return 0;
	}
	return error_set(e, "\"%s\" is neither true nor false", value);
}

static int apply_line(char *line, const spelling_list *spellings, struct error *e)
{
	line = text_trim(line + (text_starts(line, "\xef\xbb\xbf") ? 3 : 0));
	if (!*line || *line == '#')
		return 0;
	line += strspn(line, "-");
	char *end = line + strcspn(line, "= \t"), *value = end + strspn(end, " \t");

	value = bare_value(alloc_text(value + (*value == '='))); /* kept: options point into it */
	*end = 0;
	const struct opt *o = option_find(spellings, line, "", e);

	if (!o)
		return -1;
	if (!strcmp(line, "config"))
		return error_set(e, "one config file cannot name another; give --config twice");
	if (o->argument ? option_apply(o, value, e) : apply_switch(o, value, e))
		return error_prefix(e, "%s", line);
	return 0;
}

int config_apply(const char *path, const spelling_list *spellings, struct error *e)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t capacity;
	int status = 0, number = 0;

	if (!file)
		return error_system(e, "%s", path);
	for (ssize_t length; !status && (length = getline(&line, &capacity, file)) >= 0;) {
		number++;
		if (strlen(line) != (size_t)length || strcspn(line, "\r") + 2 < (size_t)length)
			status = error_set(e, "not plain text; save it as UTF-8, with LF or CRLF line ends");
		else
			status = apply_line(line, spellings, e);
	}
	if (status)
		error_prefix(e, "%s:%d", path, number);
	else if (ferror(file))
		status = error_system(e, "%s", path);
	free(line);
	fclose(file);
	return status;
}
