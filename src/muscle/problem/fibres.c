#include "problem/fibres.h"
#include "base/map.h"
#include "base/text.h"
#include "fem/element.h"
#include "fem/sparse.h"
#include "given/spec.h"
#include "io/table.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

enum { AT_ORIGIN = -1, AT_INSERTION = 0 };

static int check_direction(const double v[3], const struct mesh *mesh, struct error *e)
{
	if (mesh->dimension == 2 && v[2] != 0)
		return error_set(e, "the fibres of a plane mesh must have z = 0");
	return v[0] != 0 || v[1] != 0 || v[2] != 0 ? 0 : error_set(e, "0,0,0 is no direction");
}

static int read_row(struct fibres *fibres, struct table *table, const struct map *ids, const struct mesh *mesh,
		    struct error *e)
{
	struct error why;
	int64_t id;

	if (table_integer(table, 0, &id, e))
		return -1;
	ptrdiff_t element = map_find(ids, &id, sizeof id);

	if (element < 0)
		return table_fail(table, e, "the body has no element %lld", (long long)id);
	double *v = fibres->of_element[element];

	if (!check_direction(v, mesh, &why))
		return table_fail(table, e, "element %lld is given twice", (long long)id);
	for (int i = 0; i < 3; i++)
		if (table_real(table, 1 + i, v + i, e))
			return -1;
	return check_direction(v, mesh, &why) ? table_fail(table, e, "%s", why.text) : 0;
}

static int read_table(struct fibres *fibres, const char *path, const struct mesh *mesh, struct error *e)
{
	const struct column columns[] = {
		{ .name = "element" }, { .name = "x" }, { .name = "y" }, { "z", NULL, mesh->dimension == 2 }, { 0 }
	};
	struct table *table = table_open(path, columns, e);
	struct map ids = { 0 };
	int status;

	if (!table)
		return -1;
	for (size_t i = 0; i < mesh->element_count; i++)
		map_add(&ids, mesh->element_ids + i, sizeof(int64_t));
	fibres->of_element = alloc(mesh->element_count, sizeof *fibres->of_element);
	while ((status = table_next(table, e)) > 0 && !(status = read_row(fibres, table, &ids, mesh, e)))
		;
	map_free(&ids);
	table_close(table);
	return status;
}

static double *conduction_matrices(const struct mesh *mesh)
{
	size_t entries = packed_index(mesh->nodes_per_element, 0);
	double *matrices = NEW(double, mesh->element_count *entries);

	for (size_t element = 0; element < mesh->element_count; element++) {
		for (int q = 0; q < mesh->points_per_element; q++) {
			struct integration_point p = mesh_point(mesh, element, q);

			for (int a = 0; a < mesh->nodes_per_element; a++)
				for (int b = 0; b <= a; b++)
					for (int i = 0; i < 3; i++)
						matrices[element * entries + packed_index(a, b)] +=
							fabs(p.volume) * p.gradient[a][i] * p.gradient[b][i];
		}
	}
	return matrices;
}

/* A unit flow enters through the insertion, all at one potential, and leaves through the origin, at 0. */
static int solve_flow(double *potential, const int32_t *equation_of, size_t size, const struct mesh *mesh,
		      struct error *e)
{
	size_t corners = mesh->element_count * mesh->nodes_per_element;
	int32_t *equations = NEW(int32_t, corners);

	for (size_t i = 0; i < corners; i++)
		equations[i] = equation_of[mesh->element_nodes[i]];
	struct sparse *matrix = sparse_create(size, equations, mesh->element_count, mesh->nodes_per_element, e);

	free(equations);
	if (!matrix)
		return -1;
	double *matrices = conduction_matrices(mesh), *x = NEW(double, size);

	sparse_assemble(matrix, matrices);
	int status = sparse_factor(matrix, e);

	if (!status || (status > 0 && sparse_nearly_singular(matrix)))
		status = error_set(e, "a part of the mesh is not joined to the origin");
	if (status > 0) {
		x[AT_INSERTION] = 1;
		sparse_solve(matrix, x, x);
	}
	for (size_t node = 0; node < mesh->node_count; node++)
		potential[node] = equation_of[node] == AT_ORIGIN ? 0 : x[equation_of[node]];
	free(matrices);
	free(x);
	sparse_free(matrix);
	return status < 0 ? -1 : 0;
}

static int solve_laplace(struct fibres *fibres, const struct mesh *mesh, struct error *e)
{
	const struct group *origin = fibres->ends[0], *insertion = fibres->ends[1];
	int32_t *equation_of = NEW(int32_t, mesh->node_count), size = 1;
	bool apart = origin->nodes.count && insertion->nodes.count;

	for (size_t node = 0; node < mesh->node_count; node++)
		equation_of[node] = 1;
	for (size_t i = 0; i < origin->nodes.count; i++)
		equation_of[origin->nodes.items[i]] = AT_ORIGIN;
	for (size_t i = 0; i < insertion->nodes.count; i++) {
		apart &= equation_of[insertion->nodes.items[i]] != AT_ORIGIN;
		equation_of[insertion->nodes.items[i]] = AT_INSERTION;
	}
	for (size_t node = 0; node < mesh->node_count; node++)
		equation_of[node] = equation_of[node] > 0 ? size++ : equation_of[node];
	int status = apart ? solve_flow(fibres->potential, equation_of, size, mesh, e)
			   : error_set(e, "the two groups must have nodes, and none in common");

	free(equation_of);
	return status;
}

static int read_laplace(struct fibres *fibres, const char *text, const struct mesh *mesh, struct error *e)
{
	struct spec spec = spec_split(text);
	int status = spec.items.count == 2 ? 0 : error_set(e, "give laplace:ORIGIN,INSERTION");

	for (int end = 0; end < 2 && !status; end++)
		status = (fibres->ends[end] = mesh_group(mesh, spec.items.items[end].key, e)) ? 0 : -1;
	spec_free(&spec);
	fibres->potential = NEW(double, mesh->node_count);
	if (status || ranks_agree(rank_self() ? 0 : solve_laplace(fibres, mesh, e), e))
		return -1;
	ranks_broadcast(fibres->potential, mesh->node_count * sizeof(double), 0);
	return 0;
}

int fibres_read(struct fibres *fibres, const char *text, const struct mesh *mesh, struct error *e)
{
	*fibres = (struct fibres){ 0 };
	if (text_starts(text, "laplace:") || !strcmp(text, "laplace"))
		return read_laplace(fibres, text, mesh, e);
	if (parse_reals(text, ',', fibres->constant, 3) >= 2)
		return check_direction(fibres->constant, mesh, e);
	return read_table(fibres, text, mesh, e);
}

bool fibres_at(const struct fibres *fibres, const struct mesh *mesh, size_t element,
	       const struct integration_point *point, double direction[3])
{
	const int32_t *nodes = mesh_nodes_of(mesh, element);

	memcpy(direction, fibres->of_element ? fibres->of_element[element] : fibres->constant, 3 * sizeof(double));
	for (int a = 1; fibres->potential && a < mesh->nodes_per_element; a++)
		for (int i = 0; i < 3; i++)
			direction[i] +=
				(fibres->potential[nodes[a]] - fibres->potential[nodes[0]]) * point->gradient[a][i];
	double length = hypot(hypot(direction[0], direction[1]), direction[2]);

	for (int i = 0; i < 3 && length > 0; i++)
		direction[i] /= length;
	return length > 0;
}
