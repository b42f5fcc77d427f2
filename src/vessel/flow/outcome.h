/* What a flow comes to, at one time or on average over a cycle, and how that is written. */
#pragma once
#include <stdio.h>

#include "flow/flow.h"
#include "par/frames.h"

struct outcome {
	double outflows_ml_s[MOST_OPENINGS], pressures_pa[MOST_OPENINGS];
	struct stress *stresses; /* at each wall point */
	double *wss_pa;          /* the mean of the shear's size, which is more than the size of its mean if it turns */
};

void outcome_open(struct outcome *, const struct flow *);
void outcome_close(struct outcome *);

/* Collective: the flow as it is now. */
void outcome_measure(struct outcome *, const struct flow *);
void outcome_add(struct outcome *sum, double share, const struct outcome *, const struct flow *);

/* The oscillatory shear index (He and Ku 1996). */
double outcome_osi(const struct outcome *, size_t point);

/* Inlets and outlets are each numbered from 1.  Returns name. */
char *outcome_opening_name(char name[32], const struct domain *, size_t opening);

/* A row for each opening, and one for the wall. */
void outcome_print(const struct outcome *, const struct flow *, double low_shear_pa, FILE *);

/* The wall's points as a table, or as a surface if the name ends in .vtu. */
int outcome_save_wall(const struct outcome *, const struct flow *, const char *path, struct error *e);

/* Velocity, pressure and wall shear; with a cycle's mean, also tawss and osi.  Returns how many. */
enum { FLOW_FIELDS = 5 };
size_t outcome_fields(const struct outcome *now, const struct outcome *mean, const struct flow *, struct field *fields);

/* Collective: write the fields as one frame, and free their data. */
int fields_flush(struct field *, size_t count, double time, const char *time_unit, struct frames *, struct error *e);

/* A table that was kept in memory. */
int text_save(const char *path, const char *text, struct error *e);
