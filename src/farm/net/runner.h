/* The process that runs one client's tasks for a pilot or a peer, until its channel ends. */
#pragma once
#include "task/channel.h"

/* In a fresh copy of that process, which saves loading ZeroMQ again and must not use it.  See also setup_adopt(). */
_Noreturn void runner_serve(struct channel *, int slots, struct unpack setup, const char *refuge);
