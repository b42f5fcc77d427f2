/* The force laws against ISR3D's own values, and the packing of the wall. */
#include "tap.h"
#include "wall/cells.h"

/* The force on the first of two cells, through the kernel. */
static double force_between(float r1, float r2, float distance, float rest)
{
	static struct movers batch;
	struct ball from[2] = { { 0, 0, 0, r1 }, { distance, 0, 0, r2 } }, to[2];
	const struct relaxation job = { from, to, &batch, 1, 0.2f, 2.18f, 0.03f, 0.001f };

	batch = (struct movers){ .count = 1, .width = 1, .stent[3][0] = 1 };
	batch.neighbours[0].index[0] = 1;
	batch.neighbours[0].per_rest[0] = rest ? 1 / rest : 0;
	ISA_PICK(relax_kernels)->sweep(&job);
	return copysign(sqrt(batch.force_squared[0]), to[0].x);
}

static void check_packing(void)
{
	struct model m;
	struct artery a;
	struct cells c;
	struct error e;
	size_t full = 0, strained = 0;

	CHECK(model_make(&m, 0, NULL, NULL, &e) == 0);
	m.length = 1.3;
	m.stent_length = 0.2;
	m.bend_degrees = 0;
	CHECK(artery_open(&a, &m, NULL, &e) == 0 && cells_build(&c, &a, &e) == 0);
	CHECK(c.count == 50 * 244 * 15);
	for (size_t i = 0; i < c.count; i++) {
		full += c.bonds[i].partner[MOST_BONDS - 1] != NO_CELL;
		for (int k = 0; k < MOST_BONDS; k++)
			strained += c.bonds[i].partner[k] != NO_CELL && fabs(c.bonds[i].per_rest[k] * 0.03 - 1) > 0.18;
	}
	CHECK(full == 48 * 244 * 13);
	CHECK(strained == 0);
	cells_free(&c);
}

int main(void)
{
	CHECK_NEAR(force_between(0.015f, 0.015f, 0.021f, 0), -2.508767e-4, 1e-9);
	CHECK_NEAR(force_between(0.015f, 0.015f, 0.0285f, 0), -1.008293e-5, 1e-9);
	CHECK_NEAR(force_between(0.015f, 0.018f, 0.028f, 0), -8.077844e-5, 1e-9);
	CHECK_NEAR(force_between(0.015f, 0.015f, 0.033f, 0.03f), 1.962e-4, 1e-9);
	CHECK_NEAR(force_between(0.015f, 0.015f, 0.033f, 0), 0, 0);
	check_packing();
	return tap_finish();
}
