#include "ledger/account.h"
#include "io/output.h"
#include "io/svg.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWN_LANES = 128, MOST_BARS = 40000, WIDTH = 1000, MARGIN = 70 };

const char *const use_names[USE_COUNT] = { "own work", "stolen work", "communication", "idle" };
static const uint32_t colours[USE_COUNT] = { 0x4477aa, 0xee9933, 0xaa3377, 0xeeeeee };

void account_start(struct account *account, int lane_count, bool drawn)
{
	*account = (struct account){ .lane_count = lane_count, .free_from_s = NEW(double, lane_count) };
	account->drawn_every = drawn ? (lane_count + MOST_DRAWN_LANES - 1) / MOST_DRAWN_LANES : 0;
}

static int by_lane_and_time(const void *a, const void *b)
{
	const struct bar *left = a, *right = b;

	if (left->lane != right->lane)
		return left->lane - right->lane;
	return (left->from_s > right->from_s) - (left->from_s < right->from_s);
}

/* Join short bars with their neighbours, under the use of the longer. */
static void coarsen(struct account *account)
{
	struct bar *bars = account->bars.items;
	size_t last = 0;

	account->resolution_s = fmax(2 * account->resolution_s, account->end_s / (4 * WIDTH));
	qsort(bars, account->bars.count, sizeof *bars, by_lane_and_time);
	for (size_t i = 1; i < account->bars.count; i++) {
		if (bars[i].lane != bars[last].lane || bars[i].to_s - bars[last].from_s > account->resolution_s) {
			bars[++last] = bars[i];
			continue;
		}
		if (bars[i].to_s - bars[i].from_s > bars[last].to_s - bars[last].from_s)
			bars[last].use = bars[i].use;
		bars[last].to_s = bars[i].to_s;
	}
	account->bars.count = last + 1;
}

static void spend(struct account *account, int lane, enum use_of_time use, double from_s, double to_s)
{
	account->spent_s[use] += to_s - from_s;
	if (!account->drawn_every || lane % account->drawn_every)
		return;
	PUSH(&account->bars, (struct bar){ lane, use, from_s, to_s });
	if (account->bars.count > MOST_BARS)
		while (account->bars.count > MOST_BARS / 2 && account->end_s > 0)
			coarsen(account);
}

void account_add(struct account *account, int lane, bool stolen, double start_s, double seconds)
{
	start_s = fmax(start_s, 0);
	account->end_s = fmax(account->end_s, start_s + seconds);
	if (stolen && start_s > account->free_from_s[lane])
		spend(account, lane, COMMUNICATION, account->free_from_s[lane], start_s);
	spend(account, lane, stolen ? STOLEN_WORK : OWN_WORK, start_s, start_s + seconds);
	account->free_from_s[lane] = start_s + seconds;
	account->task_count++;
	account->stolen_count += stolen;
}

double account_share(const struct account *account, enum use_of_time use)
{
	const double *spent_s = account->spent_s;
	double all_s = account->lane_count * account->end_s;
	double idle_s = fmax(0, all_s - spent_s[OWN_WORK] - spent_s[STOLEN_WORK] - spent_s[COMMUNICATION]);

	return all_s > 0 ? (use == IDLE ? idle_s : spent_s[use]) / all_s : 0;
}

void account_print(const struct account *account)
{
	fprintf(stderr, "stealrun: %llu tasks, %llu of them stolen, on %d slots in %.3f s\n",
		(unsigned long long)account->task_count, (unsigned long long)account->stolen_count, account->lane_count,
		account->end_s);
	for (int use = 0; use < USE_COUNT; use++)
		fprintf(stderr, "stealrun: %-14s %9.3f s  %.1f%% of a slot's time\n", use_names[use],
			account_share(account, use) * account->end_s, 100 * account_share(account, use));
}

static void draw_legend(const struct account *account, FILE *file)
{
	for (int use = 0; use < USE_COUNT; use++) {
		double left = MARGIN + use * WIDTH / 5.0;
		char *label = alloc_printf("%s %.1f%%", use_names[use], 100 * account_share(account, use));

		svg_rect(file, left, 42, 14, 14, SVG_FILL(colours[use]));
		svg_text(file, left + 20, 54, 13, SVG_START, label);
		free(label);
	}
}

static void draw_bar(const struct account *account, const struct svg_plot *plot, const struct bar *bar, FILE *file)
{
	double left = svg_plot_x(plot, bar->from_s), width = svg_plot_x(plot, bar->to_s) - left;
	double top = svg_plot_y(plot, bar->lane);
	double height = svg_plot_y(plot, fmin(bar->lane + account->drawn_every, account->lane_count)) - top;

	/* A sliver of background tells one task from the next. */
	svg_rect(file, left, top, width > 3 ? width - 0.6 : width, height > 4 ? height - 1 : height,
		 SVG_FILL(colours[bar->use]));
}

int account_draw(const struct account *account, const char *title, const char *path, struct error *e)
{
	struct output *output = output_open(path, OUTPUT_TEXT, e);
	double height = fmax(120, fmin(640, 24.0 * account->lane_count));
	struct svg_plot plot = { MARGIN,
				 MARGIN,
				 WIDTH,
				 height,
				 { 0, fmax(account->end_s, 1e-3), "time (s)", false },
				 { account->lane_count, 0, "slot, over all ranks", false } };

	if (!output)
		return -1;
	svg_begin(output->file, WIDTH + 1.5 * MARGIN, height + 2 * MARGIN, title);
	svg_text(output->file, MARGIN, 28, 16, SVG_START, title);
	draw_legend(account, output->file);
	svg_rect(output->file, plot.left, plot.top, plot.width, plot.height, SVG_FILL(colours[IDLE]));
	svg_axes(output->file, &plot);
	for (size_t i = 0; i < account->bars.count; i++)
		draw_bar(account, &plot, &account->bars.items[i], output->file);
	svg_end(output->file);
	return output_commit(output, e);
}

void account_free(struct account *account)
{
	free(account->free_from_s);
	free(account->bars.items);
}
