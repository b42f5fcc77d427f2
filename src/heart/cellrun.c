#include "base/progress.h"
#include "io/output.h"
#include "pace/listing.h"
#include "pace/population.h"
#include "pace/request.h"
#include "par/ranks.h"

static void start_pacing(const struct pacing *p, size_t cells)
{
	double cell_steps = (double)cells * (double)pacing_onset(p, p->beats);

	stats_phase("pacing");
	stats_work(cell_steps, "cell steps");
	progress_start("pacing", cell_steps / rank_count());
}

static int run_population(const struct request *r, const struct pacing *p, FILE *file, struct error *e)
{
	struct population population = { 0 };

	if (population_read(&population, p, r->cells_path, e) < 0)
		return -1;
	if (file) {
		fputs("cell\t", file);
		pacing_heading(p, file);
	}
	start_pacing(p, population.members.count);
	return population_run(&population, p, r->threads, file, e);
}

static int run_one(const struct request *r, struct pacing *p, FILE *file, struct error *e)
{
	struct batch *batch = pacing_single(p, e);
	struct output *state = batch && r->save_path ? output_open(r->save_path, OUTPUT_TEXT, e) : NULL;
	struct rows rows = { .file = file };

	if (!batch || (r->save_path && !state))
		return -1;

	/* The state and the rows cannot share stdout. */
	if (state && state->file == file)
		p->report = REPORT_NOTHING;
	else
		pacing_heading(p, file);
	buffer_clear(&rows.text);
	start_pacing(p, 1);

	int status = pacing_run(p, batch, &rows, e);

	fputs(rows.text.data, file);
	if (status < 0 || !state)
		return status;
	batch_fetch(batch);
	list_state(p->cell->model, batch_values(batch, 0), state->file);
	return output_commit(state, e);
}

/* Only a population gives the other ranks anything to do. */
static int run(const struct request *r, struct pacing *p, FILE *file, struct error *e)
{
	if (r->list) {
		if (file)
			list_variables(p->cell->model, p->changes, file);
		return 0;
	}
	if (r->cells_path)
		return run_population(r, p, file, e);
	if (!r->restitution)
		return file ? run_one(r, p, file, e) : 0;

	const struct intervals intervals = request_intervals(r, p);

	start_pacing(p, 1);
	return file ? restitution_run(p, &intervals, file, e) : 0;
}

int main(int argc, char **argv)
{
	struct request request;
	struct device device;
	struct error e;

	ranks_start(&argc, &argv);
	request_parse(&request, argc, argv);
	stats_phase("loading the model");
	if (device_open(&device, request.device, rank_on_host(), &e) < 0)
		cli_die(&e);
	request.choice.gpu = device.gpu;

	struct pacing pacing = request_pacing(&request);
	struct output *out = rank_self() == 0 ? output_open(request.output_path, OUTPUT_TEXT, &e) : NULL;

	if ((rank_self() == 0 && !out) || run(&request, &pacing, out ? out->file : NULL, &e) < 0)
		cli_die(&e);
	progress_end();
	if (out && output_commit(out, &e) < 0)
		cli_die(&e);
	return cli_finish();
}
