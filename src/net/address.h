/* host:port texts, and the sockets behind them. Every descriptor is non-blocking and CLOEXEC. */
#pragma once

#include <sys/socket.h>

#include "base/err.h"
#include "base/str.h"

struct socket_address {
	struct sockaddr_storage storage;
	socklen_t length;
};

struct socket_addresses {
	struct socket_address *items;
	size_t count;
};

/* "host:port" or "[::1]:port". The port may be left out if `default_port` is not 0. */
MUST_USE bool address_split(struct arena *a, const char *address, int default_port,
			    const char **host, int *port, struct err *e);
char *address_join(struct arena *a, const char *host, int port);

/* Appends to `found`. Blocks on DNS unless the host is numeric. */
MUST_USE bool address_resolve(struct arena *a, const char *host, int port,
			      struct socket_addresses *found, struct err *e);
bool host_is_numeric(const char *host);
MUST_USE bool address_of_path(const char *path, struct socket_address *address, struct err *e);

/*
 * Starts to connect, from one of this host's IP addresses or, with NULL, the system's choice; -1 on
 * failure. Once it is writable, socket_connected gives the outcome.
 */
int socket_connect(const char *source, const struct socket_address *address, struct err *e);
/* Breaks the connection if what was sent stays unacknowledged for this long. */
void socket_limit_stall(int fd, int64_t limit);
MUST_USE bool socket_connected(int fd, struct err *e);

/* Port 0 picks a free one. -1 on failure: ERR_ALREADY_EXISTS if the port is taken. */
int socket_listen(const char *host, int port, struct err *e);
bool socket_is_listening(int fd);
int socket_port(int fd);
/* Whether the host has lost the address that it is connected from. TCP would wait for its return.
 */
bool socket_is_stranded(int fd);

/* Sets ERR_UNREACHABLE with the text of an errno value, and returns false. */
bool socket_failure(struct err *e, int number);
