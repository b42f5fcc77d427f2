#include "par/frames.h"

#include <stdlib.h>

#include "base/text.h"
#include "io/output.h"
#include "io/pack.h"
#include "io/vtk.h"
#include "par/joint.h"
#include "par/ranks.h"

struct frames {
	char *path;
	enum frames_kind kind;
	struct joint *stream; /* NULL for VTK, where each frame is a file */
	ARRAY(double) times;
};

static void frames_free(struct frames *f)
{
	free(f->path);
	free(f->times.items);
	free(f);
}

static int open_stream(struct frames *f, uint64_t keep_bytes, struct error *e)
{
	bool is_gzip = text_ends(f->path, ".gz");

	if (text_ends(f->path, ".vtu"))
		return error_set(e, "%s: a grid goes in a .vti, a .pvd or a .nrrd", f->path);
	if (field_path_is_vtk(f->path))
		return 0;
	if (is_gzip && keep_bytes)
		return error_set(e, "%s: a gzipped series cannot be carried on", f->path);
	if (f->kind == FRAMES_GROWING && !is_gzip && !output_is_stdout(f->path))
		f->stream = joint_append(f->path, keep_bytes, e);
	else
		f->stream = joint_open(f->path, e);
	return f->stream ? 0 : -1;
}

struct frames *frames_open(const char *path, enum frames_kind kind, const struct buffer *mark, struct error *e)
{
	struct frames *f = NEW(struct frames, 1);
	uint64_t keep_bytes = 0;

	f->path = alloc_text(path ? path : "-");
	f->kind = kind;
	if (mark && mark->size) {
		struct unpack u = unpack_start(mark->data, mark->size);

		for (keep_bytes = unpack_u64(&u); u.at < u.end && !u.failed;)
			PUSH(&f->times, unpack_real(&u));
	}
	if (open_stream(f, keep_bytes, e) == 0)
		return f;
	frames_free(f);
	return NULL;
}

static int write_fields(struct joint *out, bool vtk, const struct field *fields, size_t count, const piece_list *nodes,
			struct error *e)
{
	struct buffer text = { 0 };
	int status = 0;

	for (size_t i = 0; status == 0 && i <= count; i++) {
		field_text(&text, vtk, fields, count, i);
		status = joint_write(out, text.data, &(struct spread){ text.size, 1, NULL }, e);
		if (status == 0 && i < count) {
			size_t node_bytes = (size_t)fields[i].components * field_type_bytes(fields[i].type);

			status = joint_write(out, fields[i].data,
					     &(struct spread){ grid_nodes(&fields[i].grid), node_bytes, nodes }, e);
		}
	}
	buffer_free(&text);
	return status;
}

static int write_image(struct frames *f, const struct field *fields, size_t count, const piece_list *nodes,
		       struct error *e)
{
	bool listed = text_ends(f->path, ".pvd");
	char *numbered = vtk_frame_path(f->path, f->times.count - 1, "vti");
	struct joint *out = joint_open(f->kind == FRAMES_SINGLE && !listed ? f->path : numbered, e);

	free(numbered);
	if (!out)
		return -1;
	if (write_fields(out, true, fields, count, nodes, e) < 0) {
		joint_discard(out);
		return -1;
	}
	if (joint_commit(out, e) < 0)
		return -1;
	return ranks_agree(
		listed && rank_self() == 0 ? vtk_save_series(f->path, "vti", f->times.items, f->times.count, e) : 0, e);
}

int frames_write(struct frames *f, const struct field *fields, size_t count, const piece_list *nodes, struct error *e)
{
	PUSH(&f->times, fields->time);
	return f->stream ? write_fields(f->stream, false, fields, count, nodes, e)
			 : write_image(f, fields, count, nodes, e);
}

void frames_mark(const struct frames *f, struct buffer *mark)
{
	pack_u64(mark, f->stream ? joint_size(f->stream) : 0);
	for (size_t i = 0; i < f->times.count; i++)
		pack_real(mark, f->times.items[i]);
}

int frames_sync(struct frames *f, struct error *e)
{
	return f->stream ? joint_sync(f->stream, e) : 0;
}

int frames_close(struct frames *f, struct error *e)
{
	int status = f->stream ? joint_commit(f->stream, e) : 0;

	frames_free(f);
	return status;
}
