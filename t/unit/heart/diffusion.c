/* The invariants of diffusion with masks and fibres, without any cells. */
#include <stdlib.h>
#include <string.h>

#include "tap.h"
#include "tissue/coupling.h"
#include "tissue/pass.h"

struct rig {
	struct body body;
	struct domain domain;
	struct coupling coupling;
	double *v, *next, dt_ms;
};

static bool omit[LABEL_MAX + 1];
static struct error e;

static void rig_open(struct rig *r, const char *fibres)
{
	static struct material materials[LABEL_MAX + 1];

	for (int label = 0; label <= LABEL_SCAR; label++)
		materials[label] =
			(struct material){ { label == LABEL_SCAR ? 0.001 : 0.2, 0.01, 0.01 }, .present = true };
	r->body.materials = materials;
	domain_open(&r->domain, &r->body.geometry, boxes_cut(&r->body.geometry, NULL, 1, NULL), 1, 0);
	CHECK(coupling_open(&r->coupling, &r->body, &r->domain, &(struct settings){ .fibres = fibres }, &e) == 0);
	r->v = NEW(double, r->domain.total + 2 * r->coupling.margin) + r->coupling.margin;
	r->next = NEW(double, r->domain.total + STENCIL_OVERSHOOT);
	r->dt_ms = 2 / r->coupling.fastest_per_ms;
}

static void diffuse(struct rig *r, int steps)
{
	const struct cpu_pass *pass = ISA_PICK(double_pass);

	while (steps-- > 0) {
		pass->diffuse(&r->coupling.stencil, r->dt_ms, &(struct tile){ .count = r->domain.owned }, r->v,
			      r->next);
		memcpy(r->v, r->next, r->domain.owned * sizeof *r->v);
	}
}

/* The integral of V^power (x_a - centre)(x_b - centre), where an axis of -1 leaves its factor out. */
static double moment(const struct rig *r, int power, int a, int b, double centre_mm)
{
	const struct geometry *g = &r->body.geometry;
	double sum = 0, h = g->grid.spacing[0];

	FOR_STRETCHES(s, &r->domain)
	for (int i = 0; i < s->count; i++) {
		const int at[3] = { s->x + i, s->y, s->z };
		double term = pow(r->v[s->local + i], power);

		for (int k = 0; k < 3; k++)
			term *= geometry_share(g, k, at[k]);
		sum += term * (a < 0 ? 1 : at[a] * h - centre_mm) * (b < 0 ? 1 : at[b] * h - centre_mm);
	}
	return sum;
}

static void check_invariants(struct rig *r, const char *fibres)
{
	int64_t changed = 0;

	rig_open(r, fibres);
	for (int64_t i = 0; i < r->domain.owned; i++)
		r->v[i] = -85.23;
	diffuse(r, 3);
	for (int64_t i = 0; i < r->domain.owned; i++) {
		changed += r->v[i] != -85.23;
		r->v[i] = (double)(i * 7919 % 1009);
	}
	CHECK(changed == 0);

	double total = moment(r, 1, -1, -1, 0), energy = moment(r, 2, -1, -1, 0);
	for (int round = 0; round < 4; round++) {
		diffuse(r, 50);
		CHECK_NEAR(moment(r, 1, -1, -1, 0) / total, 1, 1e-12);
		CHECK(moment(r, 2, -1, -1, 0) < energy);
		energy = moment(r, 2, -1, -1, 0);
	}
}

/* Far from the walls, the covariance of a point source grows by 2 D t. */
static void check_covariance(void)
{
	const double fibre[3] = { 2.0 / 7, -3.0 / 7, 6.0 / 7 };
	struct rig r = { 0 };

	geometry_box(&r.body.geometry, (double[]){ 10, 10, 10 }, 0.5, &e);
	struct field f = field_make(&r.body.geometry.grid, "fibre", "", NEW(float, 3 * r.body.geometry.nodes));
	f.components = 3;
	for (int64_t i = 0; i < 3 * r.body.geometry.nodes; i++)
		((float *)f.data)[i] = (float)(7 * fibre[i % 3]);
	CHECK(field_save("fibres.nrrd", &f, 1, &e) == 0);
	rig_open(&r, "fibres.nrrd");
	r.v[domain_node(&r.domain, 10, 10, 10)] = 1;
	diffuse(&r, 8);
	for (int a = 0; a < 3; a++)
		for (int b = a; b < 3; b++)
			CHECK_NEAR(moment(&r, 1, a, b, 5) / (2 * 8 * r.dt_ms),
				   0.01 * (a == b) + 0.19 * fibre[a] * fibre[b], 1e-7);
}

/* On the +y side of a ventricle, the way round is -x and the way up is z. */
static void check_helix(void)
{
	struct rig r = { 0 };
	uint64_t fingerprint = 0;

	geometry_ventricle(&r.body.geometry, (double[]){ 10, 15, 4 }, 0.25, omit, &e);
	rig_open(&r, NULL);
	const struct tensor *t = tensors_make(&r.body, &r.domain, "60,-60", &fingerprint, &e);
	for (int y = 66; y <= 78; y += 6) {
		const struct tensor *at = &t[domain_node(&r.domain, 40, y, 58)];

		CHECK_NEAR(atan2(-2 * at->skew[1], at->along[0] - at->along[2]) * 90 / M_PI, 60 - 120 * (y - 64) / 16.0,
			   6);
	}
}

int main(void)
{
	const char *fibres[] = { NULL, "60,-60" };

	for (size_t i = 0; i < COUNT_OF(fibres); i++) {
		struct rig slab = { 0 }, ventricle = { 0 };

		geometry_box(&slab.body.geometry, (double[]){ 9, 4, 3 }, 0.5, &e);
		check_invariants(&slab, fibres[i]);
		geometry_ventricle(&ventricle.body.geometry, (double[]){ 5, 7, 2 }, 0.5, omit, &e);
		check_invariants(&ventricle, fibres[i]);
	}
	check_covariance();
	check_helix();
	return tap_finish();
}
