/* The files of a pool or a ring, which only their owner may read. */
#pragma once
#include "base/buffer.h"
#include "base/cli.h"

enum { PATH_SIZE = 4096 };

/* A path by value: path_of("%s/key", folder).text lasts to the end of the statement. */
struct path {
	char text[PATH_SIZE];
};
struct path path_of(const char *format, ...) PRINTF_LIKE(1);

/* Make it if need be, and refuse one in which another user could put files. */
int private_folder(const char *path, struct error *e);

/* Whole or not at all.  private_create() leaves a file that is already there as it is. */
int private_write(const char *path, const void *bytes, size_t size, struct error *e);
int private_create(const char *path, const void *bytes, size_t size, struct error *e);

/* Replaces what the buffer held with the bytes as they are. */
int private_read(const char *path, struct buffer *, struct error *e);

/* A file's first line, or "". */
struct path private_line(const char *path);

/* Take the folder's lock, for as long as this process lives.  Returns 1, 0 if another has it, or -1. */
int private_lock(const char *folder, struct error *e);

/* The paths in the folder whose names end so, hidden ones aside.  Free each, and the list. */
text_list private_list(const char *folder, const char *ending);
void text_list_free(text_list *);

/* With all that is in it. */
void private_remove(const char *path);

/* Never 0, and of 48 bits, so that it is short enough to type. */
uint64_t random_name(void);
