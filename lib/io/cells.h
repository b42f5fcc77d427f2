/* Inside the table reader: one line cut into cells, and the headings among them. */
#pragma once
#include "base/alloc.h"
#include "io/table.h"

typedef ARRAY(char *) cell_list;

/* Cut the line in place; ' ' stands for runs of blanks.  Returns false if a quote is left open. */
bool cells_split(char *line, char separator, cell_list *);

/* Not counting the empty cells at the end. */
size_t cells_filled(const cell_list *);

enum heading_match { HEADING_OTHER, HEADING_WRONG_UNIT, HEADING_OTHER_CASE, HEADING_EXACT };
enum heading_match heading_match(const char *heading, const struct column *);

struct header {
	char *text; /* owns the cells */
	cell_list cells;
	char separator;
	char *next_line; /* read in deciding on the header, and not yet given as a row */
};

/* Skip titles, comments and empty rows, and tell which separator the header uses. */
int header_read(struct input *, const struct column *wanted, struct header *, struct error *e);
void header_free(struct header *);
