#include "tissue/probes.h"

#include <stdlib.h>

#include "base/text.h"
#include "par/ranks.h"

/* Between nodes, V is interpolated from those of the eight around that are tissue. */
static int place_probe(struct probes *all, struct probe *p, const struct domain *d)
{
	double index[3], total = 0;

	grid_index(&d->geometry->grid, p->place_mm, index);
	for (int a = 0; a < 3; a++) {
		double beyond = d->geometry->is_box ? 0 : 0.5;

		index[a] = fabs(index[a] - round(index[a])) < 1e-6 ? round(index[a]) : index[a];
		if (index[a] < -beyond || index[a] > (double)d->geometry->grid.size[a] - 1 + beyond)
			return -1;
	}
	for (int corner = 0; corner < PROBE_CORNERS; corner++) {
		double weight = 1;
		int at[3];

		for (int a = 0; a < 3; a++) {
			at[a] = (int)floor(index[a]) + (corner >> a & 1);
			weight *= 1 - fabs(index[a] - at[a]);
		}
		if (weight == 0 || geometry_node(d->geometry, at[0], at[1], at[2]) < 0)
			continue;
		int64_t node = domain_node(d, at[0], at[1], at[2]);
		bool is_own = node >= 0 && node < d->owned;
		p->sample[p->corners] = is_own ? (int64_t)all->nodes.count : -1;
		total += p->weight[p->corners++] = weight;
		if (is_own)
			PUSH(&all->nodes, node);
	}
	for (int k = 0; k < p->corners; k++)
		p->weight[k] /= total;
	return p->corners ? 0 : -1;
}

int probes_open(struct probes *all, const struct domain *d, const struct settings *s, struct error *e)
{
	all->states = NEW(struct probe_state, s->probes.count + 1);
	for (size_t i = 0; i < s->probes.count; i++) {
		struct probe p = { 0 };

		if (parse_reals(s->probes.items[i], ',', p.place_mm, 3) < 1)
			return error_set(e, "--probe %s: give x, x,y or x,y,z in mm", s->probes.items[i]);
		if (place_probe(all, &p, d) < 0) {
			error_set(e, "--probe %s: it is not in the tissue", s->probes.items[i]);
			return geometry_tell_extent(d->geometry, e);
		}
		all->corners += (size_t)p.corners;
		PUSH(&all->list, p);
	}
	return 0;
}

void probes_close(struct probes *all)
{
	free(all->list.items);
	free(all->nodes.items);
	free(all->states);
	free(all->beats.items);
	free(all->traces.items);
}

/* V at every corner after each step.  One rank has each and the others add zero, so the sum is exact. */
static double *share_corners(const struct probes *all, const void *samples, size_t real_bytes, int steps)
{
	double *values = NEW(double, (size_t)steps * all->corners + 1), *next = values;

	for (size_t step = 0; step < (size_t)steps; step++)
		for (size_t i = 0; i < all->list.count; i++)
			for (int k = 0; k < all->list.items[i].corners; k++) {
				int64_t sample = all->list.items[i].sample[k];

				*next++ = sample < 0 ? 0
						     : real_at(samples, real_bytes,
							       (int64_t)(step * all->nodes.count) + sample);
			}
	if (all->corners)
		ranks_reduce_reals(values, (size_t)steps * all->corners, RANKS_SUM);
	return values;
}

static double interpolate(const struct probe *p, const double **corners)
{
	double v = 0;

	for (int k = 0; k < p->corners; k++)
		v += p->weight[k] * *(*corners)++;
	return v;
}

static void trace(struct probes *all, const struct engine *n, int64_t step, const struct settings *s)
{
	if (!s->traces || step % settings_steps(s, s->sample_ms) != 0)
		return;
	PUSH(&all->traces, (double)step * s->dt_ms);
	for (size_t i = 0; i < all->list.count; i++)
		PUSH(&all->traces, cell_to_mv(n->body->cell->model, all->states[i].v));
}

void probes_begin(struct probes *all, const struct engine *n, const struct settings *s)
{
	double *own = NEW(double, all->nodes.count + 1);

	for (size_t i = 0; i < all->nodes.count; i++)
		own[i] = real_at(n->host.v[0], n->real_bytes, all->nodes.items[i]);
	double *values = share_corners(all, own, sizeof *own, 1);
	const double *next = values;
	for (size_t i = 0; i < all->list.count; i++) {
		all->states[i].v = interpolate(&all->list.items[i], &next);
		all->states[i].pulse = pulse_at_start(&n->host.watch.levels, all->states[i].v);
	}
	trace(all, n, 0, s);
	free(values);
	free(own);
}

void probes_follow(struct probes *all, const struct engine *n, int steps, const struct settings *s)
{
	double *values = share_corners(all, n->host.samples, n->real_bytes, steps);
	const double *next = values;

	for (int64_t step = n->step - steps; step < n->step; step++) {
		for (size_t i = 0; i < all->list.count; i++) {
			struct probe_state *state = &all->states[i];
			double v = interpolate(&all->list.items[i], &next), share = 0;
			enum beat_event event = beat_follow(&n->host.watch.levels, &state->pulse, state->v, v, &share);

			if (event == BEAT_ACTIVATION) {
				state->last_beat = (uint32_t)all->beats.count;
				PUSH(&all->beats, (struct probe_beat){ i, { NAN, NAN } });
			}
			if (event != BEAT_NOTHING)
				all->beats.items[state->last_beat].time_ms[event] = ((double)step + share) * s->dt_ms;
			state->v = v;
		}
		trace(all, n, step + 1, s);
	}
	free(values);
}

static void print_row(FILE *out, const struct probe *p, const double time_ms[2])
{
	fprintf(out, "%.10g\t%.10g\t%.10g\t%.3f\t%.3f\n", p->place_mm[0], p->place_mm[1], p->place_mm[2],
		time_ms[BEAT_ACTIVATION], time_ms[BEAT_REPOLARISATION]);
}

void probes_print(const struct probes *all, FILE *out)
{
	fputs("x\ty\tz\tactivation\trepolarisation\n", out);
	for (size_t i = 0; i < all->list.count; i++) {
		if (all->states[i].pulse >> PULSE_COUNT_SHIFT == 0)
			print_row(out, &all->list.items[i], (double[]){ NAN, NAN });
		for (size_t k = 0; k < all->beats.count; k++)
			if (all->beats.items[k].probe == i)
				print_row(out, &all->list.items[i], all->beats.items[k].time_ms);
	}
}
