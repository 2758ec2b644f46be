/*
 * What `ip` would do, in the calling thread's network namespace. An image need not have that
 * program, and each run of it would cost more than all of this. Addresses are IPv4.
 */
#pragma once

#include <net/ethernet.h>

#include "base/err.h"

MUST_USE bool link_add_bridge(const char *name, const struct ether_addr *hardware, struct err *e);

struct cable {
	const char *name, *bridge; /* of the end that stays here */
	const char *peer_name;
	int peer_netns;
	struct ether_addr peer_hardware;
};

/* A veth pair. ERR_ALREADY_EXISTS if the name is taken. */
MUST_USE bool link_add_cable(const struct cable *cable, struct err *e);
MUST_USE bool link_set_up(const char *name, struct err *e);
/* One that is not there is no error. */
MUST_USE bool link_remove(const char *name, struct err *e);

/* A bridge that is not there has none. */
MUST_USE bool link_has_ports(const char *bridge, bool *has, struct err *e);

/* `address` has its prefix: 10.0.0.2/24. Even one in 127.0.0.0/8 gets global scope, off lo. */
MUST_USE bool link_add_address(const char *name, const char *address, struct err *e);
/* It has the address, but no route to the rest of that range. */
MUST_USE bool link_add_bare_address(const char *name, const char *address, struct err *e);
MUST_USE bool link_remove_address(const char *name, const char *address, struct err *e);

/* Replaces any route to `range`. The gateway, or with NULL the range itself, is on the link. */
MUST_USE bool link_add_route(const char *name, const char *range, const char *gateway,
			     struct err *e);
/* The same for packets from `sources` alone, by a table that is read before the main one. */
MUST_USE bool link_add_route_for(const char *sources, uint8_t table, const char *name,
				 const char *range, struct err *e);
/* Makes a range unreachable unless it has a route of its own, or undoes that. */
MUST_USE bool link_block_range(const char *range, bool blocked, struct err *e);
