/*
 * The output, the job log and the checkpoint.  The log and the checkpoint never get ahead of the output, and tasks
 * enter all three in one order: so their sizes say where the output's last whole task ends.
 */
#pragma once
#include "io/output.h"
#include "ledger/history.h"

struct books {
	const struct settings *settings;
	struct history history;
	struct output *output, *log;
	struct buffer header;   /* of --collect, with its newline, once it is in the output */
	struct buffer unlogged; /* lines that wait for the output to be flushed */
	bool unflushed, unsaved;
	double flush_at_s, save_at_s;
};

/* After the history has been filled in.  What lies beyond it in the files is cut off. */
int books_open(struct books *, struct error *e);

/* The file that other ranks may write to as well, or NULL. */
const char *books_shared_path(const struct books *);

/* A task's output is whole in the file, or on its way there through books->output. */
void books_enter(struct books *, uint64_t task, bool failed, uint64_t out_bytes, const char *log_line, size_t size);

/* Flush and save, if it is time.  *wait_s is lowered to when this needs calling again. */
int books_tend(struct books *, double now_s, double *wait_s, struct error *e);

/* An output that cannot be resumed appears only if it is complete. */
int books_close(struct books *, bool complete, struct error *e);
