/*
 * benchmark NAME [X...]: standard test problems, to try settings on.  Build it with
 *
 *	cc -O2 -o benchmark benchmark.c -lm
 *
 * One objective, x in [-5, 5], shifted and rotated, least value 0:  sphere ellipsoid rosenbrock diffpow rastrigin
 * Two, x in [0, 1]:  zdt1 zdt2 zdt3 zdt6, szdt1 (optimum inside the box), zdt4 (x2 and on in [-5, 5])
 * Three, x in [0, 1]:  dtlz2
 * Two, constrained:  osy (6 variables, 6 constraints), tnk (2 in [0, pi], 2 constraints)
 *
 * With MEAN_SLEEP_S set, each answer takes a log-normal time of that mean and sigma 0.5, as a simulator's might.
 */
#include "evaluator.h"
#include <time.h>

static double square(double x)
{
	return x * x;
}

static const double *shift_and_rotate(const double *x, int n)
{
	static double z[MOST_VALUES], cosine[MOST_VALUES * MOST_VALUES], sine[MOST_VALUES * MOST_VALUES];
	static int angles;

	for (; angles <= n * n && angles < MOST_VALUES * MOST_VALUES; angles++) {
		cosine[angles] = cos(1 + angles);
		sine[angles] = sin(1 + angles);
	}
	for (int i = 0; i < n; i++)
		z[i] = x[i] - 3 * sin(1 + 7 * (i + 1));
	for (int i = 0; i < n; i++)
		for (int j = i + 1; j < n; j++) {
			double c = cosine[(i + 1) * (j + 1)], s = sine[(i + 1) * (j + 1)], first = z[i];

			z[i] = c * first - s * z[j];
			z[j] = s * first + c * z[j];
		}
	return z;
}

/* One term of a sum over the variables; `along` goes from 0 at the first to 1 at the last. */
typedef double term(const double *z, double along);

static double sphere(const double *z, double along)
{
	(void)along;
	return square(*z);
}

static double ellipsoid(const double *z, double along)
{
	return pow(1e6, along) * square(*z);
}

static double rosenbrock(const double *z, double along)
{
	return along < 1 ? 100 * square(square(z[0] + 1) - z[1] - 1) + square(z[0]) : 0;
}

static double diffpow(const double *z, double along)
{
	return pow(fabs(*z), 2 + 4 * along);
}

static double rastrigin(const double *z, double along)
{
	return sphere(z, along) + 10 - 10 * cos(2 * M_PI * *z);
}

static const char *name;
static term *chosen_term;

static int rotated_sum(const double *x, int n, double *f)
{
	const double *z = shift_and_rotate(x, n);
	double sum = 0;

	for (int i = 0; i < n; i++)
		sum += chosen_term(z + i, n > 1 ? (double)i / (n - 1) : 1);
	*f = chosen_term == diffpow ? sqrt(sum) : sum;
	return 1;
}

/* Zitzler, Deb and Thiele 2000. */
static int zdt(const double *x, int n, double *f)
{
	char variant = name[3];
	double sum = 0;

	for (int i = 1; i < n; i++)
		if (name[0] == 's')
			sum += fabs(x[i] - 0.5 - 0.3 * sin(1 + 7 * (i + 1)));
		else
			sum += variant == '4' ? 10 + square(x[i]) - 10 * cos(4 * M_PI * x[i]) : x[i];
	double g = 1 + (variant == '4' ? sum : 9 * pow(sum / (n - 1), variant == '6' ? 0.25 : 1));

	f[0] = variant == '6' ? 1 - exp(-4 * x[0]) * pow(sin(6 * M_PI * x[0]), 6) : x[0];
	double r = f[0] / g;

	f[1] = g * (1 - (variant == '2' || variant == '6' ? r * r : sqrt(r)));
	if (variant == '3')
		f[1] -= f[0] * sin(10 * M_PI * f[0]);
	return 2;
}

/* Deb, Thiele, Laumanns and Zitzler 2002. */
static int dtlz2(const double *x, int n, double *f)
{
	double radius = 1, a = x[0] * M_PI / 2, b = x[1] * M_PI / 2;

	for (int i = 2; i < n; i++)
		radius += square(x[i] - 0.5);
	f[0] = radius * cos(a) * cos(b);
	f[1] = radius * cos(a) * sin(b);
	f[2] = radius * sin(a);
	return 3;
}

/* Osyczka and Kundu 1995. */
static int osy(const double *x, int n, double *f)
{
	f[0] = -(25 * square(x[0] - 2) + square(x[1] - 2) + square(x[2] - 1) + square(x[3] - 4) + square(x[4] - 1));
	f[1] = 0;
	for (int i = 0; i < n; i++)
		f[1] += square(x[i]);
	f[2] = (2 - x[0] - x[1]) / 2;
	f[3] = (x[0] + x[1] - 6) / 6;
	f[4] = (x[1] - x[0] - 2) / 2;
	f[5] = (x[0] - 3 * x[1] - 2) / 2;
	f[6] = (square(x[2] - 3) + x[3] - 4) / 4;
	f[7] = (4 - square(x[4] - 3) - x[5]) / 4;
	return 8;
}

/* Tanaka, Watanabe, Furukawa and Tanino 1995. */
static int tnk(const double *x, int n, double *f)
{
	(void)n;
	f[0] = x[0];
	f[1] = x[1];
	f[2] = 1 + 0.1 * cos(16 * atan2(x[0], x[1])) - square(x[0]) - square(x[1]);
	f[3] = 2 * (square(x[0] - 0.5) + square(x[1] - 0.5)) - 1;
	return 4;
}

static const struct problem_entry {
	const char *name;
	int least_variables;
	model *evaluate;
	term *term;
} problems[] = {
	{ "sphere", 1, rotated_sum, sphere },
	{ "ellipsoid", 1, rotated_sum, ellipsoid },
	{ "rosenbrock", 2, rotated_sum, rosenbrock },
	{ "diffpow", 1, rotated_sum, diffpow },
	{ "rastrigin", 1, rotated_sum, rastrigin },
	{ "zdt1", 2, zdt, NULL },
	{ "zdt2", 2, zdt, NULL },
	{ "zdt3", 2, zdt, NULL },
	{ "zdt4", 2, zdt, NULL },
	{ "zdt6", 2, zdt, NULL },
	{ "szdt1", 2, zdt, NULL },
	{ "dtlz2", 2, dtlz2, NULL },
	{ "osy", 6, osy, NULL },
	{ "tnk", 2, tnk, NULL },
	{ 0 },
}, *chosen;

/* The time follows from the point, so it is the same in every worker. */
static void sleep_like_a_simulator(const double *x, int n, double mean_s)
{
	unsigned long hash = 0;
	unsigned short state[3];

	for (size_t i = 0; i < n * sizeof *x; i++)
		hash = (hash ^ ((const unsigned char *)x)[i]) * 0x9e3779b97f4a7c15 + (hash >> 32);
	memcpy(state, &hash, sizeof state);
	double radius = sqrt(-2 * log(1 - erand48(state))), normal = radius * cos(2 * M_PI * erand48(state));
	double seconds = mean_s * exp(0.5 * normal - 0.125);

	nanosleep(&(struct timespec){ (time_t)seconds, (long)(1e9 * fmod(seconds, 1)) }, NULL);
}

static int evaluate(const double *x, int n, double *f)
{
	const char *mean_sleep_s = getenv("MEAN_SLEEP_S");

	if (n < chosen->least_variables)
		fail(name, "too few values");
	if (mean_sleep_s)
		sleep_like_a_simulator(x, n, number(mean_sleep_s));
	return chosen->evaluate(x, n, f);
}

static void choose(const char *wanted)
{
	for (chosen = problems; chosen->name && strcmp(chosen->name, wanted) != 0;)
		chosen++;
	if (!chosen->name)
		fail(wanted, "no such problem");
	name = chosen->name;
	chosen_term = chosen->term;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		fail("usage", "benchmark NAME [X...]");
	choose(argv[1]);
	return serve(evaluate, argv + 2, argc - 2);
}
