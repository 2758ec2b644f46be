/* MAAS's subnets and spaces, and a node's links to them. */
#pragma once

#include "cloud/maas/client.h"
#include "spec/network.h"

/* As provider_ops.subnets. */
MUST_USE bool maas_subnets(struct maas *m, struct subnets *found, struct err *e);

/*
 * The link by which a node is known: {subnet, ip_address?}, or NULL. It is on the network that the
 * node boots from, if any is, since that is the one which MAAS itself reaches.
 */
const json_t *node_main_link(const json_t *node);
/* All that its interfaces have been given, with that link's first. */
struct strings node_addresses(struct arena *a, const json_t *node);
/* Whether it leads to the gateway of the node's default route. */
bool node_leaves_by(const json_t *node, const json_t *subnet);
