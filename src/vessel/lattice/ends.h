/*
 * What enters through the ends.  At an end of given pressure, a node takes the populations of the node upstream,
 * shifted to the end's density (Guo 2002).  That density rises with any outflow beyond the expected one, as in a wave
 * that travels on, so the end does not echo.
 */
#pragma once
#include "lattice/d3q19.h"

KERNEL void feed_link(const struct ends_job *job, int64_t link, int steps_done)
{
	const struct fed_link *l = &job->fed[link];
	const struct end_state *end = &job->states[l->end];
	const float inflow = end->inflow + end->inflow_per_step * (float)steps_done;

	job->f.slots[l->slot] += (l->share + l->skew * job->odd_excess * inflow) * inflow;
}

/* Where the next step finds what comes back along link i. */
KERNEL float *returning(const struct populations *f, int64_t node, uint32_t closed, int i, int odd)
{
	return f->slots + node +
	       (odd && !(closed >> i & 1) ? i * f->per_direction + f->step[i] : opposite(i) * f->per_direction);
}

/* All that has streamed into the node, in OUTFLOW_UNIT.  What exceeds the end's density flows out. */
KERNEL int64_t held_mass(const struct ends_job *job, int64_t index, int odd)
{
	const struct held_node *n = &job->held[index];
	float mass = 0;

	UNROLLED
	for (int i = 0; i < DIRECTIONS; i++)
		mass += *returning(&job->f, n->node, n->closed, i, odd);
	return fabsf(mass) < 1000 ? (int64_t)(mass / OUTFLOW_UNIT) : 0;
}

KERNEL float end_density(const struct end_state *end, int odd, int steps_done)
{
	float excess = (float)end->outflow[odd] * OUTFLOW_UNIT - end->expected_outflow;
	float given = end->density + end->density_per_step * (float)steps_done;

	return (given + end->impedance * excess) / (1 + end->impedance * end->held_count);
}

KERNEL void copy_from_upstream(const struct ends_job *job, int64_t index, int odd, int steps_done)
{
	const struct held_node *n = &job->held[index];
	float stored[DIRECTIONS], values[DIRECTIONS], shift = end_density(&job->states[n->end], odd, steps_done);

	UNROLLED
	for (int i = 0; i < DIRECTIONS; i++)
		stored[i] = n->upstream == n->node ? 0 : *returning(&job->f, n->upstream, n->upstream_closed, i, odd);
	values[0] = stored[0];
	shift -= stored[0];
	UNROLLED
	for (int i = 1; i < DIRECTIONS; i++) {
		float from_wall = n->upstream_kappa[i] * KAPPA_STEP * stored[opposite(i)];

		values[i] = stored[i] + from_wall;
		values[0] -= from_wall;
		shift -= stored[i];
	}
	UNROLLED
	for (int i = 0; i < DIRECTIONS; i++)
		*returning(&job->f, n->node, n->closed, i, odd) = values[i] + weight(i) * shift;
}

KERNEL void close_books(const struct ends_job *job, int64_t index, int odd, int steps_done)
{
	struct end_state *end = &job->states[index];

	end->last_outflow[odd] =
		(float)end->outflow[odd] * OUTFLOW_UNIT - end->held_count * end_density(end, odd, steps_done);
	end->outflow[!odd] = 0;
}
