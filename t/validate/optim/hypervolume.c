/*
 * hypervolume IDEAL... NADIR...: of the points on stdin, each a line of two or three objectives.  They are scaled to
 * go from 0 at the ideal to 1 at the nadir, and the reference point is 1.1 in each.
 */
#include "../../../examples/optim/evaluator.h"

#define REFERENCE 1.1
enum { MOST_POINTS = 100000 };

static double points[MOST_POINTS][3], levels[MOST_POINTS + 1];
static int count;

static int by_first(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double area_at(double level)
{
	double area = 0, lowest = REFERENCE;

	for (int k = 0; k < count; k++)
		if (points[k][2] <= level && points[k][1] < lowest) {
			area += (REFERENCE - points[k][0]) * (lowest - points[k][1]);
			lowest = points[k][1];
		}
	return area;
}

int main(int argc, char **argv)
{
	char *fields[MOST_VALUES];
	int objectives = (argc - 1) / 2;
	double volume = 0;

	if (argc != 5 && argc != 7)
		fail("usage", "hypervolume IDEAL... NADIR...");
	for (; count < MOST_POINTS && read_fields(stdin, "", fields) == objectives; count++) {
		for (int j = 0; j < objectives; j++) {
			double ideal = number(argv[1 + j]), nadir = number(argv[1 + objectives + j]);

			points[count][j] = fmin(REFERENCE, (number(fields[j]) - ideal) / (nadir - ideal));
		}
		levels[count] = points[count][2];
	}
	qsort(points, count, sizeof *points, by_first);
	qsort(levels, count, sizeof *levels, by_first);
	levels[count] = REFERENCE;
	for (int k = 0; k < count && objectives == 3; k++)
		volume += (levels[k + 1] - levels[k]) * area_at(levels[k]);
	printf("%.4f\n", objectives == 3 ? volume : area_at(0));
	return 0;
}
