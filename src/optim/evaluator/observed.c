#include "evaluator/observed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "evaluator/numbers.h"
#include "io/input.h"
#include "problem/problem.h"

static bool is_missing(const char *text)
{
	static const char *const marks[] = { "", "nan", "na", "n/a", "#n/a", "null", "-" };

	for (size_t k = 0; k < COUNT_OF(marks); k++)
		if (strcasecmp(text, marks[k]) == 0)
			return true;
	return false;
}

/* Names match in any letter case, as in PEST. */
static char *folded(const char *text)
{
	char *copy = alloc_text(text);

	for (char *c = copy; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return copy;
}

/* The column that is named as keys usually are, or else the first. */
static int find_key(const struct table *table)
{
	static const char *const usual[] = { "t", "time", "date", "datetime", "day", "name", "id" };

	for (size_t k = 0; k < COUNT_OF(usual); k++)
		for (int column = 0; column < table_width(table); column++) {
			const char *heading = table_heading(table, column);
			/* T is more often a temperature. */
			bool same = k ? strncasecmp(heading, usual[k], strlen(usual[k])) == 0 : *heading == 't';

			if (same && strchr("_ ([", heading[strlen(usual[k])]))
				return column;
		}
	return 0;
}

/* For each column, how many more of its cells are numbers than other text. */
static int survey(struct table *table, int64_t *balance, struct error *e)
{
	int status;

	while ((status = table_next(table, e)) > 0)
		for (int column = 0; column < table_width(table); column++)
			if (!is_missing(table_text(table, column)))
				balance[column] += isnan(number_in_cell(table, column)) ? -1 : 1;
	return status;
}

static int choose_columns(struct observed *o, struct table *table, const text_list *chosen, struct error *e)
{
	int width = table_width(table), key = find_key(table);
	int64_t *balance = NEW(int64_t, width);
	int status = survey(table, balance, e);

	o->keyed = width > 1;
	o->columns = NEW(struct column, width + chosen->count + 2);
	for (size_t k = 0; k < chosen->count; k++) {
		o->columns[o->series++].name = chosen->items[k];
		o->keyed &= strcmp(chosen->items[k], table_heading(table, key)) != 0;
	}
	for (int column = 0; column < width && !chosen->count; column++)
		if (balance[column] > 0 && !(o->keyed && column == key))
			o->columns[o->series++].name = alloc_text(table_heading(table, column));
	if (o->keyed)
		o->columns[o->series].name = alloc_text(table_heading(table, key));
	o->numeric = o->keyed && balance[key] > 0;
	if (status == 0 && !o->series)
		status = error_set(e, "%s: no column holds measurements", input_name(table_input(table)));
	free(balance);
	table_close(table);
	return status;
}

static int read_row(struct observed *o, struct table *table, struct error *e)
{
	double value = (double)o->rows;

	for (int s = 0; s < (int)o->series; s++) {
		double measured = NAN;

		if (!is_missing(table_text(table, s)) && table_real(table, s, &measured, e) < 0)
			return -1;
		PUSH(&o->values, measured);
	}
	if (o->numeric && table_real(table, (int)o->series, &value, e) < 0)
		return -1;
	if (o->keyed && !o->numeric) {
		char *name = folded(table_text(table, (int)o->series));

		value = (double)map_add(&o->names, name, strlen(name));
		free(name);
	}
	PUSH(&o->values, value);
	o->rows++;
	return 0;
}

static double measurement(const struct observed *o, size_t row, size_t column)
{
	return o->values.items[row * (o->series + 1) + column];
}

/* Nash and Sutcliffe 1970; Gupta, Kling, Yilmaz and Martinez 2009, equation 9. */
static double score(const struct observed *o, size_t series, const double *simulated)
{
	double count = 0, mean = 0, simulated_mean = 0, spread = 0, simulated_spread = 0, together = 0, error = 0;

	for (size_t row = 0; row < o->rows; row++) {
		double a = measurement(o, row, series), b = simulated[row * (o->series + 1) + series];
		double a_off = a - mean, b_off = b - simulated_mean;

		if (isnan(a))
			continue;
		mean += a_off / ++count;
		simulated_mean += b_off / count;
		spread += a_off * (a - mean);
		simulated_spread += b_off * (b - simulated_mean);
		together += a_off * (b - simulated_mean);
		error += (a - b) * (a - b);
	}
	if (o->metric != METRIC_KGE)
		return o->metric == METRIC_RMSE ? sqrt(error / count) : 1 - error / spread;
	double correlation = simulated_spread > 0 ? together / sqrt(spread) / sqrt(simulated_spread) : 0;

	return 1 - hypot(correlation - 1, hypot(sqrt(simulated_spread / spread) - 1, simulated_mean / mean - 1));
}

int observed_read(struct observed *o, const char *path, const text_list *chosen, enum metric metric, struct error *e)
{
	struct buffer bytes = { 0 };
	int status;

	*o = (struct observed){ .metric = metric };
	if (input_slurp(path, &bytes, e) < 0)
		return -1;
	struct table *table = table_of_input(input_of_bytes(path, bytes.data, bytes.size), NULL, e);

	if (!table || choose_columns(o, table, chosen, e) < 0)
		return -1;
	table = table_of_input(input_of_bytes(path, bytes.data, bytes.size), o->columns, e);
	buffer_free(&bytes);
	if (!table)
		return -1;
	while ((status = table_next(table, e)) > 0 && (status = read_row(o, table, e)) == 0)
		;
	table_close(table);
	for (size_t s = 0; s < o->series && status == 0; s++)
		if (!isfinite(score(o, s, o->values.items)))
			return error_set(
				e,
				"%s: %s cannot be scored: it is empty, or constant (nse, kge), or its mean is 0 (kge)",
				path, o->columns[s].name);
	o->fingerprint = hash_bytes(0, o->values.items, o->values.count * sizeof(double));
	o->fingerprint = hash_bytes(o->fingerprint, o->names.keys.data, o->names.keys.size);
	return status;
}

/* The simulated rows, laid out as the measurements are. */
struct simulation {
	ARRAY(double) values;
	size_t rows, width;
	size_t *row_of_name; /* from 1 */
};

static int read_simulated_row(const struct observed *o, struct table *table, struct simulation *s, struct error *e)
{
	double key = o->numeric ? number_in_cell(table, (int)o->series) : (double)s->rows;

	if (isnan(key) || (s->rows && key < s->values.items[s->values.count - 1]))
		return table_fail(table, e, "%s must be a number that never falls", o->columns[o->series].name);
	for (int column = 0; column < (int)o->series; column++)
		PUSH(&s->values, number_in_cell(table, column));
	PUSH(&s->values, key);
	s->rows++;
	if (o->keyed && !o->numeric) {
		char *name = folded(table_text(table, (int)o->series));
		ptrdiff_t number = map_find(&o->names, name, strlen(name));

		free(name);
		if (number >= 0 && s->row_of_name[number])
			return table_fail(table, e, "%s comes twice", map_key(&o->names, (size_t)number));
		if (number >= 0)
			s->row_of_name[number] = s->rows;
	}
	return 0;
}

/* Linear between the rows on either side.  False outside the simulation, but for rounding. */
static bool interpolate(const struct simulation *s, double key, double *out)
{
	const double *keys = s->values.items + s->width - 1;
	size_t low = 0, high = s->rows - 1;
	double slack = 1e-9 * (keys[high * s->width] - keys[0]);

	if (key < keys[0] - slack || key > keys[high * s->width] + slack)
		return false;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		*(keys[middle * s->width] <= key ? &low : &high) = middle;
	}
	const double *a = s->values.items + low * s->width, *b = s->values.items + high * s->width;
	double share = clamp_unit((key - a[s->width - 1]) / (b[s->width - 1] - a[s->width - 1]));

	for (size_t k = 0; k < s->width; k++)
		out[k] = share == 0 ? a[k] : share == 1 ? b[k] : a[k] + share * (b[k] - a[k]);
	return true;
}

static int match(const struct observed *o, const struct simulation *s, size_t row, double *out, struct error *e)
{
	double key = measurement(o, row, o->series);
	bool measured = false;

	for (size_t k = 0; k < o->series; k++)
		measured |= !isnan(measurement(o, row, k));
	if (!measured)
		return 0;
	if (o->keyed && !o->numeric) {
		size_t name = (size_t)key;

		if (!s->row_of_name[name])
			return error_set(e, "its output has no row for %s", map_key(&o->names, name));
		key = (double)s->row_of_name[name] - 1;
	}
	if (!interpolate(s, key, out))
		return error_set(e, "its output does not reach %s = %g", o->columns[o->series].name, key);
	return 0;
}

int observed_score(const struct observed *o, struct table *table, double *scores, struct error *e)
{
	struct simulation s = { .width = o->series + 1, .row_of_name = NEW(size_t, o->names.count) };
	double *matched = NEW(double, o->values.count);
	int status;

	while ((status = table_next(table, e)) > 0 && (status = read_simulated_row(o, table, &s, e)) == 0)
		;
	if (status == 0 && (s.rows == 0 || (!o->keyed && s.rows != o->rows)))
		status = error_set(e, "its output has %zu rows, for %zu measured", s.rows, o->rows);
	for (size_t row = 0; row < o->rows && status == 0; row++)
		status = match(o, &s, row, matched + row * s.width, e);
	for (size_t k = 0; k < o->series && status == 0; k++)
		scores[k] = score(o, k, matched);
	free(matched);
	free(s.values.items);
	free(s.row_of_name);
	return status;
}
