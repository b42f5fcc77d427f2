#include "par/parcels.h"
#include "base/cli.h"
#include "par/ranks.h"
#include "tap.h"
#include <string.h>

/* From nothing to a few megabytes. */
static void fill(struct buffer *parcel, int round, int from, int to)
{
	for (int i = 0; i < round * round * round * (from + 2 * to) * 10000; i++)
		buffer_putc(parcel, (char)(i * from + to + round));
}

int main(int argc, char **argv)
{
	ranks_start(&argc, &argv);
	struct parcels parcels = parcels_create();
	struct buffer wanted = { 0 };

	for (int rank = 0; rank < 2 * rank_count(); rank++)
		parcels_add_peer(&parcels, rank / 2);
	CHECK((int)parcels.peers.count == rank_count() - 1);
	for (int round = 3; round >= 0; round--) {
		for (size_t i = 0; i < parcels.peers.count; i++)
			fill(&parcels.to[parcels.peers.items[i]], round, rank_self(), parcels.peers.items[i]);
		parcels_swap(&parcels);
		for (size_t i = 0; i < parcels.peers.count; i++) {
			const struct buffer *got = &parcels.from[parcels.peers.items[i]];

			buffer_clear(&wanted);
			fill(&wanted, round, parcels.peers.items[i], rank_self());
			CHECK(got->size == wanted.size && !memcmp(got->data, wanted.data, wanted.size));
		}
	}
	buffer_free(&wanted);
	parcels_free(&parcels);
	return cli_finish_with(tap_finish());
}
