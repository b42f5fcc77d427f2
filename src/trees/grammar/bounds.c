#include "grammar/bounds.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* Leaves *value alone if the text is empty. */
static bool parse_range_end(const char *text, int64_t *value)
{
	return !*text || (parse_integer(text, value) && *value >= 0);
}

int range_option(void *to, const char *text, struct error *e)
{
	struct range *range = to;
	char *low = alloc_text(text), *high = strchr(low, ':');

	if (high)
		*high++ = 0;
	*range = (struct range){ 0, UNBOUNDED };
	bool good = *text && parse_range_end(low, &range->low) && parse_range_end(high ? high : low, &range->high);

	free(low);
	if (!good || range->low > range->high || range->high > UNBOUNDED)
		return error_set(e, "\"%s\" is neither a number up to %d nor a rising range such as 5:8", text,
				 UNBOUNDED);
	return 0;
}

int orders_parse(const char *text, int most, struct range *orders, struct error *e)
{
	if (range_option(orders, text, e) || orders->low < 1 || orders->high > most)
		return error_set(e, "the order must be N or N1:N2, rising, from 1 to %d; not \"%s\"", most, text);
	return 0;
}

void bounds_put(const struct bounds *bounds, struct buffer *out)
{
	size_t start = out->size;

	if (bounds->max_degree < UNBOUNDED)
		buffer_printf(out, "D%d", (int)bounds->max_degree);
	if (bounds->diameter.low > 0 || bounds->diameter.high < UNBOUNDED)
		buffer_printf(out, "%sZ%d:", out->size > start ? "+" : "", (int)bounds->diameter.low);
	if (bounds->diameter.high < UNBOUNDED)
		buffer_printf(out, "%d", (int)bounds->diameter.high);
	if (bounds->irreducible)
		buffer_puts(out, out->size > start ? "+i" : "i");
	if (out->size == start)
		buffer_puts(out, "none");
}

static bool parse_bound(const char *word, struct bounds *bounds, struct error *e)
{
	if (*word == 'D')
		return parse_range_end(word + 1, &bounds->max_degree) && bounds->max_degree < UNBOUNDED;
	if (*word == 'Z')
		return !range_option(&bounds->diameter, word + 1, e);
	bounds->irreducible |= !strcmp(word, "i");
	return !strcmp(word, "i") || !strcmp(word, "none");
}

int bounds_parse(const char *text, struct bounds *bounds, struct error *e)
{
	char *copy = alloc_text(text), *left = copy;
	bool good = true;

	*bounds = BOUNDS_NONE;
	while (left && good)
		good = parse_bound(strsep(&left, "+"), bounds, e);
	free(copy);
	return good ? 0 : error_set(e, "\"%s\" are no bounds such as D4+Z3:5+i or none", text);
}

bool bounds_equal(const struct bounds *a, const struct bounds *b)
{
	return a->max_degree == b->max_degree && a->diameter.low == b->diameter.low &&
	       a->diameter.high == b->diameter.high && a->irreducible == b->irreducible;
}

bool shard_is_meant(const char *text)
{
	text += *text == '-';
	const char *slash = text + strspn(text, digits);

	return slash > text && *slash == '/' && !slash[1 + strspn(slash + 1, digits)];
}

int shard_parse(const char *text, struct shard *shard, struct error *e)
{
	*shard = (struct shard){ 0 };
	if (shard_is_meant(text) && *text != '-')
		*shard = (struct shard){ strtoull(text, NULL, 10), strtoull(strchr(text, '/') + 1, NULL, 10) };
	if (shard->res >= shard->mod || shard->mod > INT64_MAX)
		return error_set(e, "a shard is res/mod with 0 <= res < mod < 2^63; not \"%s\"", text);
	return 0;
}

uint64_t shard_start(uint64_t total, uint64_t res, uint64_t mod)
{
	return (unsigned __int128)total * res / mod;
}
