/*
 * One step of a node, or of a vector of nodes: two-relaxation-time collision with the incompressible equilibrium, and
 * walls by central linear interpolation (Ginzburg 2008).  What returns from a wall on link i is
 *
 *	g*(i) - kappa g*(-i), known after this collision, + kappa g(i), known before the next,
 *
 * so no other node is read.  The population at rest makes up for both terms, so that no mass leaks.
 *
 * The including file says how lanes reach memory: it defines lane_set, lanes_of(), load_kappa(), load_either(),
 * store_where() and store_either().
 */
#pragma once

struct place {
	const struct sweep *job;
	const struct chunk_walls *walls; /* NULL in the bulk */
	float *own;                      /* the node's slot of direction 0 */
	int lane;
};

struct moments {
	real ux, uy, uz, density;
};

KERNEL float *own_slot(struct place at, int i)
{
	return at.own + i * at.job->f.per_direction;
}

KERNEL float *neighbour_slot(struct place at, int i)
{
	return own_slot(at, i) + at.job->f.step[i];
}

KERNEL bool meets_wall(struct place at, int pair)
{
	return at.walls && (at.walls->closed[pair] | at.walls->closed[pair + PAIRS]);
}

KERNEL lane_set closed_lanes(struct place at, int i)
{
	return lanes_of(at.walls->closed[i], at.lane);
}

KERNEL real kappa(struct place at, int i)
{
	return load_kappa(&at.walls->kappa[i - 1][at.lane]) * KAPPA_STEP;
}

/* What comes back along link i. */
KERNEL real receive(struct place at, int i, int odd, bool walled)
{
	if (!odd)
		return load(own_slot(at, opposite(i)));
	if (!walled)
		return load(neighbour_slot(at, i));
	return load_either(closed_lanes(at, i), own_slot(at, opposite(i)), neighbour_slot(at, i));
}

KERNEL void send(struct place at, int i, int odd, bool walled, real value)
{
	float *back = own_slot(at, opposite(i)), *onward = odd ? neighbour_slot(at, i) : back;

	if (!at.walls)
		store(onward, value);
	else if (odd && walled)
		store_either(closed_lanes(at, 0), closed_lanes(at, i), back, onward, value);
	else
		store_where(closed_lanes(at, 0), onward, value);
}

KERNEL void send_pair(struct place at, int i, int odd, real forth, real back, real *rest)
{
	if (meets_wall(at, i)) {
		*rest = MAD(kappa(at, i), back, MAD(kappa(at, i + PAIRS), forth, *rest));
		send(at, i, odd, true, MAD(-kappa(at, i), back, forth));
		send(at, i + PAIRS, odd, true, MAD(-kappa(at, i + PAIRS), forth, back));
	} else {
		send(at, i, odd, false, forth);
		send(at, i + PAIRS, odd, false, back);
	}
}

/* The sum and the difference of each pair of opposite populations; sum[0] is the one at rest. */
KERNEL struct moments gather(struct place at, int odd, real *sum, real *difference)
{
	const real *s = sum, *d = difference;
	struct moments m;

	sum[0] = load(at.own);
	UNROLLED
	for (int i = 1; i <= PAIRS; i++) {
		real forth, back;

		if (meets_wall(at, i)) {
			real stored_forth = receive(at, i + PAIRS, odd, true), stored_back = receive(at, i, odd, true);

			forth = MAD(kappa(at, i + PAIRS), stored_back, stored_forth);
			back = MAD(kappa(at, i), stored_forth, stored_back);
			sum[0] -= (forth - stored_forth) + (back - stored_back);
		} else {
			forth = receive(at, i + PAIRS, odd, false);
			back = receive(at, i, odd, false);
		}
		sum[i] = forth + back;
		difference[i] = forth - back;
	}
	m.ux = d[1] + (d[4] + d[5]) + (d[6] + d[7]);
	m.uy = d[2] + (d[4] - d[5]) + (d[8] + d[9]);
	m.uz = d[3] + (d[6] - d[7]) + (d[8] - d[9]);
	m.density = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7])) + (s[8] + s[9]);
	return m;
}

KERNEL void relax_and_send(struct place at, int odd, struct moments m, const real *sum, const real *difference,
			   float even_rate, float odd_rate)
{
	const real along[PAIRS + 1] = { m.density,   m.ux,        m.uy,        m.uz,        m.ux + m.uy,
					m.ux - m.uy, m.ux + m.uz, m.ux - m.uz, m.uy + m.uz, m.uy - m.uz };
	real base = MAD(MAD(m.ux, m.ux, MAD(m.uy, m.uy, m.uz * m.uz)), SPLAT(-1.5f), m.density);

	real rest = MAD(sum[0], SPLAT(1 - even_rate), base * (even_rate * weight(0)));
	UNROLLED
	for (int i = 1; i <= PAIRS; i++) {
		real even_target = MAD(along[i] * 4.5f, along[i], base) * (even_rate * weight(i));
		real even_part = MAD(sum[i], SPLAT(0.5f - 0.5f * even_rate), even_target);
		real odd_part =
			MAD(difference[i], SPLAT(0.5f - 0.5f * odd_rate), along[i] * (3 * odd_rate * weight(i)));

		send_pair(at, i, odd, even_part + odd_part, even_part - odd_part, &rest);
	}
	send(at, 0, 0, false, rest);
}

KERNEL void node_step(struct place at, int odd)
{
	real sum[PAIRS + 1], difference[PAIRS + 1];
	struct moments m = gather(at, odd, sum, difference);

	relax_and_send(at, odd, m, sum, difference, at.job->even_rate, at.job->odd_rate);
}

KERNEL void node_measure(struct place at, int64_t chunk)
{
	real sum[PAIRS + 1], difference[PAIRS + 1];
	struct moments m = gather(at, 0, sum, difference);
	float *out = at.job->moments + chunk * MOMENTS * CHUNK + at.lane;

	store(out, m.ux);
	store(out + CHUNK, m.uy);
	store(out + 2 * CHUNK, m.uz);
	store(out + 3 * CHUNK, m.density);
}

/* An even step that relaxes all the way. */
KERNEL void node_start(struct place at, int64_t chunk)
{
	const float *in = at.job->moments + chunk * MOMENTS * CHUNK + at.lane;
	const struct moments m = { load(in), load(in + CHUNK), load(in + 2 * CHUNK), load(in + 3 * CHUNK) };
	real none[PAIRS + 1];

	memset(none, 0, sizeof none);
	relax_and_send(at, 0, m, none, none, 1, 1);
}

KERNEL struct place place_of(const struct sweep *job, struct chunk chunk, int lane, bool walled)
{
	const struct place at = { job, walled ? job->walls + chunk.walls : NULL, job->f.slots + chunk.node + lane,
				  lane };

	return at;
}
