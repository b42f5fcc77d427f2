#include "batch/stepwise.h"
#include "base/map.h"
#include "base/progress.h"
#include "io/input.h"
#include <stdlib.h>
#include <string.h>

struct driven_model {
	struct huxley_state state;
	double t_s;
};

struct session {
	const struct study *study;
	const struct huxley_kernels *kernels;
	struct answer_columns columns;
	struct map names;
	struct labels labels;
	ARRAY(struct driven_model) models;
	struct buffer line;
};

static size_t model_named(struct session *s, const char *name)
{
	size_t model = map_add(&s->names, name, strlen(name));

	if (model == s->models.count) {
		PUSH(&s->models, (struct driven_model){ 0 });
		labels_add(&s->labels, name);
	}
	return model;
}

static struct huxley_answer step_model(const struct session *s, struct driven_model *model,
				       const struct history_row *row, enum huxley_step_kind kind)
{
	const struct huxley_drive drive = { row->stretch, row->activation, 0 };
	struct huxley_answer answer;
	struct huxley_steps job = { &s->study->setup.curves,
				    s->study->laws.items,
				    &drive,
				    &model->state,
				    &answer,
				    row->t_s - model->t_s,
				    kind,
				    s->columns.atp };

	s->kernels->step(&job, 0, 1);
	if (kind == HUXLEY_COMMIT)
		model->t_s = row->t_s;
	return answer;
}

static int answer_row(struct session *s, struct table *table, struct error *e)
{
	size_t number = model_named(s, table_text(table, HISTORY_MODEL));
	struct driven_model *model = s->models.items + number;
	struct history_row row;
	int64_t trial = 0;

	if (history_take_row(table, &s->study->setup.curves, model->t_s, &row, e) ||
	    table_integer(table, HISTORY_TRIAL, &trial, e))
		return -1;
	if (trial != 0 && trial != 1)
		return table_fail(table, e, "column trial must be 0 or 1");
	struct huxley_answer answer =
		step_model(s, model, &row, s->columns.tangent ? HUXLEY_TRIAL_WITH_TANGENT : HUXLEY_COMMIT);

	if (s->columns.tangent && !trial)
		step_model(s, model, &row, HUXLEY_COMMIT);
	if (table_has(table, HISTORY_MODEL)) {
		buffer_puts(&s->line, labels_get(&s->labels, number));
		buffer_putc(&s->line, '\t');
	}
	answers_put_row(&s->line, s->columns, &row, &answer);
	return 0;
}

int stepwise_answer(const struct study *study, struct table *history, bool atp, FILE *out, struct error *e)
{
	struct session s = { .study = study,
			     .kernels = ISA_PICK(huxley_kernels),
			     .columns = { .time = true, .tangent = table_has(history, HISTORY_TRIAL), .atp = atp } };
	double steps = -1;
	int status;

	buffer_puts(&s.line, table_has(history, HISTORY_MODEL) ? "model\t" : "");
	answers_put_header(&s.line, s.columns);
	do {
		fwrite(s.line.data, 1, s.line.size, out);
		buffer_clear(&s.line);
		if (out != stdout && input_would_wait(table_input(history)))
			fflush(out);
		steps++;
	} while ((status = table_next(history, e)) > 0 && !(status = answer_row(&s, history, e)));
	stats_work(steps, "model steps");
	map_free(&s.names);
	buffer_free(&s.line);
	labels_free(&s.labels);
	free(s.models.items);
	return status;
}
