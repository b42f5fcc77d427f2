/* Consumers that evaluate every tree. */
#pragma once
#include "scan/ledger.h"

/* Notes in the ledger which shards pass; the findings stay with the threads until scan_gather(). */
struct consumer *scanner(const struct question *, struct ledger *);

/* Add what all threads and ranks have found to the first rank's ledger. */
void scan_gather(struct flow *);

/* Writes a row for each tree. */
struct consumer *each_writer(const struct index *);
#define EACH_HEADER "n\tvalue\ttree\n"
