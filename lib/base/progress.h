/* What a tool tells of its own running: a progress line on a terminal, and the figures behind --stats. */
#pragma once
#include <stdint.h>

/* Monotonic. */
double clock_s(void);

/* After a second, shows the share done and the time left; with a total of 0, the amount done. */
void progress_start(const char *label, double total);

/* After progress_start(): show it even when stderr is no terminal, because the user asked. */
void progress_force(void);

/* Any thread may call it, up to some million times a second. */
void progress_add(double amount);
void progress_end(void);

/* Clear the line, before other text goes to the terminal. */
void progress_erase(void);

/* Time from now on counts towards this phase; a name may recur, and must outlive the run.  From one thread only. */
void stats_phase(const char *name);

/* Work done in the present phase, such as 1e9 "cell steps", for --stats to give as a rate. */
void stats_work(double amount, const char *unit);

/* cli_finish() calls it. */
void stats_print(void);
