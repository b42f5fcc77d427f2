/* What a client's tasks need around them, wherever they run: options, folder, environment and files. */
#pragma once
#include "task/relay.h"

struct setup {
	struct executor_options options;
	bool centralised;
	double started_s; /* since 1970 */
	unsigned umask;
	const char *directory;
	struct unpack environment, files;
};

/* From a RELAY_OPEN message and this process's surroundings. */
int setup_pack(struct buffer *, struct unpack opening, struct error *e);

/* It points into the bytes. */
struct setup setup_unpack(struct unpack);

/*
 * Become like the client.  A pilot has no refuge, and needs the client's folder.  A peer works in its refuge when
 * files were shipped, or when its host lacks that folder.
 */
int setup_adopt(const struct setup *, const char *refuge, struct error *e);
