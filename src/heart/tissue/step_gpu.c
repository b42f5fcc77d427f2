/* A step on the GPU.  Launches return at once, so the halos travel while the inner tiles are diffused. */
#include "tissue/engine.h"

static void diffuse(struct engine *n, char *from, char *to, const struct watch *watch)
{
	const struct arrays *a = &n->device;
	struct halo *halo = &n->domain.halo;
	size_t inner = n->tiling.inner_count;
	double dt_ms = n->dt_ms / n->substeps;

	n->gpu->gather(from, n->sent_nodes, halo->send_count, n->outgoing);
	device_copy(halo_outgoing(halo, n->real_bytes), n->outgoing, halo->send_count * n->real_bytes);
	n->gpu->diffuse(&a->stencil, dt_ms, n->ordered_tiles, inner, from, to, watch);
	halo_post(halo, n->real_bytes);
	device_copy(from + n->domain.padded * n->real_bytes, halo_wait(halo), halo->receive_count * n->real_bytes);
	n->gpu->diffuse(&a->stencil, dt_ms, n->ordered_tiles + inner, n->tiling.count - inner, from, to, watch);
}

void engine_step_on_gpu(struct engine *n, int steps)
{
	struct arrays *a = &n->device;
	struct watch *watch = &a->watch;

	for (int step = 0; step < steps; step++) {
		char *before = a->v[0], *after = a->v[1];

		for (int i = 0; i < n->substeps; i++)
			diffuse(n, a->v[substep_target(n, i - 1)], a->v[substep_target(n, i)],
				i == 0 && step > 0 ? watch : NULL);
		watch->step = step;
		watch->time_ms = (double)(n->step + step) * n->dt_ms;
		if (n->domain.padded)
			cell_step(n->body->bank, &(struct cell_run){ .count = (size_t)n->domain.padded,
								     .states = a->states,
								     .v = after,
								     .v_next = after,
								     .stimulus = n->is_stimulated ? a->stimulus : NULL,
								     .sets = a->sets,
								     .time_ms = watch->time_ms });
		if (watch->pulses || step == steps - 1)
			n->gpu->watch(watch, before, after);
		n->gpu->gather(after, a->sampled_nodes, n->sampled_count,
			       a->samples + step * n->sampled_count * n->real_bytes);
		a->v[0] = after;
		a->v[1] = before;
	}
}
