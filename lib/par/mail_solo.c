/* A rank on its own has nobody to write to. */
#include "par/mail.h"
#include <math.h>

void mail_send(int to, const struct buffer *message)
{
	(void)to;
	(void)message;
}

bool mail_receive(struct buffer *message, int *from)
{
	(void)message;
	*from = 0;
	return false;
}

size_t mail_backlog_bytes(void)
{
	return 0;
}

double mail_pause_s(void)
{
	return INFINITY;
}

void mail_close(void)
{
}
