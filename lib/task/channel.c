#include "task/channel.h"
#include "base/child.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 16 };

struct envelope {
	uint32_t kind, size;
};

/* Returns the helper's end, or -1. */
static int open_ends(struct channel *channel, struct error *e)
{
	int ends[2] = { -1, -1 };

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		error_system(e, "cannot make a pipe");
	*channel = (struct channel){ .fd = ends[0] };
	return ends[1];
}

pid_t channel_start(struct channel *channel, const char *path, const char *const *argv, struct error *e)
{
	int theirs = open_ends(channel, e);

	if (theirs < 0)
		return -1;

	const char **environment = child_environment();
	struct child child = { path, argv, environment, .streams = { theirs, 2, 2 }, .group = &(pid_t){ 0 } };
	pid_t pid = child_start(&child, e);

	free(environment);
	close(theirs);
	return pid;
}

pid_t channel_fork(struct channel *channel, struct error *e)
{
	int theirs = open_ends(channel, e);

	if (theirs < 0)
		return -1;

	pid_t pid = fork();

	if (pid) {
		close(theirs);
		return pid < 0 ? error_system(e, "cannot start a process") : pid;
	}
	setpgid(0, 0);
	dup2(theirs, 0);
	dup2(2, 1);
	closefrom(3);
	channel->fd = 0;
	return 0;
}

void channel_close(struct channel *channel)
{
	close(channel->fd);
	buffer_free(&channel->in);
	buffer_free(&channel->out);
}

struct buffer *channel_begin(struct channel *channel, int kind)
{
	channel->begun = channel->out.size;
	buffer_append(&channel->out, &(struct envelope){ kind, 0 }, sizeof(struct envelope));
	return &channel->out;
}

void channel_end(struct channel *channel)
{
	uint32_t size = channel->out.size - channel->begun - sizeof(struct envelope);

	memcpy(channel->out.data + channel->begun + offsetof(struct envelope, size), &size, sizeof size);
}

/* Only once most of it is spent, so that each byte moves about once. */
static void drop_spent(struct buffer *bytes, size_t *spent)
{
	if (*spent <= bytes->size / 2)
		return;
	bytes->size -= *spent;
	memmove(bytes->data, bytes->data + *spent, bytes->size);
	*spent = 0;
}

void channel_flush(struct channel *channel)
{
	size_t left = channel->out.size - channel->sent;
	ssize_t sent =
		left ? send(channel->fd, channel->out.data + channel->sent, left, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;

	if (sent >= 0)
		channel->sent += sent;
	else if (errno != EAGAIN && errno != EINTR)
		channel->sent += left;
	drop_spent(&channel->out, &channel->sent);
}

void channel_drain(struct channel *channel)
{
	for (channel_flush(channel); channel->out.size; channel_flush(channel))
		poll(&(struct pollfd){ channel->fd, POLLOUT, 0 }, 1, -1);
}

static bool receive(struct channel *channel)
{
	drop_spent(&channel->in, &channel->taken);

	ssize_t got = recv(channel->fd, buffer_room(&channel->in, PIECE_BYTES), PIECE_BYTES, MSG_DONTWAIT);

	if (got > 0)
		channel->in.size += got;
	else if (!got || (errno != EAGAIN && errno != EINTR))
		channel->ended = true;
	return got > 0;
}

int channel_next(struct channel *channel, struct unpack *message)
{
	do {
		struct unpack waiting = unpack_start(channel->in.data, channel->in.size);

		unpack_bytes(&waiting, channel->taken);

		uint32_t kind = unpack_u32(&waiting), size = unpack_u32(&waiting);
		const void *bytes = unpack_bytes(&waiting, size);

		if (!waiting.failed) {
			channel->taken += sizeof(struct envelope) + size;
			*message = unpack_start(bytes, size);
			return (int)kind;
		}
	} while (receive(channel));
	return 0;
}

struct pollfd channel_watch(const struct channel *channel)
{
	return (struct pollfd){ channel->fd, (short)(POLLIN | (channel->out.size ? POLLOUT : 0)), 0 };
}
