#include "tissue/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "par/checkpoint.h"
#include "par/ranks.h"

static const char RUN_TOOL[] = "monodomain", STATE_TOOL[] = "monodomain --save-state";

/* The same walk over the arrays saves them and loads them. */
struct transfer {
	struct checkpoint *file;
	bool saving;
	struct engine *engine;
};

static void move_nodes(const struct transfer *t, const char *name, void *array, size_t item_bytes)
{
	const struct domain *d = &t->engine->domain;
	struct spread spread = { (uint64_t)d->geometry->nodes, item_bytes, &d->nodes };

	if (t->saving)
		checkpoint_put(t->file, name, array, &spread);
	else
		checkpoint_get(t->file, name, array, &spread);
}

static void move_whole(const struct transfer *t, const char *name, void *bytes, size_t size)
{
	if (t->saving)
		checkpoint_put_whole(t->file, name, bytes, size);
	else
		checkpoint_get_whole(t->file, name, bytes, size);
}

#define MOVE_LIST(t, name, list)                                                                   \
	do {                                                                                       \
		if (!(t)->saving)                                                                  \
			(list)->count = checkpoint_bytes((t)->file, name) / sizeof *(list)->items; \
		RESERVE(list, (list)->count + 1);                                                  \
		move_whole(t, name, (list)->items, (list)->count * sizeof *(list)->items);         \
	} while (0)

static void move_cells(const struct transfer *t)
{
	struct engine *n = t->engine;
	const struct cell *cell = n->body->cell;
	void *column = alloc((size_t)n->domain.owned + 1, n->real_bytes);
	char name[32];

	move_nodes(t, "V", n->host.v[0], n->real_bytes);
	for (int slot = 0; slot < cell->kernel->slot_count; slot++) {
		snprintf(name, sizeof name, "slot %d", slot);
		for (int64_t i = 0; t->saving && i < n->domain.owned; i++)
			real_put(column, n->real_bytes, i,
				 cell_slot_get(cell, n->host.states, grouping_cell(&n->grouping, i), slot));
		move_nodes(t, name, column, n->real_bytes);
		for (int64_t i = 0; !t->saving && i < n->domain.owned; i++)
			cell_slot_put(cell, n->host.states, grouping_cell(&n->grouping, i), slot,
				      real_at(column, n->real_bytes, i));
	}
	free(column);
}

static uint64_t state_key(const struct body *b)
{
	const uint64_t parts[] = { geometry_fingerprint(&b->geometry), b->cell->model->hash, body_real_bytes(b),
				   (uint64_t)b->cell->kernel->slot_count };

	return hash_bytes(0, parts, sizeof parts);
}

int store_save_state(struct engine *n, const char *path, struct error *e)
{
	struct transfer t = { checkpoint_create(path, STATE_TOOL, state_key(n->body), e), true, n };

	if (!t.file)
		return -1;
	move_cells(&t);
	return checkpoint_commit(t.file, e);
}

int store_load_state(struct engine *n, const char *path, struct error *e)
{
	struct transfer t = { .engine = n };

	if (checkpoint_open(&t.file, path, STATE_TOOL, state_key(n->body), e) <= 0)
		return error_prefix(e, "--state needs the same shape, labels, cell model and precision");
	move_cells(&t);
	return checkpoint_close(t.file, e);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 0);
}

uint64_t store_key(const struct simulation *run)
{
	const struct settings *s = run->settings;
	const struct body *b = &run->body;
	const text_list *lists[] = { &s->sets, &s->scales, &s->labels, &s->stimuli, &s->probes, &s->electrodes };
	const char *texts[] = {
		b->cell->kernel->method, s->fibres, s->diffusion, s->conductivity, s->frames, s->traces
	};
	const double numbers[] = { s->chi_per_mm,     s->cm_uf_per_mm2,     s->dt_ms,
				   s->duration_ms,    s->threshold_mv,      s->repolarised_mv,
				   s->sample_ms,      s->frames_ms,         s->bath_s_per_m,
				   s->cell.no_tables, settings_want_maps(s) };
	uint64_t hash = hash_bytes(state_key(b) ^ run->engine.coupling.fingerprint ^ b->state_fingerprint, numbers,
				   sizeof numbers);

	hash = hash_bytes(hash, b->initial, (size_t)b->set_count * b->cell->model->state_count * sizeof *b->initial);
	hash = hash_bytes(hash, b->geometry.grid.origin, sizeof b->geometry.grid.origin);
	hash = hash_bytes(hash, b->geometry.grid.direction, sizeof b->geometry.grid.direction);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		hash = hash_text(hash, texts[i]);
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		for (size_t k = 0; k < lists[i]->count; k++)
			hash = hash_text(hash + i, lists[i]->items[k]);
	return hash;
}

/* One array holds all beats, each event of each beat in global order. */
static int move_maps(const struct transfer *t, struct error *e)
{
	struct engine *n = t->engine;
	struct watch *w = &n->host.watch;
	uint64_t nodes = (uint64_t)n->body->geometry.nodes;
	int64_t beats = w->alarm->most_beats;
	piece_list pieces = { 0 };

	ranks_reduce_integers(&beats, 1, RANKS_MAX);
	move_whole(t, "beats", &beats, sizeof beats);
	if (ranks_agree(engine_reserve_beats(n, w->alarm->most_beats = (uint32_t)beats, e), e) < 0)
		return -1;
	for (uint64_t layer = 0; layer < 2 * (uint64_t)beats; layer++)
		for (size_t i = 0; i < n->domain.nodes.count; i++) {
			const struct piece *p = &n->domain.nodes.items[i];

			pieces_add(&pieces, layer * nodes + p->global, layer * (uint64_t)w->nodes + p->local, p->count);
		}
	struct spread spread = { 2 * (uint64_t)beats * nodes, sizeof *w->times_ms, &pieces };
	if (t->saving)
		checkpoint_put(t->file, "times", w->times_ms, &spread);
	else
		checkpoint_get(t->file, "times", w->times_ms, &spread);
	move_nodes(t, "pulses", w->pulses, sizeof *w->pulses);
	free(pieces.items);
	return 0;
}

static int move_run(const struct transfer *t, struct simulation *run, struct error *e)
{
	struct buffer *mark = &run->frames_mark;

	move_whole(t, "step", &run->engine.step, sizeof run->engine.step);
	move_cells(t);
	move_whole(t, "probes", run->probes.states, run->probes.list.count * sizeof *run->probes.states);
	MOVE_LIST(t, "probe beats", &run->probes.beats);
	MOVE_LIST(t, "traces", &run->probes.traces);
	MOVE_LIST(t, "ecg", &run->ecg.potentials_mv);
	if (!t->saving) {
		buffer_room(mark, checkpoint_bytes(t->file, "frames"));
		mark->size = checkpoint_bytes(t->file, "frames");
	}
	move_whole(t, "frames", mark->data, mark->size);
	return run->engine.host.watch.pulses ? move_maps(t, e) : 0;
}

int store_save_run(struct simulation *run, struct error *e)
{
	buffer_clear(&run->frames_mark);
	if (run->frames && frames_sync(run->frames, e) < 0)
		return -1;
	if (run->frames)
		frames_mark(run->frames, &run->frames_mark);

	struct transfer t = { checkpoint_create(run->settings->checkpoint, RUN_TOOL, run->key, e), true, &run->engine };
	return !t.file || move_run(&t, run, e) < 0 ? -1 : checkpoint_commit(t.file, e);
}

int store_load_run(struct simulation *run, struct error *e)
{
	struct transfer t = { .engine = &run->engine };
	int found = checkpoint_open(&t.file, run->settings->checkpoint, RUN_TOOL, run->key, e);

	if (found <= 0)
		return found;
	return move_run(&t, run, e) < 0 || checkpoint_close(t.file, e) < 0 ? -1 : 1;
}
