/* The subnets that a model knows. */
#pragma once

#include "spec/cidr.h"
#include "spec/network.h"
#include "store/sql.h"

/* Their rows, each with the name of its `space`. */
struct rows subnets_of_model(struct txn *tx, int64_t model_id);
/* These give such a row, or NULL. */
const struct row *subnet_lookup(struct txn *tx, int64_t model_id, struct cidr range);
const struct row *subnet_lookup_number(struct txn *tx, int64_t model_id, int64_t number);
/* The narrowest of those that holds the address, or NULL. */
const struct row *subnet_holding(struct rows subnets, const char *address);

/* ERR_WAIT while an existing host has yet to report the subnets that it is on. */
MUST_USE bool subnets_await_hosts(struct txn *tx, const struct row *model, struct err *e);

/*
 * Adds a subnet to alpha, unless the model has that CIDR, which may name any address in it. With a
 * provider id, it replaces what the cloud said before. Gives its id; 0 for a CIDR that is
 * malformed, loopback or link-local. Call addresses_link_subnets afterwards.
 */
int64_t subnet_record(struct txn *tx, int64_t model_id, const struct subnet *subnet);
void subnet_set_space(struct txn *tx, int64_t id, const struct row *space);
