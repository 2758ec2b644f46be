#include "model/network/preferred.h"

#include "model/machine/machine.h"
#include "spec/cidr.h"

/* The first that holds an address counts. */
static const struct {
	const char *cidr;
	enum address_scope scope;
} ranges[] = {
	{ "10.0.0.0/8", ADDRESS_CLOUD_LOCAL },     { "172.16.0.0/12", ADDRESS_CLOUD_LOCAL },
	{ "192.168.0.0/16", ADDRESS_CLOUD_LOCAL }, { "fc00::/7", ADDRESS_CLOUD_LOCAL },
	{ "240.0.0.0/4", ADDRESS_FAN_LOCAL },      { "127.0.0.0/16", ADDRESS_MACHINE_LOCAL },
	{ "127.0.0.0/8", ADDRESS_CLOUD_LOCAL }, /* a local controller's machines */
	{ "::1/128", ADDRESS_MACHINE_LOCAL },      { "169.254.0.0/16", ADDRESS_LINK_LOCAL },
	{ "fe80::/10", ADDRESS_LINK_LOCAL },
};

enum address_scope address_scope_of(const char *value)
{
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		if (host_in_network(value, ranges[i].cidr))
			return ranges[i].scope;
	return ADDRESS_PUBLIC;
}

static bool is_ipv6(const char *value)
{
	return strchr(value, ':') != NULL;
}

int address_order(const char *value, bool secondary)
{
	return 4 * (int)address_scope_of(value) + 2 * secondary + is_ipv6(value);
}

/* Each ends with ADDRESS_SCOPE_NONE. */
static const enum address_scope for_private[] = { ADDRESS_CLOUD_LOCAL, ADDRESS_FAN_LOCAL,
						  ADDRESS_PUBLIC, ADDRESS_SCOPE_NONE };
static const enum address_scope for_public[] = { ADDRESS_PUBLIC, ADDRESS_CLOUD_LOCAL,
						 ADDRESS_FAN_LOCAL, ADDRESS_SCOPE_NONE };

/* The cloud's row for it; or for a lost address whose place it has taken; or NULL. */
static const struct row *voucher_of(struct rows all, const struct row *address)
{
	const char *cidr = row_text(address, "cidr");

	if (row_is(address, "origin", "provider"))
		return address;
	ROWS_EACH (lost, all) {
		const char *value = row_text(lost, "value");

		if (row_is(lost, "origin", "provider") && !row_int(lost, "usable") &&
		    is_ipv6(value) == is_ipv6(row_text(address, "value")) &&
		    (row_is(lost, "device_name", row_text(address, "device_name")) ||
		     (cidr && host_in_network(value, cidr))))
			return lost;
	}
	return NULL;
}

/* Compared as bytes, and lower is better. */
struct rank {
	uint8_t unvouched, scope, position, is_successor, is_other, is_ipv6, secondary,
		lacks_gateway;
};

static struct rank rank_of(struct rows all, const struct row *address,
			   const enum address_scope *scopes, const char *current)
{
	const struct row *voucher = voucher_of(all, address);
	const char *value = row_text(address, "value");
	enum address_scope scope = address_scope_of(value);
	struct rank rank = {
		.unvouched = !voucher,
		.position = (uint8_t)min_i64(row_int(voucher, "position"), UINT8_MAX),
		.is_successor = voucher != address,
		.is_other = !str_eq(value, current),
		.is_ipv6 = is_ipv6(value),
		.secondary = row_int(address, "secondary") != 0,
		.lacks_gateway = !row_text(address, "gateway"),
	};

	while (scopes[rank.scope] && scopes[rank.scope] != scope)
		rank.scope++;
	return rank;
}

/* With nothing to choose from, the last that was known is still the best guess. */
static const char *choose(struct rows all, const enum address_scope *scopes, const char *current)
{
	const char *chosen = current;
	struct rank best = { .unvouched = UINT8_MAX };

	ROWS_EACH (address, all) {
		if (!row_int(address, "usable"))
			continue;

		struct rank rank = rank_of(all, address, scopes, current);
		if (memcmp(&rank, &best, sizeof rank) < 0) {
			best = rank;
			chosen = row_text(address, "value");
		}
	}
	return chosen;
}

void preferred_addresses_update(struct txn *tx, int64_t machine_id)
{
	const struct row *machine = machine_get(tx, machine_id);
	const char *current = row_text(machine, "address");
	struct rows all =
		sql_rows(tx,
			 "SELECT address.*, gateway FROM address LEFT JOIN network_device AS holder"
			 "  ON holder.machine_id = address.machine_id AND holder.name = device_name"
			 " WHERE address.machine_id = ? ORDER BY value",
			 machine_id);

	sql_exec(tx,
		 "UPDATE machine SET address = ?1, public_address = nullif(?2, ?1) WHERE id = ?3",
		 choose(all, for_private, current),
		 choose(all, for_public, row_text(machine, "public_address") ?: current),
		 machine_id);
}
