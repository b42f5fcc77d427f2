/* Runs the Huxley kernels on this rank's threads or GPU.  Callers see host memory only. */
#pragma once
#include "bridge/huxley.h"

struct engine {
	struct device device;
	int threads;
	const struct huxley_kernels *kernels;
	const struct huxley_curves *curves; /* where the kernels can read them */
};

/* The curves must outlive the engine. */
int engine_open(struct engine *, const struct huxley_curves *, enum device_wish, int threads, struct error *e);

/* "NVIDIA H100" or "CPU (v4, 8 threads)", for the caller to free. */
char *engine_name(const struct engine *);

/* Collective.  How many models fit in the GPU, or in this rank's share of its host's memory. */
uint64_t engine_capacity(const struct engine *);

/* Histories, from rest.  The job's curves are ignored. */
int engine_run(const struct engine *, struct huxley_runs job, int64_t run_count, struct error *e);

/* Models that stay on the device between steps.  Fill in the drives, step, and read the answers. */
struct model_pool {
	const struct engine *engine;
	int64_t count;
	struct huxley_drive *drives;
	struct huxley_answer *answers;
	struct huxley_steps resident;
};

int pool_open(struct model_pool *, const struct engine *, int64_t count, const struct huxley_law *, int law_count,
	      struct error *e);
void pool_close(struct model_pool *);
int pool_step(struct model_pool *, enum huxley_step_kind, double dt_s, struct error *e);

/* For checkpoints. */
void pool_get_states(const struct model_pool *, struct huxley_state *);
void pool_put_states(struct model_pool *, const struct huxley_state *);
