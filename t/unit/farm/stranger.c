/* stranger DIR [PEER_DIR]: ask a binder or a peer for its status, with right and wrong keys. */
#include "have/zmq.h"
#include "net/private.h"
#include "net/protocol.h"
#include "tap.h"
#if HAVE_ZMQ
#include <stdlib.h>
#include <zmq.h>

enum { KEY_SIZE = 41, REFUSED_MS = 300, PATIENT_MS = 30000, TOO_MANY_BYTES = 81 << 20 };

static struct path endpoint;
static char server_key[KEY_SIZE];

/* With no secret key it speaks in the clear. */
static bool is_answered(void *context, const char *secret, size_t size, int wait_ms)
{
	void *socket = zmq_socket(context, ZMQ_DEALER);
	char public[KEY_SIZE], *question = NEW(char, size);

	if (secret) {
		zmq_curve_public(public, secret);
		zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, server_key, KEY_SIZE);
		zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, public, KEY_SIZE);
		zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret, KEY_SIZE);
	}
	zmq_setsockopt(socket, ZMQ_RCVTIMEO, &wait_ms, sizeof wait_ms);
	zmq_setsockopt(socket, ZMQ_LINGER, &(int){ 0 }, sizeof(int));
	zmq_connect(socket, endpoint.text);
	*question = MSG_STATUS;
	zmq_send(socket, question, size, ZMQ_DONTWAIT);

	bool answered = zmq_recv(socket, question, 1, 0) >= 0;

	zmq_close(socket);
	free(question);
	return answered;
}

int main(int argc, char **argv)
{
	struct path key = private_line(path_of("%s/key", argv[1]).text);
	char other_public[KEY_SIZE], other_secret[KEY_SIZE];
	void *context = zmq_ctx_new();

	endpoint = path_of("tcp://%s", private_line(path_of("%s/address", argv[argc - 1]).text).text);
	zmq_curve_public(server_key, key.text);
	zmq_curve_keypair(other_public, other_secret);
	CHECK(!is_answered(context, other_secret, 1, REFUSED_MS));
	CHECK(!is_answered(context, NULL, 1, REFUSED_MS));
	CHECK(!is_answered(context, key.text, TOO_MANY_BYTES, 4 * REFUSED_MS));
	CHECK(is_answered(context, key.text, 1, PATIENT_MS));
	return tap_finish();
}
#else
int main(void)
{
	return 1;
}
#endif
