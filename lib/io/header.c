/*
 * Finding a table's header.  Each line near the top is a candidate, cut by the separator that suits it best, and is
 * settled by the line below it.  A header of wanted names alone needs no such look ahead, so a pipe is not kept
 * waiting.
 */
#include "base/text.h"
#include "io/cells.h"
#include "io/input.h"
#include <stdlib.h>
#include <string.h>

enum { TITLE_LINES_MAX = 50 };

struct candidate {
	struct header header;
	bool is_comment, has_number;
	size_t width, matches, missing;
};

void header_free(struct header *h)
{
	free(h->text);
	free(h->cells.items);
	free(h->next_line);
	*h = (struct header){ 0 };
}

static bool is_number(const char *cell)
{
	double value;

	return parse_real(cell, &value) || parse_reals(cell, ',', (double[2]){ 0 }, 2) == 2;
}

static struct candidate cut(const char *line, char separator, const struct column *wanted)
{
	struct candidate c = { .header = { .text = alloc_text(line), .separator = separator } };
	const cell_list *cells = &c.header.cells;

	if (cells_split(c.header.text, separator, &c.header.cells))
		c.width = cells_filled(cells);
	for (size_t i = 0; i < c.width; i++)
		c.has_number |= is_number(cells->items[i]);
	for (; wanted && wanted->name; wanted++) {
		bool found = false;

		for (size_t i = 0; i < c.width; i++)
			found |= heading_match(cells->items[i], wanted) != HEADING_OTHER;
		c.matches += found;
		c.missing += !found && !wanted->optional;
	}
	return c;
}

/* A tab, semicolon or comma counts wherever it parts names; blanks only where none of them does. */
static struct candidate candidate_of(const char *line, const struct column *wanted)
{
	line += strspn(line, " ");
	size_t marks = strspn(line, "#");
	struct candidate best = cut(line + marks, '\t', wanted);

	for (const char *separator = ";, "; *separator; separator++) {
		struct candidate c = cut(line + marks, *separator, wanted);
		bool uncut = best.header.cells.count <= 1,
		     whole_name = uncut && best.matches && c.matches <= best.matches;
		bool better =
			c.matches > best.matches || (c.matches == best.matches && c.header.cells.count > 1 && uncut);

		if (better && !(*separator == ' ' && whole_name)) {
			header_free(&best.header);
			best = c;
		} else {
			header_free(&c.header);
		}
	}
	best.is_comment = marks > 0;
	return best;
}

/* Whether the line can be a row under the candidate, rather than the real header under a title. */
static bool is_row_of(const struct candidate *above, const struct candidate *below, const char *line)
{
	if (below->matches != above->matches && (below->matches || above->matches))
		return below->matches < above->matches;
	if (below->matches)
		return false;
	struct candidate row = cut(line, above->header.separator, NULL);
	size_t width = above->width, cell_count = above->header.cells.count;
	bool fits = row.header.cells.count >= width && row.width <= width;

	header_free(&row.header);
	if (above->is_comment)
		return fits && row.has_number;
	if (cell_count == 1 || above->header.separator == ' ')
		return fits && (row.has_number || below->header.separator == ' ' || below->width == 1);
	return fits || row.has_number;
}

/* Names that the caller knows outrank a guess, and among comments the last one counts. */
static bool replaces(const struct candidate *new, const struct candidate *held)
{
	return !held->width || !new->is_comment || (held->is_comment && new->matches >= held->matches) ||
	       new->matches > held->matches;
}

/* With wanted columns, a line that lacks them is a title as long as no numbers have come. */
static bool is_plausible(const struct candidate *held, const struct candidate *below)
{
	return held->width && (!held->missing || below->has_number);
}

int header_read(struct input *in, const struct column *wanted, struct header *header, struct error *e)
{
	struct candidate held = { 0 };
	char *line;
	int status, titles = 0;

	while ((status = input_line(in, &line, e)) > 0) {
		struct candidate new = candidate_of(line, wanted);

		if (new.width && !new.is_comment && is_plausible(&held, &new) && is_row_of(&held, &new, line)) {
			held.header.next_line = alloc_text(line);
			header_free(&new.header);
			break;
		}
		if (new.width && replaces(&new, &held)) {
			header_free(&held.header);
			held = new;
		} else {
			header_free(&new.header);
		}
		if (held.width && !held.is_comment && !held.missing && held.matches == held.width)
			break;
		if (new.width && !new.is_comment && ++titles > TITLE_LINES_MAX)
			break;
	}
	*header = held.header;
	if (status < 0)
		return -1;
	if (!held.width)
		return input_fail(in, e, "the table is empty");
	if (held.has_number && !held.matches && is_number(held.header.cells.items[held.width - 1]) &&
	    is_number(held.header.cells.items[0]))
		return error_set(e, "%s: the table has no header; its first row must name the columns", input_name(in));
	return 0;
}
