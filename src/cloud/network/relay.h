/* Carries what arrives at an address in one network namespace to an address in another. */
#pragma once

#include <netinet/in.h>
#include <uv.h>

#include "base/buf.h"
#include "base/err.h"

struct place {
	int netns; /* as in netns.h */
	struct sockaddr_in address;
};

struct place place_at(int netns, const char *host, int port);

struct route {
	int type; /* SOCK_STREAM or SOCK_DGRAM */
	struct place from, to;
	struct place (*find)(void); /* in the place of `to`, for each connection or sender */
	/* May answer a datagram itself, which then goes no further. May be NULL. */
	bool (*answer)(void *context, const uint8_t *bytes, size_t length, struct buf *reply);
	void *context;
	/* Makes the reply to one that could not be delivered, if it should have any. May be NULL.
	 */
	bool (*excuse)(const uint8_t *bytes, size_t length, struct buf *reply);
};

static inline struct place route_destination(const struct route *route)
{
	return route->find ? route->find() : route->to;
}

struct relay {
	struct route route;
	union uv_any_handle listener;
};

/* NULL on failure: ERR_ALREADY_EXISTS if the address is taken. */
struct relay *relay_open(uv_loop_t *loop, const struct route *route, struct err *e);
/* Connections that it has accepted go on. */
void relay_close(struct relay *relay);

struct routes {
	struct route *items;
	size_t count;
};

struct relay_list;

/* Makes the list agree with `wanted`. One that cannot open is logged once, and tried each time. */
void relays_follow(uv_loop_t *loop, struct relay_list **list, struct routes wanted);

/* Each starts to serve a relay whose bound socket is `fd`, and gives libuv's status. */
int stream_relay_start(uv_loop_t *loop, struct relay *relay, int fd);
int datagram_relay_start(uv_loop_t *loop, struct relay *relay, int fd);
void datagram_relay_stop(struct relay *relay);
