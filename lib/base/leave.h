/* How a tool ends: what lib/par needs in order to make that one act of all ranks. */
#pragma once
#include <stdbool.h>

struct leave_hooks {
	bool silent; /* another rank prints help and notes */
	/* Print the message (NULL if all went well) once for all ranks, and return the status that they agree on. */
	int (*agree)(int status, const char *message);
	void (*discard_outputs)(void);
	int error_status;
};
extern struct leave_hooks leave_hooks;

/* "tool: message" on stderr, in one write. */
void leave_print(const char *message);
