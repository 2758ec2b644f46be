/* How far an address reaches, and which are a machine's private and public ones. */
#pragma once

#include "base/enum.h"
#include "store/sql.h"

/* clang-format off */
#define ADDRESS_SCOPE_VALUES(X)                 \
	X(ADDRESS_PUBLIC, "public")             \
	X(ADDRESS_CLOUD_LOCAL, "local-cloud")   \
	X(ADDRESS_FAN_LOCAL, "local-fan")       \
	X(ADDRESS_MACHINE_LOCAL, "local-machine") \
	X(ADDRESS_LINK_LOCAL, "link-local")
/* clang-format on */
ENUM_WITH_TEXTS(address_scope, ADDRESS_SCOPE_NONE, ADDRESS_SCOPE_VALUES);

/* A host name is public. */
enum address_scope address_scope_of(const char *value);
/* Lower is more public. In a scope, primary addresses come first, and then those of IPv4. */
int address_order(const char *value, bool secondary);

/* Each is kept until it vanishes, or one of a better origin or scope appears. */
void preferred_addresses_update(struct txn *tx, int64_t machine_id);
