/* Waiting without burning a core. */
#pragma once

void nap_s(double seconds);

/* Call between polls, on a zeroed struct: a short wait stays prompt, and a long one costs under 1% of a core. */
struct nap {
	double since_s;
};
void nap_between_polls(struct nap *);
