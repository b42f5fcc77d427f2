/* A rank's arrays, and stepping them on its threads or its GPU. */
#pragma once
#include "tissue/grouping.h"

enum { BATCH_STEPS_MAX = 128 };

/* On the host, and again on the GPU when there is one. */
struct arrays {
	struct stencil stencil;

	char *v[3]; /* the present V; the next; a spare for diffusion's sub-steps */
	char *states, *stimulus;
	uint32_t *sets; /* NULL when all cells are alike */
	struct watch watch;
	int64_t *sampled_nodes;
	char *samples; /* V at those nodes after each step of a batch */
};

struct engine {
	const struct body *body;
	struct domain domain;
	struct coupling coupling;
	struct tiling tiling;
	struct grouping grouping;
	size_t real_bytes, block_bytes, sampled_count;
	size_t *first_sample, *next_sample; /* a chain for each tile, which ends at sampled_count */
	int64_t step;
	int substeps;
	double dt_ms;
	bool is_stimulated;

	struct arrays host, device;
	const struct cpu_pass *cpu;
	const struct gpu_pass *gpu; /* NULL on the CPU */
	struct tile *ordered_tiles; /* on the GPU, like the next two */
	int64_t *sent_nodes;
	void *outgoing;
	ARRAY(void *) host_memory, device_memory;
};

/* About how much memory a rank needs for so many nodes. */
double engine_bytes(const struct body *, const struct settings *, double nodes);

/* Collective.  Takes over the domain, and sets every cell to its initial state on the host. */
int engine_open(struct engine *, const struct body *, const struct domain *, const struct settings *, struct error *e);
void engine_close(struct engine *);

/* Call once, when the host's arrays are as the run should find them.  V will be sampled at the given own nodes. */
int engine_start(struct engine *, const int64_t *nodes, size_t count, struct error *e);

/* Call after changing host.stimulus. */
void engine_stimulate(struct engine *, bool any);

/* Collective.  Take up to BATCH_STEPS_MAX steps, which leaves host.samples and host.watch.alarm up to date. */
int engine_advance(struct engine *, int steps, struct error *e);

/* Bring V, or everything, back to the host's arrays. */
void engine_fetch_voltage(struct engine *);
void engine_fetch_all(struct engine *);

/* Make room in the maps for so many beats. */
int engine_reserve_beats(struct engine *, uint32_t beats, struct error *e);

/* Collective.  Diffuse the host's V for one step of any length into host.v[1], leaving the run as it is. */
void engine_diffuse_only(struct engine *, double dt_ms);

/* The two back ends of engine_advance(). */
void engine_step_on_cpu(struct engine *, int steps);
void engine_step_on_gpu(struct engine *, int steps);

/* Which V sub-step i of diffusion writes, and so which one sub-step i + 1 reads.  The last writes v[1]. */
static inline int substep_target(const struct engine *n, int i)
{
	return i < 0 ? 0 : (n->substeps - i) % 2 ? 1 : 2;
}
