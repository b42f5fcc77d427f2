/*
 * Attachment and detachment along the characteristics, over one short slide:
 *
 *	dn/dt = a f(x) (G - n) - g(x) n		(Huxley 1957, with activation a and filament overlap G)
 *
 * is solved exactly for f and g averaged over the path, at the two Gauss points of each strip.
 */
#pragma once
#include "bridge/strips.h"

#define GAUSS_POINT 0.57735027f

struct slide {
	float start, distance, per_distance; /* distance is never quite 0 */
	float attach_s, detach_s;            /* a dt and dt, with the sign of the distance */
	float overlap;
};

/* Integrals of f and g over the step, and their derivatives by the distance. */
struct exposure {
	real attach, detach, attach_slope, detach_slope;
	real lasting; /* attach, weighed by when in the step it happens */
};

/* Integrals over x. */
struct moments {
	float bridges, force;
	float force_by_distance, force_by_overlap; /* derivatives, on request */
};

KERNEL struct exposure exposure_from(real x, const struct slide *slide, const struct rate_segment *segment, int count,
				     bool slopes)
{
	const real zero = SPLAT(0.0f), one = SPLAT(1.0f);
	struct exposure sum = { zero, zero, zero, zero, zero };
	real lateness = zero;
	real before =
		SPLAT(slide->distance > 0 ? 0.0f : 1.0f); /* when, as a share of the step, the path meets an end */

	for (int i = 0; i < count; i++) {
		const struct rate_segment *r = segment + i;
		real crossing = (r->end - x) * slide->per_distance;
		real after = at_most(at_least(crossing, zero), one);
		real share = after - before, when = 0.5f * (after + before);
		real where = MAD(when, SPLAT(slide->distance), x);
		real attach = share * MAD(where, SPLAT(r->f_slope), SPLAT(r->f0));
		real detach = share * MAD(where, SPLAT(r->g_slope), SPLAT(r->g0));

		if (i)
			lateness = MAD(attach, sum.detach, MAD(-detach, sum.attach, lateness));
		sum.attach = i ? sum.attach + attach : attach;
		sum.detach = i ? sum.detach + detach : detach;
		if (slopes) {
			real sooner = SELECT(crossing < 1.0f, after * slide->per_distance, zero), spell = share * when;

			sum.attach_slope =
				MAD(spell, SPLAT(r->f_slope), MAD(sooner, SPLAT(r->f_jump), sum.attach_slope));
			sum.detach_slope =
				MAD(spell, SPLAT(r->g_slope), MAD(sooner, SPLAT(r->g_jump), sum.detach_slope));
		}
		before = after;
	}
	sum.attach *= slide->attach_s;
	sum.detach *= slide->detach_s;
	/* Bridges that attach after the detaching is done outlast those that attach before: Magnus's second term. */
	lateness *= 0.5f * slide->attach_s * fabsf(slide->detach_s);
	sum.lasting = sum.attach + at_most(at_least(lateness, -0.6f * sum.attach), 0.6f * sum.attach);
	sum.attach_slope *= slide->attach_s;
	sum.detach_slope *= slide->detach_s;
	return sum;
}

/* n after the step, and its derivatives. */
struct point {
	real n, by_distance, by_overlap;
};

KERNEL struct point point_advance(real n, struct exposure exposure, float overlap)
{
	/* exp(-q) as the reciprocal of a series: it needs no range reduction, and (1 - exp(-q)) / q does not cancel. */
	real turnover = exposure.attach + exposure.detach, q = at_most(turnover, SPLAT(1e4f));
	real tail = HORNER(HORNER(HORNER(SPLAT(1.0f / 40320), q, 1.0 / 5040), q, 1.0 / 720), q, 1.0 / 120);

	tail = HORNER(HORNER(HORNER(tail, q, 1.0 / 24), q, 1.0 / 6), q, 1.0 / 2);
	real series = HORNER(tail, q, 1);
	real survival = 1.0f / (HORNER(series, q, 1) * at_least(turnover * 1e-4f, SPLAT(1.0f)));
	real mean_survival = series * survival;
	real turnover_slope = exposure.attach_slope + exposure.detach_slope;
	struct point after;

	after.by_overlap = exposure.lasting * mean_survival;
	after.n = MAD(after.by_overlap, SPLAT(overlap), n * survival);
	after.n = SELECT(kernel_abs(after.n) < NO_BRIDGES, SPLAT(0.0f), after.n);
	after.by_distance = overlap * exposure.attach_slope * mean_survival -
			    turnover_slope * survival * MAD(overlap * exposure.attach, tail, n);
	return after;
}

struct gauss_points {
	real x[2], n[2], weight;
};

/* Of the strips from i on, after a slide of slid. */
KERNEL struct gauss_points gauss_points_at(const struct huxley_state *s, int i, float slid)
{
	real left = lanes_load(s->edge + i), half = 0.5f * (lanes_load(s->edge + i + 1) - left);
	real mean = lanes_load(s->mean + i), rise = GAUSS_POINT * lanes_load(s->tilt + i);
	struct gauss_points g = {
		{ MAD(half, SPLAT(1 - GAUSS_POINT), left + slid), MAD(half, SPLAT(1 + GAUSS_POINT), left + slid) },
		{ mean - rise, mean + rise },
		half,
	};

	return g;
}

KERNEL struct moments strips_advance(struct huxley_state *s, const struct slide *slide,
				     const struct rate_segment *segment, int segment_count, bool slopes)
{
	float bridges[SUM_PARTS], force[SUM_PARTS], by_distance[SUM_PARTS], by_overlap[SUM_PARTS];
	const int count = s->count - 1;

	for (int part = 0; part < SUM_PARTS; part += LANES) {
		real sum[4] = { SPLAT(0.0f), SPLAT(0.0f), SPLAT(0.0f), SPLAT(0.0f) };

		for (int i = part; i < count; i += SUM_PARTS) {
			struct gauss_points g = gauss_points_at(s, i, slide->start);
			struct point a = point_advance(
				g.n[0], exposure_from(g.x[0], slide, segment, segment_count, slopes), slide->overlap);
			struct point b = point_advance(
				g.n[1], exposure_from(g.x[1], slide, segment, segment_count, slopes), slide->overlap);
			real xa = g.x[0] + slide->distance, xb = g.x[1] + slide->distance;

			lanes_store(s->mean + i, lanes_first(0.5f * (a.n + b.n), count - i));
			lanes_store(s->tilt + i, lanes_first(0.5f / GAUSS_POINT * (b.n - a.n), count - i));
			sum[0] += lanes_first(g.weight * (a.n + b.n), count - i);
			sum[1] += lanes_first(g.weight * MAD(a.n, xa, b.n * xb), count - i);
			sum[2] += lanes_first(g.weight * MAD(a.by_distance, xa, b.by_distance * xb), count - i);
			sum[3] += lanes_first(g.weight * MAD(a.by_overlap, xa, b.by_overlap * xb), count - i);
		}
		lanes_store(bridges + part, sum[0]);
		lanes_store(force + part, sum[1]);
		lanes_store(by_distance + part, sum[2]);
		lanes_store(by_overlap + part, sum[3]);
	}
	struct moments m = { sum_parts(bridges), sum_parts(force), 0, 0 };

	if (slopes) {
		m.force_by_distance = m.bridges + sum_parts(by_distance);
		m.force_by_overlap = sum_parts(by_overlap);
	}
	return m;
}

/* The integral of g n, per second. */
KERNEL float strips_detachment(const struct huxley_state *s, const struct rate_segment *segment, int segment_count)
{
	const struct slide still = { 0, 1e-20f, 1e20f, 0, 1, 0 };
	float parts[SUM_PARTS];

	for (int part = 0; part < SUM_PARTS; part += LANES) {
		real sum = SPLAT(0.0f);

		for (int i = part; i < s->count - 1; i += SUM_PARTS) {
			struct gauss_points g = gauss_points_at(s, i, (float)s->slid);

			for (int k = 0; k < 2; k++) {
				real rate = exposure_from(g.x[k], &still, segment, segment_count, false).detach;

				sum += lanes_first(g.weight * g.n[k] * rate, s->count - 1 - i);
			}
		}
		lanes_store(parts + part, sum);
	}
	return sum_parts(parts);
}
