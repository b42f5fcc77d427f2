#include "report/run.h"
#include "base/map.h"
#include "base/progress.h"
#include "base/text.h"
#include "io/output.h"
#include "io/vtk.h"
#include "par/checkpoint.h"
#include "par/ranks.h"
#include "par/stop.h"
#include "report/saved.h"
#include "report/scene.h"
#include <stdlib.h>

struct run {
	const struct run_files *files;
	struct timeline timeline;
	int64_t step_count;
	struct march march;
	struct saved_run saved;
	double saved_at_s;

	struct output *table, *svg; /* these and the text are on the first rank only */
	struct buffer text;
	size_t text_written;
};

static int write_new_text(struct run *run, struct error *e)
{
	fwrite(run->text.data + run->text_written, 1, run->text.size - run->text_written, run->table->file);
	fflush(run->table->file);
	if (!run->files->checkpoint)
		buffer_clear(&run->text);
	run->text_written = run->text.size;
	return output_check(run->table, e);
}

static int write_row(struct run *run, struct error *e)
{
	const struct balance *b = &run->march.newton.balance;

	buffer_printf(&run->text, "%.15g\t%.7g\t%.7g\t%.7g\t%.7g\t%.7g\t%lld\n", run->march.clock.past_s[0],
		      b->force_n + 0.0, b->displacement_mm, b->mean_stretch, b->least_stretch, b->most_stretch,
		      (long long)run->march.newton.iterations);
	return write_new_text(run, e);
}

/* Frame 0 is the body at rest. */
static int write_frame(const struct run *run, const struct scene *scene, struct error *e)
{
	int64_t every = run->files->steps_per_frame, frame = (run->march.clock.step + every - 1) / every;
	char *path = vtk_frame_path(run->files->vtk, frame, "vtu");
	double *times_s = NEW(double, frame + 1);

	for (int64_t i = 0; i <= frame; i++)
		times_s[i] = timeline_at_s(run->timeline, i * every);
	int status =
		scene_save_vtu(scene, path, e) ? -1 : vtk_save_series(run->files->vtk, "vtu", times_s, frame + 1, e);

	free(path);
	free(times_s);
	return status;
}

static int write_scene(struct run *run, struct error *e)
{
	const struct run_files *files = run->files;
	struct body *body = run->march.body;
	bool last = run->march.clock.step == run->step_count, series = files->vtk && text_ends(files->vtk, ".pvd");
	bool frame_due = series && (last || run->march.clock.step % files->steps_per_frame == 0);
	int status = 0;

	if (!frame_due && !(last && (files->vtk || files->svg)))
		return 0;
	struct element_view *views = body_view(body);
	const struct scene scene = { body->problem, run->march.clock.past_s[0], body->displacement_mm, views };

	if (views && files->vtk)
		status = series ? write_frame(run, &scene, e) : scene_save_vtu(&scene, files->vtk, e);
	if (views && files->svg && last)
		scene_draw(&scene, run->svg->file);
	free(views);
	return ranks_agree(status, e);
}

static int save_if_due(struct run *run, struct error *e)
{
	if (!run->files->checkpoint || run->march.clock.step == run->step_count)
		return 0;
	enum checkpoint_call call = checkpoint_due(&run->saved_at_s);

	if (call != CHECKPOINT_NOT_YET && saved_write(&run->saved, e))
		return -1;
	if (call == CHECKPOINT_AND_STOP)
		return error_set(e, "stopped at t = %g s; the same command carries on from %s",
				 run->march.clock.past_s[0], run->files->checkpoint);
	return 0;
}

static int open_outputs(struct run *run, struct error *e)
{
	if (!(run->table = output_open(run->files->table, OUTPUT_TEXT, e)))
		return -1;
	if (run->files->svg && !(run->svg = output_open(run->files->svg, OUTPUT_TEXT, e)))
		return -1;
	buffer_puts(&run->text, "t\tforce\tdisplacement\tstretch\tmin_stretch\tmax_stretch\titerations\n");
	return 0;
}

static int start(struct run *run, struct error *e)
{
	const struct run_files *files = run->files;
	uint64_t key = problem_hash(run->march.body->problem);

	if (ranks_agree(rank_self() ? 0 : open_outputs(run, e), e))
		return -1;
	if (files->vtk && text_ends(files->vtk, ".pvd")) /* the frames written so far must be there */
		key = hash_bytes(key, &files->steps_per_frame, sizeof files->steps_per_frame);
	run->saved = (struct saved_run){ files->checkpoint, key, &run->march, &run->text };
	if (files->checkpoint) {
		stop_catch();
		if (saved_read(&run->saved, e))
			return -1;
	}
	return run->march.clock.step ? 0 : write_scene(run, e);
}

int run_to_end(struct body *body, const struct run_files *files, struct error *e)
{
	struct run run = { .files = files,
			   .timeline = body->problem->timeline,
			   .step_count = timeline_steps(body->problem->timeline) };

	march_open(&run.march, body);
	if (start(&run, e))
		return -1;
	progress_start("steps", run.step_count - run.march.clock.step);
	while (run.march.clock.step < run.step_count) {
		if (march_step(&run.march, e))
			return -1;
		stats_phase("output");
		if ((run.table && write_row(&run, e)) || write_scene(&run, e) || save_if_due(&run, e))
			return -1;
		progress_add(1);
	}
	progress_end();
	return (run.table && output_commit(run.table, e)) || (run.svg && output_commit(run.svg, e)) ? -1 : 0;
}
