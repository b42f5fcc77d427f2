#include "scan/coverage.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void join_to_next(struct coverage *coverage, size_t i)
{
	struct span *spans = coverage->spans.items;

	if (i + 1 < coverage->spans.count && spans[i].last + 1 == spans[i + 1].first) {
		spans[i].last = spans[i + 1].last;
		memmove(&spans[i + 1], &spans[i + 2], (--coverage->spans.count - i - 1) * sizeof *spans);
	}
}

int coverage_add(struct coverage *coverage, const struct bounds *bounds, struct span span, uint64_t mod,
		 struct error *e)
{
	if (coverage->mod && !bounds_equal(bounds, &coverage->bounds))
		return error_set(e, "this result is for other bounds than the ones before");
	if (coverage->mod && mod != coverage->mod)
		return error_set(e, "this result is of %" PRIu64 " shards, and the ones before of %" PRIu64, mod,
				 coverage->mod);
	coverage->bounds = *bounds;
	coverage->mod = mod;
	RESERVE(&coverage->spans, coverage->spans.count + 1);
	struct span *spans = coverage->spans.items;
	size_t at = coverage->spans.count;

	while (at > 0 && spans[at - 1].first > span.last)
		at--;
	if (at > 0 && spans[at - 1].last >= span.first)
		return error_set(e, "shard %" PRIu64 "/%" PRIu64 " is doubled", MAX(span.first, spans[at - 1].first),
				 mod);
	memmove(&spans[at + 1], &spans[at], (coverage->spans.count++ - at) * sizeof *spans);
	spans[at] = span;
	join_to_next(coverage, at);
	if (at > 0)
		join_to_next(coverage, at - 1);
	return 0;
}

int coverage_add_text(struct coverage *coverage, const struct bounds *bounds, const char *text, uint64_t *first,
		      struct error *e)
{
	const char *slash = strchr(text, '/');
	char *end = NULL;
	uint64_t mod = slash ? strtoull(slash + 1, &end, 10) : 0;

	*first = strtoull(text, NULL, 10);
	for (const char *at = end && !*end ? text : ""; isdigit((unsigned char)*at); at = end + 1) {
		struct span span;

		span.first = span.last = strtoull(at, &end, 10);
		if (*end == '-')
			span.last = strtoull(end + 1, &end, 10);
		if (span.first > span.last || span.last >= mod || (*end != '+' && end != slash))
			break;
		if (coverage_add(coverage, bounds, span, mod, e))
			return -1;
		if (end == slash)
			return 0;
	}
	return error_set(e, "\"%s\" is no shard such as 3/8", text);
}

static uint64_t shards_missing(const struct coverage *coverage)
{
	uint64_t missing = coverage->mod;

	for (size_t i = 0; i < coverage->spans.count; i++)
		missing -= coverage->spans.items[i].last - coverage->spans.items[i].first + 1;
	return missing;
}

bool coverage_is_whole(const struct coverage *coverage)
{
	return !shards_missing(coverage);
}

void coverage_put(const struct coverage *coverage, struct buffer *out)
{
	if (coverage_is_whole(coverage)) {
		buffer_puts(out, "0/1");
		return;
	}
	for (size_t i = 0; i < coverage->spans.count; i++) {
		struct span span = coverage->spans.items[i];

		buffer_printf(out, "%s%" PRIu64, i ? "+" : "", span.first);
		if (span.last > span.first)
			buffer_printf(out, "-%" PRIu64, span.last);
	}
	buffer_printf(out, "/%" PRIu64, coverage->mod);
}

int coverage_check_whole(const struct coverage *coverage, struct error *e)
{
	if (coverage_is_whole(coverage))
		return 0;
	struct span lowest = coverage->spans.items[0];

	return error_set(e, "shard %" PRIu64 "/%" PRIu64 " is missing (%" PRIu64 " in all)",
			 lowest.first ? 0 : lowest.last + 1, coverage->mod, shards_missing(coverage));
}
