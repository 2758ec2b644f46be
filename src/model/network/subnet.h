/* The subnets that a model knows. */
#pragma once

#include "spec/network.h"
#include "store/sql.h"

/* Their rows, each with the name of its `space`. */
struct rows subnets_of_model(struct txn *tx, int64_t model_id);
/* The narrowest of those that holds the address, or NULL. */
const struct row *subnet_holding(struct rows subnets, const char *address);

/*
 * Adds a subnet to alpha, or updates the one with that CIDR, which may name any address in it.
 * Gives its id; 0 for a CIDR that is malformed, loopback or link-local.
 */
int64_t subnet_record(struct txn *tx, int64_t model_id, const struct subnet *subnet);
