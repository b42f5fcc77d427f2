#include "pace/listing.h"
#include "base/text.h"
#include "io/table.h"
#include <stdlib.h>

static void end_row(FILE *file, double value, const char *unit)
{
	char number[NUMBER_TEXT_SIZE];

	fprintf(file, "\t%s\t", format_real(number, value));
	table_put_text(file, unit);
	fputc('\n', file);
}

void list_variables(const struct cell_model *model, const struct cell_change *changes, FILE *file)
{
	int value_count = cell_value_count(model);
	double *values = NEW(double, value_count + model->output_count + 2 * model->state_count);

	model->resolve(changes, values);
	model->observe(values, 0, 0, values + value_count);
	fputs("name\tkind\tvalue\tunit\n", file);
	for (int i = 0; i < value_count + model->output_count; i++) {
		fprintf(file, "%s\t%s", model->variables[i].name,
			i < model->state_count ? "state"
			: i < value_count      ? "parameter"
					       : "output");
		end_row(file, values[i], model->variables[i].unit);
	}
	free(values);
}

void list_state(const struct cell_model *model, const double *values, FILE *file)
{
	fputs("state\tvalue\tunit\n", file);
	for (int i = 0; i < model->state_count; i++) {
		fputs(model->variables[i].name, file);
		end_row(file, values[i], model->variables[i].unit);
	}
}
