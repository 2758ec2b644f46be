/*
 * A local controller's private network. It changes nothing in the host's.
 *
 *   guest --veth--+
 *   guest --veth--+-- bridge, router --tap-- slirp4netns -- the host's sockets
 *
 * The bridge and the router are in a namespace of their own, the hub. No daemon keeps that: each
 * guest has a member, a process in the host's network that holds the hub open, and a new member
 * takes it from any other. Within the controller's directory:
 *
 *   network/members/NAME   a member's process
 *   network/names/         links from each host name to its address, and back
 *   network/way-out        a FIFO: slirp4netns ends when no member holds it
 */
#pragma once

#include <net/ethernet.h>

#include "base/err.h"
#include "base/str.h"

#define NETWORK_DIR "network"

/* Link-local addresses, which no site routes and no model may choose. */
#define NETWORK_GATEWAY "169.254.76.1"
#define NETWORK_VISITOR_PREFIX "169.254.76."
#define NETWORK_VISITORS NETWORK_VISITOR_PREFIX "0/24"
#define NETWORK_NAMESERVER_PREFIX "169.254."
#define NETWORK_NAMESERVER_FIRST_BLOCK 192
#define NETWORK_NAMESERVERS "169.254.192.0/18"

/* What a guest's own loopback keeps of 127.0.0.0/8. The rest is other machines, or the host. */
#define GUEST_LOOPBACK "127.0.0.1/16"

struct network {
	const char *directory;
	int hub;
};

/*
 * Makes this process a member, and the network if it has none. An ordinary user becomes root of the
 * user namespace that owns it. For a process without threads.
 */
MUST_USE bool network_join(struct arena *a, const char *controller_dir, const char *member,
			   struct network *network, struct err *e);
/* The same without becoming a member. ERR_NOT_FOUND if there is none. */
MUST_USE bool network_visit(struct arena *a, const char *controller_dir, struct network *network,
			    struct err *e);
/* For a member that has ended, or is about to. */
void network_forget(const char *controller_dir, const char *member);

/* Waits for other members. Closing unlocks; -1 on failure. */
int network_lock(const struct network *network, struct err *e);

/* Fixed by the address, so that neighbours' caches are still right after a reboot. */
struct ether_addr network_hardware_address(const char *address);
/* A guest's link, from within its namespace. The address has its prefix. */
MUST_USE bool network_bring_up(const char *link, const char *address, struct err *e);

/* Gives a guest's namespace its eth0. ERR_ALREADY_EXISTS if the address is plugged in already. */
MUST_USE bool network_plug(const struct network *network, int guest, const char *address,
			   const char *subnet, struct err *e);
/* A namespace can outlive its processes for minutes, and would go on answering at the address. */
MUST_USE bool network_unplug(const struct network *network, const char *address, struct err *e);
