#include "model/network/relation_address.h"

#include "model/app/application.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/egress.h"
#include "model/network/unit_network.h"
#include "spec/cidr.h"
#include "spec/settings/model_keys.h"

#define SELECT_END                                      \
	"SELECT relation_end.application_id, endpoint," \
	" EXISTS (SELECT 1 FROM remote_relation WHERE id = relation_end.relation_id) AS crosses"

static const char *choose(struct txn *tx, const struct row *machine, struct addresses all,
			  const struct row *end)
{
	const struct row *application = application_get(tx, row_int(end, "application_id"));
	const struct row *space = binding_space(tx, application, row_text(end, "endpoint"));
	struct addresses found = addresses_in_space(tx->arena, all, space);

	if (found.count == 0)
		return NULL;
	return space_is_alpha(space) && row_int(end, "crosses") ? machine_public_address(machine)
								: found.items[0].value;
}

const char *relation_address(struct txn *tx, const struct row *unit, int64_t relation_id)
{
	const struct row *machine = machine_get(tx, row_int(unit, "machine_id"));

	return choose(tx, machine, addresses_of(tx, machine),
		      sql_row(tx,
			      SELECT_END
			      " FROM relation_end WHERE relation_id = ? AND application_id = ?",
			      relation_id, row_int(unit, "application_id")));
}

static const char *egress_of(struct txn *tx, int64_t model_id, int64_t relation_id,
			     const char *address)
{
	const char *via = sql_text(tx, "SELECT via FROM remote_relation WHERE id = ?", relation_id);

	if (!address)
		return NULL;
	return egress_subnets(
		tx->arena,
		via ?: egress_usable(tx->arena, model_setting(tx, model_id, EGRESS_SUBNETS_KEY)),
		address);
}

static void replace(json_t *data, const char *key, const char *before, const char *after)
{
	if (!str_eq(json_get_text(data, key), before))
		return;
	json_object_del(data, key);
	json_put_nonempty(data, key, after);
}

static void move(struct arena *a, json_t *data, const char *before, const char *after,
		 const char *egress)
{
	replace(data, "ingress-address", before, after);
	replace(data, "private-address", before, after);
	replace(data, EGRESS_SUBNETS_KEY, before ? cidr_of_host(a, before) : NULL, egress);
}

json_t *relation_address_data(struct txn *tx, const struct row *relation, const char *address)
{
	json_t *data = json_keep(tx->arena, json_object());

	move(tx->arena, data, NULL, address,
	     egress_of(tx, row_int(relation, "model_id"), row_id(relation), address));
	return data;
}

static void rewrite(struct txn *tx, int64_t id, const char *address)
{
	const struct row *old = sql_row(tx, "SELECT * FROM relation_unit WHERE id = ?", id);
	json_t *data = row_json(tx->arena, old, "data");

	move(tx->arena, data, row_text(old, "address"), address,
	     egress_of(tx, row_int(old, "model_id"), row_int(old, "relation_id"), address));
	sql_exec(tx,
		 "UPDATE relation_unit SET address = ?, data = ?2, version = version + (data != ?2)"
		 " WHERE id = ?3",
		 address, data, id);
}

void relation_addresses_update(struct txn *tx, const struct row *machine)
{
	struct addresses all = addresses_of(tx, machine);

	SQL_EACH (end, tx,
		  SELECT_END ", relation_unit.id, address FROM relation_unit"
			     " JOIN relation_end USING (relation_id, application_id)"
			     " WHERE machine_id = ? AND state != 'left'",
		  row_id(machine)) {
		const char *address = choose(tx, machine, all, end);

		if (!str_eq(address, row_text(end, "address")))
			rewrite(tx, row_id(end), address);
	}
}
