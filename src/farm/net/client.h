/* The process between an executor, on its stdin, and a pool or ring.  It keeps each task until its one result is in. */
#pragma once
#include "net/private.h"

/* locate() is as for a link.  Errors go to the executor. */
void client_serve(const char *folder, struct path (*locate)(const char *folder), bool is_ring);
