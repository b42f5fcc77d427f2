#include "io/vtk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "io/output.h"
#include "io/pack.h"

static const char *const TYPE_NAMES[FIELD_TYPES] = { "Float32", "Float64", "UInt8", "Int8",   "UInt16",
						     "Int16",   "UInt32",  "Int32", "UInt64", "Int64" };
static const char DATA_START[] = "<AppendedData encoding=\"raw\">\n_", DATA_END[] = "\n</AppendedData>\n</VTKFile>\n";

static void put_attribute(struct buffer *text, const char *name, const char *value)
{
	buffer_printf(text, " %s=\"", name);
	for (; *value; value++)
		if (strchr("<>&\"", *value))
			buffer_printf(text, "&#%d;", *value);
		else
			buffer_putc(text, (unsigned char)*value < ' ' ? ' ' : *value);
	buffer_putc(text, '"');
}

static void put_start(struct buffer *text, const char *type)
{
	buffer_printf(text,
		      "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"LittleEndian\" "
		      "header_type=\"UInt64\">\n<%s",
		      type, type);
}

/* Declare an array whose size and bytes come at *offset in the appended data, and move past them. */
static void put_array(struct buffer *text, const struct vtk_array *a, size_t bytes, uint64_t *offset)
{
	buffer_printf(text, "<DataArray type=\"%s\"", TYPE_NAMES[a->type]);
	put_attribute(text, "Name", a->name);
	buffer_printf(text, " NumberOfComponents=\"%d\" format=\"appended\" offset=\"%" PRIu64 "\"/>\n", a->components,
		      *offset);
	*offset += sizeof(uint64_t) + bytes;
}

static void put_image_header(struct buffer *text, const struct field *fields, size_t count)
{
	const struct grid *g = &fields->grid;
	char extent[96];
	uint64_t offset = 0;

	snprintf(extent, sizeof extent, "0 %zu 0 %zu 0 %zu", g->size[0] - 1, g->size[1] - 1, g->size[2] - 1);
	put_start(text, "ImageData");
	buffer_printf(text, " WholeExtent=\"%s\" Origin=\"%.15g %.15g %.15g\"", extent, g->origin[0], g->origin[1],
		      g->origin[2]);
	buffer_printf(text, " Spacing=\"%.15g %.15g %.15g\" Direction=\"", g->spacing[0], g->spacing[1], g->spacing[2]);
	for (int k = 0; k < 9; k++)
		buffer_printf(text, "%.15g%s", g->direction[k % 3][k / 3], k < 8 ? " " : "\">\n");
	if (*fields->time_unit)
		buffer_printf(text,
			      "<FieldData><DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" "
			      "format=\"ascii\">%.12g</DataArray></FieldData>\n",
			      fields->time);
	buffer_printf(text, "<Piece Extent=\"%s\">\n<PointData", extent);
	put_attribute(text, fields->components == 3 ? "Vectors" : "Scalars", fields->name);
	buffer_puts(text, ">\n");
	for (const struct field *f = fields; f < fields + count; f++)
		put_array(text, &(struct vtk_array){ f->name, f->type, f->components, NULL }, field_bytes(f), &offset);
	buffer_printf(text, "</PointData>\n</Piece>\n</ImageData>\n%s", DATA_START);
}

void vtk_image_text(struct buffer *text, const struct field *fields, size_t count, size_t index)
{
	if (index == 0)
		put_image_header(text, fields, count);
	if (index < count)
		pack_u64(text, field_bytes(&fields[index]));
	else
		buffer_puts(text, DATA_END);
}

struct block {
	const void *data;
	uint64_t bytes;
};

/* A .vtu in the making: its text, and the blocks of data that will follow it. */
struct document {
	struct buffer text;
	ARRAY(struct block) blocks;
	uint64_t offset;
};

static void add_array(struct document *d, struct vtk_array a, size_t tuples)
{
	size_t bytes = tuples * (size_t)a.components * field_type_bytes(a.type);

	put_array(&d->text, &a, bytes, &d->offset);
	PUSH(&d->blocks, (struct block){ a.data, bytes });
}

static void describe_mesh(struct document *d, const struct vtk_mesh *m)
{
	put_start(&d->text, "UnstructuredGrid");
	buffer_printf(&d->text, ">\n<Piece NumberOfPoints=\"%zu\" NumberOfCells=\"%zu\">\n<Points>\n", m->points,
		      m->cells);
	add_array(d, (struct vtk_array){ "Points", m->xyz_type, 3, m->xyz }, m->points);
	buffer_puts(&d->text, "</Points>\n<Cells>\n");
	add_array(d, (struct vtk_array){ "connectivity", FIELD_I64, 1, m->corners },
		  m->cells ? (size_t)m->corners_end[m->cells - 1] : 0);
	add_array(d, (struct vtk_array){ "offsets", FIELD_I64, 1, m->corners_end }, m->cells);
	add_array(d, (struct vtk_array){ "types", FIELD_U8, 1, m->cell_types }, m->cells);
	buffer_puts(&d->text, "</Cells>\n<PointData>\n");
	for (size_t i = 0; i < m->point_array_count; i++)
		add_array(d, m->point_arrays[i], m->points);
	buffer_puts(&d->text, "</PointData>\n<CellData>\n");
	for (size_t i = 0; i < m->cell_array_count; i++)
		add_array(d, m->cell_arrays[i], m->cells);
	buffer_printf(&d->text, "</CellData>\n</Piece>\n</UnstructuredGrid>\n%s", DATA_START);
}

static int save_cells(const char *path, const struct vtk_mesh *m, struct error *e)
{
	struct output *out = output_open(path, OUTPUT_BINARY, e);
	struct document d = { 0 };

	if (!out)
		return -1;
	describe_mesh(&d, m);
	fputs(d.text.data, out->file);
	for (const struct block *b = d.blocks.items; b < d.blocks.items + d.blocks.count; b++) {
		fwrite(&b->bytes, sizeof b->bytes, 1, out->file);
		if (b->bytes)
			fwrite(b->data, 1, b->bytes, out->file);
	}
	fputs(DATA_END, out->file);
	buffer_free(&d.text);
	free(d.blocks.items);
	return output_commit(out, e);
}

int vtk_save_mesh(const char *path, const struct vtk_mesh *m, struct error *e)
{
	if (m->cells)
		return save_cells(path, m, e);

	struct vtk_mesh cloud = *m;
	int64_t *counting = NEW(int64_t, m->points + 1);
	uint8_t *types = memset(NEW(uint8_t, m->points + 1), VTK_VERTEX, m->points);
	for (size_t i = 0; i <= m->points; i++)
		counting[i] = (int64_t)i;
	cloud.cells = m->points;
	cloud.cell_types = types;
	cloud.corners = counting;
	cloud.corners_end = counting + 1;
	int status = save_cells(path, &cloud, e);
	free(counting);
	free(types);
	return status;
}

char *vtk_frame_path(const char *series_path, size_t frame, const char *extension)
{
	const char *dot = strrchr(series_path, '.');
	int stem = dot && !strchr(dot, '/') ? (int)(dot - series_path) : (int)strlen(series_path);

	return alloc_printf("%.*s_%04zu.%s", stem, series_path, frame, extension);
}

int vtk_save_series(const char *series_path, const char *extension, const double *times, size_t count, struct error *e)
{
	struct output *out = output_open(series_path, OUTPUT_TEXT, e);
	const char *slash = strrchr(series_path, '/');
	struct buffer text = { 0 };

	if (!out)
		return -1;
	put_start(&text, "Collection");
	buffer_puts(&text, ">\n");
	for (size_t i = 0; i < count; i++) {
		char *file = vtk_frame_path(slash ? slash + 1 : series_path, i, extension);

		buffer_printf(&text, "<DataSet timestep=\"%.12g\"", times[i]);
		put_attribute(&text, "file", file);
		buffer_puts(&text, "/>\n");
		free(file);
	}
	fprintf(out->file, "%s</Collection>\n</VTKFile>\n", text.data);
	buffer_free(&text);
	return output_commit(out, e);
}
