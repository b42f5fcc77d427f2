/* Million cell steps a second on one core, for cells at all phases of a beat, so that no two share a table row. */
#include "base/progress.h"
#include "cell/cell.h"
#include "cell/reals.h"
#include <stdlib.h>

enum { CELLS = 4096, STEPS_BETWEEN_PHASES = 9, SHUFFLE = 1531, ROUNDS = 40, STEPS_IN_ROUND = 10 };

#define DT_MS 0.01

/* One paced block gives each cell its state, 0.09 ms later than the last one's. */
static void scatter_phases(const struct cell *cell, const struct cell_bank *bank, double *values, void *states, void *v)
{
	int bytes = cell->kernel->real_bytes;
	char *own = alloc_aligned(cell_states_bytes(cell, CELL_BLOCK) + 3 * CELL_BLOCK * sizeof(double), 1);
	char *stimulus = own + CELL_BLOCK * bytes;
	struct cell_run run = { .count = CELL_BLOCK, .v = own, .v_next = own, .states = stimulus + CELL_BLOCK * bytes };

	for (int i = 0; i < CELL_BLOCK; i++) {
		cell_states_put(cell, run.states, i, values);
		real_put(own, bytes, i, values[cell->model->voltage]);
		real_put(stimulus, bytes, i, 52);
	}
	for (int i = 0; i < CELLS; i++) {
		run.stimulus = i * STEPS_BETWEEN_PHASES * DT_MS < 1 ? stimulus : NULL;
		for (int step = 0; step < STEPS_BETWEEN_PHASES; step++)
			cell_step(bank, &run);
		cell_states_get(cell, run.states, 0, values);
		cell_states_put(cell, states, i * SHUFFLE % CELLS, values);
		real_put(v, bytes, i * SHUFFLE % CELLS, real_at(own, bytes, 0));
	}
	free(own);
}

static double best_rate(const struct cell_bank *bank, const struct cell_run *run)
{
	double best = 0;

	for (int round = 0; round < ROUNDS; round++) {
		double start_s = clock_s();

		for (int step = 0; step < STEPS_IN_ROUND; step++)
			cell_step(bank, run);
		best = fmax(best, 1e-6 * CELLS * STEPS_IN_ROUND / (clock_s() - start_s));
	}
	return best;
}

int main(int argc, char **argv)
{
	struct cell_choice choice = { 0 };
	const struct opt options[] = {
		OPT_TEXT(0, "method", "NAME", &choice.method, "As in cellrun."),
		OPT_TEXT(0, "precision", "NAME", &choice.precision, "As in cellrun."),
		{ 0 },
	};
	struct error e;

	choice.model =
		cli_parse(&(struct cli){ "time a cell kernel", "MODEL", options, .min_operands = 1, .max_operands = 1 },
			  argc, argv)[0];

	struct cell *cell = cell_open(&choice, &e);
	struct cell_bank *bank = cell ? cell_bank_new(cell, DT_MS, 1, &e) : NULL;
	double *values = bank ? NEW(double, cell->model->state_count) : NULL;

	if (!bank || cell_bank_add(bank, NULL, values, &e) < 0 || cell_bank_finish(bank, &e) < 0)
		cli_die(&e);

	void *v = alloc_aligned(CELLS, sizeof(double)), *states = alloc_aligned(cell_states_bytes(cell, CELLS), 1);

	scatter_phases(cell, bank, values, states, v);
	printf("%.1f\n", best_rate(bank, &(struct cell_run){ .count = CELLS, .states = states, .v = v, .v_next = v }));
	if (!isfinite(real_at(v, cell->kernel->real_bytes, 1)))
		cli_fail("the cells blew up");
	return cli_finish();
}
