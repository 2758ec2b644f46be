/* The network interfaces that Geas chooses for a container or an instance. */
#pragma once

#include "base/fields.h"

struct nic {
	const char *name; /* eth0, eth1... */
	const char *mac;
	const char *parent; /* the host's device */
	const char *space;
	const char *cidr;

	/* These are set by a cloud that reserves the address. Without one, the guest asks DHCP. */
	const char *address; /* with no prefix */
	const char *gateway;
	struct strings dns, search;
	int64_t mtu;
	struct json_list routes; /* of {to, via, metric} */

	const char *lease; /* the address that DHCP gave */
};

struct nics {
	struct nic *items;
	size_t count;
};

/* The MAC address of a NIC of the instance with that token, counting from 0. */
char *nic_mac(struct arena *a, const char *token, size_t position);

/* A new array. */
json_t *nics_to_json(struct nics nics);
/* NULL gives none. The result borrows from the array. */
struct nics nics_from_json(struct arena *a, const json_t *array);
