#include "tissue/stimuli.h"

#include <stdlib.h>

#include "base/text.h"
#include "par/ranks.h"

static const double TOLERANCE_MM = 1e-6;

static int parse(struct stimulus *p, const char *text, const struct settings *s, struct error *e)
{
	double values[11];
	int count = parse_reals(text, ',', values, 11), first = count >= 9 ? 6 : 1;

	if (count < 4 || count == 7 || count == 8)
		return error_set(e, "give x0,y0,z0,x1,y1,z1 or a label, then START,DURATION,A/F[,PERIOD[,COUNT]]");
	*p = (struct stimulus){ .start_ms = values[first],
				.duration_ms = values[first + 1],
				.a_per_f = values[first + 2] };
	p->period_ms = count > first + 3 ? values[first + 3] : 2 * p->duration_ms;
	p->count = count > first + 4 ? values[first + 4] : count > first + 3 ? INFINITY : 1;
	if (first == 1 && (values[0] < 1 || values[0] > LABEL_MAX || values[0] != floor(values[0])))
		return error_set(e, "a label is a whole number from 1 to %d; a box needs six coordinates", LABEL_MAX);
	p->label = first == 1 ? (int)values[0] : 0;
	for (int a = 0; !p->label && a < 3; a++) {
		p->box[0][a] = fmin(values[a], values[a + 3]) - TOLERANCE_MM;
		p->box[1][a] = fmax(values[a], values[a + 3]) + TOLERANCE_MM;
	}
	if (p->start_ms < 0 || p->duration_ms < s->dt_ms * (1 - 1e-9))
		return error_set(e, "it must start at 0 or later, and last at least one step of %g ms", s->dt_ms);
	if (p->period_ms < p->duration_ms || p->count < 1 || p->count != floor(p->count))
		return error_set(
			e, "its period must be no shorter than its duration, and its count a whole number from 1 up");
	return 0;
}

/* A stretch is a straight line, so the part of it inside the box is one piece. */
static void add_inside(struct stimulus *p, const struct grid *g, const struct stretch *s)
{
	double start[3], first = 0, last = s->count - 1;

	grid_place(g, (double[]){ s->x, s->y, s->z }, start);
	for (int a = 0; !p->label && a < 3; a++) {
		double step = g->spacing[0] * g->direction[0][a];
		double to_low = (p->box[0][a] - start[a]) / step, to_high = (p->box[1][a] - start[a]) / step;

		first = fmax(first, ceil(fmin(to_low, to_high)));
		last = fmin(last, floor(fmax(to_low, to_high)));
	}
	if (first <= last && (!p->label || p->label == s->label))
		pieces_add(&p->nodes, s->local + (int64_t)first, s->local + (int64_t)first,
			   (uint64_t)(last - first) + 1);
}

int stimuli_open(stimulus_list *list, const struct domain *d, const struct settings *settings, struct error *e)
{
	for (size_t i = 0; i < settings->stimuli.count; i++) {
		const char *text = settings->stimuli.items[i];
		struct stimulus p = { 0 };

		if (parse(&p, text, settings, e) < 0)
			return error_prefix(e, "--stim %s", text);
		FOR_STRETCHES(s, d)
		if (s->owned)
			add_inside(&p, &d->geometry->grid, s);
		PUSH(list, p);
		if (!ranks_any(p.nodes.count > 0)) {
			error_set(e, "--stim %s: it holds no node of the tissue", text);
			return geometry_tell_extent(d->geometry, e);
		}
	}
	return 0;
}

void stimuli_close(stimulus_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i].nodes.items);
	free(list->items);
}

/* Whether it is on during a step, lowering *next to when that changes.  Every pulse lasts equally many steps. */
static bool is_on_at(const struct stimulus *p, int64_t step, const struct settings *s, int64_t *next)
{
	double earlier = floor(((double)step * s->dt_ms - p->start_ms) / p->period_ms) - 1;

	for (int64_t pulse = (int64_t)fmax(0, earlier); (double)pulse < p->count; pulse++) {
		int64_t on = settings_steps(s, p->start_ms + (double)pulse * p->period_ms);
		int64_t off = on + settings_steps(s, p->duration_ms), change = step < on ? on : off;

		if (step < off) {
			*next = change < *next ? change : *next;
			return step >= on;
		}
	}
	return false;
}

/* Add its current to its nodes, or clear them. */
static void write_current(const struct stimulus *p, struct engine *n, bool add)
{
	for (size_t k = 0; k < p->nodes.count; k++)
		for (uint64_t i = 0; i < p->nodes.items[k].count; i++) {
			int64_t node = (int64_t)(p->nodes.items[k].local + i);

			real_put(n->host.stimulus, n->real_bytes, node,
				 add ? real_at(n->host.stimulus, n->real_bytes, node) + p->a_per_f : 0);
		}
}

int64_t stimuli_apply(stimulus_list *list, struct engine *n, const struct settings *s)
{
	int64_t next = INT64_MAX;
	bool changed = false, any = false;

	for (size_t i = 0; i < list->count; i++)
		changed |= is_on_at(&list->items[i], n->step, s, &next) != list->items[i].is_on;
	for (size_t i = 0; changed && i < list->count; i++)
		if (list->items[i].is_on)
			write_current(&list->items[i], n, false);
	for (size_t i = 0; changed && i < list->count; i++) {
		struct stimulus *p = &list->items[i];

		any |= p->is_on = is_on_at(p, n->step, s, &next);
		if (p->is_on)
			write_current(p, n, true);
	}
	if (changed)
		engine_stimulate(n, any);
	return next;
}
