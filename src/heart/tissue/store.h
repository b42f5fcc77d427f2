/* The tissue's state, and whole runs, as checkpoints.  All is collective, and works on the host's arrays. */
#pragma once
#include "tissue/simulation.h"

/* Just V and the cells: a start for any run of the same model on the same shape. */
int store_save_state(struct engine *, const char *path, struct error *e);
int store_load_state(struct engine *, const char *path, struct error *e);

/* A fingerprint of all that decides a run's results. */
uint64_t store_key(const struct simulation *);

int store_save_run(struct simulation *, struct error *e);

/* Returns 1; 0 when there is no checkpoint yet; or -1. */
int store_load_run(struct simulation *, struct error *e);
