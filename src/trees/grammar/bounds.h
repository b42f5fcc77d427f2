/* Which trees are wanted, as users say it: orders, bounds and a shard. */
#pragma once
#include "base/buffer.h"
#include "base/cli.h"

enum { GENERATED_ORDER_MAX = 128, UNBOUNDED = 1000000 };

struct range {
	int64_t low, high;
};

struct bounds {
	int64_t max_degree;
	struct range diameter;
	bool irreducible; /* no vertex has degree 2 */
};
#define BOUNDS_NONE ((struct bounds){ UNBOUNDED, { 0, UNBOUNDED }, false })

/* Of an order's T trees, those ranked from T res / mod up to T (res + 1) / mod, both rounded down. */
struct shard {
	uint64_t res, mod;
};
#define SHARD_WHOLE ((struct shard){ 0, 1 })

// clang-format off
#define OPT_MAX_DEGREE(to) \
	OPT_INTEGER('D', "max-degree", "D", to, 0, UNBOUNDED - 1, "Only trees with no degree above D.")
#define OPT_BOUNDS(to) \
	OPT_MAX_DEGREE(&(to)->max_degree), \
	OPT_CALL('Z', "diameter", "LOW:HIGH", range_option, &(to)->diameter, \
		 "Only trees with a diameter, in edges, in this range; one number is that value, and an end may be left out."), \
	OPT_FLAG('i', "irreducible", &(to)->irreducible, "Only trees with no vertex of degree 2.")
// clang-format on

/* "5", "5:8", "5:" or ":8", into a struct range. */
int range_option(void *range, const char *text, struct error *e);

/* "N" or "N1:N2", from 1 to most. */
int orders_parse(const char *text, int most, struct range *, struct error *e);

/* As "D4+Z3:5+i", or "none". */
void bounds_put(const struct bounds *, struct buffer *);
int bounds_parse(const char *text, struct bounds *, struct error *e);
bool bounds_equal(const struct bounds *, const struct bounds *);

/* Whether the text has the form "res/mod", whatever the numbers. */
bool shard_is_meant(const char *text);
int shard_parse(const char *text, struct shard *, struct error *e);
uint64_t shard_start(uint64_t total, uint64_t res, uint64_t mod);
