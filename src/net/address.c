#include "net/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <nss.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/un.h>

#include "base/cancel.h"
#include "base/file.h"

bool address_split(struct arena *a, const char *address, int default_port, const char **host,
		   int *port, struct err *e)
{
	const char *rest;
	if (address[0] == '[') {
		if (!str_cut(a, address + 1, ']', host, &rest))
			return err_set(e, ERR_NOT_VALID, "address \"%s\" lacks a ]", address);
	} else {
		size_t length = strcspn(address, ":");
		*host = arena_strndup(a, address, length);
		rest = address + length;
	}
	if (str_empty(*host))
		return err_set(e, ERR_NOT_VALID, "address \"%s\" has no host", address);

	int64_t number = default_port;
	bool readable = !*rest || (*rest == ':' && str_to_int(rest + 1, &number));
	if (!readable || number < 1 || number > UINT16_MAX)
		return err_set(e, ERR_NOT_VALID, "address \"%s\" has no valid port", address);
	*port = (int)number;
	return true;
}

char *address_join(struct arena *a, const char *host, int port)
{
	return arena_printf(a, strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);
}

static bool parse_numeric(const char *host, int port, struct socket_address *address)
{
	*address = (struct socket_address){ 0 };
	struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6, .sin6_port = v4.sin_port };

	if (inet_pton(AF_INET, host, &v4.sin_addr) == 1) {
		address->length = sizeof v4;
		memcpy(&address->storage, &v4, sizeof v4);
	} else if (inet_pton(AF_INET6, host, &v6.sin6_addr) == 1) {
		address->length = sizeof v6;
		memcpy(&address->storage, &v6, sizeof v6);
	}
	return address->length > 0;
}

bool host_is_numeric(const char *host)
{
	struct socket_address address;
	return parse_numeric(host, 0, &address);
}

/* Any other source is a plug-in built for the host's libc, which can crash a static binary. */
static void use_built_in_name_sources(void)
{
	__nss_configure_lookup("hosts", "files dns");
}

/* Shared by a caller and the thread that asks for it, and freed by whichever finishes last. */
struct lookup {
	atomic_int references;
	int ended_fd;
	char *host, service[sizeof "65535"];
	int failure;
	struct addrinfo *list;
};

static void lookup_release(void *object)
{
	struct lookup *lookup = object;

	if (--lookup->references > 0)
		return;
	if (lookup->list)
		freeaddrinfo(lookup->list);
	fd_close(&lookup->ended_fd);
	free(lookup->host);
	free(lookup);
}

static void *lookup_run(void *object)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
	struct lookup *lookup = object;

	pthread_once(&once, use_built_in_name_sources);
	lookup->failure = getaddrinfo(lookup->host, lookup->service, &hints, &lookup->list);
	eventfd_write(lookup->ended_fd, 1);
	lookup_release(lookup);
	return NULL;
}

/* Nothing interrupts getaddrinfo, so it has a thread that a cancelled job can leave behind. */
static const struct lookup *look_up(struct arena *a, const char *host, int port)
{
	struct lookup *lookup = arena_defer(a, lookup_release, xalloc(sizeof *lookup));
	pthread_t thread;

	*lookup = (struct lookup){ 2, eventfd(0, EFD_CLOEXEC), xstrdup(host) };
	snprintf(lookup->service, sizeof lookup->service, "%d", port);
	if (lookup->ended_fd < 0 || (errno = pthread_create(&thread, NULL, lookup_run, lookup))) {
		lookup->references = 1;
		return NULL;
	}
	pthread_detach(thread);
	return cancel_await(lookup->ended_fd, POLLIN, INT64_MAX) ? lookup : NULL;
}

bool address_resolve(struct arena *a, const char *host, int port, struct socket_addresses *found,
		     struct err *e)
{
	struct socket_address address;
	if (parse_numeric(host, port, &address)) {
		ARENA_PUSH(a, found->items, found->count, address);
		return true;
	}

	SCOPED(arena_free) struct arena scratch = { 0 };
	const struct lookup *lookup = look_up(&scratch, host, port);
	if (!lookup || lookup->failure)
		return err_set(e, ERR_UNREACHABLE, "cannot resolve %s: %s", host,
			       lookup ? gai_strerror(lookup->failure) : strerror(errno));
	for (const struct addrinfo *item = lookup->list; item; item = item->ai_next) {
		address.length = item->ai_addrlen;
		memcpy(&address.storage, item->ai_addr, item->ai_addrlen);
		ARENA_PUSH(a, found->items, found->count, address);
	}
	return true;
}

bool address_of_path(const char *path, struct socket_address *address, struct err *e)
{
	struct sockaddr_un local = { .sun_family = AF_UNIX };
	size_t length = strlen(path);
	if (length == 0 || length >= sizeof local.sun_path)
		return err_set(e, ERR_NOT_VALID, "a socket's path must have 1 to %zu bytes: %s",
			       sizeof local.sun_path - 1, path);
	memcpy(local.sun_path, path, length);
	*address = (struct socket_address){ .length = sizeof local };
	memcpy(&address->storage, &local, sizeof local);
	return true;
}

static void set_option(int fd, int level, int name, int value)
{
	/* These only tune a socket, and a Unix socket lacks some of them. */
	(void)setsockopt(fd, level, name, &value, sizeof value);
}

/* Accepted sockets inherit the options. */
static int open_socket(const struct socket_address *address)
{
	int fd = socket(address->storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (fd >= 0)
		set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
	return fd;
}

bool socket_failure(struct err *e, int number)
{
	char text[128];
	return err_set(e, ERR_UNREACHABLE, "%s", strerror_r(number, text, sizeof text));
}

static bool bind_source(int fd, const char *source, const struct socket_address *target)
{
	struct socket_address own;

	if (!source || !parse_numeric(source, 0, &own) ||
	    own.storage.ss_family != target->storage.ss_family)
		return true;
	set_option(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
	return bind(fd, (const struct sockaddr *)&own.storage, own.length) == 0;
}

int socket_connect(const char *source, const struct socket_address *address, struct err *e)
{
	int fd = open_socket(address);
	const struct sockaddr *target = (const struct sockaddr *)&address->storage;
	if (fd >= 0 && bind_source(fd, source, address) &&
	    (connect(fd, target, address->length) == 0 || errno == EINPROGRESS))
		return fd;
	socket_failure(e, errno);
	fd_close(&fd);
	return -1;
}

void socket_limit_stall(int fd, int64_t limit)
{
	set_option(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, (int)limit);
}

bool socket_connected(int fd, struct err *e)
{
	int number = 0;
	socklen_t length = sizeof number;
	if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &number, &length) < 0)
		number = errno;
	return number == 0 || socket_failure(e, number);
}

/* Within three minutes, and without any help from the peer's process, which may be suspended. */
static void notice_vanished_peers(int fd)
{
	set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
	set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, 60);
	set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 20);
	set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, 6);
}

int socket_listen(const char *host, int port, struct err *e)
{
	struct socket_address address;
	if (!parse_numeric(host, port, &address)) {
		err_set(e, ERR_NOT_VALID, "cannot listen on \"%s\": it is not an IP address", host);
		return -1;
	}

	int fd = open_socket(&address);
	if (fd >= 0) {
		set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
		notice_vanished_peers(fd);
		if (bind(fd, (const struct sockaddr *)&address.storage, address.length) == 0 &&
		    listen(fd, SOMAXCONN) == 0)
			return fd;
	}
	err_errno(e, "cannot listen on port %d of %s", port, host);
	if (errno == EADDRINUSE)
		e->code = ERR_ALREADY_EXISTS;
	fd_close(&fd);
	return -1;
}

bool socket_is_listening(int fd)
{
	int listening = 0;
	socklen_t length = sizeof listening;
	return getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listening, &length) == 0 && listening;
}

bool socket_is_stranded(int fd)
{
	struct sockaddr_in6 source = { 0 };
	socklen_t length = sizeof source;

	if (getsockname(fd, (struct sockaddr *)&source, &length) < 0)
		return false;
	source.sin6_port = 0;

	SCOPED(fd_close) int probe = socket(source.sin6_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	return bind(probe, (struct sockaddr *)&source, length) < 0 && errno == EADDRNOTAVAIL;
}

int socket_port(int fd)
{
	/* Both families keep the port in the same place, and this is the larger. */
	struct sockaddr_in6 address = { 0 };
	socklen_t length = sizeof address;
	if (getsockname(fd, (struct sockaddr *)&address, &length) < 0)
		return 0;
	return ntohs(address.sin6_port);
}
