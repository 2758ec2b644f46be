#include "model/network/subnet.h"

#include "model/core/entity.h"
#include "model/network/machine_spaces.h"

#define SELECT_SUBNETS                                                                       \
	"SELECT subnet.*, space.name AS space FROM subnet JOIN space ON space.id = space_id" \
	" WHERE subnet.model_id = ?"

struct rows subnets_of_model(struct txn *tx, int64_t model_id)
{
	return sql_rows(tx, SELECT_SUBNETS " ORDER BY subnet.number", model_id);
}

const struct row *subnet_lookup(struct txn *tx, int64_t model_id, struct cidr range)
{
	return sql_row(tx, SELECT_SUBNETS " AND cidr = ?", model_id, cidr_format(tx->arena, range));
}

const struct row *subnet_lookup_number(struct txn *tx, int64_t model_id, int64_t number)
{
	return sql_row(tx, SELECT_SUBNETS " AND subnet.number = ?", model_id, number);
}

const struct row *subnet_holding(struct rows subnets, const char *address)
{
	const struct row *narrowest = NULL;
	int64_t bits = -1;

	ROWS_EACH (subnet, subnets) {
		struct cidr range;

		if (cidr_parse(row_text(subnet, "cidr"), &range) && range.bits > bits &&
		    cidr_contains(range, address)) {
			narrowest = subnet;
			bits = range.bits;
		}
	}
	return narrowest;
}

bool subnets_await_hosts(struct txn *tx, const struct row *model, struct err *e)
{
	SQL_EACH (machine, tx,
		  "SELECT machine.* FROM manual_host JOIN machine ON name = manual_host.machine"
		  " WHERE model_uuid = ? AND model_id = ? AND life = 'alive'",
		  row_text(model, "uuid"), row_id(model))
		if (!machine_await_addresses(tx, machine, e))
			return false;
	return true;
}

/* Every machine has these, and none reaches another by them. */
static bool is_private_to_a_link(struct arena *a, const char *cidr)
{
	const char *first = cidr_address(a, cidr);

	STRINGS_EACH (range, STRINGS_OF("127.0.0.0/8", "169.254.0.0/16", "::1/128", "fe80::/10"))
		if (host_in_network(first, range))
			return true;
	return false;
}

int64_t subnet_record(struct txn *tx, int64_t model_id, const struct subnet *subnet)
{
	struct cidr range;

	if (!cidr_parse(subnet->cidr, &range) || is_private_to_a_link(tx->arena, subnet->cidr))
		return 0;

	const char *cidr = cidr_format(tx->arena, range);
	int64_t id = sql_int(tx, "SELECT id FROM subnet WHERE model_id = ? AND cidr = ?", model_id,
			     cidr);

	if (!id)
		id = sql_insert(
			tx,
			"INSERT INTO subnet (model_id, number, cidr, space_id) VALUES (?, ?, ?, ?)",
			model_id, sequence_next(tx, model_id, "subnet"), cidr,
			row_id(space_alpha(tx, model_id)));
	if (str_empty(subnet->provider_id))
		return id;
	sql_exec(tx,
		 "UPDATE subnet SET provider_id = ?, provider_network_id = ?, network = ?,"
		 "  vlan_tag = ?, zones = ? WHERE id = ?",
		 subnet->provider_id, str_or(subnet->provider_network_id, ""),
		 str_or(subnet->network, ""), subnet->vlan_tag,
		 json_keep(tx->arena, json_from_strings(subnet->zones)), id);
	return id;
}

void subnet_set_space(struct txn *tx, int64_t id, const struct row *space)
{
	sql_exec(tx, "UPDATE subnet SET space_id = ? WHERE id = ?", row_id(space), id);
}
