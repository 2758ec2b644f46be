/* The machine's network interfaces. */
#pragma once

#include "base/json.h"

/* A member that is not known, as for an address behind NAT, is "". */
struct interface {
	const char *name;
	const char *mac_address;
	const char *cidr;
};

struct interface interface_holding(struct arena *a, const char *address);
/* {NAME: {ip-addresses, mac-address, gateway?}}, without loopback and link-local addresses. */
json_t *interfaces_describe(struct arena *a);
