/* Messages between ranks that are busy with other things: no call waits for the other side to ask or to answer. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>

/* The message is copied.  Those from one rank to another arrive in order. */
void mail_send(int to, const struct buffer *message);

/* Replace the buffer's contents with the next message, if there is one.  This also moves all of MPI along. */
bool mail_receive(struct buffer *message, int *from);

/* Sent, but not yet taken. */
size_t mail_backlog_bytes(void);

/* How long to leave between calls of mail_receive(): little while messages flow, and up to 2 ms. */
double mail_pause_s(void);

/* Collective: drop the messages that are still on their way. */
void mail_close(void);
