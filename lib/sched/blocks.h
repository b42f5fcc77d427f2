/* A graph of blocks: pieces of a simulation that work at each step, talk to their neighbours, and can be moved. */
#pragma once
#include <stdint.h>

struct blocks {
	int32_t count;
	int32_t *first_edge; /* block b has edges first_edge[b] to first_edge[b + 1] - 1 */
	int32_t *neighbour;  /* by edge; each edge is listed at both its ends, and none is a loop */
	double *traffic;     /* by edge: data per step, the same at both ends */
	double *work;        /* by block: work per step */
	double *size;        /* by block: the data that a worker must hold, and send to move it */
};

/* Zeroed arrays for that many blocks and edge ends. */
struct blocks blocks_create(int32_t count, int32_t edge_ends);
void blocks_free(struct blocks *);

double blocks_total_work(const struct blocks *);
double blocks_total_size(const struct blocks *);
double blocks_total_traffic(const struct blocks *);

/* The traffic of the edges whose ends are on different workers, each counted once. */
double blocks_cut(const struct blocks *, const int32_t *map);

/* A map gives each block its worker.  Copies one into `to`, or into a new array if that is NULL, and returns it. */
int32_t *blocks_copy_map(const struct blocks *, int32_t *to, const int32_t *from);
