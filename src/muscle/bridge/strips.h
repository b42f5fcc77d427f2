/*
 * Keeping the strips of a model few and well placed.
 *
 * n(x) has jumps and kinks wherever a jump in the rates has stood.  So each step cuts the strips there, and every few
 * steps neighbours that one line describes well are joined again.  Both keep the number of bridges and their force.
 */
#pragma once
#include "bridge/huxley.h"
#include "bridge/strip_lanes.h"

#define FAR_AWAY 1e6f
#define SAME_PLACE 2e-6f
#define NARROWEST_NEEDED 0.02f /* at x = 0, where the rates vanish and n(x) rises steeply */
#define JOIN_TOLERANCE 1e-4f   /* the share of all bridges that one join may displace */
#define DEAD_SHARE 1e-7f
#define NO_BRIDGES 1e-18f

enum {
	CUTS_BETWEEN_TIDIES = 8,
	MAX_STRIPS = HUXLEY_STRIP_SLOTS - SUM_PARTS - 2, /* vectors reach past the last strip */
	MAX_TIDY_STRIPS = MAX_STRIPS - HUXLEY_MAX_CUTS,
};

KERNEL void strips_copy(struct huxley_state *to, const struct huxley_state *from)
{
	to->stretch = from->stretch;
	to->slid = from->slid;
	to->bridges = from->bridges;
	to->count = from->count;
	to->cuts_since_tidy = from->cuts_since_tidy;
	for (int i = 0, count = from->count; i <= count; i += LANES) {
		lanes_store(to->edge + i, lanes_load(from->edge + i));
		lanes_store(to->mean + i, lanes_load(from->mean + i));
		lanes_store(to->tilt + i, lanes_load(from->tilt + i));
	}
}

/* The strip that holds a place on the filament. */
KERNEL int strip_at(const struct huxley_state *s, float place)
{
	int first = 0;

	for (int left = s->count; left > 1; left -= left / 2)
		first += s->edge[first + left / 2] <= place ? left / 2 : 0;
	return first;
}

KERNEL void strip_split(struct huxley_state *s, int i, float place)
{
	float share = (place - s->edge[i]) / (s->edge[i + 1] - s->edge[i]);
	float mean = s->mean[i], tilt = s->tilt[i];

	for (int k = i + (s->count - i) / LANES * LANES; k >= i; k -= LANES) {
		lanes_store(s->edge + k + 1, lanes_load(s->edge + k));
		lanes_store(s->mean + k + 1, lanes_load(s->mean + k));
		lanes_store(s->tilt + k + 1, lanes_load(s->tilt + k));
	}
	s->count++;
	s->edge[i + 1] = place;
	s->mean[i] = mean - tilt * (1 - share);
	s->tilt[i] = tilt * share;
	s->mean[i + 1] = mean + tilt * share;
	s->tilt[i + 1] = tilt * (1 - share);
}

KERNEL void strips_cut(struct huxley_state *s, float place)
{
	int i = strip_at(s, place);

	if (place - s->edge[i] > SAME_PLACE && s->edge[i + 1] - place > SAME_PLACE)
		strip_split(s, i, place);
}

/* How wide a strip between these extensions may be. */
KERNEL real width_allowed(const struct huxley_curves *curves, real left, real right)
{
	real coarse = curves->widest_strip * at_least(2.0f * at_least(left, -right), SPLAT(1.0f));
	real graded = at_most(at_least(left * 0.75f, SPLAT(NARROWEST_NEEDED)), coarse);

	return SELECT(right > 2 * SAME_PLACE, graded, coarse);
}

/* Halve the strips of the zone that are much wider than allowed. */
KERNEL void strips_refine(struct huxley_state *s, const struct huxley_curves *curves)
{
	float slid = (float)s->slid, zone_end = curves->zone_start + 1 - 2 * SAME_PLACE;
	int i = strip_at(s, curves->zone_start - slid + 2 * SAME_PLACE);

	while (s->edge[i] + slid < zone_end && s->count < MAX_TIDY_STRIPS) {
		float left = s->edge[i] + slid, right = s->edge[i + 1] + slid, allowed[LANES];

		lanes_store(allowed, width_allowed(curves, SPLAT(left), SPLAT(right)));
		if (right - left > 1.5f * curves->coarseness * allowed[0])
			strip_split(s, i, (s->edge[i] + s->edge[i + 1]) / 2);
		else
			i++;
	}
}

KERNEL void strips_start(struct huxley_state *s, const struct huxley_curves *curves)
{
	s->stretch = 1;
	s->slid = 0;
	s->bridges = 0;
	s->count = 1;
	s->cuts_since_tidy = 0;
	s->edge[0] = -FAR_AWAY;
	s->edge[1] = FAR_AWAY;
	s->mean[0] = s->tilt[0] = 0;
	for (int i = 0; i < curves->cut_count; i++)
		strips_cut(s, curves->cut[i]);
	strips_refine(s, curves);
}

/* For each strip, what it would become if joined with the next. */
struct joins {
	float mean[HUXLEY_STRIP_SLOTS], tilt[HUXLEY_STRIP_SLOTS];
	float allowed[HUXLEY_STRIP_SLOTS];
};

/* The least-squares line through strips i and i + 1, and whether it is good enough. */
KERNEL void joins_consider(struct joins *joins, const struct huxley_state *s, int i, const struct huxley_curves *curves,
			   float coarseness, float tolerance)
{
	real left = lanes_load(s->edge + i), middle = lanes_load(s->edge + i + 1), right = lanes_load(s->edge + i + 2);
	real mean_a = lanes_load(s->mean + i), mean_b = lanes_load(s->mean + i + 1);
	real tilt_a = lanes_load(s->tilt + i), tilt_b = lanes_load(s->tilt + i + 1);
	real width = at_least(right - left, SPLAT(1e-30f)), a = (middle - left) / width, b = 1.0f - a;
	real mean = a * mean_a + b * mean_b;
	real tilt = a * a * tilt_a + b * b * tilt_b + 3.0f * a * b * (mean_b - mean_a);
	real misfit_a = kernel_abs(mean_a - mean + tilt * b) + 0.5f * kernel_abs(tilt_a - a * tilt);
	real misfit_b = kernel_abs(mean_b - mean - tilt * a) + 0.5f * kernel_abs(tilt_b - b * tilt);
	real allowed = SELECT(width * (a * misfit_a + b * misfit_b) > tolerance, SPLAT(0.0f), SPLAT(1.0f));
	float slid = (float)s->slid;

	allowed = SELECT(width > coarseness * width_allowed(curves, left + slid, right + slid), SPLAT(0.0f), allowed);
	for (int k = 0; k < curves->cut_count; k++)
		allowed = SELECT(kernel_abs(middle - (curves->cut[k] - slid)) < 2 * SAME_PLACE, SPLAT(0.0f), allowed);
	lanes_store(joins->mean + i, mean);
	lanes_store(joins->tilt + i, tilt);
	lanes_store(joins->allowed + i, allowed);
}

KERNEL bool strip_is_dead(const struct huxley_state *s, int i, float bridges)
{
	float most = (fabsf(s->mean[i]) + fabsf(s->tilt[i])) * (s->edge[i + 1] - s->edge[i]);

	return most * (1 + fabsf(s->edge[i])) <= DEAD_SHARE * bridges + NO_BRIDGES;
}

/* One pass: drop the empty ends of the window, and join pairs. */
KERNEL void strips_join(struct huxley_state *s, const struct huxley_curves *curves, float coarseness, float bridges)
{
	float zone_start = curves->zone_start - (float)s->slid;
	float tolerance = JOIN_TOLERANCE * coarseness * coarseness * bridges + NO_BRIDGES;
	int first = 1, last = s->count - 2, kept = 1, joined = 0;
	struct joins joins;

	while (s->edge[first + 1] <= zone_start + 2 * SAME_PLACE && strip_is_dead(s, first, bridges))
		first++;
	while (s->edge[last] >= zone_start + 1 - 2 * SAME_PLACE && strip_is_dead(s, last, bridges))
		last--;
	for (int i = 0; i < last; i += LANES)
		joins_consider(&joins, s, i, curves, coarseness, tolerance);
	joins.allowed[last] = 0;
	for (int i = first; i <= last; i++) {
		int swallowed = joined;

		joined = (joins.allowed[i] > 0) & !swallowed;
		s->edge[kept] = s->edge[i];
		s->mean[kept] = (joined ? joins.mean : s->mean)[i];
		s->tilt[kept] = (joined ? joins.tilt : s->tilt)[i];
		kept += !swallowed;
	}
	s->edge[kept] = s->edge[last + 1];
	s->mean[kept] = s->tilt[kept] = 0;
	s->count = kept + 1;
}

/* If the strips would not fit, they are joined more boldly: no bridge is dropped. */
KERNEL_APART void strips_tidy(struct huxley_state *s, const struct huxley_curves *curves)
{
	float coarseness = curves->coarseness, slid = (float)s->slid;
	bool moving = fabsf(slid) > NARROWEST_NEEDED;

	if (moving) { /* keep the places small, for the sake of their precision */
		for (int i = 0; i < s->count; i += LANES)
			lanes_store(s->edge + i, lanes_load(s->edge + i) + slid);
		s->slid -= (double)slid;
	}
	do {
		strips_join(s, curves, coarseness, fabsf(s->bridges));
		coarseness *= 1.5f;
	} while (s->count > MAX_TIDY_STRIPS);
	s->edge[0] = -FAR_AWAY;
	s->edge[s->count] = FAR_AWAY;
	if (!moving)
		strips_refine(s, curves);
	s->cuts_since_tidy = 0;
}
