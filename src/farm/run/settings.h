/* What the user asked of stealrun. */
#pragma once
#include "task/relay.h"

enum steal_policy { STEAL_RANDOM, STEAL_ORDERED, STEAL_NONE, STEAL_POLICY_COUNT };
#define STEAL_POLICY_NAMES "random|ordered|none"

enum trim { TRIM_NONE, TRIM_LEFT, TRIM_RIGHT, TRIM_BOTH };

/* Words after :::, or a file after :::: or -a. */
struct source_spec {
	const char *path;
	text_list words;
	bool linked; /* to the source before it */
};

struct halt_rule {
	enum { HALT_NEVER, HALT_SOON, HALT_NOW } when;
	enum { HALT_ON_FAIL, HALT_ON_SUCCESS, HALT_ON_DONE } event;
	double amount;
	bool in_percent;
};

struct settings {
	text_list command; /* ends with NULL */
	const char *marker;
	bool quote_words, plus, worker;

	ARRAY(struct source_spec) sources;
	text_list sweep;
	const char *table, *colsep, *end_value;
	const char *delimiter;
	size_t delimiter_size;
	int trim; /* -1 leaves it to --colsep */
	bool link, header, skip_empty, pipe, fill, fill_repeating;
	int64_t samples, seed, rows_per_task, block_bytes;

	int slots; /* 0 is the default */
	bool gpus;
	struct relay_options relay;
	int64_t tries;
	double timeout_s, deadline_s;
	struct halt_rule halt;

	const char *output, *results, *tag_template, *joblog, *checkpoint, *timeline;
	bool keep_order, ungroup, line_buffer, tag, verbose, dry_run, collect, bar;
	bool resume, resume_failed, append_log;

	int policy; /* -1 if none was named */
	const char *plan;
	int64_t simulated_ranks;
	double latency_s;
};

/* Readers of option values, for OPT_CALL.  The first two fill an int64_t and a halt rule. */
int read_size(void *bytes, const char *text, struct error *e);
int read_halt_rule(void *rule, const char *text, struct error *e);
int read_slots(void *settings, const char *text, struct error *e);
int read_delimiter(void *settings, const char *text, struct error *e);
int read_null(void *settings, const char *unused, struct error *e);
int read_trim(void *settings, const char *text, struct error *e);
int read_header(void *settings, const char *text, struct error *e);
int read_argument_file(void *settings, const char *path, struct error *e);

/* Sort the operands into the command and the sources, and refuse options that cannot go together. */
int settings_complete(struct settings *, char **operands, struct error *e);
