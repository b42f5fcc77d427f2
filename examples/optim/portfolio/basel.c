/*
 * basel RATES TODAY STRESS_END CURRENCIES [WEIGHT...]: a currency portfolio's yearly loss (minus its mean return) and
 * its capital requirement under Basel 2.5, both as shares of its value, with EWMA volatility.
 *
 * RATES has a header, then a date (YYYY-MM-DD) and the units of each currency per unit of the home currency on
 * each line, oldest or newest first.  CURRENCIES, such as USD,JPY, are those held.  TODAY ends the history, of
 * which up to 1000 days count; STRESS_END ends a year of stress.
 */
#include "../evaluator.h"

enum { HISTORY_DAYS = 1000, YEAR_DAYS = 250, AVERAGED_DAYS = 60, MOST_DAYS = 20000, MOST_ASSETS = 64 };
#define NORMAL_99 2.326348
#define DECAY 0.94

static struct day {
	char date[16];
	double price[MOST_ASSETS];
} days[MOST_DAYS];
static int day_count, asset_count, today, stress_end;

static int by_date(const void *a, const void *b)
{
	return strcmp(((const struct day *)a)->date, ((const struct day *)b)->date);
}

static int find_column(char **header, int width, const char *currency)
{
	for (int column = 1; column < width; column++)
		if (strcasecmp(header[column], currency) == 0)
			return column;
	fail(currency, "no such column");
}

static void read_rates(const char *path, char *currencies)
{
	FILE *file = open_data(path);
	char *fields[MOST_VALUES];
	int width = read_fields(file, "#", fields), column[MOST_ASSETS];

	for (char *name = strtok(currencies, ","); name && asset_count < MOST_ASSETS; name = strtok(NULL, ","))
		column[asset_count++] = find_column(fields, width, name);
	for (int count; (count = read_fields(file, "#", fields)) > 0; day_count++) {
		if (count != width || day_count == MOST_DAYS)
			fail(path, "wanted a field for each column of the header, on each of up to 20000 lines");
		snprintf(days[day_count].date, sizeof days->date, "%s", fields[0]);
		for (int i = 0; i < asset_count; i++)
			days[day_count].price[i] =
				strcmp(fields[column[i]], "N/A") == 0 ? NAN : 1 / number(fields[column[i]]);
	}
	fclose(file);
	qsort(days, day_count, sizeof *days, by_date);
}

static int day_with_a_year_behind(const char *date)
{
	for (int day = YEAR_DAYS; day < day_count; day++)
		if (strcmp(days[day].date, date) == 0)
			return day;
	fail(date, "not a day of the rates with 250 days before it");
}

/* The daily returns up to day `end` of the holdings that have these weights on that day. */
static void past_returns(const double *weight, int n, int end, int count, double *returns)
{
	double before = 0;

	for (int k = 0; k <= count; k++) {
		double value = 0;

		for (int i = 0; i < n; i++)
			value += weight[i] * days[end - count + k].price[i] / days[end].price[i];
		if (k > 0)
			returns[k - 1] = value / before - 1;
		before = value;
	}
}

struct risk {
	double latest, average; /* ten-day 99% value at risk */
	int exceptions;         /* days of the last year that lost more than their one-day value at risk */
};

static struct risk value_at_risk(const double *returns, int count)
{
	struct risk risk = { 0 };
	double variance = 0;

	for (int t = 0; t < count; t++)
		variance += returns[t] * returns[t] / count;
	for (int t = 0; t < count; t++) {
		risk.exceptions += t >= count - YEAR_DAYS && returns[t] < -NORMAL_99 * sqrt(variance);
		variance = DECAY * variance + (1 - DECAY) * returns[t] * returns[t];
		risk.latest = NORMAL_99 * sqrt(10 * variance);
		risk.average += t >= count - AVERAGED_DAYS ? risk.latest / AVERAGED_DAYS : 0;
	}
	return risk;
}

/* Basel Committee on Banking Supervision 2009: exceptions raise the multiplier from 3 to 4. */
static double capital(struct risk risk, int exceptions)
{
	static const double penalty[] = { 0, 0, 0, 0, 0, 0.40, 0.50, 0.65, 0.75, 0.85, 1 };

	return fmax(risk.latest, (3 + penalty[exceptions < 10 ? exceptions : 10]) * risk.average);
}

static int evaluate(const double *x, int n, double *f)
{
	double weight[MOST_ASSETS], returns[HISTORY_DAYS], sum = 0;
	int count = today < HISTORY_DAYS ? today : HISTORY_DAYS;

	if (n != asset_count)
		fail("basel", "wanted a weight for each currency, of up to 64");
	for (int i = 0; i < n; i++)
		sum += x[i];
	for (int i = 0; i < n; i++)
		weight[i] = sum > 0 ? x[i] / sum : 1.0 / n;
	past_returns(weight, n, today, count, returns);
	f[0] = 0;
	for (int t = 0; t < count; t++)
		f[0] -= 252 * returns[t] / count;
	struct risk present = value_at_risk(returns, count);

	past_returns(weight, n, stress_end, YEAR_DAYS, returns + count - YEAR_DAYS);
	f[1] = capital(present, present.exceptions) + capital(value_at_risk(returns, count), present.exceptions);
	if (!isfinite(f[0] + f[1]))
		fail("basel", "a currency has no rate on some of the days");
	return 2;
}

int main(int argc, char **argv)
{
	if (argc < 5)
		fail("usage", "basel RATES TODAY STRESS_END CURRENCIES [WEIGHT...]");
	read_rates(argv[1], argv[4]);
	today = day_with_a_year_behind(argv[2]);
	stress_end = day_with_a_year_behind(argv[3]);
	return serve(evaluate, argv + 5, argc - 5);
}
