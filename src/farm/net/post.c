#include "net/post.h"
#include "base/progress.h"
#include "base/text.h"
#include "have/zmq.h"
#include "task/relay.h"
#if HAVE_ZMQ
#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zmq.h>

enum {
	KEY_BYTES = 32,
	KEY_LETTERS = 40,
	ROUTE_BYTES = 5,
	LINGER_MS = 2000,
	LONGEST_RETRY_MS = 400,
	MOST_SOCKETS = 8192
};

/* Beyond its payload a message may hold an environment, and a batch of smaller ones. */
static const int64_t most_message_bytes = RELAY_MOST_BYTES + (16 << 20);

struct socket {
	void *zmq;
	bool listens;
	zmq_msg_t received;
};

static void *context;
static char secret_key[KEY_LETTERS + 1], public_key[KEY_LETTERS + 1];

static int load_key(const char *path, struct error *e)
{
	struct stat file;

	if (stat(path, &file))
		return error_system(e, "%s", path);
	if (file.st_uid != geteuid() || (file.st_mode & (S_IRWXG | S_IRWXO)))
		return error_set(
			e, "%s: whoever reads this key can run commands as you; it must be yours, with mode 600", path);

	struct path line = private_line(path);

	memcpy(secret_key, line.text, KEY_LETTERS);
	if (strlen(line.text) != KEY_LETTERS || zmq_curve_public(public_key, secret_key))
		return error_set(e, "%s: this is not a key; copy it again, or remove it to have a new one made", path);
	return 0;
}

static int create_key(const char *folder, const char *path, struct error *e)
{
	char line[KEY_LETTERS + 1];

	if (private_folder(folder, e))
		return -1;
	if (zmq_curve_keypair(public_key, line))
		return error_set(e, "this ZeroMQ was built without CURVE");
	line[KEY_LETTERS] = '\n';
	return private_create(path, line, sizeof line, e);
}

int post_start(const char *folder, bool may_create, struct error *e)
{
	struct path key = path_of("%s/key", folder);

	if ((may_create && create_key(folder, key.text, e)) || load_key(key.text, e))
		return -1;
	context = zmq_ctx_new();
	zmq_ctx_set(context, ZMQ_MAX_SOCKETS, MOST_SOCKETS);
	return 0;
}

void post_end(void)
{
	while (context && zmq_ctx_term(context) && errno == EINTR)
		continue;
}

/* CURVE alone lets in any client that knows the server's public key: it is this (ZAP, RFC 27) that checks theirs. */
static void *keep_door(void *door)
{
	enum { REQUEST_ID = 1, CLIENT_KEY = 6, FRAME_COUNT, FRAME_BYTES = 256 };
	uint8_t frames[FRAME_COUNT][FRAME_BYTES], listed[KEY_BYTES];
	int sizes[FRAME_COUNT];

	zmq_z85_decode(listed, public_key);
	for (;;) {
		for (int i = 0; i < FRAME_COUNT; i++)
			if ((sizes[i] = zmq_recv(door, frames[i], FRAME_BYTES, 0)) < 0) {
				zmq_close(door);
				return NULL;
			}

		bool admitted = sizes[CLIENT_KEY] == KEY_BYTES && !memcmp(frames[CLIENT_KEY], listed, KEY_BYTES);

		zmq_send(door, "1.0", 3, ZMQ_SNDMORE);
		zmq_send(door, frames[REQUEST_ID], sizes[REQUEST_ID], ZMQ_SNDMORE);
		zmq_send(door, admitted ? "200" : "400", 3, ZMQ_SNDMORE);
		zmq_send(door, "", 0, ZMQ_SNDMORE);
		zmq_send(door, "", 0, ZMQ_SNDMORE);
		zmq_send(door, "", 0, 0);
	}
}

static int start_doorkeeper(struct error *e)
{
	void *door = zmq_socket(context, ZMQ_REP);
	sigset_t all, usual;
	pthread_t thread;

	if (!door || zmq_bind(door, "inproc://zeromq.zap.01"))
		return error_system(e, "cannot check keys");
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);
	errno = pthread_create(&thread, NULL, keep_door, door);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return errno ? error_system(e, "cannot check keys") : pthread_detach(thread);
}

static bool set(struct socket *socket, int option, int value)
{
	return !zmq_setsockopt(socket->zmq, option, &value, sizeof value);
}

static bool set_key(struct socket *socket, int option, const char *key)
{
	return !zmq_setsockopt(socket->zmq, option, key, KEY_LETTERS + 1);
}

static struct socket *open_socket(bool listens, int backlog)
{
	struct socket *socket = NEW(struct socket, 1);

	*socket = (struct socket){ .zmq = zmq_socket(context, listens ? ZMQ_ROUTER : ZMQ_DEALER), .listens = listens };
	zmq_msg_init(&socket->received);

	bool ready = set_key(socket, ZMQ_CURVE_SECRETKEY, secret_key) && set(socket, ZMQ_SNDHWM, backlog) &&
		     !zmq_setsockopt(socket->zmq, ZMQ_MAXMSGSIZE, &most_message_bytes, sizeof most_message_bytes);

	if (listens)
		ready = ready && set(socket, ZMQ_CURVE_SERVER, 1) && set(socket, ZMQ_ROUTER_MANDATORY, 1) &&
			set(socket, ZMQ_BACKLOG, SOMAXCONN);
	else
		ready = ready && set_key(socket, ZMQ_CURVE_PUBLICKEY, public_key) &&
			set_key(socket, ZMQ_CURVE_SERVERKEY, public_key) &&
			set(socket, ZMQ_RECONNECT_IVL_MAX, LONGEST_RETRY_MS);
	if (!ready)
		post_close(socket, false);
	return ready ? socket : NULL;
}

void post_close(struct socket *socket, bool send_the_rest)
{
	if (!socket)
		return;
	set(socket, ZMQ_LINGER, send_the_rest ? LINGER_MS : 0);
	zmq_msg_close(&socket->received);
	zmq_close(socket->zmq);
	free(socket);
}

static int resolve(const char *host, char number[INET_ADDRSTRLEN], struct error *e)
{
	struct addrinfo *found;
	int failure = getaddrinfo(host, NULL, &(struct addrinfo){ .ai_family = AF_INET }, &found);

	if (failure)
		return error_set(e, "--address %s: %s", host, gai_strerror(failure));
	getnameinfo(found->ai_addr, found->ai_addrlen, number, INET_ADDRSTRLEN, NULL, 0, NI_NUMERICHOST);
	freeaddrinfo(found);
	if (!strcmp(number, "0.0.0.0"))
		return error_set(e, "--address %s: give the one name or address by which others reach this host", host);
	return 0;
}

static int bind_to(struct socket *socket, const char *wanted, const char *file, struct error *e)
{
	struct path earlier = private_line(file);
	const char *port = strchr(wanted, ':'), *earlier_port = strchr(earlier.text, ':');
	char host[INET_ADDRSTRLEN];
	int64_t number;

	if (port && (!parse_integer(port + 1, &number) || number < 1 || number > UINT16_MAX))
		return error_set(e, "--address %s: give HOST or HOST:PORT, in IPv4, with a port up to 65535", wanted);
	if (resolve(path_of("%.*s", (int)strcspn(wanted, ":"), wanted).text, host, e))
		return -1;
	if (!port && earlier_port && !zmq_bind(socket->zmq, path_of("tcp://%s%s", host, earlier_port).text))
		return 0;
	if (zmq_bind(socket->zmq, path_of("tcp://%s%s", host, port ? port : ":*").text))
		return error_system(e, "cannot listen on %s", wanted);
	return 0;
}

struct socket *post_listen(const char *wanted, const char *file, struct path *bound, struct error *e)
{
	struct rlimit files;
	char endpoint[PATH_SIZE];

	/* Each connection takes a descriptor. */
	getrlimit(RLIMIT_NOFILE, &files);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });

	struct socket *socket = open_socket(true, 0);

	if (!socket)
		error_system(e, "cannot open a socket");
	if (!socket || start_doorkeeper(e) || bind_to(socket, wanted ? wanted : "127.0.0.1", file, e))
		return NULL;
	zmq_getsockopt(socket->zmq, ZMQ_LAST_ENDPOINT, endpoint, &(size_t){ sizeof endpoint });
	*bound = path_of("%s", endpoint + strlen("tcp://"));
	return private_write(file, path_of("%s\n", bound->text).text, strlen(bound->text) + 1, e) ? NULL : socket;
}

static bool connect_to(struct socket *socket, const char *address)
{
	return socket && !zmq_connect(socket->zmq, path_of("tcp://%s", address).text);
}

struct socket *post_connect(const char *address, int backlog)
{
	struct socket *socket = open_socket(false, backlog);

	if (connect_to(socket, address))
		return socket;
	post_close(socket, false);
	return NULL;
}

struct buffer *post_message(int kind)
{
	static struct buffer message;

	buffer_clear(&message);
	pack_varint(&message, kind);
	return &message;
}

static bool send_frame(struct socket *socket, const void *bytes, size_t size, int flags)
{
	int sent;

	while ((sent = zmq_send(socket->zmq, bytes, size, flags | ZMQ_DONTWAIT)) < 0 && errno == EINTR)
		continue;
	return sent >= 0;
}

bool post_send(struct socket *socket, uint64_t route, const struct buffer *message)
{
	return socket && (!socket->listens || send_frame(socket, &route, ROUTE_BYTES, ZMQ_SNDMORE)) &&
	       send_frame(socket, message->data, message->size, 0);
}

int post_receive(struct socket *socket, uint64_t *route, struct unpack *message)
{
	if (!socket || zmq_msg_recv(&socket->received, socket->zmq, ZMQ_DONTWAIT) < 0)
		return 0;
	if (socket->listens) {
		*route = 1ULL << 63;
		if (zmq_msg_size(&socket->received) == ROUTE_BYTES)
			memcpy(route, zmq_msg_data(&socket->received), ROUTE_BYTES);
	}
	while (zmq_msg_more(&socket->received))
		while (zmq_msg_recv(&socket->received, socket->zmq, 0) < 0 && errno == EINTR)
			continue;
	*message = unpack_start(zmq_msg_data(&socket->received), zmq_msg_size(&socket->received));
	return (int)unpack_varint(message);
}

static long milliseconds(double seconds)
{
	return (long)ceil(fmax(0, seconds) * 1e3);
}

void post_wait(struct socket *socket, const struct pollfd *watched, size_t count, double timeout_s)
{
	static ARRAY(zmq_pollitem_t) items;

	items.count = 0;
	if (socket)
		PUSH(&items, (zmq_pollitem_t){ .socket = socket->zmq, .events = ZMQ_POLLIN });
	for (size_t i = 0; i < count; i++)
		PUSH(&items,
		     (zmq_pollitem_t){ .fd = watched[i].fd,
				       .events = ZMQ_POLLIN | (watched[i].events & POLLOUT ? ZMQ_POLLOUT : 0) });
	zmq_poll(items.items, (int)items.count, milliseconds(timeout_s));
}

int post_ask(const text_list *addresses, const struct buffer *message, double timeout_s, struct buffer *answer)
{
	struct socket *socket = open_socket(false, 0);
	double until_s = clock_s() + timeout_s;
	struct unpack reply;
	int kind = 0;

	if (!socket)
		return 0;
	set(socket, ZMQ_IMMEDIATE, 1);
	for (size_t i = 0; i < addresses->count; i++)
		connect_to(socket, addresses->items[i]);
	zmq_poll(&(zmq_pollitem_t){ .socket = socket->zmq, .events = ZMQ_POLLOUT }, 1, milliseconds(timeout_s));
	if (post_send(socket, 0, message)) {
		post_wait(socket, NULL, 0, fmax(until_s - clock_s(), timeout_s / 2));
		kind = post_receive(socket, NULL, &reply);
	}
	buffer_clear(answer);
	if (kind)
		buffer_append(answer, reply.at, reply.end - reply.at);
	post_close(socket, false);
	return kind;
}
#endif
