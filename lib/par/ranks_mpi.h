/* For *_mpi.c files.  MPI is initialised only under a launcher, so they call it only when rank_count() > 1. */
#pragma once
#include "par/ranks.h"
#include <mpi.h>

/* MPI_Waitall, with naps. */
void ranks_wait(MPI_Request *requests, int count);

/* The tag on MPI_COMM_WORLD that ranks_send() uses. */
enum { RANKS_MESSAGE_TAG = 32000 };
