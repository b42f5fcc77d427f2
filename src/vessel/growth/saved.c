/* A course in a checkpoint.  Every rank has all of it, so any number of ranks can carry on. */
#include "base/map.h"
#include "base/progress.h"
#include "growth/course.h"
#include "par/checkpoint.h"

struct counts {
	uint64_t hour, original;
};

struct array {
	const char *name;
	void *items;
	size_t bytes;
};

enum { ARRAYS = 9, TEXTS = 3 };
static const char *const TEXT_NAMES[TEXTS] = { "table", "slices", "frames" };

static uint64_t key_of(const struct course *c)
{
	const struct course_options *o = c->options;
	const struct level *stent = &c->artery.stent_mesh;
	const int64_t settings[] = { o->seed, o->days, o->every_days, !!o->fields, !!o->cells };
	uint64_t key = hash_bytes(hash_bytes(0, &o->model, sizeof o->model), settings, sizeof settings);

	return stent->values ? hash_bytes(key, stent->values, grid_nodes(&stent->grid) * sizeof *stent->values) : key;
}

static void list_arrays(struct course *c, struct array list[ARRAYS])
{
	const struct cells *cells = &c->cells;
	const struct lumen *l = &c->lumen;
	const size_t count = cells->count, voxels = grid_nodes(&l->grid);
	const struct array arrays[ARRAYS] = {
		{ "balls", cells->balls, count * sizeof *cells->balls },
		{ "bonds", cells->bonds, count * sizeof *cells->bonds },
		{ "lives", cells->lives, count * sizeof *cells->lives },
		{ "types", cells->types, count },
		{ "flags", cells->flags, count },
		{ "first_lumen", l->first, voxels },
		{ "flow", l->field, voxels * sizeof *l->field },
		{ "shear", l->shear.values, grid_nodes(&l->shear.grid) * sizeof(float) },
		{ "drug", c->drug.values, drug_count(&c->drug) * sizeof(float) },
	};

	memcpy(list, arrays, sizeof arrays);
}

int course_save(struct course *c, struct error *e)
{
	const struct counts counts = { c->hour, c->cells.original };
	const struct buffer *texts[TEXTS] = { &c->table, &c->slices, &c->frames_mark };
	struct array arrays[ARRAYS];

	stats_phase("saving");
	buffer_clear(&c->frames_mark);
	if (c->frames && c->options->every_days) {
		if (frames_sync(c->frames, e) < 0)
			return -1;
		frames_mark(c->frames, &c->frames_mark);
	}
	struct checkpoint *file = checkpoint_create(c->options->checkpoint, "restenosis", key_of(c), e);
	if (!file)
		return -1;
	checkpoint_put_whole(file, "counts", &counts, sizeof counts);
	list_arrays(c, arrays);
	for (int i = 0; i < ARRAYS; i++)
		if (arrays[i].bytes)
			checkpoint_put_whole(file, arrays[i].name, arrays[i].items, arrays[i].bytes);
	for (int i = 0; i < TEXTS; i++)
		checkpoint_put_whole(file, TEXT_NAMES[i], texts[i]->data, texts[i]->size + 1);
	return checkpoint_commit(file, e);
}

int course_load(struct course *c, struct error *e)
{
	struct buffer *texts[TEXTS] = { &c->table, &c->slices, &c->frames_mark };
	struct counts counts = { 0 };
	struct array arrays[ARRAYS];
	struct checkpoint *file;
	const int found = checkpoint_open(&file, c->options->checkpoint, "restenosis", key_of(c), e);

	if (found <= 0)
		return found;
	checkpoint_get_whole(file, "counts", &counts, sizeof counts);
	c->hour = counts.hour;
	c->cells.original = counts.original;
	cells_resize(&c->cells, checkpoint_bytes(file, "types"));
	list_arrays(c, arrays);
	for (int i = 0; i < ARRAYS; i++)
		if (arrays[i].bytes)
			checkpoint_get_whole(file, arrays[i].name, arrays[i].items, arrays[i].bytes);
	for (int i = 0; i < TEXTS; i++) {
		const size_t size = checkpoint_bytes(file, TEXT_NAMES[i]);

		checkpoint_get_whole(file, TEXT_NAMES[i], buffer_room(texts[i], size), size);
		texts[i]->size = size ? size - 1 : 0;
	}
	return checkpoint_close(file, e) < 0 ? -1 : 1;
}
