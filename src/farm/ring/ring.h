/* What ringrun's commands do. */
#pragma once
#include "net/private.h"

struct ring_options {
	const char *folder, *address;
	const char *name; /* of the peer that is meant; NULL is any, or all */
	text_list via;
	int64_t slots;
	double patience_s;
	uint64_t run; /* 0 is the latest */
	const char *output;
};

/* Until it is stopped. */
int peer_serve(const struct ring_options *, struct error *e);

int ring_status(const struct ring_options *, struct error *e);
int ring_collect(const struct ring_options *, struct error *e);
int ring_drop(const struct ring_options *, struct error *e);
int ring_stop(const struct ring_options *, struct error *e);

/* The address of a peer that answers, or "". */
struct path ring_locate(const char *folder);

/* The addresses in the folder and after --via.  For text_list_free(). */
text_list ring_contacts(const struct ring_options *);
