/* What the user asks for: one point by options, or a table of them with the options as defaults. */
#pragma once
#include "cell/solve.h"
#include "io/table.h"

enum mode { MODE_CELL, MODE_ISOLATED, MODE_UNIFORM, MODE_OPTIMAL };
enum quantity { GIVEN_NB, GIVEN_T, GIVEN_A, GIVEN_YE, GIVEN_Z, QUANTITIES };

struct quantity_range {
	const char *name, *unit;
	double least, most;
};
extern const struct quantity_range quantity_ranges[QUANTITIES];

struct request {
	enum mode mode;
	bool beta, profile;
	double given[QUANTITIES]; /* or NAN */
	int model_name, electrons;
	text_list sets;
	struct model model;
};

/* Which quantities are there, as a bit for each. */
unsigned request_given(const struct request *);

/* Fails if the mode needs a quantity that is not among these. */
int request_check_enough(const struct request *, unsigned given, struct error *e);

/* Fails if one of these has no meaning in the mode. */
int request_check_spare(const struct request *, unsigned given, struct error *e);

/* Makes the model, and Ye and Z from each other. */
int request_complete(struct request *, struct error *e);

struct table *request_table_open(const char *path, const struct request *defaults, struct error *e);

/* The table's present row, completed. */
int request_from_row(struct request *, struct table *, const struct request *defaults, struct error *e);
