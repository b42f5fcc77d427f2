#include "io/field.h"

#include <string.h>

#include "base/text.h"
#include "io/nrrd.h"
#include "io/output.h"
#include "io/vtk.h"

struct grid grid_make(size_t nx, size_t ny, size_t nz, double spacing_mm)
{
	return (struct grid){ .size = { nx, ny, nz },
			      .spacing = { spacing_mm, spacing_mm, spacing_mm },
			      .direction = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
			      .unit = "mm" };
}

size_t grid_nodes(const struct grid *g)
{
	return g->size[0] * g->size[1] * g->size[2];
}

void grid_place(const struct grid *g, const double index[3], double place[3])
{
	for (int k = 0; k < 3; k++) {
		place[k] = g->origin[k];
		for (int axis = 0; axis < 3; axis++)
			place[k] += index[axis] * g->spacing[axis] * g->direction[axis][k];
	}
}

void grid_index(const struct grid *g, const double place[3], double index[3])
{
	for (int axis = 0; axis < 3; axis++) {
		index[axis] = 0;
		for (int k = 0; k < 3; k++)
			index[axis] += (place[k] - g->origin[k]) * g->direction[axis][k] / g->spacing[axis];
	}
}

struct field field_make(const struct grid *g, const char *name, const char *unit, float *data)
{
	struct field f = { .grid = *g, .type = FIELD_F32, .components = 1, .data = data };

	snprintf(f.name, sizeof f.name, "%s", name);
	snprintf(f.unit, sizeof f.unit, "%s", unit);
	return f;
}

size_t field_type_bytes(enum field_type type)
{
	static const size_t bytes[FIELD_TYPES] = { 4, 8, 1, 1, 2, 2, 4, 4, 8, 8 };

	return bytes[type];
}

size_t field_bytes(const struct field *f)
{
	return grid_nodes(&f->grid) * (size_t)f->components * field_type_bytes(f->type);
}

bool field_path_is_vtk(const char *path)
{
	return path && (text_ends(path, ".vti") || text_ends(path, ".vtu") || text_ends(path, ".pvd"));
}

void field_text(struct buffer *text, bool vtk, const struct field *fields, size_t count, size_t index)
{
	buffer_clear(text);
	if (vtk)
		vtk_image_text(text, fields, count, index);
	else if (index < count)
		nrrd_header(text, &fields[index]);
}

int field_save(const char *path, const struct field *fields, size_t count, struct error *e)
{
	bool vtk = field_path_is_vtk(path);

	if (vtk && !text_ends(path, ".vti"))
		return error_set(e, "%s: a single grid goes in a .vti or a .nrrd", path);
	struct output *out = output_open(path, OUTPUT_BINARY, e);
	if (!out)
		return -1;

	struct buffer text = { 0 };
	for (size_t i = 0; i <= count; i++) {
		field_text(&text, vtk, fields, count, i);
		fwrite(text.data, 1, text.size, out->file);
		if (i < count)
			fwrite(fields[i].data, 1, field_bytes(&fields[i]), out->file);
	}
	buffer_free(&text);
	return output_commit(out, e);
}
