#include "cell/names.h"
#include "model/model.h"
#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef ARRAY(struct param) param_list;

#define VALUE offsetof(struct cell_change, value)
#define FACTOR offsetof(struct cell_change, factor)

static void add_name(struct cell_names *names, param_list *list, const char *prefix, struct param param)
{
	PUSH(&names->texts, alloc_printf("%s%s", prefix, param.name));
	param.name = names->texts.items[names->texts.count - 1];
	PUSH(list, param);
}

static void add_names(struct cell_names *names, param_list *list, const struct cell_model *model, int count,
		      const char *prefix, size_t member)
{
	struct map leaves = { 0 };
	int *users = NEW(int, count), *leaf_of = NEW(int, count);

	for (int i = 0; i < count; i++) {
		const char *leaf = name_leaf(model->variables[i].name);

		leaf_of[i] = (int)map_add(&leaves, leaf, strlen(leaf));
		users[leaf_of[i]]++;
	}
	for (int i = 0; i < count; i++) {
		const struct cell_variable *variable = &model->variables[i];
		struct param param = { variable->name,
				       member == VALUE ? variable->unit : "",
				       i * sizeof(struct cell_change) + member,
				       0,
				       -DBL_MAX,
				       DBL_MAX,
				       NULL };

		add_name(names, list, prefix, param);
		param.name = name_leaf(variable->name);
		if (users[leaf_of[i]] == 1)
			add_name(names, list, prefix, param);
	}
	map_free(&leaves);
	free(users);
	free(leaf_of);
}

static struct param *finished(param_list *list)
{
	PUSH(list, (struct param){ 0 });

	struct param *table = list->items;

	*list = (param_list){ 0 };
	return table;
}

struct cell_names *cell_names_new(const struct cell_model *model)
{
	struct cell_names *names = NEW(struct cell_names, 1);
	int count = cell_value_count(model);
	param_list list = { 0 };

	add_names(names, &list, model, count, "", VALUE);
	names->values = finished(&list);
	add_names(names, &list, model, count, "", FACTOR);
	names->factors = finished(&list);
	add_names(names, &list, model, count, "", VALUE);
	add_names(names, &list, model, count, "scale_", FACTOR);
	names->columns = finished(&list);
	add_names(names, &list, model, count + model->output_count, "", VALUE);
	names->everything = finished(&list);
	return names;
}

void cell_names_free(struct cell_names *names)
{
	if (!names)
		return;
	for (size_t i = 0; i < names->texts.count; i++)
		free(names->texts.items[i]);
	free(names->texts.items);
	free(names->values);
	free(names->factors);
	free(names->columns);
	free(names->everything);
	free(names);
}

/* After a name was not found: if that is because several variables end in it, say so instead. */
static int explain_ambiguity(const struct cell_model *model, int count, const char *typed, struct error *e)
{
	size_t length = strcspn(typed, "= ");
	const char *first = NULL;

	for (int i = 0; i < count; i++) {
		const char *name = model->variables[i].name, *leaf = name_leaf(name);

		if (strlen(leaf) != length || strncmp(leaf, typed, length))
			continue;
		if (first)
			return error_set(e, "%s could be %s or %s", leaf, first, name);
		first = name;
	}
	return -1;
}

int cell_find(const struct cell *cell, const char *name, struct error *e)
{
	const struct param *param = params_find(cell->names->everything, name, e);

	if (!param)
		return explain_ambiguity(cell->model, cell_value_count(cell->model) + cell->model->output_count, name,
					 e);
	return (int)(param->offset / sizeof(struct cell_change));
}

struct cell_change *cell_changes_new(const struct cell *cell)
{
	struct cell_change *changes = NEW(struct cell_change, cell_value_count(cell->model));

	for (int i = 0; i < cell_value_count(cell->model); i++)
		changes[i] = (struct cell_change){ NAN, 1 };
	return changes;
}

static int apply_each(const struct cell *cell, struct cell_change *changes, const text_list *list, bool scales,
		      struct error *e)
{
	for (size_t i = 0; list && i < list->count; i++) {
		const text_list one = { &list->items[i], 1, 1 };

		if (params_apply(scales ? cell->names->factors : cell->names->values, changes, scales ? NULL : &one,
				 scales ? &one : NULL, e))
			return explain_ambiguity(cell->model, cell_value_count(cell->model), list->items[i], e);
	}
	return 0;
}

int cell_changes_apply(const struct cell *cell, struct cell_change *changes, const text_list *sets,
		       const text_list *scales, struct error *e)
{
	return apply_each(cell, changes, sets, false, e) < 0 ? -1 : apply_each(cell, changes, scales, true, e);
}
