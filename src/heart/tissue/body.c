#include "tissue/body.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "io/record.h"

/* Split "3:setting": returns the label, or -1. */
static int split_label(const char *text, const char **setting, struct error *e)
{
	char *end;
	long label = strtol(text, &end, 10);

	end += strspn(end, " ");
	if (*end != ':' || label < 1 || label > LABEL_MAX)
		return error_set(e, "--label %s: it must start with a label from 1 to %d and a colon", text, LABEL_MAX);
	*setting = end + 1 + strspn(end + 1, " ");
	return (int)label;
}

/* What follows "name =" in a setting, or NULL if it has another name. */
static const char *value_of(const char *setting, const char *name)
{
	if (!text_starts(setting, name))
		return NULL;
	setting += strlen(name);
	setting += strspn(setting, " ");
	return *setting == '=' ? setting + 1 + strspn(setting + 1, " ") : NULL;
}

static int shape(struct geometry *g, const struct settings *s, const bool *omit, struct error *e)
{
	double mm[3] = { 0 };

	if (s->mask)
		return geometry_read_mask(g, s->mask, isnan(s->dx_mm) ? 0 : s->dx_mm, omit, e);
	if (s->size && parse_reals(s->size, ',', mm, 3) < 1)
		return error_set(e, "--size takes X, X,Y or X,Y,Z in mm");
	if (s->ventricle && parse_reals(s->ventricle, ',', mm, 3) != 3)
		return error_set(e, "--ventricle takes RADIUS,HEIGHT,WALL in mm");
	return s->size ? geometry_box(g, mm, s->dx_mm, e) : geometry_ventricle(g, mm, s->dx_mm, omit, e);
}

static int open_geometry(struct body *b, const struct settings *s, struct error *e)
{
	bool *omit = NEW(bool, LABEL_MAX + 1);
	int status = s->size && s->labels.count ? error_set(e, "--label needs --mask or --ventricle") : 0;

	for (size_t i = 0; status >= 0 && i < s->labels.count; i++) {
		const char *setting = "";

		if ((status = split_label(s->labels.items[i], &setting, e)) > 0 && strcmp(setting, "off") == 0)
			omit[status] = true;
	}
	if (status >= 0)
		status = shape(&b->geometry, s, omit, e);
	free(omit);
	return status;
}

/* One value holds in all directions; of two, the second holds in the last two. */
static int read_conduction(const char *diffusion, const char *conductivity, const struct settings *s, double d[3],
			   struct error *e)
{
	const char *text = conductivity ? conductivity : diffusion;
	int count = parse_reals(text, ',', d, 3);

	for (int a = 0; a < count; a++) {
		count = d[a] < 0 ? -1 : count;
		d[a] /= conductivity ? s->chi_per_mm * s->cm_uf_per_mm2 : 1;
	}
	if (count < 1)
		return error_set(e, "%s %s: give one to three numbers, none negative",
				 conductivity ? "conductivity" : "diffusion", text);
	for (int a = count; a < 3; a++)
		d[a] = d[count - 1];
	return 0;
}

/* The cells of one label, while its settings are gathered. */
struct own {
	const struct cell *cell;
	struct cell_change *changes;
	const char *state;
	bool has_cells;
};

static int apply_setting(struct own *own, struct material *m, const char *setting, const struct settings *s,
			 struct error *e)
{
	const char *diffusion = value_of(setting, "diffusion"), *conductivity = value_of(setting, "conductivity");
	const char *times = strstr(setting, "*=");

	if (diffusion || conductivity)
		return read_conduction(diffusion, conductivity, s, m->diffusion_mm2_per_ms, e);
	own->has_cells = true;
	if (value_of(setting, "state")) {
		own->state = value_of(setting, "state");
		return 0;
	}
	char *assignment =
		times ? alloc_printf("%.*s%s", (int)(times - setting), setting, times + 1) : alloc_text(setting);
	const text_list one = { (const char *[]){ assignment }, 1, 1 };
	int status = cell_changes_apply(own->cell, own->changes, times ? NULL : &one, times ? &one : NULL, e);
	free(assignment);
	return status;
}

static int gather_settings(struct own *own, struct material *m, int label, const struct settings *s, struct error *e)
{
	if (cell_changes_apply(own->cell, own->changes, &s->sets, &s->scales, e) < 0)
		return -1;
	for (size_t i = 0; i < s->labels.count; i++) {
		const char *setting = "";

		if (split_label(s->labels.items[i], &setting, e) == label && apply_setting(own, m, setting, s, e) < 0)
			return error_prefix(e, "--label %s", s->labels.items[i]);
	}
	return 0;
}

/* Label 0 stands for the labels that have no settings of their own. */
static int add_material(struct body *b, int label, const struct settings *s, struct error *e)
{
	struct own own = { b->cell, cell_changes_new(b->cell), b->tissue_state ? NULL : s->state, label == 0 };
	struct material *m = &b->materials[label];
	double *initial = b->initial + (size_t)b->set_count * b->cell->model->state_count;
	int status = gather_settings(&own, m, label, s, e);

	if (status == 0 && own.has_cells) {
		m->set = b->set_count++;
		status = cell_bank_add(b->bank, own.changes, initial, e);
		if (status >= 0 && own.state)
			status = cell_state_read(b->cell, own.state, initial, e);
	}
	free(own.changes);
	return status < 0 ? -1 : 0;
}

static bool names_label_first(const struct settings *s, size_t i, int label)
{
	while (i-- > 0)
		if (strtol(s->labels.items[i], NULL, 10) == label)
			return false;
	return true;
}

static int add_materials(struct body *b, const struct settings *s, struct error *e)
{
	b->materials = NEW(struct material, LABEL_MAX + 1);
	b->initial = NEW(double, (s->labels.count + 1) * b->cell->model->state_count);
	if (read_conduction(s->diffusion, s->conductivity, s, b->materials[0].diffusion_mm2_per_ms, e) < 0 ||
	    add_material(b, 0, s, e) < 0)
		return -1;
	for (size_t i = 0; i < b->geometry.run_count; i++) {
		b->materials[b->geometry.runs[i].label] = b->materials[0];
		b->materials[b->geometry.runs[i].label].present = true;
	}
	for (size_t i = 0; i < s->labels.count; i++) {
		const char *setting = "";
		int label = split_label(s->labels.items[i], &setting, e);

		if (strcmp(setting, "off") == 0)
			continue;
		if (!b->materials[label].present)
			return error_set(e, "--label %s: no tissue has that label", s->labels.items[i]);
		if (names_label_first(s, i, label) && add_material(b, label, s, e) < 0)
			return -1;
	}
	return cell_bank_finish(b->bank, e);
}

/* --state is a tissue's if it starts as a checkpoint does, and else one cell's. */
static int recognise_state(struct body *b, const char *path, struct error *e)
{
	struct input *in = input_open(path, e);
	struct record first = { 0 };
	int status = in ? record_is_next(in, e) : -1;

	if (status > 0 && (status = record_read(in, &first, e)) > 0 && strcmp(first.name, "checkpoint") == 0) {
		b->tissue_state = path;
		b->state_fingerprint =
			hash_bytes(0, first.payload.data, first.payload.size); /* it has the arrays' CRCs */
	}
	buffer_free(&first.payload);
	if (in)
		input_close(in);
	return status < 0 ? -1 : 0;
}

int body_open(struct body *b, const struct settings *s, struct error *e)
{
	*b = (struct body){ 0 };
	if (open_geometry(b, s, e) < 0 || (s->state && recognise_state(b, s->state, e) < 0))
		return -1;
	b->cell = cell_open(&s->cell, e);
	b->bank = b->cell ? cell_bank_new(b->cell, s->dt_ms, s->labels.count + 1, e) : NULL;
	return b->bank ? add_materials(b, s, e) : -1;
}

void body_close(struct body *b)
{
	cell_bank_free(b->bank);
	cell_close(b->cell);
	geometry_free(&b->geometry);
	free(b->materials);
	free(b->initial);
}
