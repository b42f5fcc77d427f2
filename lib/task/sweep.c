#include "task/sweep.h"
#include "base/alloc.h"
#include "base/text.h"
#include "math/random.h"
#include "task/decimal.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FACTOR_STEPS = 1000000, SHUFFLE_ROUNDS = 6 };

/* Either count steps from a first value, or a list. */
struct axis {
	uint64_t count, stride;
	struct decimal first;
	int64_t step; /* in the units of first */
	ARRAY(char *) listed;
};

struct sweep {
	size_t axis_count;
	struct axis *axes;
	char **names;
	uint64_t point_count, seed;
	bool sampled;
};

static int parse_steps(struct axis *axis, struct decimal from, struct decimal to, struct decimal step, struct error *e)
{
	struct decimal bounds[] = { from, to, step };

	if (!step.digits)
		return error_set(e, "the step is 0");
	if (!decimals_align(bounds, COUNT_OF(bounds)))
		return error_set(e, "the values would need more than %d digits", DECIMAL_DIGITS);

	int64_t span = bounds[1].digits - bounds[0].digits;

	if (span && (span < 0) != (step.digits < 0))
		return error_set(e, "the step leads away from the last value");
	axis->first = bounds[0];
	axis->step = bounds[2].digits;
	axis->count = span / axis->step + 1;
	return 0;
}

static int parse_factor(struct axis *axis, struct decimal from, struct decimal to, struct decimal factor,
			struct error *e)
{
	int direction = factor.digits > 0 ? decimal_compare_sizes(factor, (struct decimal){ 1, 0 }) : 0;
	char text[SWEEP_TEXT_SIZE];

	if (!direction)
		return error_set(e, "the factor must be above 0, and not 1");
	if (!from.digits || !to.digits || (from.digits < 0) != (to.digits < 0))
		return error_set(e, "a factor cannot lead from, to or through 0");
	for (struct decimal at = from; decimal_compare_sizes(at, to) != direction; at = decimal_times(at, factor)) {
		if (axis->listed.count == MOST_FACTOR_STEPS)
			return error_set(e, "more than %d steps by a factor", MOST_FACTOR_STEPS);
		PUSH(&axis->listed, alloc_text(decimal_format(at, text)));
	}
	axis->count = axis->listed.count;
	return axis->count ? 0 : error_set(e, "the factor leads away from the last value");
}

static int parse_range(struct axis *axis, char *text, struct error *e)
{
	char *from_text = strsep(&text, ":"), *to_text = strsep(&text, ":");
	struct decimal from, to, step;

	if (!text)
		return error_set(e, "a range needs a step, as in FROM:TO:STEP");
	text = text_trim(text);

	bool by_factor = tolower((unsigned char)*text) == 'x';

	if (!decimal_parse(text_trim(from_text), &from) || !decimal_parse(text_trim(to_text), &to) ||
	    !decimal_parse(text + by_factor, &step))
		return error_set(e, "a range is three numbers of up to %d digits, FROM:TO:STEP or FROM:TO:xFACTOR",
				 DECIMAL_DIGITS);
	return by_factor ? parse_factor(axis, from, to, step, e) : parse_steps(axis, from, to, step, e);
}

static int parse_values(struct axis *axis, char *text, struct error *e)
{
	const char *colon = strchr(text, ':');
	bool starts_as_range = colon && text + strspn(text, "0123456789+-.,eE ") == colon;

	if (!*text)
		return error_set(e, "no values");
	if (starts_as_range && !strchr(text, ','))
		return parse_range(axis, text, e);
	if (starts_as_range && !text[strspn(text, "0123456789+-.,eE :x")])
		return error_set(e, "give either a list or one range, with a point as its decimal mark");
	while (text)
		PUSH(&axis->listed, alloc_text(text_trim(strsep(&text, ","))));
	axis->count = axis->listed.count;
	return 0;
}

static int parse_axis(struct sweep *sweep, size_t i, const char *given, struct error *e)
{
	char *values = sweep->names[i] = alloc_text(given);
	const char *name = strsep(&values, "=");

	if (!values || !(isalpha((unsigned char)*name) || *name == '_' || *name & 0x80) || strpbrk(name, "{}/ \t\n"))
		return error_set(e, "an axis starts with a name and =");
	for (size_t earlier = 0; earlier < i; earlier++)
		if (!strcmp(sweep->names[earlier], name))
			return error_set(e, "there is already an axis %s", name);
	return parse_values(&sweep->axes[i], values, e);
}

static int count_points(struct sweep *sweep, struct error *e)
{
	int64_t count = 1;

	for (size_t i = sweep->axis_count; i-- > 0;) {
		sweep->axes[i].stride = count;
		if (__builtin_mul_overflow(count, sweep->axes[i].count, &count))
			return error_set(e, "the sweep has more than 2^63 points; --sample draws some of them");
	}
	sweep->point_count = count;
	return 0;
}

struct sweep *sweep_parse(const char *const *axes, size_t axis_count, uint64_t samples, uint64_t seed, struct error *e)
{
	struct sweep *sweep = NEW(struct sweep, 1);
	int status = 0;

	*sweep = (struct sweep){ axis_count, NEW(struct axis, axis_count), NEW(char *, axis_count), samples, seed,
				 samples > 0 };
	for (size_t i = 0; i < axis_count && !status; i++)
		if (parse_axis(sweep, i, axes[i], e))
			status = error_prefix(e, "--sweep %s", axes[i]);
	if (status || (!samples && count_points(sweep, e))) {
		sweep_free(sweep);
		return NULL;
	}
	return sweep;
}

void sweep_free(struct sweep *sweep)
{
	if (!sweep)
		return;
	for (size_t i = 0; i < sweep->axis_count; i++) {
		for (size_t j = 0; j < sweep->axes[i].listed.count; j++)
			free(sweep->axes[i].listed.items[j]);
		free(sweep->axes[i].listed.items);
		free(sweep->names[i]);
	}
	free(sweep->names);
	free(sweep->axes);
	free(sweep);
}

uint64_t sweep_point_count(const struct sweep *sweep)
{
	return sweep->point_count;
}

size_t sweep_axis_count(const struct sweep *sweep)
{
	return sweep->axis_count;
}

const char *const *sweep_names(const struct sweep *sweep)
{
	return (const char *const *)sweep->names;
}

uint64_t sweep_axis_size(const struct sweep *sweep, size_t axis)
{
	return sweep->axes[axis].count;
}

static uint64_t keyed_bits(uint64_t key, uint64_t item)
{
	struct random stream = random_stream(key, item);

	return random_bits(&stream);
}

/* A permutation of 0 to count - 1 that needs no memory: a Feistel network, walked until it lands in range. */
static uint64_t shuffled(uint64_t i, uint64_t count, uint64_t key)
{
	int half_bits = (65 - __builtin_clzll(count)) / 2;
	uint64_t mask = (UINT64_C(1) << half_bits) - 1;

	do {
		for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++) {
			uint64_t low = i & mask;

			i = low << half_bits | ((i >> half_bits ^ keyed_bits(key, low << 8 | round)) & mask);
		}
	} while (i >= count);
	return i;
}

uint64_t sweep_position(const struct sweep *sweep, uint64_t point, size_t axis)
{
	uint64_t count = sweep->axes[axis].count;

	if (!sweep->sampled)
		return point / sweep->axes[axis].stride % count;

	/* McKay, Beckman and Conover 1979: each point has a stratum of the axis to itself, and lies anywhere in it. */
	uint64_t key = keyed_bits(sweep->seed, axis);
	uint64_t stratum = shuffled(point, sweep->point_count, key);
	struct random within = random_stream(~key, point);

	return ((unsigned __int128)stratum * count + random_below(&within, count)) / sweep->point_count;
}

const char *sweep_value(const struct sweep *sweep, size_t axis, uint64_t position, char text[SWEEP_TEXT_SIZE])
{
	const struct axis *along = &sweep->axes[axis];
	struct decimal value = along->first;

	if (along->listed.count)
		return along->listed.items[position];
	value.digits += (int64_t)position * along->step;
	return decimal_format(value, text);
}
