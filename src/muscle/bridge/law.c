#include "bridge/law.h"
#include "bridge/rate_table.h"
#include "given/curve.h"
#include <string.h>

const struct param huxley_params[] = { HUXLEY_PARAMS, { 0 } };

static int overlap_from(struct huxley_curves *curves, const struct curve_point *point, size_t count, struct error *e)
{
	if (count < 2 || count > HUXLEY_MAX_OVERLAP_POINTS)
		return error_set(e, "a force-length curve has 2 to %d rows, not %zu", HUXLEY_MAX_OVERLAP_POINTS, count);
	if (point[0].x > 1 || point[count - 1].x < 1)
		return error_set(e, "the curve must take in a stretch of 1, the rest length; it runs from %g to %g",
				 point[0].x, point[count - 1].x);
	curves->overlap_count = count;
	for (size_t i = 0; i < count; i++) {
		double run = i + 1 < count ? point[i + 1].x - point[i].x : 0;

		curves->overlap_stretch[i] = point[i].x;
		curves->overlap[i] = point[i].y;
		curves->overlap_slope[i] = run > 0 ? (point[i + 1].y - point[i].y) / run : 0;
	}
	return 0;
}

static int overlap_choose(struct huxley_curves *curves, const char *choice, struct error *e)
{
	/* After Gordon, Huxley and Julian (1966). */
	static const struct curve_point gordon[] = { { 0.6, 0 }, { 0.8, 0.782 }, { 0.95, 1 }, { 1, 1 }, { 1.64, 0 } };
	static const struct curve_form form = { { .name = "stretch" }, { .name = "overlap|G" }, 0, 2 };
	struct curve curve = { 0 };

	if (!choice)
		return overlap_from(curves, gordon, COUNT_OF(gordon), e);
	if (!strcmp(choice, "off"))
		return 0;
	int status = curve_read(&curve, choice, &form, e);

	if (!status && overlap_from(curves, curve.points.items, curve.points.count, e))
		status = error_prefix(e, "%s", choice);
	curve_free(&curve);
	return status;
}

int huxley_setup_params(struct huxley_setup *setup, const struct huxley_options *options, struct error *e)
{
	params_reset(huxley_params, &setup->params);
	return params_apply(huxley_params, &setup->params, &options->sets, NULL, e);
}

int huxley_setup_tables(struct huxley_setup *setup, const struct huxley_options *options, struct error *e)
{
	setup->curves = (struct huxley_curves){
		.cut_count = 2, .cut = { 0, 1 }, .coarseness = 1 / options->refine, .widest_strip = 0.125f
	};
	setup->table_reach_nm = 0;
	if (options->rates_path && rate_table_read(&setup->curves, &setup->table_reach_nm, options->rates_path, e))
		return -1;
	return overlap_choose(&setup->curves, options->force_length, e);
}

int huxley_law_of(struct huxley_law *law, const struct huxley_setup *setup, const struct huxley_params *p,
		  struct error *e)
{
	double reach_nm = setup->table_reach_nm ? setup->table_reach_nm : p->h_nm;

	for (const struct param *rate = huxley_params; setup->table_reach_nm && strcmp(rate->name, "h"); rate++)
		if (param_get(rate, p) != rate->initial)
			return error_set(e, "%s cannot be set, since --rates replaces it", rate->name);
	*law = (struct huxley_law){
		.f1_per_s = p->f1_per_s,
		.g1_per_s = p->g1_per_s,
		.g2_per_s = p->g2_per_s,
		.z = p->z,
		.stress_mpa = p->stiffness_pn_per_nm / p->area_nm2 * reach_nm * reach_nm,
		.reach_per_h = reach_nm / p->h_nm,
		.reaches_per_stretch = p->half_sarcomere_nm / reach_nm,
	};
	return 0;
}
