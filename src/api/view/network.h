/* Spaces and subnets in Juju's shapes. Each gives a new reference. */
#pragma once

#include "spec/network.h"
#include "store/sql.h"

/* The name in a space's tag. NULL on failure. */
const char *space_untag(const char *tag, struct err *e);

json_t *view_space(struct txn *tx, const struct row *space);
/* Takes a row of model/network/subnet.h. */
json_t *view_subnet(struct txn *tx, const struct row *subnet);
