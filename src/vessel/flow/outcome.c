#include "flow/outcome.h"

#include <stdlib.h>

#include "base/progress.h"
#include "io/output.h"

void outcome_open(struct outcome *o, const struct flow *f)
{
	*o = (struct outcome){ .stresses = NEW(struct stress, f->wall.count), .wss_pa = NEW(double, f->wall.count) };
}

void outcome_close(struct outcome *o)
{
	free(o->stresses);
	free(o->wss_pa);
}

void outcome_measure(struct outcome *o, const struct flow *f)
{
	stats_phase("wall shear");
	for (size_t k = 0; k < f->domain->openings.count; k++) {
		o->outflows_ml_s[k] = f->outflows_ml_s[k];
		o->pressures_pa[k] = flow_opening_pressure_pa(f, k);
	}
	wall_stress(&f->wall, 1, f->domain, f->field, f->fluid.viscosity_pa_s, o->stresses);
	for (size_t i = 0; i < f->wall.count; i++) {
		o->stresses[i].pressure += f->zero_pa;
		o->wss_pa[i] = vec_length(o->stresses[i].shear);
	}
}

void outcome_add(struct outcome *sum, double share, const struct outcome *o, const struct flow *f)
{
	for (size_t k = 0; k < f->domain->openings.count; k++) {
		sum->outflows_ml_s[k] += share * o->outflows_ml_s[k];
		sum->pressures_pa[k] += share * o->pressures_pa[k];
	}
	for (size_t i = 0; i < f->wall.count; i++) {
		sum->stresses[i].shear = vec_step(sum->stresses[i].shear, share, o->stresses[i].shear);
		sum->stresses[i].pressure += share * o->stresses[i].pressure;
		sum->wss_pa[i] += share * o->wss_pa[i];
	}
}

double outcome_osi(const struct outcome *o, size_t point)
{
	return o->wss_pa[point] > 0 ? fmax(0, 1 - vec_length(o->stresses[point].shear) / o->wss_pa[point]) / 2 : 0;
}

char *outcome_opening_name(char name[32], const struct domain *d, size_t opening)
{
	const bool inlet = d->openings.items[opening].inlet;
	int number = 1;

	for (size_t k = 0; k < opening; k++)
		number += d->openings.items[k].inlet == inlet;
	snprintf(name, 32, "%s%d", inlet ? "inlet" : "outlet", number);
	return name;
}

/* So that rounding error is not printed as 1e-16 or -0.000. */
static double tidy(double value, double parts)
{
	return round(value * parts) / parts + 0.0;
}

static void print_wall(const struct outcome *o, const struct flow *f, double low_shear_pa, FILE *out)
{
	double area = 0, pressure = 0, shear = 0, most = 0, low = 0, osi = 0;

	for (size_t i = 0; i < f->wall.count; i++) {
		const double piece = f->wall.items[i].area;

		area += piece;
		pressure += piece * o->stresses[i].pressure;
		shear += piece * o->wss_pa[i];
		most = fmax(most, o->wss_pa[i]);
		low += o->wss_pa[i] < low_shear_pa ? piece : 0;
		osi += piece * outcome_osi(o, i);
	}
	fprintf(out, "wall\t\t\t\t%.5g\t\t%.6g\t%.5g\t%.5g\t%.4f\t%.4f\n", area * pow(domain_dx_mm(f->domain), 2),
		pressure / area, shear / area, most, low / area, osi / area);
}

void outcome_print(const struct outcome *o, const struct flow *f, double low_shear_pa, FILE *out)
{
	const struct domain *d = f->domain;
	char name[32];

	fputs("part\tx_mm\ty_mm\tz_mm\tarea_mm2\tflow_ml_s\tpressure_pa\twss_pa\tmax_wss_pa\tlow_wss_share\tosi\n",
	      out);
	for (int inlets = 1; inlets >= 0; inlets--)
		for (size_t k = 0; k < d->openings.count; k++) {
			const struct opening *opening = &d->openings.items[k];
			const struct vec at = level_to_space(&d->level, opening->centre);

			if (opening->inlet == inlets)
				fprintf(out, "%s\t%.3f\t%.3f\t%.3f\t%.5g\t%.6g\t%.6g\t\t\t\t\n",
					outcome_opening_name(name, d, k), tidy(at.x, 1e3), tidy(at.y, 1e3),
					tidy(at.z, 1e3), opening->area * pow(domain_dx_mm(d), 2),
					inlets ? -o->outflows_ml_s[k] : o->outflows_ml_s[k],
					tidy(o->pressures_pa[k], 1e9));
		}
	print_wall(o, f, low_shear_pa, out);
}

int text_save(const char *path, const char *text, struct error *e)
{
	struct output *out = output_open(path, OUTPUT_TEXT, e);

	if (!out)
		return -1;
	fputs(text, out->file);
	return output_commit(out, e);
}
