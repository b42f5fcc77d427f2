/* From a user's parameters and tables to what the kernels need. */
#pragma once
#include "base/params.h"
#include "bridge/huxley.h"

struct huxley_params {
	double f1_per_s, g1_per_s, g2_per_s, h_nm, z, half_sarcomere_nm, stiffness_pn_per_nm, area_nm2;
};

/* For a parameter table of a struct that begins with a struct huxley_params. */
#define HUXLEY_PARAM(...) PARAM(struct huxley_params, __VA_ARGS__)
#define HUXLEY_PARAMS                                                                                      \
	HUXLEY_PARAM(f1_per_s, "f1", "1/s", 43.3, 0, 1e6, "attachment rate at x = h"),                     \
		HUXLEY_PARAM(g1_per_s, "g1", "1/s", 10, 0, 1e6, "detachment rate at x = h"),               \
		HUXLEY_PARAM(g2_per_s, "g2", "1/s", 208, 0, 1e6, "detachment rate at x < 0"),              \
		HUXLEY_PARAM(z, "z", "", 1, 0, 1e3, "factor on detachment beyond h"),                      \
		HUXLEY_PARAM(h_nm, "h", "nm", 15.6, 1, 1e3, "reach of a bridge"),                          \
		HUXLEY_PARAM(half_sarcomere_nm, "L0", "nm", 1100, 10, 2e4, "half-sarcomere length"),       \
		HUXLEY_PARAM(stiffness_pn_per_nm, "k", "pN/nm", 0.58, 1e-6, 1e6, "stiffness of a bridge"), \
		HUXLEY_PARAM(area_nm2, "A", "nm^2", 130, 1e-6, 1e9, "cross-section per bridge")
extern const struct param huxley_params[];

struct huxley_options {
	text_list sets;
	const char *rates_path, *force_length;
	double refine;
};
#define HUXLEY_OPTIONS(o)                                                                                 \
	OPT_SET(&(o)->sets),                                                                              \
		OPT_TEXT(0, "rates", "TABLE", &(o)->rates_path,                                           \
			 "Take f and g (1/s) against x (nm) from a table, instead of f1, g1, g2 and z."), \
		OPT_TEXT(0, "force-length", "TABLE|off", &(o)->force_length,                              \
			 "Take the overlap G against stretch from a table, or make it 1."),               \
		OPT_REAL(0, "refine", "FACTOR", &(o)->refine, 0.5, 4, "Multiply the resolution in x by this.")

/* What a run's models have in common. */
struct huxley_setup {
	struct huxley_params params;
	struct huxley_curves curves;
	double table_reach_nm; /* 0 with Huxley's own rates */
};

/* --set alone: a failure is one of usage. */
int huxley_setup_params(struct huxley_setup *, const struct huxley_options *, struct error *e);
int huxley_setup_tables(struct huxley_setup *, const struct huxley_options *, struct error *e);

/* Fails if the parameters change a rate that a table has replaced. */
int huxley_law_of(struct huxley_law *, const struct huxley_setup *, const struct huxley_params *, struct error *e);
