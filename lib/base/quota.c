#include "base/quota.h"
#include "base/alloc.h"
#include "base/text.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The text after key on the first line that starts with it, or NULL. */
static char *line_after(const char *path, const char *key, char *line, int size)
{
	FILE *file = fopen(path, "re");
	char *found = NULL;

	if (!file)
		return NULL;
	while (!found && fgets(line, size, file))
		if (text_starts(line, key))
			found = text_trim(line + strlen(key));
	fclose(file);
	return found;
}

static double quota_in(const char *group, const char *file_name)
{
	char *path = alloc_printf("/sys/fs/cgroup%s/%s", group, file_name), line[64];
	const char *text = line_after(path, "", line, sizeof line);
	double values[2] = { INFINITY, 1 };

	free(path);
	return text && parse_reals(text, ' ', values, 2) > 0 ? values[0] / values[1] : INFINITY;
}

double quota_of(const char *file_name)
{
	char line[4096], *group = line_after("/proc/self/cgroup", "0::", line, sizeof line);
	double least = quota_in("", file_name);

	for (char *slash; group && (slash = strrchr(group, '/')); *slash = 0)
		least = fmin(least, quota_in(group, file_name));
	return least;
}

double memory_available_bytes(void)
{
	char line[256];
	const char *kilobytes = line_after("/proc/meminfo", "MemAvailable:", line, sizeof line);
	double bytes = fmin(quota_of("memory.max"), kilobytes ? 1024 * strtod(kilobytes, NULL) : INFINITY);
	struct rlimit limit;

	return getrlimit(RLIMIT_AS, &limit) ? bytes : fmin(bytes, (double)limit.rlim_cur);
}

int memory_check(double needed_bytes, const char *what, struct error *e)
{
	double available_bytes = memory_available_bytes();

	if (needed_bytes <= available_bytes)
		return 0;
	return error_set(e, "%s needs %.3g GB of memory, and %.3g GB is available", what, 1e-9 * needed_bytes,
			 1e-9 * available_bytes);
}
