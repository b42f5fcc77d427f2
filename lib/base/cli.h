/*
 * One table of options gives parsing, --help, --config FILE, the manual's list and bash completion.
 * An option's default is what its variable holds beforehand; a number outside its range (NAN, say) means "none".
 * --help, --version, --config, --stats and --quiet come with every tool.
 */
#pragma once
#include "base/alloc.h"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef ARRAY(const char *) text_list;

enum opt_kind { OPT_IS_FLAG = 1, OPT_IS_INTEGER, OPT_IS_REAL, OPT_IS_TEXT, OPT_IS_LIST, OPT_IS_CHOICE, OPT_IS_CALL };

struct opt {
	enum opt_kind kind;
	char key;             /* the short form, or 0 */
	const char *name;     /* the long form; "jobs|max-procs" adds another spelling */
	const char *argument; /* as help shows it: FILE, or a unit */
	const char *help;     /* a sentence; NULL hides the option */
	union {
		bool *flag;
		int64_t *integer;
		double *real;
		const char **text;
		text_list *list;
		int *choice;
		void *context;
	};
	double min, max;
	int (*call)(void *context, const char *value, struct error *e);
};

// clang-format off
#define OPT_(kind_, key_, name_, argument_, help_, ...) \
	{ .kind = kind_, .key = key_, .name = name_, .argument = argument_, .help = help_, __VA_ARGS__ }
#define OPT_FLAG(key, name, to, help) OPT_(OPT_IS_FLAG, key, name, NULL, help, .flag = to)
#define OPT_INTEGER(key, name, argument, to, least, most, help) \
	OPT_(OPT_IS_INTEGER, key, name, argument, help, .integer = to, .min = least, .max = (double)(most))
#define OPT_REAL(key, name, unit, to, least, most, help) \
	OPT_(OPT_IS_REAL, key, name, unit, help, .real = to, .min = least, .max = most)
#define OPT_TEXT(key, name, argument, to, help) OPT_(OPT_IS_TEXT, key, name, argument, help, .text = to)
/* Repeatable. */
#define OPT_LIST(key, name, argument, to, help) OPT_(OPT_IS_LIST, key, name, argument, help, .list = to)
/* Stores the position of the word among "this|that|other"; -1 is no default. */
#define OPT_CHOICE(key, name, words, to, help) OPT_(OPT_IS_CHOICE, key, name, words, help, .choice = to)
/* Calls the function for each use, in order.  With a NULL argument the option takes no value. */
#define OPT_CALL(key, name, argument, function, with, help) \
	OPT_(OPT_IS_CALL, key, name, argument, help, .call = function, .context = with)
// clang-format on

/* As the least value of a real option or parameter. */
#define ABOVE_ZERO 0x1p-1022

/* The options that mean the same in every tool.  OPT_DEVICE is in par/device.h, OPT_SET in base/params.h. */
#define OPT_OUTPUT(to) OPT_TEXT('o', "output", "FILE", to, "Write the result to FILE instead of stdout.")
#define OPT_THREADS(to)                               \
	OPT_INTEGER('j', "threads", "N", to, 1, 4096, \
		    "Use N threads (default: OMP_NUM_THREADS, or this rank's share of the CPUs).")
#define OPT_SEED(to) OPT_INTEGER(0, "seed", "N", to, 0, INT64_MAX, "Seed of the random numbers.")
#define OPT_CHECKPOINT(to)                    \
	OPT_TEXT(0, "checkpoint", "FILE", to, \
		 "Save to FILE at intervals and on TERM or USR1; the same command carries on.")
/* For a tool that wants a short form of it. */
#define OPT_QUIET(key) OPT_FLAG(key, "quiet", &cli_quiet, "Print no progress and no notes.")

struct cli {
	const char *summary;            /* "print when a cell fires" */
	const char *operands;           /* "[trace]"; a newline starts another form */
	const struct opt *options;      /* ends with { 0 } */
	int min_operands, max_operands; /* a max of -1 is any number */
	bool operands_end_options;      /* for tools that are given a command */
	int error_status;               /* replaces both 1 and 2, where a tool follows another's statuses */
};

extern bool cli_quiet, cli_stats;

/* Apply config files, then the command line.  Returns the operands, ending with NULL; exits on bad usage or --help. */
char **cli_parse(const struct cli *, int argc, char **argv);

/* Whether the user gave the option with this long name. */
bool cli_given(const char *name);

/* "tool: text" on stderr, unless --quiet or on a rank other than the first. */
void cli_note(const char *format, ...) PRINTF_LIKE(1);

/* Exit with 1, 1 and 2.  Unfinished outputs are removed; under MPI all ranks end, with one message. */
_Noreturn void cli_die(const struct error *e);
_Noreturn void cli_fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void cli_usage(const char *format, ...) PRINTF_LIKE(1);

/* End main() with "return cli_finish();": it prints --stats, fails if stdout did, and leaves MPI. */
int cli_finish(void);

/* The same, for a status of the tool's own.  Under MPI the greatest wins. */
int cli_finish_with(int status);
