#include "formats/plan_forms.h"
#include "io/record.h"

enum { FLUSH_BYTES = 1 << 18 };

int plans_load(struct population *people, const struct network *net, const char *path, struct error *e)
{
	struct input *input = input_open(path, e);
	int is_stream = input ? record_is_next(input, e) : -1, status;
	struct markup m;

	*people = population_create(net);
	if (is_stream) {
		status = is_stream < 0 ? -1 : plans_read_stream(people, input, e);
		input_close(input);
		return status;
	}
	status = markup_start(&m, input, e) ? -1 : plans_read_xml(people, &m, e);
	markup_close(&m);
	return status;
}

static const struct plan_form *form_of(const struct plans_writer *w)
{
	return w->as_xml ? &plans_as_xml : &plans_as_stream;
}

int plans_open(struct plans_writer *w, const char *path, bool as_xml, struct error *e)
{
	as_xml |= path && (text_ends(path, ".xml") || text_ends(path, ".xml.gz"));
	*w = (struct plans_writer){ .output = output_open(path, as_xml ? OUTPUT_TEXT : OUTPUT_BINARY, e),
				    .as_xml = as_xml };
	return w->output ? 0 : -1;
}

static int flush(struct plans_writer *w, struct error *e)
{
	if (w->pending.size)
		form_of(w)->flush(w);
	buffer_clear(&w->pending);
	return output_check(w->output, e);
}

int plans_begin(struct plans_writer *w, const struct population *people, struct error *e)
{
	w->people = people;
	form_of(w)->begin(w);
	return output_check(w->output, e);
}

int plans_put(struct plans_writer *w, const char *id, const struct stage *stages, size_t count, struct error *e)
{
	w->count++;
	if (form_of(w)->put(w, id, stages, count, e))
		return -1;
	return w->pending.size < FLUSH_BYTES ? 0 : flush(w, e);
}

int plans_commit(struct plans_writer *w, struct error *e)
{
	if (flush(w, e))
		return -1;
	form_of(w)->end(w);
	buffer_free(&w->pending);
	return output_commit(w->output, e);
}

int plans_save(struct plans_writer *w, const struct population *people, size_t persons, struct error *e)
{
	if (plans_begin(w, people, e))
		return -1;
	for (size_t i = 0; i < persons; i++) {
		const struct person *person = &people->persons.items[i];

		if (plans_put(w, person_id(people, i), &people->stages.items[person->first_stage], person->stage_count,
			      e))
			return -1;
	}
	return plans_commit(w, e);
}
