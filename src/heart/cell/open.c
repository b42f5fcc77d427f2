#include "base/text.h"
#include "cell/builtin.h"
#include "cell/cache.h"
#include "cell/names.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Whether the model was compiled with the stimulus that is asked for. */
static bool has_stimulus(const struct cell_model *model, const char *name)
{
	return !name ||
	       (model->stimulus && (!strcmp(name, model->stimulus) || !strcmp(name, name_leaf(model->stimulus))));
}

static const struct cell_kernel *module_kernel(void *library, const char *machine)
{
	char name[32];

	snprintf(name, sizeof name, "cell_kernel_%s", machine);
	return dlsym(library, name);
}

static int load_module(struct cell *cell, const char *path, bool gpu, struct error *e)
{
	char *explicit_path = alloc_printf("%s%s", strchr(path, '/') ? "" : "./", path);

	cell->library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
	free(explicit_path);
	if (!cell->library)
		return error_set(e, "%s", dlerror());
	cell->model = dlsym(cell->library, "cell_model");
	cell->kernel = module_kernel(cell->library, isa_name(isa_chosen()));
	cell->gpu_kernel = gpu ? module_kernel(cell->library, "gpu") : NULL;
	if (!cell->model || !cell->kernel || cell->kernel->version != CELL_MODULE_VERSION)
		return error_set(e, "%s is not a module from this version of cellgen", path);
	return gpu && !cell->gpu_kernel ? error_set(e, "%s was made without --device gpu", path) : 0;
}

/* A module is what it is: options can only agree with it. */
static int open_module(struct cell *cell, const struct cell_choice *choice, bool mixed, struct error *e)
{
	if (load_module(cell, choice->model, choice->gpu, e) < 0)
		return -1;
	if (choice->method && strcmp(choice->method, cell->kernel->method))
		return error_set(e, "%s was made with --method %s", choice->model, cell->kernel->method);
	if (!mixed && cell->kernel->real_bytes != sizeof(double))
		return error_set(e, "%s was made with --precision mixed", choice->model);
	if (!has_stimulus(cell->model, choice->stimulus) || choice->voltage)
		return error_set(e, "%s: give another stimulus or voltage variable to cellgen", choice->model);
	return 0;
}

static int open_file(struct cell *cell, const struct cell_choice *choice, enum method method, bool mixed,
		     struct error *e)
{
	const struct target target = { .mixed = mixed, .gpu = choice->gpu };
	struct source source;
	const struct recipe recipe = { &source, method, choice->stimulus, choice->voltage };
	char *path = source_load(&source, choice->model, e) < 0 ? NULL : cache_module(&recipe, &target, e);
	int status = path ? load_module(cell, path, choice->gpu, e) : -1;

	buffer_free(&source.text);
	free(path);
	return status;
}

static int open_any(struct cell *cell, const struct cell_choice *choice, struct error *e)
{
	const struct builtin *builtin = builtin_find(choice->model);
	bool mixed = !choice->precision || !strcmp(choice->precision, "mixed");
	int method = method_find(choice->method, e);

	if (method < 0)
		return -1;
	if (!mixed && strcmp(choice->precision, "double"))
		return error_set(e, "unknown precision \"%s\": choose mixed or double", choice->precision);
	if (text_ends(choice->model, ".so"))
		return open_module(cell, choice, mixed, e);
	if (!builtin || !has_stimulus(builtin->model, choice->stimulus) || choice->voltage)
		return open_file(cell, choice, method, mixed, e);
	cell->model = builtin->model;
	cell->kernel = builtin->kernels[method][!mixed][isa_chosen()];
	cell->gpu_kernel = choice->gpu ? builtin->kernels[method][!mixed][ON_GPU] : NULL;
	return choice->gpu && !cell->gpu_kernel ? error_set(e, "built without CUDA") : 0;
}

struct cell *cell_open(const struct cell_choice *choice, struct error *e)
{
	struct cell *cell = NEW(struct cell, 1);

	if (open_any(cell, choice, e) < 0) {
		cell_close(cell);
		return NULL;
	}
	cell->tables = !choice->no_tables && cell->kernel->table_bytes;
	cell->names = cell_names_new(cell->model);
	return cell;
}

void cell_close(struct cell *cell)
{
	if (!cell)
		return;
	cell_names_free(cell->names);
	if (cell->library && !cell->gpu_kernel)
		dlclose(cell->library);
	free(cell);
}
