#include "net/private.h"
#include "base/text.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct path path_of(const char *format, ...)
{
	struct path path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path.text, sizeof path.text, format, arguments);
	va_end(arguments);
	return path;
}

int private_folder(const char *path, struct error *e)
{
	struct stat folder;

	if ((mkdir(path, 0700) && errno != EEXIST) || stat(path, &folder))
		return error_system(e, "%s", path);
	if (!S_ISDIR(folder.st_mode))
		return error_set(e, "%s is not a folder", path);
	if (folder.st_uid != geteuid() || (folder.st_mode & (S_IWGRP | S_IWOTH)))
		return error_set(e, "%s: others can write there; use a folder of your own, after chmod go-w", path);
	return 0;
}

static int publish(const char *path, const void *bytes, size_t size, int (*place)(const char *, const char *),
		   struct error *e)
{
	struct path draft = path_of("%s.XXXXXX", path);
	int fd = mkostemp(draft.text, O_CLOEXEC);

	if (fd < 0)
		return error_system(e, "%s", path);
	errno = ENOSPC;

	bool failed = write(fd, bytes, size) != (ssize_t)size;

	failed = close(fd) || failed || (place(draft.text, path) && errno != EEXIST);
	if (failed)
		error_system(e, "%s", path);
	unlink(draft.text);
	return failed ? -1 : 0;
}

int private_write(const char *path, const void *bytes, size_t size, struct error *e)
{
	return publish(path, bytes, size, rename, e);
}

int private_create(const char *path, const void *bytes, size_t size, struct error *e)
{
	return publish(path, bytes, size, link, e);
}

int private_read(const char *path, struct buffer *to, struct error *e)
{
	FILE *file = fopen(path, "re");

	buffer_clear(to);
	if (!file)
		return error_system(e, "%s", path);
	for (size_t got; (got = fread(buffer_room(to, BUFSIZ), 1, BUFSIZ, file));)
		to->size += got;
	to->data[to->size] = '\0';

	int status = ferror(file) ? error_system(e, "%s", path) : 0;

	fclose(file);
	return status;
}

struct path private_line(const char *path)
{
	struct buffer text = { 0 };

	private_read(path, &text, &(struct error){ "" });
	text.data[strcspn(text.data, "\r\n")] = '\0';

	struct path line = path_of("%s", text_trim(text.data));

	buffer_free(&text);
	return line;
}

int private_lock(const char *folder, struct error *e)
{
	int fd = open(path_of("%s/lock", folder).text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd >= 0 && !flock(fd, LOCK_EX | LOCK_NB))
		return 1;

	int status = errno == EWOULDBLOCK ? 0 : error_system(e, "%s/lock", folder);

	close(fd);
	return status;
}

text_list private_list(const char *folder, const char *ending)
{
	text_list paths = { 0 };
	DIR *listing = opendir(folder);

	for (struct dirent *entry; listing && (entry = readdir(listing));)
		if (*entry->d_name != '.' && text_ends(entry->d_name, ending))
			PUSH(&paths, alloc_printf("%s/%s", folder, entry->d_name));
	if (listing)
		closedir(listing);
	return paths;
}

void text_list_free(text_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free((char *)list->items[i]);
	free(list->items);
	*list = (text_list){ 0 };
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	remove(path);
	return 0;
}

void private_remove(const char *path)
{
	enum { OPEN_FOLDERS = 16 };

	nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

uint64_t random_name(void)
{
	uint64_t bits = 0;

	while (getrandom(&bits, sizeof bits, 0) < 0 && errno == EINTR)
		continue;
	return bits >> 16 | 1ULL << 47;
}
