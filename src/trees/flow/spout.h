/*
 * Bulk text into a pipe.  write() spends most of its time taking small pages and copying to them; lending the pipe
 * huge pages of our own is three times as fast.  A page is never written again once lent, so it is safe whatever the
 * reader does with it.
 */
#pragma once
#include <stdbool.h>
#include <stdio.h>

struct spout {
	FILE *file;
	bool lends;
	char *page;
	size_t used, written;
};

/* Any file will do.  Errors show in it, as they do for fwrite(). */
struct spout spout_open(FILE *);
void spout_write(struct spout *, const char *bytes, size_t size);
void spout_close(struct spout *);
