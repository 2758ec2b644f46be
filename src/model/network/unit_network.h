/* A unit's addresses, as its bindings choose them from its machine's. */
#pragma once

#include "model/network/address.h"
#include "store/feed.h"

/* These give each machine whose units' addresses a change may alter. */
extern const struct trigger unit_network_triggers[];

/*
 * Those of a machine's addresses that serve a space, in their order. The private address always
 * serves alpha, and so does any other on its network.
 */
struct addresses addresses_in_space(struct arena *a, struct addresses all, const struct row *space);

/* The `network` document of an application's units on a machine. A new reference. */
json_t *unit_network_describe(struct txn *tx, const struct row *machine, struct addresses all,
			      int64_t application_id);
