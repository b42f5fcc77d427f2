/* probe FILE N X,Y,Z: the first component of a file's Nth field, interpolated at a point. */
#include <stdlib.h>

#include "base/cli.h"
#include "base/text.h"
#include "io/nrrd.h"
#include "shape/level.h"

int main(int argc, char **argv)
{
	struct error e;
	struct field field;
	struct vec at;
	int64_t wanted;

	if (argc != 4 || !parse_integer(argv[2], &wanted) || wanted < 1 || parse_reals(argv[3], ',', at.at, 3) != 3)
		cli_usage("probe FILE N X,Y,Z");
	struct nrrd *file = nrrd_open(argv[1], &e);
	for (int64_t i = 0; i < wanted; i++)
		if (!file || nrrd_next(file, &field, &e) <= 0)
			cli_fail("%s has no such field", argv[1]);
	struct level l = { field.grid, NEW(float, grid_nodes(&field.grid) * field.components) };
	if (nrrd_read(file, l.values, grid_nodes(&field.grid) * field.components, &e) < 0)
		cli_die(&e);
	for (size_t node = 0; node < grid_nodes(&field.grid); node++)
		l.values[node] = isnan(l.values[node * field.components]) ? 0 : l.values[node * field.components];
	printf("%.6g\n", level_at(&l, level_from_space(&l, at)));
	free(l.values);
	nrrd_close(file);
	return 0;
}
