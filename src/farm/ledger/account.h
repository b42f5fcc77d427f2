/* Where the slots' time goes, for --stats and --timeline.  A slot's wait before a stolen task is communication. */
#pragma once
#include "base/alloc.h"
#include <stdbool.h>
#include <stdint.h>

enum use_of_time { OWN_WORK, STOLEN_WORK, COMMUNICATION, IDLE, USE_COUNT };
extern const char *const use_names[USE_COUNT];

struct bar {
	int lane;
	enum use_of_time use;
	double from_s, to_s;
};

struct account {
	int lane_count;
	double *free_from_s; /* for each lane */
	double spent_s[USE_COUNT], end_s;
	uint64_t task_count, stolen_count;

	/* Of every so many lanes, if that is above 0.  Bars shorter than the resolution are joined. */
	int drawn_every;
	ARRAY(struct bar) bars;
	double resolution_s;
};

void account_start(struct account *, int lane_count, bool drawn);

/* Times count from the start of the run. */
void account_add(struct account *, int lane, bool stolen, double start_s, double seconds);

/* Of all lanes' time until the last task ended. */
double account_share(const struct account *, enum use_of_time);
void account_print(const struct account *);
int account_draw(const struct account *, const char *title, const char *path, struct error *e);
void account_free(struct account *);
