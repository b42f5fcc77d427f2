#include "tissue/simulation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/progress.h"
#include "par/checkpoint.h"
#include "par/ranks.h"
#include "par/stop.h"
#include "tissue/maps.h"
#include "tissue/share.h"
#include "tissue/store.h"

/* In state updates: about a second of one core's work, so that signals and progress are seen in time. */
static const double BATCH_WORK = 3e9, GPU_ADVANTAGE = 50;
static const double LONGEST_BATCH_MS = 5;

/* Find out now, not after the run, that a result cannot be written. */
static int try_outputs(const struct settings *s, struct error *e)
{
	const char *paths[] = { s->table,   s->traces,     s->ecg,        s->maps[0], s->maps[1],
				s->maps[2], s->save_state, s->checkpoint, s->frames };

	for (size_t i = 0; rank_self() == 0 && i < COUNT_OF(paths); i++) {
		struct stat status;

		for (size_t k = 0; paths[i] && k < i; k++)
			if (paths[k] && strcmp(paths[i], paths[k]) == 0 && strcmp(paths[i], "/dev/null") != 0)
				return error_set(e, "%s is named for two results", paths[i]);
		if (output_is_stdout(paths[i]) || (stat(paths[i], &status) == 0 && S_ISFIFO(status.st_mode)))
			continue;
		struct output *out = output_open(paths[i], OUTPUT_TEXT, e);
		if (!out)
			return -1;
		output_discard(out);
	}
	return 0;
}

/* What is recorded of the whole V at this step.  Returns the next step that has any, or -1. */
static int64_t record_fields(struct simulation *run, bool is_done_already, struct error *e)
{
	const struct settings *s = run->settings;
	struct engine *n = &run->engine;
	int64_t last = settings_steps(s, s->duration_ms), never = last + 1;
	int64_t frame_steps = s->frames_ms > 0 ? settings_steps(s, s->frames_ms) : never;
	int64_t ecg_steps = s->ecg ? settings_steps(s, s->sample_ms) : never;
	bool frame = run->frames && (s->frames_ms > 0 ? n->step % frame_steps == 0 : n->step == last);
	bool ecg = s->ecg && n->step % ecg_steps == 0;

	if (!is_done_already && (frame || ecg)) {
		stats_phase("output");
		engine_fetch_voltage(n);
		if (ecg)
			ecg_sample(&run->ecg, n, s);
		if (frame && maps_write_voltage(run->frames, n, e) < 0)
			return -1;
	}
	int64_t to_frame = frame_steps - n->step % frame_steps, to_ecg = ecg_steps - n->step % ecg_steps;
	return n->step + (to_frame < to_ecg ? to_frame : to_ecg);
}

static int begin_afresh(struct simulation *run, struct error *e)
{
	struct engine *n = &run->engine;
	const struct watch *w = &n->host.watch;

	if (run->body.tissue_state && store_load_state(n, run->body.tissue_state, e) < 0)
		return -1;
	for (int64_t node = 0; w->pulses && node < w->nodes; node++)
		w->pulses[node] = pulse_at_start(&w->levels, real_at(n->host.v[0], n->real_bytes, node));
	probes_begin(&run->probes, n, run->settings);
	return 0;
}

int simulation_open(struct simulation *run, const struct settings *s, const struct device *device, struct error *e)
{
	struct engine *n = &run->engine;

	*run = (struct simulation){ .settings = s };
	stats_phase("set-up");
	if (ranks_agree(body_open(&run->body, s, e), e) < 0 || ecg_open(&run->ecg, &run->body.geometry, s, e) < 0 ||
	    share_tissue(n, &run->body, s, device, e) < 0 || ranks_agree(try_outputs(s, e), e) < 0 ||
	    stimuli_open(&run->stimuli, &n->domain, s, e) < 0 || probes_open(&run->probes, &n->domain, s, e) < 0)
		return -1;
	run->key = s->checkpoint ? store_key(run) : 0;
	int resumed = s->checkpoint ? store_load_run(run, e) : 0;
	if (resumed < 0 || (!resumed && begin_afresh(run, e) < 0))
		return -1;
	if (resumed)
		cli_note("carrying on from %g ms", (double)n->step * s->dt_ms);
	if (s->frames && !(run->frames = frames_open(s->frames, s->frames_ms > 0 ? FRAMES_GROWING : FRAMES_SINGLE,
						     &run->frames_mark, e)))
		return -1;
	if (s->checkpoint)
		stop_catch();
	return ranks_agree(engine_start(n, run->probes.nodes.items, run->probes.nodes.count, e), e);
}

void simulation_close(struct simulation *run)
{
	stimuli_close(&run->stimuli);
	probes_close(&run->probes);
	ecg_close(&run->ecg);
	engine_close(&run->engine);
	body_close(&run->body);
	buffer_free(&run->frames_mark);
}

static int check_voltage(const struct simulation *run, int steps, struct error *e)
{
	const struct engine *n = &run->engine;
	const int64_t node_mask = (INT64_C(1) << FAULT_STEP_SHIFT) - 1;
	int64_t fault = (int64_t)n->host.watch.alarm->fault;
	double place[3];
	int at[3];

	if (fault != NO_FAULT)
		fault = (fault & ~node_mask) | domain_global(&n->domain, fault & node_mask);
	ranks_reduce_integers(&fault, 1, RANKS_MIN);
	if (fault == NO_FAULT)
		return 0;
	geometry_locate(&run->body.geometry, fault & node_mask, at);
	grid_place(&run->body.geometry.grid, (double[]){ at[0], at[1], at[2] }, place);
	return error_set(
		e, "V became NaN or passed 1 volt at %g,%g,%g mm and %g ms; try a shorter --dt or a weaker stimulus",
		place[0], place[1], place[2], (double)(n->step - steps + (fault >> FAULT_STEP_SHIFT) + 1) * n->dt_ms);
}

static int64_t batch_limit(const struct engine *n)
{
	double work = (double)(n->domain.owned + 1) * n->body->cell->model->state_count / (n->gpu ? GPU_ADVANTAGE : 1);
	int64_t steps = (int64_t)fmax(1, fmin(BATCH_STEPS_MAX, fmin(BATCH_WORK / work, LONGEST_BATCH_MS / n->dt_ms)));

	ranks_reduce_integers(&steps, 1, RANKS_MIN);
	return steps;
}

/* Step up to the given step, or to where a stimulus changes if that is sooner. */
static int advance(struct simulation *run, int64_t end, struct error *e)
{
	struct engine *n = &run->engine;

	stats_phase("stepping");
	int64_t change = stimuli_apply(&run->stimuli, n, run->settings);
	int steps = (int)((change < end ? change : end) - n->step);
	if (ranks_agree(engine_advance(n, steps, e), e) < 0 || check_voltage(run, steps, e) < 0)
		return -1;
	probes_follow(&run->probes, n, steps, run->settings);
	stats_work((double)steps * (double)run->body.geometry.nodes, "node-steps");
	progress_add(steps);
	return 0;
}

static int keep_checkpoint(struct simulation *run, double *last_s, struct error *e)
{
	enum checkpoint_call call = run->settings->checkpoint ? checkpoint_due(last_s) : CHECKPOINT_NOT_YET;

	if (call == CHECKPOINT_NOT_YET)
		return 0;
	stats_phase("checkpoints");
	engine_fetch_all(&run->engine);
	if (store_save_run(run, e) < 0)
		return -1;
	if (call == CHECKPOINT_AND_STOP)
		return error_set(e, "stopped at %g ms; the same command carries on from %s",
				 (double)run->engine.step * run->engine.dt_ms, run->settings->checkpoint);
	return 0;
}

static int write_series(const char *path, const real_list *values, const char *name, size_t columns, struct error *e)
{
	struct output *out = path ? output_open(path, OUTPUT_TEXT, e) : NULL;

	if (!out)
		return path ? -1 : 0;
	series_print(out->file, values, name, columns);
	return output_commit(out, e);
}

static int write_tables(const struct simulation *run, struct error *e)
{
	const struct settings *s = run->settings;

	if (write_series(s->traces, &run->probes.traces, "v", run->probes.list.count, e) < 0 ||
	    write_series(s->ecg, &run->ecg.potentials_mv, "ecg", run->ecg.count, e) < 0)
		return -1;
	if (!s->table) {
		if (s->probes.count && !cli_quiet)
			probes_print(&run->probes, stderr);
		return 0;
	}
	struct output *out = output_open(s->table, OUTPUT_TEXT, e);
	if (!out)
		return -1;
	probes_print(&run->probes, out->file);
	return output_commit(out, e);
}

static int write_results(struct simulation *run, struct error *e)
{
	const struct settings *s = run->settings;

	stats_phase("output");
	if (s->save_state || settings_want_maps(s))
		engine_fetch_all(&run->engine);
	if (run->frames && frames_close(run->frames, e) < 0)
		return -1;
	for (enum map_kind kind = 0; kind < MAP_KINDS; kind++)
		if (s->maps[kind] && maps_write(&run->engine, kind, s->maps[kind], e) < 0)
			return -1;
	if (s->save_state && store_save_state(&run->engine, s->save_state, e) < 0)
		return -1;
	return ranks_agree(rank_self() == 0 ? write_tables(run, e) : 0, e);
}

int simulation_run(struct simulation *run, struct error *e)
{
	struct engine *n = &run->engine;
	int64_t last = settings_steps(run->settings, run->settings->duration_ms), batch = batch_limit(n);
	int64_t due = record_fields(run, n->step > 0, e);
	double saved_s = 0;

	progress_start("monodomain", (double)(last - n->step));
	while (due >= 0 && n->step < last) {
		int64_t end = n->step + batch < last ? n->step + batch : last;

		if (advance(run, due < end ? due : end, e) < 0 || (due = record_fields(run, false, e)) < 0 ||
		    (n->step < last && keep_checkpoint(run, &saved_s, e) < 0))
			return -1;
	}
	progress_end();
	return due < 0 ? -1 : write_results(run, e);
}
