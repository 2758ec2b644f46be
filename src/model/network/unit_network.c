#include "model/network/unit_network.h"

#include "base/digest.h"
#include "model/network/space.h"
#include "proto/documents.h"

const struct trigger unit_network_triggers[] = {
	{ "address", "machine_id" },
	{ "network_device", "machine_id", "mac_address" },
	{ "machine", "id", "address public_address" },
	{ "binding", "application_id",
	  .fan_out = "SELECT DISTINCT machine_id AS id FROM unit WHERE application_id = ?" },
	{ "subnet", "id", "space_id",
	  .fan_out = "SELECT DISTINCT machine_id AS id FROM address WHERE subnet_id = ?" },
	{ 0 },
};

struct addresses addresses_in_space(struct arena *a, struct addresses all, const struct row *space)
{
	const struct address *private_address = all.items;
	struct addresses found = { 0 };

	ADDRESSES_EACH (address, all) {
		bool is_neighbour = !address->space_id && address->cidr &&
				    str_eq(address->cidr, private_address->cidr);

		if (address->space_id == row_id(space) ||
		    (space_is_alpha(space) && (address == private_address || is_neighbour)))
			ARENA_PUSH(a, found.items, found.count, *address);
	}
	return found;
}

static void summarise(struct buf *summary, struct addresses addresses)
{
	ADDRESSES_EACH (address, addresses)
		buf_printf(summary, " %s", address->value);
	buf_putc(summary, '\n');
}

static void add_binding(struct arena *a, struct network_doc *doc, struct buf *summary,
			struct addresses all, const char *endpoint, const struct row *space)
{
	const char *id = arena_printf(a, "%lld", (long long)row_int(space, "number"));

	/* A new charm's endpoints take the default, and that changes nothing for the old charm. */
	if (str_eq(id, json_get_text(doc->bindings, "")))
		return;
	json_put_text(doc->bindings, endpoint, id);
	buf_printf(summary, "%s=%s", endpoint, id);
	if (json_object_get(doc->spaces, id))
		return;

	struct addresses addresses = addresses_in_space(a, all, space);
	json_t *list = json_child_array(doc->spaces, id);

	summarise(summary, addresses);
	ADDRESSES_EACH (address, addresses)
		json_push(list, ENCODE(bind_address, address->value, address->cidr, address->device,
				       address->mac_address));
}

json_t *unit_network_describe(struct txn *tx, const struct row *machine, struct addresses all,
			      int64_t application_id)
{
	struct arena *a = tx->arena;
	SCOPED(buf_free) struct buf summary = { 0 };
	struct network_doc doc = {
		.public_address = machine_public_address(machine),
		.bindings = json_keep(a, json_object()),
		.spaces = json_keep(a, json_object()),
	};
	struct rows bindings =
		sql_rows(tx,
			 "SELECT endpoint, space.* FROM binding JOIN space ON space.id = space_id"
			 " WHERE application_id = ? ORDER BY endpoint",
			 application_id);

	/* As in Juju, a charm hears of every address of its machine. */
	summarise(&summary, all);
	if (bindings.count == 0 || !row_is(bindings.items[0], "endpoint", ""))
		add_binding(a, &doc, &summary, all, "",
			    space_alpha(tx, row_int(machine, "model_id")));
	ROWS_EACH (binding, bindings)
		add_binding(a, &doc, &summary, all, row_text(binding, "endpoint"), binding);
	doc.digest = sha256_hex(a, summary.data, summary.len);
	return ENCODE_STRUCT(network_doc, &doc);
}
