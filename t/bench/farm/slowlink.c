/* slowlink MS: make the network devices "east" and "west", and pass packets between them after a delay, for ever. */
#include "base/cli.h"
#include "base/progress.h"
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PACKET_BYTES = 1500, MOST_IN_FLIGHT = 1 << 14 };

static struct packet {
	double due_s;
	int to, size;
	char bytes[PACKET_BYTES];
} flying[MOST_IN_FLIGHT];

static struct pollfd make_device(const char *name)
{
	struct ifreq request = { .ifr_flags = IFF_TUN | IFF_NO_PI };
	int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK);

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
	if (fd < 0 || ioctl(fd, TUNSETIFF, &request))
		cli_fail("/dev/net/tun: %m");
	return (struct pollfd){ fd, POLLIN, 0 };
}

int main(int argc, char **argv)
{
	struct pollfd ends[] = { make_device("east"), make_device("west") };
	double delay_s = atof(argv[argc - 1]) * 1e-3;

	for (size_t sent = 0, taken = 0;;) {
		poll(ends, 2,
		     sent == taken ? -1 : (int)ceil(1e3 * fmax(0, flying[sent % MOST_IN_FLIGHT].due_s - clock_s())));
		for (int from = 0; from < 2; from++) {
			for (; taken - sent < MOST_IN_FLIGHT; taken++) {
				struct packet *packet = &flying[taken % MOST_IN_FLIGHT];

				if ((packet->size = (int)read(ends[from].fd, packet->bytes, PACKET_BYTES)) <= 0)
					break;
				packet->to = ends[!from].fd;
				packet->due_s = clock_s() + delay_s;
			}
		}
		for (struct packet *packet;
		     sent < taken && (packet = &flying[sent % MOST_IN_FLIGHT])->due_s <= clock_s(); sent++)
			if (write(packet->to, packet->bytes, packet->size) < 0)
				cli_note("a packet was lost: %m");
	}
}
