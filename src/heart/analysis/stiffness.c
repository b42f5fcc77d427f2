#include "analysis/stiffness.h"
#include <stdlib.h>

/* Euler's method is stable and accurate for slower states up to about 0.1 ms. */
#define STIFF_PER_MS 10.0
/* A partner that takes a smaller share of a stiff state's flux can stay explicit. */
#define LEAST_SHARE 0.02
/* More than everything is positive feedback, as between calcium and its release channel. */
#define FEEDBACK_SHARE 1.05

struct search {
	struct system *s;
	struct analysis *a;
	const struct share *shares;
	int n;
};

double stiffness_per_ms(const struct system *s, const struct analysis *a, int i)
{
	/* V is usually stiff for too short a part of the upstroke to blow up. */
	return i == s->voltage ? a->states[i].mean_per_ms : a->states[i].fastest_per_ms;
}

/* Whether one flows into the other at a rate that depends on neither, as in a Markov chain. */
static bool are_chained(const struct search *x, int i, int j)
{
	const struct traits *states = x->a->states;
	struct system *s = x->s;
	int to = x->a->jacobian[j * x->n + i], from = x->a->jacobian[i * x->n + j];

	return states[i].linear && states[j].linear && !states[j].gate &&
	       !(is_number(s, to, 0) && is_number(s, from, 0)) && is_number(s, derivative(s, to, state(s, j)), 0) &&
	       is_number(s, derivative(s, from, state(s, i)), 0);
}

/* Stepping only part of a chain implicitly would leak probability.  Returns how many states were added. */
static int take_chain(const struct search *x, int i, int group)
{
	struct traits *states = x->a->states;
	int added = 1;

	if (states[i].implicit)
		return 0;
	states[i].implicit = true;
	states[i].group = group;
	for (int j = 0; j < x->n; j++)
		if (!states[j].implicit && are_chained(x, i, j))
			added += take_chain(x, j, group);
	return added;
}

static bool is_buffer_of(const struct search *x, int j, int i)
{
	const struct share *share = &x->shares[i * x->n + j];

	return j != x->s->voltage && !x->a->states[j].gate && share->mean > LEAST_SHARE && share->peak < FEEDBACK_SHARE;
}

/*
 * A chain is solved by itself, with its rates held: that keeps it between 0 and 1, and keeps feedback out of the
 * matrix.  But one that buffers a stiff state must be solved with it, or their sum is not conserved.
 */
static bool stands_alone(const struct search *x, int group)
{
	const struct traits *states = x->a->states;
	bool buffers = false;

	for (int j = 0; j < x->n; j++)
		for (int i = 0; i < x->n && states[j].implicit && states[j].group == group; i++) {
			if (!states[i].implicit || states[i].group == group)
				continue;
			if (x->shares[i * x->n + j].peak > FEEDBACK_SHARE)
				return true;
			buffers |= is_buffer_of(x, j, i);
		}
	return !buffers;
}

void find_stiff_groups(struct system *s, struct analysis *a, const struct share *shares)
{
	const struct search x = { s, a, shares, s->state_count };
	int *sizes = NEW(int, x.n);

	for (int i = 0; i < x.n; i++) {
		if (a->states[i].gate || !(stiffness_per_ms(s, a, i) > STIFF_PER_MS))
			continue;
		for (int j = 0; j < x.n; j++)
			if (j == i || is_buffer_of(&x, j, i))
				sizes[j] += take_chain(&x, j, j);
	}
	for (int group = 0; group < x.n; group++)
		if (sizes[group] > 1 && !stands_alone(&x, group))
			sizes[group] = 1;

	/* All but those chains form one group. */
	for (int i = 0; i < x.n; i++)
		if (sizes[a->states[i].group] <= 1)
			a->states[i].group = x.n;
	free(sizes);
}
