#include "model/network/address.h"

#include "model/core/model.h"
#include "model/machine/instance.h"
#include "model/machine/machine.h"
#include "model/machine/manual_host.h"
#include "model/network/preferred.h"
#include "model/network/subnet.h"
#include "spec/charm/charm.h"
#include "spec/cidr.h"

/* Each host has its own network behind these, which others cannot reach. */
#define INTERNAL_BRIDGES "lxdbr0 lxcbr0 incusbr0 virbr0 docker0"

static const struct address *find(struct addresses list, const char *value)
{
	ADDRESSES_EACH (address, list)
		if (str_eq(address->value, value))
			return address;
	return NULL;
}

static int compare(const void *left, const void *right, void *private_address)
{
	const struct address *a = left, *b = right;

	return (str_eq(b->value, private_address) - str_eq(a->value, private_address)) ?:
	       (address_order(a->value, a->secondary) - address_order(b->value, b->secondary)) ?:
	       strcmp(a->value, b->value);
}

struct addresses addresses_of(struct txn *tx, const struct row *machine)
{
	const char *private_address = row_text(machine, "address");
	struct addresses found = { 0 };

	SQL_EACH (
		row, tx,
		"SELECT value, device_name, mac_address, secondary, space_id, space.name AS space,"
		"  coalesce(subnet.cidr, address.cidr) AS cidr FROM address"
		" LEFT JOIN network_device AS holder"
		"  ON holder.machine_id = address.machine_id AND holder.name = device_name"
		" LEFT JOIN subnet ON subnet.id = subnet_id LEFT JOIN space ON space.id = space_id"
		" WHERE address.machine_id = ? AND usable ORDER BY origin",
		row_id(machine)) {
		struct address address = {
			.value = row_text(row, "value"),
			.device = row_text(row, "device_name"),
			.mac_address = row_text(row, "mac_address"),
			.cidr = row_text(row, "cidr"),
			.space = str_or(row_text(row, "space"), DEFAULT_SPACE),
			.space_id = row_int(row, "space_id"),
			.secondary = row_int(row, "secondary"),
		};

		if (!find(found, address.value))
			ARENA_PUSH(tx->arena, found.items, found.count, address);
	}
	/* A controller's machine may have neither an agent nor a cloud to report it. */
	if (!str_empty(private_address) && !find(found, private_address))
		ARENA_PUSH(tx->arena, found.items, found.count,
			   (struct address){ private_address, .space = DEFAULT_SPACE });
	if (found.count)
		qsort_r(found.items, found.count, sizeof *found.items, compare,
			(void *)private_address);
	return found;
}

struct strings machine_spaces(struct txn *tx, const struct row *machine)
{
	struct strings names = { 0 };

	ADDRESSES_EACH (address, addresses_of(tx, machine))
		strings_add_once(tx->arena, &names, address->space);
	strings_sort(names);
	return names;
}

static void link_each(struct txn *tx, int64_t model_id, struct rows addresses)
{
	struct rows subnets = subnets_of_model(tx, model_id);

	ROWS_EACH (address, addresses) {
		const struct row *subnet =
			row_int(address, "usable")
				? subnet_holding(subnets, row_text(address, "value"))
				: NULL;

		if (row_id(subnet) != row_int(address, "subnet_id"))
			sql_exec(tx, "UPDATE address SET subnet_id = ? WHERE id = ?",
				 sql_optional(row_id(subnet)), row_id(address));
	}
}

void addresses_link_subnets(struct txn *tx, int64_t model_id)
{
	link_each(tx, model_id, sql_rows(tx, "SELECT * FROM address WHERE model_id = ?", model_id));
}

/* Ends a report, which has written the rows that it keeps. */
static void conclude(struct txn *tx, const struct row *machine, const char *origin,
		     struct strings kept)
{
	sql_exec(tx,
		 "DELETE FROM address WHERE machine_id = ? AND origin = ?"
		 " AND value NOT IN (SELECT value FROM json_each(?))",
		 row_id(machine), origin, json_keep(tx->arena, json_from_strings(kept)));
	link_each(tx, row_int(machine, "model_id"),
		  sql_rows(tx, "SELECT * FROM address WHERE machine_id = ?", row_id(machine)));
	preferred_addresses_update(tx, row_id(machine));
}

void addresses_record_provider(struct txn *tx, int64_t machine_id, struct strings values)
{
	const struct row *machine = machine_get(tx, machine_id);
	struct strings kept = { 0 };

	STRINGS_EACH (value, values) {
		if (!machine || str_empty(value) || strings_contain(kept, value))
			continue;
		sql_exec(tx,
			 "INSERT INTO address (model_id, machine_id, origin, value, position)"
			 " VALUES (?, ?, 'provider', ?, ?) ON CONFLICT DO UPDATE SET position = ?4",
			 row_int(machine, "model_id"), machine_id, value, (int64_t)kept.count);
		strings_add(tx->arena, &kept, value);
	}
	if (kept.count)
		conclude(tx, machine, "provider", kept);
}

static bool has_neighbour(struct addresses held, const char *value)
{
	ADDRESSES_EACH (address, held)
		if (address->cidr && host_in_network(value, address->cidr))
			return true;
	return false;
}

/*
 * Nobody asks the cloud again, so the agent tells when a lease has changed: the address has left
 * its device, or the machine came up with another on that network. Any other that the agent lacks
 * is a name, or is in front of NAT.
 */
static void check_provider_addresses(struct txn *tx, int64_t machine_id, struct addresses held)
{
	bool is_leased = !manual_host_get(tx, machine_id);

	SQL_EACH (given, tx, "SELECT * FROM address WHERE machine_id = ? AND origin = 'provider'",
		  machine_id) {
		const char *value = row_text(given, "value");
		const struct address *seen = find(held, value);

		if (seen)
			sql_exec(
				tx,
				"UPDATE address SET usable = 1, device_name = ?, cidr = ? WHERE id = ?",
				seen->device, seen->cidr, row_id(given));
		else if (row_text(given, "device_name") ||
			 (is_leased && has_neighbour(held, value)))
			sql_exec(tx, "UPDATE address SET usable = 0 WHERE id = ?", row_id(given));
	}
}

static bool agents_find_subnets(struct txn *tx, const struct row *machine)
{
	const struct cloud_type *type =
		model_cloud_type(model_get(tx, row_int(machine, "model_id")));

	return !type->lists_subnets ||
	       (!type->has_own_spaces && manual_host_get(tx, row_id(machine)));
}

/* A lone address, such as a virtual one, is no subnet. */
static void learn_subnets(struct txn *tx, int64_t model_id, struct addresses held)
{
	struct rows known = subnets_of_model(tx, model_id);
	bool learnt = false;

	ADDRESSES_EACH (address, held)
		if (address->cidr &&
		    !str_eq(address->cidr, cidr_of_host(tx->arena, address->value)) &&
		    !subnet_holding(known, address->value))
			learnt |= subnet_record(tx, model_id,
						&(struct subnet){ .cidr = address->cidr }) != 0;
	if (learnt)
		addresses_link_subnets(tx, model_id);
}

void addresses_record_machine(struct txn *tx, const struct row *machine, struct addresses held)
{
	int64_t model_id = row_int(machine, "model_id");
	bool are_the_hosts = instance_is_sandbox(tx, row_id(machine));
	struct addresses usable = { 0 };
	struct strings kept = { 0 };

	ADDRESSES_EACH (address, held) {
		bool is_usable =
			!are_the_hosts && (!str_has_word(INTERNAL_BRIDGES, address->device) ||
					   row_is(machine, "address", address->value));

		if (strings_contain(kept, address->value))
			continue;
		sql_exec(
			tx,
			"INSERT INTO address (model_id, machine_id, origin, value, device_name, cidr,"
			"  secondary, usable) VALUES (?, ?, 'machine', ?, ?, ?, ?, ?)"
			" ON CONFLICT DO UPDATE SET device_name = ?4, cidr = ?5, secondary = ?6, usable = ?7",
			model_id, row_id(machine), address->value, address->device, address->cidr,
			address->secondary, is_usable);
		strings_add(tx->arena, &kept, address->value);
		if (is_usable)
			ARENA_PUSH(tx->arena, usable.items, usable.count, *address);
	}
	check_provider_addresses(tx, row_id(machine), usable);
	if (usable.count && agents_find_subnets(tx, machine))
		learn_subnets(tx, model_id, usable);
	conclude(tx, machine, "machine", kept);
}
