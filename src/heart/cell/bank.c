#include "base/map.h"
#include "cell/names.h"
#include "cell/reals.h"
#include "par/device.h"
#include <stdlib.h>

/* The stable step is an estimate from one beat; beyond this much more, the run is sure to blow up. */
#define STABILITY_MARGIN 1.25

/* Kernels hold the numbers of sets and tables in floats. */
enum { MOST_SETS = 1 << 24 };

struct cell_bank {
	const struct cell *cell;
	size_t count, capacity;
	char *sets, *tables;
	size_t table_capacity;
	struct map table_numbers; /* by the constants that shape each */
	double *values, *constants;
	struct cell_constants in_use;
	void *device_sets, *device_tables;
};

static size_t set_bytes(const struct cell_kernel *kernel)
{
	return (size_t)kernel->constant_count * kernel->real_bytes;
}

struct cell_bank *cell_bank_new(const struct cell *cell, double dt_ms, size_t capacity, struct error *e)
{
	const struct cell_kernel *kernel = cell->kernel;

	if (capacity > MOST_SETS) {
		error_set(e, "%zu parameter sets; the limit is %d", capacity, MOST_SETS);
		return NULL;
	}
	if (dt_ms > STABILITY_MARGIN * kernel->stable_dt_ms) {
		error_set(e, "method %s is unstable on this model at steps over %.2g ms", kernel->method,
			  kernel->stable_dt_ms);
		return NULL;
	}

	struct cell_bank *bank = NEW(struct cell_bank, 1);

	bank->cell = cell;
	bank->capacity = capacity;
	bank->sets = alloc(capacity, set_bytes(kernel));
	bank->values = NEW(double, cell_value_count(cell->model));
	bank->constants = NEW(double, kernel->constant_count);
	bank->in_use.dt_ms = dt_ms;
	return bank;
}

static void free_on_device(struct cell_bank *bank)
{
	if (bank->cell->gpu_kernel) {
		device_free(bank->device_sets);
		device_free(bank->device_tables);
	}
	bank->device_sets = bank->device_tables = NULL;
}

void cell_bank_clear(struct cell_bank *bank)
{
	free_on_device(bank);
	map_free(&bank->table_numbers);
	bank->table_numbers = (struct map){ 0 };
	bank->count = 0;
}

void cell_bank_free(struct cell_bank *bank)
{
	if (!bank)
		return;
	cell_bank_clear(bank);
	free(bank->sets);
	free(bank->tables);
	free(bank->values);
	free(bank->constants);
	free(bank);
}

size_t cell_bank_table_bytes(const struct cell_bank *bank)
{
	return bank->table_numbers.count * bank->cell->kernel->table_bytes;
}

static int resolve(struct cell_bank *bank, const struct cell_change *changes, struct error *e)
{
	const struct cell_model *model = bank->cell->model;
	struct cell_change *none = changes ? NULL : cell_changes_new(bank->cell);

	model->resolve(changes ? changes : none, bank->values);
	free(none);
	for (int i = 0; i < model->state_count; i++)
		if (!isfinite(bank->values[i]))
			return error_set(e, "the initial value of %s is not finite", model->variables[i].name);
	return 0;
}

int cell_bank_add(struct cell_bank *bank, const struct cell_change *changes, double *initial, struct error *e)
{
	const struct cell_kernel *kernel = bank->cell->kernel;
	char *set = bank->sets + bank->count * set_bytes(kernel);

	if (bank->count == bank->capacity)
		return error_set(e, "more than %zu parameter sets", bank->capacity);
	if (resolve(bank, changes, e) < 0)
		return -1;
	memcpy(initial, bank->values, bank->cell->model->state_count * sizeof *initial);
	kernel->derive(bank->values, bank->in_use.dt_ms, bank->constants);
	if (bank->cell->tables)
		bank->constants[0] = (double)map_add(&bank->table_numbers, bank->constants + 1,
						     kernel->table_constant_count * sizeof(double));
	for (int i = 0; i < kernel->constant_count; i++)
		real_put(set, kernel->real_bytes, i, bank->constants[i]);
	return (int)bank->count++;
}

/* Tables are numbered in the order of the first set that needs each. */
static int fill_tables(struct cell_bank *bank, struct error *e)
{
	const struct cell_kernel *kernel = bank->cell->kernel;
	size_t filled = 0;

	if (bank->table_numbers.count > bank->table_capacity) {
		if (cell_bank_table_bytes(bank) / kernel->real_bytes > INT32_MAX)
			return error_set(e, "%zu sets with different voltage tables are too many; use --no-tables",
					 bank->table_numbers.count);
		if (bank->table_numbers.count > 100 &&
		    memory_check((double)cell_bank_table_bytes(bank), "the voltage tables", e))
			return -1;
		free(bank->tables);
		bank->table_capacity = bank->table_numbers.count;
		bank->tables = alloc_aligned(bank->table_capacity, kernel->table_bytes);
	}
	for (const char *set = bank->sets; filled < bank->table_numbers.count; set += set_bytes(kernel))
		if (real_at(set, kernel->real_bytes, 0) == (double)filled)
			kernel->fill_table(set, bank->tables + kernel->table_bytes * filled++);
	return 0;
}

static void *copy_to_device(const void *bytes, size_t size, struct error *e)
{
	void *copy = device_alloc(size, e);

	if (copy)
		device_copy(copy, bytes, size);
	return copy;
}

int cell_bank_finish(struct cell_bank *bank, struct error *e)
{
	const struct cell *cell = bank->cell;

	if (fill_tables(bank, e) < 0)
		return -1;
	if (cell->gpu_kernel) {
		free_on_device(bank);
		if (!(bank->device_sets = copy_to_device(bank->sets, bank->count * set_bytes(cell->kernel), e)) ||
		    !(bank->device_tables = copy_to_device(bank->tables, cell_bank_table_bytes(bank), e)))
			return -1;
	}
	bank->in_use.sets = cell->gpu_kernel ? bank->device_sets : bank->sets;
	bank->in_use.tables = !cell->tables ? NULL : cell->gpu_kernel ? bank->device_tables : bank->tables;
	return 0;
}

void cell_step(const struct cell_bank *bank, const struct cell_run *run)
{
	(bank->cell->gpu_kernel ? bank->cell->gpu_kernel : bank->cell->kernel)->step(&bank->in_use, run);
}
