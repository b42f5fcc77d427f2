/* All that the ledger needs to know of a task that has ended. */
#pragma once
#include "io/pack.h"
#include "task/executor.h"

struct report {
	struct task_result result; /* with its output as it is to be printed */
	uint64_t position;         /* among the tasks of this run */
	int lane;                  /* its slot, counted over all ranks */
	bool stolen;
	const char *host, *command;
	uint64_t sent_bytes, out_bytes;
	const char *header; /* of its table, with --collect; else "" */
	uint64_t parcel;    /* if not 0, its rank has kept the output under this handle, to write it itself */
};

void report_pack(const struct report *, struct buffer *);

/* It points into the message. */
struct report report_unpack(struct unpack *);
