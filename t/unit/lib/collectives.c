/* Each rank checks the collectives; then the ranks named as operands fail, while the others wait. */
#include "base/cli.h"
#include "par/ranks.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	ranks_start(&argc, &argv);
	char **failing = cli_parse(&(struct cli){ .summary = "try the collectives", .max_operands = -1 }, argc, argv);
	int self = rank_self(), last = rank_count() - 1, *all = NEW(int, rank_count());
	struct buffer gathered = { 0 };
	int64_t sum = self;
	double greatest = self;
	struct error e;

	ranks_reduce_integers(&sum, 1, RANKS_SUM);
	ranks_reduce_reals(&greatest, 1, RANKS_MAX);
	ranks_allgather(&self, sizeof self, all);
	ranks_gather("abcdefgh", self, &gathered);
	if (sum != last * (last + 1) / 2 || greatest != last || all[last] != last || ranks_agree(0, &e))
		cli_fail("a collective is wrong");
	if (ranks_agree(self == last ? error_set(&e, "last is %d", self) : 0, &e) && !self)
		printf("%s, %s\n", e.text, gathered.data);
	for (; *failing; failing++)
		if (atoi(*failing) == self)
			cli_fail("rank %d fails", self);
	ranks_barrier();
	return cli_finish();
}
