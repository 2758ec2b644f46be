/*
 * The keys ingress-address, private-address and egress-subnets of a unit's relation data. They
 * follow its machine's addresses and its bindings, unless its charm has written others.
 */
#pragma once

#include "store/sql.h"

/* By the binding of the unit's end. NULL if its machine has no address in that space. */
const char *relation_address(struct txn *tx, const struct row *unit, int64_t relation_id);
/* The data with which a unit at that address enters the relation. It belongs to the arena. */
json_t *relation_address_data(struct txn *tx, const struct row *relation, const char *address);
/* Brings the relation data of a machine's units up to date. */
void relation_addresses_update(struct txn *tx, const struct row *machine);
