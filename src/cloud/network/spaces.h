/*
 * A bridge in the hub for each subnet of a space, which lasts while a guest is on it. The router
 * takes only `geas shell` there, so a machine needs a link of its own.
 */
#pragma once

#include "cloud/network/network.h"

/* Gives a guest eth1, eth2 and so on. Each address has its prefix: 10.1.0.2/24. */
MUST_USE bool spaces_plug(const struct network *network, int guest, struct strings addresses,
			  struct err *e);
/* Those that are not plugged in are no error. */
MUST_USE bool spaces_unplug(const struct network *network, struct strings addresses, struct err *e);
