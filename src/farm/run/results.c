#include "run/results.h"
#include "base/alloc.h"
#include "base/map.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct level {
	const char *name, *value; /* a NULL name is the value's number */
	size_t number;
};

/* As GNU parallel orders them: by number, then by name. */
static int by_name(const void *a, const void *b)
{
	const struct level *left = a, *right = b;

	if (left->name && right->name)
		return strcmp(left->name, right->name);
	return left->name ? 1 : right->name ? -1 : (left->number > right->number) - (left->number < right->number);
}

/* Any text becomes the name of one folder, inside the one before. */
static void put_folder(struct buffer *path, const char *text)
{
	enum { HASH_DIGITS = 16 };

	buffer_putc(path, '/');

	size_t start = path->size;

	if (!strcmp(text, ".") || !strcmp(text, ".."))
		buffer_putc(path, '\\');
	for (const char *at = text; *at; at++) {
		if (*at == '/' || *at == '\\')
			buffer_putc(path, '\\');
		buffer_putc(path, *at == '/' ? '_' : *at);
	}
	if (path->size - start > NAME_MAX) {
		path->size = start + NAME_MAX - HASH_DIGITS;
		buffer_printf(path, "%016" PRIx64, hash_bytes(0, text, strlen(text)));
	}
}

static void put_levels(struct buffer *path, const struct template_options *names, const struct template_values *values)
{
	struct level *levels = NEW(struct level, values->count + 1);

	for (size_t i = 0; i < values->count; i++)
		levels[i] = (struct level){ i < names->name_count ? names->names[i] : NULL, values->items[i], i + 1 };
	qsort(levels, values->count, sizeof *levels, by_name);
	for (size_t i = 0; i < values->count; i++) {
		if (levels[i].name)
			put_folder(path, levels[i].name);
		else
			buffer_printf(path, "/%zu", levels[i].number);
		put_folder(path, levels[i].value);
	}
	if (!values->count)
		buffer_printf(path, "/seq/%" PRIu64, values->seq);
	free(levels);
}

/* The path ends with a slash. */
static int make_folders(char *path, struct error *e)
{
	if (!mkdir(path, 0777) || errno == EEXIST)
		return 0;
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(path, 0777) && errno != EEXIST)
			return error_system(e, "%s", path);
		*slash = '/';
	}
	return 0;
}

static int write_file(const char *folder, const char *name, struct task_output contents, struct error *e)
{
	char *path = alloc_printf("%s%s", folder, name);
	FILE *file = fopen(path, "we");
	bool written = file && fwrite(contents.bytes, 1, contents.size, file) == contents.size;
	int status = (file && fclose(file)) || !written ? error_system(e, "%s", path) : 0;

	free(path);
	return status;
}

int results_write(const char *folder, const struct template_options *names, const struct template_values *values,
		  const struct task_result *result, struct error *e)
{
	struct buffer path = { 0 };
	char *seq = alloc_printf("%" PRIu64, values->seq);

	buffer_puts(&path, folder);
	put_levels(&path, names, values);
	buffer_putc(&path, '/');

	/* seq comes last, and so shows that the others are whole. */
	bool failed = make_folders(path.data, e) || write_file(path.data, "stdout", result->out, e) ||
		      write_file(path.data, "stderr", result->err, e) ||
		      write_file(path.data, "seq", (struct task_output){ seq, strlen(seq) }, e);

	buffer_free(&path);
	free(seq);
	return failed ? -1 : 0;
}
