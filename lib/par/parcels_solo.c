/* A single rank has no peers. */
#include "par/parcels.h"

void parcels_swap(struct parcels *p)
{
	(void)p;
}
