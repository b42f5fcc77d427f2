/* A small tool for the bats tests: it prints the columns t, V and note of a table, or with --any, every cell. */
#include "base/params.h"
#include "io/output.h"
#include "io/table.h"

enum { TIME, VOLTAGE, NOTE };
static const struct column known[] = { { "t|time", "s", false }, { "V", NULL, false }, { "note", NULL, true }, { 0 } };
static const struct param params[] = { { "gain", "", 0, 1, ABOVE_ZERO, 100, "Multiplies V." }, { 0 } };

static int print_known(struct table *table, double gain, FILE *out, struct error *e)
{
	double t_s, v;

	if (table_real(table, TIME, &t_s, e) || table_real(table, VOLTAGE, &v, e))
		return -1;
	fprintf(out, "%g %g", t_s, gain * v);
	if (*table_text(table, NOTE))
		putc(' ', out);
	table_put_text(out, table_text(table, NOTE));
	return 0;
}

int main(int argc, char **argv)
{
	const char *path = NULL;
	text_list sets = { 0 };
	bool any = false;
	int64_t most = 1000;
	const struct opt options[] = {
		OPT_OUTPUT(&path),
		OPT_SET(&sets),
		OPT_FLAG('a', "any", &any, "Take any columns."),
		OPT_INTEGER('n', "rows|lines", "N", &most, 1, 1000, "Stop after N rows."),
		{ 0 },
	};
	char **files = cli_parse(&(struct cli){ .summary = "print columns", .options = options, .max_operands = 1 },
				 argc, argv);
	struct error e;
	double gain;
	int status = 0;

	params_reset(params, &gain);
	if (params_apply(params, &gain, &sets, NULL, &e))
		cli_usage("%s", e.text);
	struct output *out = output_open(path, OUTPUT_TEXT, &e);
	struct table *table = out ? table_open(files[0], any ? NULL : known, &e) : NULL;

	if (!table)
		cli_die(&e);
	while (most-- && (status = table_next(table, &e)) > 0) {
		for (int i = 0; any && i < table_width(table); i++)
			fprintf(out->file, "%s=%s;", table_heading(table, i), table_text(table, i));
		if (!any && print_known(table, gain, out->file, &e))
			cli_die(&e);
		putc('\n', out->file);
	}
	if (status < 0 || output_commit(out, &e))
		cli_die(&e);
	return cli_finish();
}
