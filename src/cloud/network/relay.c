#include "cloud/network/relay.h"

#include <arpa/inet.h>
#include <errno.h>

#include "base/file.h"
#include "base/log.h"
#include "cloud/network/netns.h"

#define MODULE "geas.network"

struct place place_at(int netns, const char *host, int port)
{
	struct place place = { netns, { AF_INET, htons((uint16_t)port) } };

	inet_pton(AF_INET, host, &place.address.sin_addr);
	return place;
}

static int bind_socket(const struct route *route, struct err *e)
{
	const struct sockaddr_in *address = &route->from.address;
	int fd = netns_socket(route->from.netns, AF_INET, route->type, 0, e);
	int reuse = route->type == SOCK_STREAM;

	if (fd < 0 || (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
		       bind(fd, (const struct sockaddr *)address, sizeof *address) == 0))
		return fd;
	err_set(e, errno == EADDRINUSE ? ERR_ALREADY_EXISTS : ERR_INTERNAL,
		"cannot listen on %s:%d: %s", inet_ntoa(address->sin_addr),
		ntohs(address->sin_port), strerror(errno));
	fd_close(&fd);
	return -1;
}

struct relay *relay_open(uv_loop_t *loop, const struct route *route, struct err *e)
{
	int fd = bind_socket(route, e);
	if (fd < 0)
		return NULL;

	struct relay *relay = xalloc(sizeof *relay);
	*relay = (struct relay){ *route };
	int status = route->type == SOCK_STREAM ? stream_relay_start(loop, relay, fd)
						: datagram_relay_start(loop, relay, fd);
	if (status == 0)
		return relay;
	relay_close(relay);
	return err_null(e, ERR_INTERNAL, "cannot listen on port %d: %s",
			ntohs(route->from.address.sin_port), uv_strerror(status));
}

static void on_closed(uv_handle_t *handle)
{
	free(CONTAINER_OF(handle, struct relay, listener.handle));
}

void relay_close(struct relay *relay)
{
	if (relay->route.type == SOCK_DGRAM)
		datagram_relay_stop(relay);
	uv_close(&relay->listener.handle, on_closed);
}

static bool is_same(const struct route *one, const struct route *other)
{
	return one->type == other->type &&
	       one->from.address.sin_port == other->from.address.sin_port &&
	       one->from.address.sin_addr.s_addr == other->from.address.sin_addr.s_addr;
}

struct relay_list {
	struct route route;
	struct relay *relay; /* NULL if it could not open */
	struct relay_list *next;
};

static bool is_wanted(const struct route *route, struct routes wanted)
{
	for (size_t i = 0; i < wanted.count; i++)
		if (is_same(route, &wanted.items[i]))
			return true;
	return false;
}

static void close_unwanted(struct relay_list **link, struct routes wanted)
{
	while (*link) {
		struct relay_list *entry = *link;

		if (is_wanted(&entry->route, wanted)) {
			link = &entry->next;
			continue;
		}
		*link = entry->next;
		if (entry->relay)
			relay_close(entry->relay);
		free(entry);
	}
}

static void open_wanted(uv_loop_t *loop, struct relay_list **link, const struct route *route)
{
	struct err e;

	while (*link && !is_same(&(*link)->route, route))
		link = &(*link)->next;

	bool is_new = !*link;
	if (is_new)
		*link = xalloc(sizeof **link);
	(*link)->route = *route;
	if (!(*link)->relay && !((*link)->relay = relay_open(loop, route, &e)) && is_new)
		log_write(LOG_WARNING, MODULE, "%s", e.msg);
}

void relays_follow(uv_loop_t *loop, struct relay_list **list, struct routes wanted)
{
	close_unwanted(list, wanted);
	for (size_t i = 0; i < wanted.count; i++)
		open_wanted(loop, list, &wanted.items[i]);
}
