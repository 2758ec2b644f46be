/* Connects OpenSSH to a machine from within the private network, and to any other host directly. */

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/file.h"
#include "base/retry.h"
#include "cloud/network/names.h"
#include "cloud/network/netns.h"
#include "cloud/network/shell.h"
#include "net/address.h"
#include "net/descriptor.h"

/* sshd may still be starting. */
#define PATIENCE (10 * SECOND)

static bool connect_any(void *context, struct err *e)
{
	const struct socket_addresses *addresses = context;

	for (size_t i = 0; i < addresses->count; i++) {
		SCOPED(fd_close) int fd = socket_connect(NULL, &addresses->items[i], e);

		if (fd >= 0 && cancel_await(fd, POLLOUT, INT64_MAX) && socket_connected(fd, e))
			return descriptor_send(STDOUT_FILENO, fd, e);
	}
	return false;
}

/* For an address that a machine has taken by itself, which no name leads to. */
static bool is_on_bridge(int hub, const struct socket_address *address)
{
	struct sockaddr_in source = { 0 };
	struct err ignored;
	SCOPED(fd_close) int fd = netns_socket(hub, AF_INET, SOCK_DGRAM, 0, &ignored);

	return fd >= 0 &&
	       connect(fd, (const struct sockaddr *)&address->storage, address->length) == 0 &&
	       getsockname(fd, (struct sockaddr *)&source, &(socklen_t){ sizeof source }) == 0 &&
	       source.sin_addr.s_addr == inet_addr(NETWORK_GATEWAY);
}

static bool proxy(struct arena *a, const char *controller_dir, const char *host, int port,
		  struct err *e)
{
	struct network network;
	struct socket_addresses addresses = { 0 };
	struct retry retry = { 10, SECOND / 4, .patience = PATIENCE };
	bool is_named = names_find(a, controller_dir, host);
	bool is_running = network_visit(a, controller_dir, &network, e);

	if ((is_named && !is_running) || !address_resolve(a, host, port, &addresses, e))
		return false;
	if (!is_named && !(is_running && is_on_bridge(network.hub, addresses.items)))
		network.hub = NETNS_OWN;
	while (!netns_call(network.hub, connect_any, &addresses, e))
		if (!retry_pause(&retry))
			return false;
	return true;
}

int ssh_proxy_main(int argc, char **argv)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct err e;
	int64_t port = 0;

	if (argc != 4 || !str_to_int(argv[3], &port))
		fprintf(stderr, "usage: " ROLE_SSH_PROXY " CONTROLLER-DIRECTORY HOST PORT\n");
	else if (proxy(&a, argv[1], argv[2], (int)port, &e))
		_exit(EXIT_SUCCESS);
	else
		fprintf(stderr, "ERROR cannot connect to %s port %s: %s\n", argv[2], argv[3],
			e.msg);
	_exit(EXIT_FAILURE);
}
