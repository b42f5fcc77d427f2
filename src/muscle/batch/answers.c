#include "batch/answers.h"
#include "base/text.h"

enum { MAX_CELLS = 7 };

/* Seven significant digits, which is all that a float has. */
static char *put_value(char *out, double value)
{
	int decimals = 6;

	if (value == 0) {
		*out++ = '0';
	} else if (fabs(value) < 1e-6 || fabs(value) > 1e7) {
		out += snprintf(out, NUMBER_TEXT_SIZE, "%.7g", value);
	} else {
		for (double size = fabs(value); size < 1; size *= 10)
			decimals++;
		for (double bound = 10; bound <= fabs(value) && decimals; bound *= 10)
			decimals--;
		out = format_fixed(out, value, decimals);
	}
	*out++ = '\t';
	return out;
}

/* Text that reads back as the same number; the usual short decimals take a fast path. */
static char *put_exact(char *out, double value)
{
	if (fabs(value) < 1e6 && round(value * 1e9) / 1e9 == value) {
		out = format_fixed(out, value, 9);
		while (out[-1] == '0')
			out--;
		out -= out[-1] == '.';
	} else {
		out += snprintf(out, NUMBER_TEXT_SIZE, "%.17g", value);
	}
	*out++ = '\t';
	return out;
}

static void end_line(struct buffer *text, char *end)
{
	end[-1] = '\n';
	text->size = end - text->data;
}

void answers_put_header(struct buffer *text, struct answer_columns columns)
{
	buffer_printf(text, "%s%sstress\tstiffness%s%s\n", columns.time ? "t\t" : "",
		      columns.drive ? "activation\tstretch\t" : "", columns.tangent ? "\ttangent" : "",
		      columns.atp ? "\tatp" : "");
}

void answers_put_row(struct buffer *text, struct answer_columns columns, const struct history_row *row,
		     const struct huxley_answer *answer)
{
	char *out = buffer_room(text, MAX_CELLS * NUMBER_TEXT_SIZE);

	if (columns.time)
		out = put_exact(out, row->t_s);
	if (columns.drive)
		out = put_exact(put_exact(out, row->activation), row->stretch);
	out = put_value(put_value(out, answer->stress_mpa), answer->stiffness_mpa);
	if (columns.tangent)
		out = put_value(out, answer->tangent_mpa);
	if (columns.atp)
		out = put_value(out, answer->atp_per_s);
	end_line(text, out);
}

void answers_put_distribution(struct buffer *text, const char *labels, const struct huxley_state *s, double reach_nm)
{
	for (int i = 1; i < s->count - 1; i++) {
		for (int end = 0; end < 2; end++) {
			buffer_puts(text, labels);
			char *out = buffer_room(text, 2 * NUMBER_TEXT_SIZE);

			out = put_value(out, (s->edge[i + end] + s->slid) * reach_nm);
			end_line(text, put_value(out, fmax(s->mean[i] + (end ? s->tilt[i] : -s->tilt[i]), 0)));
		}
	}
}
