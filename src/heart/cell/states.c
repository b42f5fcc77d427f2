/* Cells' states: in the kernels' blocks, and in a file. */
#include "base/text.h"
#include "cell/names.h"
#include "cell/reals.h"
#include "io/input.h"
#include "io/table.h"

size_t cell_states_bytes(const struct cell *cell, size_t cells)
{
	return (cells + CELL_BLOCK - 1) / CELL_BLOCK * CELL_BLOCK * cell->kernel->slot_count * cell->kernel->real_bytes;
}

static size_t place_of(const struct cell *cell, size_t index, int slot)
{
	return (index / CELL_BLOCK * cell->kernel->slot_count + slot) * CELL_BLOCK + index % CELL_BLOCK;
}

double cell_slot_get(const struct cell *cell, const void *states, size_t index, int slot)
{
	return real_at(states, cell->kernel->real_bytes, place_of(cell, index, slot));
}

void cell_slot_put(const struct cell *cell, void *states, size_t index, int slot, double value)
{
	real_put(states, cell->kernel->real_bytes, place_of(cell, index, slot), value);
}

void cell_states_put(const struct cell *cell, void *states, size_t index, const double *values)
{
	for (int i = 0, slot = 0; i < cell->model->state_count; i++) {
		if (i != cell->model->voltage)
			cell_slot_put(cell, states, index, slot++, values[i]);
		if (cell->kernel->residue_slot[i] >= 0)
			cell_slot_put(cell, states, index, cell->kernel->residue_slot[i],
				      values[i] - (double)(float)values[i]);
	}
}

void cell_states_get(const struct cell *cell, const void *states, size_t index, double *values)
{
	for (int i = 0, slot = 0; i < cell->model->state_count; i++) {
		if (i == cell->model->voltage)
			continue;
		values[i] = cell_slot_get(cell, states, index, slot++);
		if (cell->kernel->residue_slot[i] >= 0)
			values[i] += cell_slot_get(cell, states, index, cell->kernel->residue_slot[i]);
	}
}

enum { NAME_COLUMN, VALUE_COLUMN };

static int read_row(const struct cell_model *model, struct table *table, double *values, struct error *e)
{
	const char *name = table_text(table, NAME_COLUMN);

	for (int i = 0; i < model->state_count; i++)
		if (!strcmp(model->variables[i].name, name))
			return isnan(values[i]) ? table_real(table, VALUE_COLUMN, &values[i], e)
						: table_fail(table, e, "%s comes twice", name);
	return table_fail(table, e, "%s has no state %s", model->name, name);
}

int cell_state_read(const struct cell *cell, const char *path, double *values, struct error *e)
{
	const struct cell_model *model = cell->model;
	struct table *table =
		table_open(path, (const struct column[]){ { .name = "state" }, { .name = "value" }, { 0 } }, e);
	int status = table ? 1 : -1;

	for (int i = 0; i < model->state_count; i++)
		values[i] = NAN;
	while (status > 0 && (status = table_next(table, e)) > 0)
		status = read_row(model, table, values, e) < 0 ? -1 : 1;
	for (int i = 0; i < model->state_count && status == 0; i++)
		if (isnan(values[i]))
			status = error_set(e, "%s: no value for %s", input_name(table_input(table)),
					   model->variables[i].name);
	if (table)
		table_close(table);
	return status;
}
