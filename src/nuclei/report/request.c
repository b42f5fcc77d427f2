#include "report/request.h"
#include "io/input.h"
#include <string.h>
#include <strings.h>

const struct quantity_range quantity_ranges[QUANTITIES] = {
	[GIVEN_NB] = { "nb", "fm^-3", 1e-12, 2 }, [GIVEN_T] = { "T", "MeV", 0, 150 },
	[GIVEN_A] = { "A", NULL, 1, 10000 },      [GIVEN_YE] = { "Ye", NULL, 0, 1 },
	[GIVEN_Z] = { "Z", NULL, 0, 10000 },
};

/* A table's columns: the quantities, then these, then the model's parameters. */
enum { COLUMN_MODEL = QUANTITIES, COLUMN_ELECTRONS, COLUMN_PARAMS };
enum { NB = 1 << GIVEN_NB, T = 1 << GIVEN_T, A = 1 << GIVEN_A, YE = 1 << GIVEN_YE, Z = 1 << GIVEN_Z };

static unsigned quantities_used(const struct request *request)
{
	if (request->mode == MODE_ISOLATED)
		return A | YE | Z;
	if (request->mode == MODE_CELL)
		return NB | T | A | YE | Z;
	return request->beta ? NB | T : NB | T | YE;
}

unsigned request_given(const struct request *request)
{
	unsigned given = 0;

	for (int q = 0; q < QUANTITIES; q++)
		given |= !isnan(request->given[q]) << q;
	return given;
}

int request_check_enough(const struct request *request, unsigned given, struct error *e)
{
	unsigned used = quantities_used(request), missing = used & ~given;

	if (given & used & (YE | Z))
		missing &= ~(YE | Z);
	if (!missing)
		return 0;
	if (missing == (YE | Z))
		return error_set(e, "Ye or Z is not given");
	if (missing == YE)
		return error_set(e, "Ye is not given, nor is --beta");
	return error_set(e, "%s is not given", quantity_ranges[__builtin_ctz(missing)].name);
}

int request_check_spare(const struct request *request, unsigned given, struct error *e)
{
	static const char *const modes[] = { "", "--isolated", "--uniform", "--optimal" };
	unsigned spare = given & ~quantities_used(request);

	if (!spare)
		return 0;
	return error_set(e, "%s has no meaning with %s", quantity_ranges[__builtin_ctz(spare)].name,
			 spare == YE ? "--beta" : modes[request->mode]);
}

static int complete_charge(double *given, struct error *e)
{
	if (given[GIVEN_Z] > given[GIVEN_A])
		return error_set(e, "Z is %g, more than A, which is %g", given[GIVEN_Z], given[GIVEN_A]);
	/* Tables often have both, one of them rounded. */
	if (fabs(given[GIVEN_Z] / given[GIVEN_A] - given[GIVEN_YE]) > 1e-3)
		return error_set(e, "Ye is %g, but Z / A is %g", given[GIVEN_YE], given[GIVEN_Z] / given[GIVEN_A]);
	if (isnan(given[GIVEN_Z]))
		given[GIVEN_Z] = given[GIVEN_YE] * given[GIVEN_A];
	else
		given[GIVEN_YE] = given[GIVEN_Z] / given[GIVEN_A];
	return 0;
}

int request_complete(struct request *request, struct error *e)
{
	request->model = model_named(request->model_name);
	if (params_apply(model_params, &request->model, &request->sets, NULL, e))
		return -1;
	return complete_charge(request->given, e);
}

/* Other columns are ignored, but a sweep over a misspelt parameter would look as if that had no effect. */
static int refuse_misspelt(const struct table *table, int first_other, struct error *e)
{
	for (int column = first_other; column < table_width(table); column++) {
		const char *heading = table_heading(table, column);

		if (*heading && strchr("mGabcd", *heading) && heading[1] == '_' &&
		    !params_find(model_params, heading, e))
			return -1;
	}
	return 0;
}

struct table *request_table_open(const char *path, const struct request *defaults, struct error *e)
{
	struct column columns[COLUMN_PARAMS + sizeof(struct model) / sizeof(double) + 1] = {
		[COLUMN_MODEL] = { "model", NULL, true },
		[COLUMN_ELECTRONS] = { "electrons", NULL, true },
	};
	static const char *const spellings[QUANTITIES] = { "nb|n_b", "T", "A", "Ye|Y_e", "Z" };
	unsigned present = 0;
	int count = COLUMN_PARAMS;

	for (int q = 0; q < QUANTITIES; q++)
		columns[q] = (struct column){ spellings[q], quantity_ranges[q].unit, true };
	for (const struct param *param = model_params; param->name; param++)
		columns[count++] = (struct column){ param->name, *param->unit ? param->unit : NULL, true };
	struct table *table = table_open(path, columns, e);
	if (!table)
		return NULL;
	for (int q = 0; q < QUANTITIES; q++)
		present |= table_has(table, q) << q;
	if (request_check_enough(defaults, present | request_given(defaults), e) ||
	    request_check_spare(defaults, present, e) || refuse_misspelt(table, count, e)) {
		error_prefix(e, "%s", input_name(table_input(table)));
		table_close(table);
		return NULL;
	}
	return table;
}

/* The position of the cell's word among "this|that"; an empty cell changes nothing. */
static int read_choice(struct table *table, int column, const char *words, int *choice, struct error *e)
{
	const char *text = table_text(table, column), *word = words;

	if (!*text)
		return 0;
	for (int i = 0; *word; i++) {
		size_t length = strcspn(word, "|");

		if (strlen(text) == length && !strncasecmp(text, word, length)) {
			*choice = i;
			return 0;
		}
		word += length + (word[length] == '|');
	}
	return table_fail(table, e, "column %s: %s is none of %s", table_heading(table, column), text, words);
}

static int read_quantities(struct request *request, struct table *table, struct error *e)
{
	/* A row's Ye or Z replaces either option. */
	if (*table_text(table, GIVEN_YE) || *table_text(table, GIVEN_Z))
		request->given[GIVEN_YE] = request->given[GIVEN_Z] = NAN;
	for (int q = 0; q < QUANTITIES; q++) {
		const struct quantity_range *range = &quantity_ranges[q];

		if (table_real(table, q, &request->given[q], e))
			return -1;
		if (request->given[q] < range->least || request->given[q] > range->most)
			return table_fail(table, e, "column %s: %g is not between %g and %g", range->name,
					  request->given[q], range->least, range->most);
	}
	return 0;
}

static int fail_in_row(struct table *table, struct error *e)
{
	struct error cause = *e;

	return table_fail(table, e, "%s", cause.text);
}

int request_from_row(struct request *request, struct table *table, const struct request *defaults, struct error *e)
{
	*request = *defaults;
	if (read_quantities(request, table, e) ||
	    read_choice(table, COLUMN_MODEL, MODEL_NAMES, &request->model_name, e) ||
	    read_choice(table, COLUMN_ELECTRONS, ELECTRON_NAMES, &request->electrons, e))
		return -1;
	if (request_check_enough(request, request_given(request), e) || request_complete(request, e))
		return fail_in_row(table, e);
	for (int i = 0; model_params[i].name; i++) {
		double value = NAN;

		if (table_real(table, COLUMN_PARAMS + i, &value, e))
			return -1;
		if (!isnan(value) && param_put(&model_params[i], &request->model, value, e))
			return fail_in_row(table, e);
	}
	return 0;
}
