/* Finds the device of an address that the controller knows none for. */
#pragma once

#include "base/arena.h"

/* A member that is not known, as for an address behind NAT, is "". */
struct interface {
	const char *name;
	const char *mac_address;
	const char *cidr;
};

struct interface interface_holding(struct arena *a, const char *address);
