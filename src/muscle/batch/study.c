#include "batch/study.h"
#include "base/map.h"
#include "base/text.h"
#include "io/param_rows.h"
#include <stdlib.h>
#include <string.h>

#define MAX_TIME_S 1e6
#define MAX_STRETCH 10.0
#define MAX_SLIDING 100.0 /* with no force-length curve, the stretch only says how far the filament has slid */

void labels_add(struct labels *labels, const char *name)
{
	if (!labels->stream)
		labels->stream = open_memstream(&labels->text, &labels->size);
	PUSH(&labels->starts, labels->size);
	table_put_text(labels->stream, name);
	putc('\0', labels->stream);
	fflush(labels->stream);
}

void labels_free(struct labels *labels)
{
	if (labels->stream)
		fclose(labels->stream);
	free(labels->text);
	free(labels->starts.items);
}

const char *labels_get(const struct labels *labels, size_t i)
{
	return labels->text + labels->starts.items[i];
}

static int add_law(struct study *study, const struct huxley_params *params, struct error *e)
{
	struct huxley_law law;

	if (huxley_law_of(&law, &study->setup, params, e))
		return -1;
	PUSH(&study->laws, law);
	PUSH(&study->reaches_nm, params->half_sarcomere_nm / law.reaches_per_stretch);
	return 0;
}

int study_read_models(struct study *study, const char *path, struct error *e)
{
	struct huxley_params params = study->setup.params;
	int status;

	if (!path)
		return add_law(study, &params, e);
	struct param_rows *rows = param_rows_open(path, huxley_params, "model", e);

	if (!rows)
		return -1;
	study->law_labels.heading = "model";
	while ((status = param_rows_next(rows, &params, e)) > 0 && !(status = add_law(study, &params, e))) {
		char number[NUMBER_TEXT_SIZE];

		*format_integer(number, study->laws.count) = '\0';
		labels_add(&study->law_labels, *param_rows_label(rows) ? param_rows_label(rows) : number);
		params = study->setup.params;
	}
	param_rows_close(rows);
	return status || study->laws.count ? status : error_set(e, "%s: the table has no rows", path);
}

struct table *history_open(const char *path, struct error *e)
{
	static const struct column columns[] = {
		[HISTORY_T] = { "t|time", "s", false },         [HISTORY_ACTIVATION] = { "activation", NULL, false },
		[HISTORY_STRETCH] = { "stretch", NULL, false }, [HISTORY_MODEL] = { "model", NULL, true },
		[HISTORY_TRIAL] = { "trial", NULL, true },      { 0 },
	};

	return table_open(path, columns, e);
}

int history_take_row(struct table *table, const struct huxley_curves *curves, double previous_s,
		     struct history_row *row, struct error *e)
{
	if (table_real(table, HISTORY_T, &row->t_s, e) || table_real(table, HISTORY_ACTIVATION, &row->activation, e) ||
	    table_real(table, HISTORY_STRETCH, &row->stretch, e))
		return -1;
	if (row->t_s < previous_s)
		return table_fail(table, e, "time goes back from %g to %g s", previous_s, row->t_s);
	if (row->t_s > MAX_TIME_S)
		return table_fail(table, e, "t is %g, and the limit is %g s", row->t_s, MAX_TIME_S);
	if (row->activation < 0 || row->activation > 1)
		return table_fail(table, e, "activation %.10g is not between 0 and 1", row->activation);
	if (curves->overlap_count ? row->stretch <= 0 || row->stretch > MAX_STRETCH : fabs(row->stretch) > MAX_SLIDING)
		return table_fail(table, e, "stretch %g is out of range: it is length over rest length, so 1 at rest",
				  row->stretch);
	if (table_has(table, HISTORY_MODEL) && !*table_text(table, HISTORY_MODEL))
		return table_fail(table, e, "column model is empty");
	return 0;
}

/* Bring each history's rows together, in order.  history_ends holds their counts until now. */
static void group_rows(struct study *study, const uint32_t *history_of)
{
	struct history_row *grouped = NEW(struct history_row, study->rows.count);
	int64_t *next = study->history_ends.items, start = 0;

	for (size_t i = 0; i < study->history_ends.count; i++) {
		int64_t count = next[i];

		next[i] = start;
		start += count;
	}
	for (size_t i = 0; i < study->rows.count; i++)
		grouped[next[history_of[i]]++] = study->rows.items[i];
	free(study->rows.items);
	study->rows.items = grouped;
	study->rows.capacity = study->rows.count;
}

int study_read_histories(struct study *study, struct table *table, struct error *e)
{
	ARRAY(uint32_t) history_of = { 0 };
	ARRAY(double) latest_s = { 0 };
	struct map names = { 0 };
	int status;

	study->history_labels.heading = table_has(table, HISTORY_MODEL) ? "model" : NULL;
	while ((status = table_next(table, e)) > 0) {
		const char *name = table_text(table, HISTORY_MODEL);
		size_t history = map_add(&names, name, strlen(name));
		struct history_row row;

		if (history == latest_s.count) {
			PUSH(&latest_s, 0);
			PUSH(&study->history_ends, 0);
			labels_add(&study->history_labels, name);
		}
		if ((status = history_take_row(table, &study->setup.curves, latest_s.items[history], &row, e)))
			break;
		latest_s.items[history] = row.t_s;
		study->history_ends.items[history]++;
		PUSH(&study->rows, row);
		PUSH(&history_of, history);
	}
	if (!status)
		group_rows(study, history_of.items);
	free(history_of.items);
	free(latest_s.items);
	map_free(&names);
	return status;
}

size_t study_case_count(const struct study *study)
{
	return study->laws.count * (study->paired ? 1 : study->history_ends.count);
}

struct study_case study_case(const struct study *study, size_t i)
{
	size_t histories = study->history_ends.count, history = i % histories;
	int64_t first_row = history ? study->history_ends.items[history - 1] : 0;

	return (struct study_case){ study->paired ? i : i / histories, history, first_row,
				    study->history_ends.items[history] - first_row };
}

double study_steps(const struct study *study)
{
	return (double)study->rows.count * (study->paired ? 1 : study->laws.count);
}
