/* How many slots this process has, and the environment that the tasks in each one get. */
#pragma once
#include "base/buffer.h"
#include "base/cli.h"
#include "task/executor.h"

struct seats {
	int count, first_number;
	text_list devices; /* all of the host's, if each slot gets one */
	char *device_text;
	int threads;
};

int seats_plan(struct seats *, const struct executor_options *, struct error *e);
void seats_free(struct seats *);

enum { SEAT_SETTING_SIZE = 48 };

struct seat {
	int number;
	const char **environment;
	char seq[SEAT_SETTING_SIZE], slot[SEAT_SETTING_SIZE], pid[SEAT_SETTING_SIZE], threads[SEAT_SETTING_SIZE];
	char *device;
	struct buffer directory;
	size_t directory_at; /* in the environment */
	bool elsewhere;
};

/* The seat must then stay where it is. */
void seat_make(struct seat *, const struct seats *, int i);
void seat_take(struct seat *, uint64_t task_id, const char *directory);
void seat_free(struct seat *);
