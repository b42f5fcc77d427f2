#include "net/link.h"
#include "base/progress.h"
#include "par/nap.h"
#include <string.h>
#include <unistd.h>

#define SUSPICIOUS_S (4 * PING_INTERVAL_S)
#define LOOK_INTERVAL_S 0.02

static bool reconnect(struct link *link)
{
	struct path address = link->locate(link->folder);

	if (!*address.text || (link->socket && !link->forgotten && !strcmp(address.text, link->address.text)))
		return false;
	post_close(link->socket, false);
	link->socket = post_connect(address.text, 0);
	link->address = address;
	link->forgotten = false;
	return link->socket;
}

int link_tend(struct link *link)
{
	double now_s = clock_s();

	if (!link->heard_s)
		link->heard_s = now_s;
	if (now_s < link->next_ping_s && !link->forgotten)
		return 0;
	/* If it is we who stood still, as after Ctrl-Z, the silence says nothing. */
	if (link->next_ping_s && now_s - link->next_ping_s > SUSPICIOUS_S)
		link->heard_s = now_s;
	if (now_s - link->heard_s > link->patience_s)
		return -1;

	bool doubtful = !link->socket || link->forgotten || now_s - link->heard_s > SUSPICIOUS_S;
	bool is_new = doubtful && reconnect(link);

	link->forgotten = false;
	link->next_ping_s = clock_s() + (link->socket ? PING_INTERVAL_S : LOOK_INTERVAL_S);
	if (!is_new) {
		struct buffer *ping = post_message(MSG_PING);

		pack_varint(ping, ++link->pings);
		post_send(link->socket, 0, ping);
	}
	return is_new;
}

int link_receive(struct link *link, struct unpack *message)
{
	for (int kind; (kind = post_receive(link->socket, NULL, message));) {
		link->heard_s = clock_s();
		if (kind == MSG_STRANGER) {
			link->forgotten = true;
		} else if (kind == MSG_PONG) {
			uint64_t count = unpack_varint(message);

			link->pongs = count ? count : link->pongs;
		} else {
			return kind;
		}
	}
	return 0;
}

void link_wait(struct link *link, const struct pollfd *watched, size_t count, double timeout_s)
{
	post_wait(link->socket, watched, count, link->forgotten ? 0 : fmin(timeout_s, link->next_ping_s - clock_s()));
}

void link_close(struct link *link, const struct buffer *farewell)
{
	post_send(link->socket, 0, farewell);
	post_close(link->socket, clock_s() - link->heard_s < SUSPICIOUS_S);
	link->socket = NULL;
}

void link_answer_ping(struct socket *socket, uint64_t route, bool is_known, const struct unpack *ping)
{
	struct buffer *answer = post_message(is_known ? MSG_PONG : MSG_STRANGER);

	pack_rest(answer, ping);
	post_send(socket, route, answer);
}

/* A process that died has closed its connection, which a send shows; only a lost host takes all our patience. */
bool link_is_lost(struct socket *socket, uint64_t route, double silent_s, double patience_s)
{
	return silent_s > 2 * PING_INTERVAL_S &&
	       (silent_s > patience_s || !post_send(socket, route, post_message(MSG_PONG)));
}

void link_refuse(struct socket *socket, uint64_t route, const char *why)
{
	struct buffer *refusal = post_message(MSG_REFUSAL);

	pack_text(refusal, why);
	post_send(socket, route, refusal);
}

int link_await_key(const char *folder, const char *tool, struct error *e)
{
	for (double until_s = clock_s() + STARTUP_PATIENCE_S; access(path_of("%s/key", folder).text, F_OK);) {
		if (clock_s() > until_s)
			return error_system(e, "%s/key, which \"%s start\" makes", folder, tool);
		nap_s(LOOK_INTERVAL_S);
	}
	return post_start(folder, false, e);
}
