/*
 * hymod WEATHER [CMAX BEXP ALPHA KS KQ]: a rainfall-runoff model (Boyle 2001) of a 1.783 km2 catchment.  Prints the
 * root mean square errors of its discharge and of the logarithm of that, over the days that were measured.
 */
#include "../../../examples/optim/evaluator.h"

#define LITRES_A_SECOND_PER_MM_A_DAY (1783000.0 / 86400)
enum { MOST_DAYS = 10000 };

static struct weather {
	double rain_mm, evaporation_mm, discharge_l_s;
} weather[MOST_DAYS];
static int weather_days;

static double drain(double *store, double inflow, double rate)
{
	double outflow = rate * (*store + inflow);

	*store += inflow - outflow;
	return outflow;
}

static int evaluate(const double *x, int n, double *f)
{
	if (n != 5)
		fail("hymod", "wanted five values");
	double cmax = x[0], b = x[1] + 1, full = cmax / b, soil = 0, slow = 0, quick[3] = { 0 };
	double squares = 0, log_squares = 0, measured = 0;

	for (const struct weather *day = weather; day < weather + weather_days; day++) {
		double level = cmax * (1 - pow(fmax(1 - soil / full, 0), 1 / b));
		double wetted = full * (1 - pow(1 - fmin((level + day->rain_mm) / cmax, 1), b));
		double excess = fmax(day->rain_mm - (wetted - soil), 0), flow = x[2] * excess;

		soil = fmax(wetted - day->evaporation_mm * wetted / full, 0);
		for (int tank = 0; tank < 3; tank++)
			flow = drain(&quick[tank], flow, x[4]);
		flow = (flow + drain(&slow, (1 - x[2]) * excess, x[3])) * LITRES_A_SECOND_PER_MM_A_DAY;
		if (isnan(day->discharge_l_s))
			continue;
		squares += pow(flow - day->discharge_l_s, 2);
		log_squares += pow(log((flow + 0.1) / (day->discharge_l_s + 0.1)), 2);
		measured++;
	}
	f[0] = sqrt(squares / measured);
	f[1] = sqrt(log_squares / measured);
	return 2;
}

int main(int argc, char **argv)
{
	char *fields[MOST_VALUES];

	if (argc < 2)
		fail("usage", "hymod WEATHER [CMAX BEXP ALPHA KS KQ]");
	FILE *file = open_data(argv[1]);

	read_fields(file, "#", fields);
	while (weather_days < MOST_DAYS && read_fields(file, "#", fields) == 4)
		weather[weather_days++] = (struct weather){ number(fields[1]), number(fields[2]), number(fields[3]) };
	fclose(file);
	return serve(evaluate, argv + 2, argc - 2);
}
