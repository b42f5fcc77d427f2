/* The whole course of a stented artery, hour by hour.  Every function is collective. */
#pragma once
#include "growth/rules.h"
#include "par/frames.h"

struct course_options {
	struct model model;
	const char *stent, *table, *slices, *cells, *fields, *mask, *checkpoint;
	int64_t days, every_days, seed;
	bool gpu;
};

struct course {
	const struct course_options *options;
	struct artery artery;
	struct cells cells;
	struct mechanics mechanics;
	struct lumen lumen;
	struct drug drug;
	int64_t hour;
	struct buffer table, slices; /* their text so far */
	struct frames *frames;
	struct buffer frames_mark; /* from a checkpoint */
};

int course_run(const struct course_options *, struct error *e);

/* report.c: today's rows; today's cells and fields; and the files that are written at the end. */
void report_day(struct course *);
int report_pictures(struct course *, const struct flow *, struct error *e);
int report_tables(const struct course *, struct error *e);
int report_finish(struct course *, struct error *e);

/* saved.c.  Loading returns 1, or 0 if there is no checkpoint yet, or -1. */
int course_save(struct course *, struct error *e);
int course_load(struct course *, struct error *e);
