#include "model/network/device.h"

#include "model/network/address.h"
#include "model/network/preferred.h"
#include "proto/calls.h"
#include "spec/charm/charm.h"
#include "spec/cidr.h"

/* Of a name or a hardware address. InfiniBand's have 59 characters. */
#define TEXT_MAX 64

static bool is_short(const char *text)
{
	return !text || strlen(text) <= TEXT_MAX;
}

static void add_addresses(struct arena *a, struct addresses *held, const char *device,
			  const struct network_interface *interface)
{
	struct strings secondary = json_to_strings(a, interface->secondary.items);

	STRINGS_EACH (value, json_to_strings(a, interface->ip_addresses.items)) {
		struct cidr range;
		bool has_network =
			cidr_parse(json_get_or(interface->networks, value, ""), &range) &&
			cidr_contains(range, value);

		if (held->count < ADDRESSES_MAX && cidr_valid(cidr_of_host(a, value)) &&
		    address_scope_of(value) < ADDRESS_MACHINE_LOCAL)
			ARENA_PUSH(a, held->items, held->count,
				   (struct address){
					   .value = value,
					   .device = device,
					   .cidr = has_network ? cidr_format(a, range) : NULL,
					   .secondary = strings_contain(secondary, value),
				   });
	}
}

void devices_record(struct txn *tx, const struct row *machine, const json_t *reported)
{
	json_t *kept = json_keep(tx->arena, json_array());
	struct addresses held = { 0 };

	if (!reported)
		return;
	JSON_EACH_KEY (name, given, reported) {
		struct network_interface found = DECODE(network_interface, given);

		if (json_array_size(kept) == DEVICES_MAX || !is_short(name) ||
		    !is_short(found.mac_address) || !is_short(found.parent) ||
		    !is_short(found.gateway))
			continue;
		sql_exec(
			tx,
			"INSERT INTO network_device (model_id, machine_id, name, type, mac_address, mtu,"
			"  parent, is_up, gateway) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
			" ON CONFLICT DO UPDATE SET type = ?4, mac_address = ?5, mtu = ?6, parent = ?7,"
			"  is_up = ?8, gateway = ?9",
			row_int(machine, "model_id"), row_id(machine), name,
			device_type_text(found.type ?: DEVICE_ETHERNET), found.mac_address,
			found.mtu, found.parent, !found.down, found.gateway);
		json_push(kept, json_from_text(name));
		add_addresses(tx->arena, &held, name, &found);
	}
	sql_exec(tx,
		 "DELETE FROM network_device WHERE machine_id = ?"
		 " AND name NOT IN (SELECT value FROM json_each(?))",
		 row_id(machine), kept);
	addresses_record_machine(tx, machine, held);
}

json_t *devices_describe(struct txn *tx, int64_t machine_id)
{
	json_t *devices = json_keep(tx->arena, json_object());

	SQL_EACH (
		row, tx,
		"SELECT value, device_name, mac_address, gateway, is_up, space.name AS space FROM address"
		" JOIN network_device AS holder"
		"  ON holder.machine_id = address.machine_id AND holder.name = device_name"
		" LEFT JOIN subnet ON subnet.id = subnet_id LEFT JOIN space ON space.id = space_id"
		" WHERE address.machine_id = ? AND origin = 'machine'"
		" ORDER BY device_name, subnet_id IS NULL, secondary, instr(value, ':') > 0, value",
		machine_id) {
		json_t *device = json_child_object(devices, row_text(row, "device_name"));
		bool is_first = json_object_size(device) == 0;

		json_push(json_child_array(device, "ip-addresses"),
			  json_from_text(row_text(row, "value")));
		if (!is_first)
			continue;
		json_put_text(device, "mac-address", row_text(row, "mac_address"));
		json_put_nonempty(device, "gateway", row_text(row, "gateway"));
		json_put_text(device, "space", str_or(row_text(row, "space"), DEFAULT_SPACE));
		json_put_bool(device, "is-up", row_int(row, "is_up"));
	}
	return devices;
}
