#include "shape/plumbing.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"

const char *const GIVEN_NAMES[3] = {
	[GIVEN_PRESSURE] = "pressure", [GIVEN_FLOW] = "flow", [GIVEN_VELOCITY] = "velocity"
};

/* One --inlet or --outlet: a cut of its own, or the number of an end. */
struct wish {
	struct cut cut;
	size_t end; /* from 1 */
};

struct wishes {
	ARRAY(struct wish) all;
	bool rest_are_outlets;
};

static bool parse_condition(const char *text, struct condition *c)
{
	for (c->given = 0; c->given < COUNT_OF(GIVEN_NAMES); c->given++) {
		size_t length = strlen(GIVEN_NAMES[c->given]);

		if (text_starts(text, GIVEN_NAMES[c->given]) && text[length] == '=')
			return parse_real(text + length + 1, &c->value);
	}
	return false;
}

static bool parse_place(const char *text, struct wish *w)
{
	const int axis = tolower((unsigned char)text[0]) - 'x';
	double v[7];
	int64_t end;

	if (axis >= 0 && axis < 3 && text[1] == '=' && parse_real(text + 2, v)) {
		w->cut.normal = vec_axis(axis);
		w->cut.centre = vec_scale(w->cut.normal, v[0]);
		w->cut.radius = INFINITY;
		return true;
	}
	if (parse_reals(text, ',', v, 7) == 7) {
		w->cut.centre = vec(v[0], v[1], v[2]);
		w->cut.normal = vec_unit(vec(v[3], v[4], v[5]));
		w->cut.radius = v[6];
		return v[6] > 0 && vec_length(w->cut.normal) > 0;
	}
	w->end = parse_integer(text, &end) && end > 0 ? end : 0;
	return w->end;
}

static int parse_wishes(struct wishes *w, const text_list *texts, bool inlet, struct condition usual, struct error *e)
{
	for (size_t i = 0; i < texts->count; i++) {
		struct wish wish = { .cut = { .inlet = inlet, .condition = usual } };
		char *place = alloc_text(texts->items[i]), *condition = place;
		bool good = parse_place(strsep(&condition, ":"), &wish) &&
			    (!condition || parse_condition(condition, &wish.cut.condition));

		free(place);
		if (!good)
			return error_set(
				e,
				"--%s %s: give the number of an end, a plane such as y=175, or X,Y,Z,NX,NY,NZ,RADIUS; "
				":flow=, :velocity= or :pressure= may follow",
				inlet ? "inlet" : "outlet", texts->items[i]);
		PUSH(&w->all, wish);
	}
	return 0;
}

static bool is_named(const struct wishes *w, size_t index)
{
	for (size_t i = 0; i < w->all.count; i++)
		if (w->all.items[i].end == index + 1)
			return true;
	return false;
}

static bool will_open(const void *wishes, size_t index)
{
	return ((const struct wishes *)wishes)->rest_are_outlets || is_named(wishes, index);
}

static int load_vessel(struct vessel *v, const struct vessel_request *r, const struct wishes *w, struct error *e)
{
	if (!r->path)
		return vessel_built_in(v, r, e);
	if (text_ends(r->path, ".nrrd") || text_ends(r->path, ".nrrd.gz") || text_ends(r->path, ".nhdr"))
		return vessel_from_mask(v, r, e);
	return vessel_from_surface(v, r, w ? will_open : NULL, w, e);
}

static int list_cuts(cut_list *cuts, const struct vessel *v, const struct wishes *w, struct error *e)
{
	size_t outlets = 0;

	for (const struct wish *wish = w->all.items; wish < w->all.items + w->all.count; wish++) {
		if (wish->end > v->ends.count)
			return error_set(
				e,
				"there is no end %zu: --list shows the %zu that were found, and --inlet and --outlet "
				"can cut a closed surface, as in y=175",
				wish->end, v->ends.count);
		if (isnan(wish->cut.condition.value))
			return error_set(e, "an inlet needs --flow, --velocity, --pressure or --waveform");
		struct cut cut = wish->end ? v->ends.items[wish->end - 1].cut : wish->cut;
		cut.inlet = wish->cut.inlet;
		cut.condition = wish->cut.condition;
		outlets += !cut.inlet;
		PUSH(cuts, cut);
	}
	for (size_t i = 0; i < v->ends.count && w->rest_are_outlets; i++)
		if (!is_named(w, i)) {
			PUSH(cuts, v->ends.items[i].cut);
			outlets++;
		}
	return outlets ? 0 : error_set(e, "no end is left for an outlet; --outlet can cut one, as in y=105");
}

/* Vectors and ranks run along the lattice's first axis: that of a straight tube, or else the longest. */
static void choose_first_axis(struct level *l, const cut_list *cuts)
{
	int best = 0;

	for (int axis = 0; axis < 3; axis++) {
		bool along = true;

		for (size_t i = 0; i < cuts->count; i++)
			along &= fabs(level_turn_from_space(l, cuts->items[i].normal).at[axis]) > 0.9995;
		if (along || l->grid.size[axis] > l->grid.size[best])
			best = axis;
		if (along)
			break;
	}
	if (best)
		level_roll(l, best);
}

int plumbing_open(struct domain *d, const struct vessel_request *r, const struct plumbing *p, struct error *e)
{
	const text_list first_end = { (const char *[]){ "1" }, 1, 1 };
	struct wishes w = { .rest_are_outlets = !p->outlets.count };
	struct vessel v = { 0 };
	cut_list cuts = { 0 };
	int status = -1;

	if (parse_wishes(&w, p->inlets.count ? &p->inlets : &first_end, true, p->inflow, e) == 0 &&
	    parse_wishes(&w, &p->outlets, false, (struct condition){ GIVEN_PRESSURE, 0 }, e) == 0 &&
	    load_vessel(&v, r, &w, e) == 0 && list_cuts(&cuts, &v, &w, e) == 0) {
		choose_first_axis(&v.level, &cuts);
		status = domain_open(d, &v.level, &cuts, e);
	} else {
		free(v.level.values);
	}
	free(w.all.items);
	free(v.ends.items);
	free(cuts.items);
	return status;
}

int plumbing_list(const struct vessel_request *r, FILE *out, struct error *e)
{
	struct vessel v = { 0 };

	if (load_vessel(&v, r, NULL, e) < 0)
		return -1;
	fputs("end\tkind\tx_mm\ty_mm\tz_mm\tnx\tny\tnz\tarea_mm2\n", out);
	for (size_t i = 0; i < v.ends.count; i++) {
		const struct end *end = &v.ends.items[i];
		const struct vec at = end->cut.centre, normal = end->cut.normal;

		fprintf(out, "%zu\t%s\t%.4f\t%.4f\t%.4f\t%.4f\t%.4f\t%.4f\t%.5g\n", i + 1, end->kind, at.x, at.y, at.z,
			normal.x, normal.y, normal.z, end->area_mm2);
	}
	free(v.ends.items);
	free(v.level.values);
	return 0;
}
