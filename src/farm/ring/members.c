#include "ring/members.h"
#include "base/map.h"
#include "base/progress.h"
#include <stdlib.h>
#include <string.h>

enum { LINE_BACKLOG = 256 };

struct member *member_with(struct members *members, uint64_t id, bool add)
{
	for (size_t i = 0; i < members->all.count; i++)
		if (members->all.items[i]->id == id)
			return members->all.items[i];
	if (!add)
		return NULL;

	struct member *member = NEW(struct member, 1);

	member->id = id;
	PUSH(&members->all, member);
	return member;
}

static int by_name(const void *a, const void *b)
{
	const struct member *left = *(struct member *const *)a, *right = *(struct member *const *)b;
	int order = strcmp(left->name, right->name);

	return order ? order : (left->id > right->id) - (left->id < right->id);
}

bool members_review(struct members *members, double heard_since_s)
{
	bool changed = false;

	for (size_t i = 0; i < members->all.count; i++) {
		struct member *member = members->all.items[i];
		bool is_live = member == members->self || (member->slots && member->heard_s >= heard_since_s);

		changed |= is_live != member->is_live;
		member->is_live = is_live;
	}
	if (!changed)
		return false;
	members->live.count = 0;
	for (size_t i = 0; i < members->all.count; i++)
		if (members->all.items[i]->is_live)
			PUSH(&members->live, members->all.items[i]);
	qsort(members->live.items, members->live.count, sizeof *members->live.items, by_name);
	return true;
}

int members_slots(const struct members *members)
{
	int slots = 0;

	for (size_t i = 0; i < members->live.count; i++)
		slots += members->live.items[i]->slots;
	return slots;
}

bool members_have_address(const struct members *members, const char *address)
{
	for (size_t i = 0; i < members->live.count; i++)
		if (!strcmp(members->live.items[i]->address, address))
			return true;
	return false;
}

static struct member *ahead_by(const struct members *members, size_t steps)
{
	size_t at = 0;

	while (members->live.items[at] != members->self)
		at++;
	return members->live.items[(at + steps) % members->live.count];
}

struct member *members_successor(const struct members *members)
{
	return members->live.count > 1 ? ahead_by(members, 1) : NULL;
}

struct member *members_next_chord(struct members *members)
{
	members->chord = members->chord && 2 * members->chord < members->live.count ? 2 * members->chord : 2;
	return members->live.count > 2 ? ahead_by(members, members->chord) : NULL;
}

/* Exponential, at a rate of its slots: the least wins. */
static double lot(const struct member *member, uint64_t run, uint64_t handle)
{
	const uint64_t key[] = { run, handle, member->id };

	return -log(((hash_bytes(0, key, sizeof key) >> 11) + 1) * 0x1p-53) / member->slots;
}

struct member *members_owner(const struct members *members, uint64_t run, uint64_t handle)
{
	struct member *owner = members->self;
	double least = INFINITY;

	for (size_t i = 0; i < members->live.count; i++) {
		double drawn = lot(members->live.items[i], run, handle);

		if (drawn < least) {
			least = drawn;
			owner = members->live.items[i];
		}
	}
	return owner;
}

bool members_own_task(const struct members *members, uint64_t run, uint64_t handle)
{
	double ours = lot(members->self, run, handle);

	for (size_t i = 0; i < members->live.count; i++)
		if (lot(members->live.items[i], run, handle) < ours)
			return false;
	return true;
}

void members_send(struct members *members, const char *address, const struct buffer *message)
{
	size_t at = 0;

	while (at < members->lines.count && strcmp(members->lines.items[at].address, address))
		at++;
	if (at == members->lines.count)
		PUSH(&members->lines,
		     (struct line){ alloc_text(address), post_connect(address, LINE_BACKLOG), clock_s() });
	post_send(members->lines.items[at].socket, 0, message);
}

void members_broadcast(struct members *members, const struct buffer *message)
{
	for (size_t i = 0; i < members->live.count; i++)
		if (members->live.items[i] != members->self)
			members_send(members, members->live.items[i]->address, message);
}

static void close_line(struct members *members, size_t at)
{
	post_close(members->lines.items[at].socket, false);
	free(members->lines.items[at].address);
	members->lines.items[at] = members->lines.items[--members->lines.count];
}

/* A new line also escapes the long back-off of TCP after a partition. */
void members_prune(struct members *members, double opened_before_s)
{
	for (size_t i = members->lines.count; i--;)
		if (members->lines.items[i].opened_s < opened_before_s &&
		    !members_have_address(members, members->lines.items[i].address))
			close_line(members, i);
}

void members_hang_up(struct members *members)
{
	while (members->lines.count)
		close_line(members, 0);
}
