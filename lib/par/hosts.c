#include "par/hosts.h"
#include "base/map.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static struct host here;
static struct utsname machine;
static ARRAY(int) sharing;

const struct host *host_self(void)
{
	if (!here.name) {
		uname(&machine);
		PUSH(&sharing, rank_self());
		here = (struct host){ machine.nodename, sharing.items, 1, 0 };
	}
	return &here;
}

void hosts_survey(void)
{
	const char *name = host_self()->name;
	uint64_t mine = hash_bytes(0, name, strlen(name)), *all = NEW(uint64_t, rank_count());

	ranks_allgather(&mine, sizeof mine, all);
	sharing.count = 0;
	for (int rank = 0; rank < rank_count(); rank++) {
		if (rank == rank_self())
			here.place = (int)sharing.count;
		if (all[rank] == mine)
			PUSH(&sharing, rank);
	}
	here.ranks = sharing.items;
	here.rank_count = (int)sharing.count;
	free(all);
}
