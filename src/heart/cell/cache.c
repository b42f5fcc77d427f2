#include "cell/cache.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = 0;
		mkdir(path, 0700);
		*slash = '/';
	}
	mkdir(path, 0700);
}

/* What is found there is run, so nobody else may be able to write to it. */
static int check_private(const char *folder, struct error *e)
{
	struct stat status;

	if (lstat(folder, &status) || access(folder, W_OK))
		return error_system(e, "%s", folder);
	if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
		return error_set(e, "%s is not a folder that only you can write to", folder);
	return 0;
}

static char *cache_folder(struct error *e)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && *cache != '/')
		cache = NULL;
	if (!cache && (!home || !*home)) {
		error_set(e, "no place for compiled models: set HOME or XDG_CACHE_HOME");
		return NULL;
	}

	char *folder = alloc_printf("%s%s/scaleutils", cache ? cache : home, cache ? "" : "/.cache");

	make_folders(folder);
	if (check_private(folder, e) == 0)
		return folder;
	error_prefix(e, "no place for compiled models (XDG_CACHE_HOME chooses it)");
	free(folder);
	return NULL;
}

static uint64_t hash_text(uint64_t seed, const char *text)
{
	return hash_bytes(seed, text ? text : "", text ? strlen(text) + 1 : 0);
}

static uint64_t cache_key(const struct recipe *recipe, const struct target *target)
{
	uint64_t hash = hash_bytes(recipe->method, recipe->source->text.data, recipe->source->text.size);

	hash = hash_text(hash_text(hash, recipe->stimulus), recipe->voltage);
	return target_hash(hash_text(hash, SCALEUTILS_VERSION CELLGEN_CHECKSUM), target);
}

static int build(const struct recipe *recipe, const struct target *target, const char *path, struct error *e)
{
	struct buffer header = { 0 };
	int status = generate_header(recipe, &header, NULL, e) < 0 ? -1 : compile_module(&header, target, path, e);

	buffer_free(&header);
	return status;
}

/* The lock only saves work: where a file system has none, each process builds, and the renames are harmless. */
static int build_once(const struct recipe *recipe, const struct target *target, const char *path, struct error *e)
{
	char *lock_path = alloc_printf("%s.lock", path);
	int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	while (lock >= 0 && flock(lock, LOCK_EX) && errno == EINTR)
		;

	int status = access(path, R_OK) ? build(recipe, target, path, e) : 0;

	unlink(lock_path);
	if (lock >= 0)
		close(lock);
	free(lock_path);
	return status;
}

char *cache_module(const struct recipe *recipe, const struct target *target, struct error *e)
{
	char *folder = cache_folder(e);
	char *path = folder ? alloc_printf("%s/cell-%016" PRIx64 ".so", folder, cache_key(recipe, target)) : NULL;

	free(folder);
	if (path && access(path, R_OK) && build_once(recipe, target, path, e) < 0) {
		free(path);
		return NULL;
	}
	return path;
}
