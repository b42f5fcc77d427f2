#include "format/delta.h"
#include <sys/param.h>

void delta_reset(struct delta *delta)
{
	*delta = (struct delta){ .numbers = { delta->numbers.items, 0, delta->numbers.capacity } };
}

static void put_difference(struct buffer *out, uint32_t now, uint32_t before)
{
	uint32_t rise = now - before;

	pack_varint(out, rise << 1 ^ -(rise >> 31));
}

static uint32_t get_difference(struct unpack *in, uint32_t before)
{
	uint32_t zigzag = unpack_varint(in);

	return before + (zigzag >> 1 ^ -(zigzag & 1));
}

static size_t count_kept(const struct delta *delta, const uint32_t *numbers, size_t count)
{
	size_t kept = 0, most = MIN(count, delta->numbers.count);

	while (kept < most && numbers[kept] == delta->numbers.items[kept])
		kept++;
	return kept;
}

static uint32_t number_before(const struct delta *delta, size_t i)
{
	return i < delta->numbers.count ? delta->numbers.items[i] : 0;
}

static void put_numbers(struct delta *delta, const uint32_t *numbers, size_t count, size_t kept, struct buffer *out)
{
	RESERVE(&delta->numbers, count + 1);
	pack_varint(out, kept);
	pack_varint(out, count - kept);
	for (size_t i = kept; i < count; i++) {
		put_difference(out, numbers[i], number_before(delta, i));
		delta->numbers.items[i] = numbers[i];
	}
	delta->numbers.count = count;
}

static int get_numbers(struct delta *delta, struct unpack *in)
{
	uint64_t kept = unpack_varint(in), fresh = unpack_varint(in);

	if (kept > delta->numbers.count || fresh > TREE_ORDER_MAX - kept)
		return -1;
	RESERVE(&delta->numbers, kept + fresh + 1);
	for (size_t i = kept; i < kept + fresh; i++)
		delta->numbers.items[i] = get_difference(in, number_before(delta, i));
	delta->numbers.count = kept + fresh;
	return in->failed ? -1 : 0;
}

void delta_flush_runs(struct delta *delta, struct buffer *out)
{
	if (delta->open)
		pack_varint(out, delta->sweep << 1 | delta->sweep_step);
	delta->open = false;
	delta->sweep = delta->sweep_step = 0;
}

static bool continues_sweep(const struct delta *delta, const struct run *run, size_t kept)
{
	size_t length = run->length;
	uint32_t step = run->first - delta->run.first;

	return kept + 1 == length && length == delta->numbers.count && run->end == delta->run.end &&
	       run->rest[kept] == delta->numbers.items[kept] + 1 && run->rest[kept] < TOKEN_JOIN &&
	       (delta->sweep ? step == delta->sweep_step : step <= 1);
}

void delta_put_run(struct delta *delta, const struct run *run, struct buffer *out)
{
	size_t kept = count_kept(delta, run->rest, run->length);

	if (continues_sweep(delta, run, kept)) {
		delta->numbers.items[kept]++;
		delta->sweep_step = run->first - delta->run.first;
		delta->sweep++;
	} else {
		delta_flush_runs(delta, out);
		put_numbers(delta, run->rest, run->length, kept, out);
		put_difference(out, run->first, delta->run.first);
		put_difference(out, run->end, delta->run.end);
		delta->open = true;
	}
	delta->run = *run;
}

/* Entries rise in size, so if a sweep's ends are sound and alike, all its runs are. */
static bool sweep_is_sound(const struct delta *delta, const struct catalog *catalog)
{
	const struct run *run = &delta->run;

	if (!delta->sweep)
		return true;
	if (!run->length || delta->sweep * delta->sweep_step >= run->end - run->first)
		return false;
	uint64_t from = run->rest[run->length - 1], to = from + delta->sweep;

	return to < catalog->entries.count && catalog->entries.items[from].size == catalog->entries.items[to].size;
}

int64_t delta_get_run(struct delta *delta, struct unpack *in, const struct catalog *catalog)
{
	struct run *run = &delta->run;

	if (delta->sweep) {
		delta->sweep--;
		delta->numbers.items[run->length - 1]++;
		run->first += delta->sweep_step;
		return delta->order;
	}
	if (in->at == in->end)
		return 0;
	if (get_numbers(delta, in))
		return -1;
	run->rest = delta->numbers.items;
	run->length = delta->numbers.count;
	run->first = get_difference(in, run->first);
	run->end = get_difference(in, run->end);
	uint64_t sweep = unpack_varint(in);

	delta->sweep = sweep >> 1;
	delta->sweep_step = sweep & 1;
	delta->order = run_check(catalog, run);
	return in->failed || delta->order < 0 || !sweep_is_sound(delta, catalog) ? -1 : delta->order;
}

void delta_put_tree(struct delta *delta, const struct tree *tree, struct buffer *out)
{
	const uint32_t *levels = (const uint32_t *)tree_depths(tree);

	put_numbers(delta, levels, tree->order, count_kept(delta, levels, tree->order), out);
}

int delta_get_tree(struct delta *delta, struct unpack *in, struct tree *tree)
{
	if (in->at == in->end)
		return 0;
	if (get_numbers(delta, in) || !delta->numbers.count || delta->numbers.items[0])
		return -1;
	tree_resize(tree, delta->numbers.count);
	const uint32_t *level = delta->numbers.items;
	int *latest_at_level = tree->work[0];

	tree->parent[0] = latest_at_level[0] = 0;
	for (int v = 1; v < tree->order; v++) {
		if (level[v] - 1 > level[v - 1])
			return -1;
		tree->parent[v] = latest_at_level[level[v] - 1];
		latest_at_level[level[v]] = v;
	}
	return 1;
}
