#include "base/cli.h"
#include "base/text.h"
#include "cell/options.h"
#include "codegen/compile.h"
#include "codegen/generate.h"
#include "io/output.h"

int main(int argc, char **argv)
{
	struct recipe recipe = { 0 };
	struct target target = { .every_isa = true };
	const char *path = NULL;
	int method = METHOD_BLOCK, precision = 0, device = 0;
	bool explain = false;
	const struct opt options[] = {
		OPT_TEXT('o', "output", "FILE", &path,
			 "Write to FILE: a loadable module if its name ends in .so, else the header."),
		OPT_CHOICE(0, "method", CELL_METHODS, &method, "How to take a step."),
		OPT_CHOICE(0, "precision", CELL_PRECISIONS, &precision,
			   "Of a module; mixed is float wherever that is harmless."),
		OPT_CHOICE(0, "device", "cpu|gpu", &device, "With gpu, a module serves GPUs as well as CPUs."),
		OPT_TEXT(0, "stimulus", "VARIABLE", &recipe.stimulus,
			 "The variable that carries the stimulus (default: the file's own)."),
		OPT_VOLTAGE(&recipe.voltage),
		OPT_FLAG(0, "explain", &explain, "Print how each state is stepped and stored, instead."),
		{ 0 },
	};
	const struct cli cli = { "compile a cardiac cell model to a kernel", "MODEL", options, .min_operands = 1,
				 .max_operands = 1 };
	const char *model = cli_parse(&cli, argc, argv)[0];
	struct buffer header = { 0 }, report = { 0 };
	struct source source;
	struct error e;

	recipe.source = &source;
	recipe.method = method;
	target.mixed = precision == 0;
	target.gpu = device == 1;
	if (source_load(&source, model, &e) < 0 || generate_header(&recipe, &header, &report, &e) < 0)
		cli_die(&e);
	if (path && text_ends(path, ".so") && !explain) {
		if (compile_module(&header, &target, path, &e) < 0)
			cli_die(&e);
		return cli_finish();
	}

	struct output *out = output_open(path, OUTPUT_TEXT, &e);

	if (!out)
		cli_die(&e);
	if (cli_given("precision") && !explain)
		fputs(target.mixed ? "#define KERNEL_FLOAT 1\n" : "#undef KERNEL_FLOAT\n", out->file);
	fputs(explain ? report.data : header.data, out->file);
	if (output_commit(out, &e) < 0)
		cli_die(&e);
	return cli_finish();
}
