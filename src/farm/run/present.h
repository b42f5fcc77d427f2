/* Giving a task's output the form that was asked for, on the rank that ran it. */
#pragma once
#include "input/tasks.h"
#include "ledger/report.h"
#include "run/collect.h"

struct presenter {
	const struct settings *settings;
	struct template_options names;
	struct template *tag_template;
	struct collector collector;
	struct buffer tag, streams[3];
};

int presenter_start(struct presenter *, const struct settings *, const struct tasks *, struct error *e);
void presenter_free(struct presenter *);

/* The command as a line of output, for -v and --dry-run; and lines of a stream.  Both last until the next call. */
struct task_output present_command(struct presenter *, const struct template_values *, const char *command);
struct task_output present_lines(struct presenter *, const struct template_values *, int stream, struct task_output);

/* Replace the outputs in the report, and set its header and out_bytes. */
int present_report(struct presenter *, const struct template_values *, struct report *, struct error *e);
