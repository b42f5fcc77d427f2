#include "algebra/system.h"
#include <stdlib.h>

struct program program_new(const struct system *s, const int *roots, int count)
{
	struct program program = { .roots = alloc_copy(roots, count, sizeof *roots), .root_count = count };

	expr_extract(&program.graph, &s->graph, program.roots, count);
	program.values = NEW(double, program.graph.nodes.count);
	return program;
}

void program_run(const struct program *program, const double *inputs, double *results)
{
	expr_evaluate(&program->graph, inputs, program->values);
	for (int i = 0; i < program->root_count; i++)
		results[i] = program->values[program->roots[i]];
}

void program_free(struct program *program)
{
	expr_free(&program->graph);
	free(program->roots);
	free(program->values);
}

double default_value(const struct system *s, int node)
{
	struct program program = program_new(s, &node, 1);
	double value;

	program_run(&program, s->defaults, &value);
	program_free(&program);
	return value;
}
