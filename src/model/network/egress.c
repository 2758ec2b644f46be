#include "model/network/egress.h"

#include "spec/cidr.h"
#include "spec/settings/model_keys.h"

const char *egress_usable(struct arena *a, const char *setting)
{
	const struct setting *key = setting_find(model_keys, EGRESS_SUBNETS_KEY);
	const json_t *value = json_keep(a, json_from_text(setting));
	struct err ignored;

	return setting && json_keep(a, setting_coerce(a, key, value, &ignored)) ? setting : "";
}

const char *egress_subnets(struct arena *a, const char *setting, const char *address)
{
	if (!str_empty(setting))
		return strings_join(a, strings_split(a, setting, ", "), ",");
	return cidr_of_host(a, address);
}

void egress_replace(struct txn *tx, int64_t model_id, const char *before, const char *after)
{
	struct arena *a = tx->arena;

	before = egress_usable(a, before);
	after = egress_usable(a, after);
	if (str_eq(before, after))
		return;
	SQL_EACH (relation_unit, tx,
		  "SELECT relation_unit.id, data, relation_unit.address FROM machine"
		  " JOIN relation_unit ON machine_id = machine.id"
		  " LEFT JOIN remote_relation ON remote_relation.id = relation_id"
		  " WHERE machine.model_id = ? AND state != 'left'"
		  "  AND relation_unit.address IS NOT NULL AND via IS NULL",
		  model_id) {
		const char *address = row_text(relation_unit, "address");
		json_t *data = row_json(a, relation_unit, "data");

		if (!str_eq(json_get_text(data, EGRESS_SUBNETS_KEY),
			    egress_subnets(a, before, address)))
			continue;
		json_put_text(data, EGRESS_SUBNETS_KEY, egress_subnets(a, after, address));
		sql_exec(tx,
			 "UPDATE relation_unit SET data = ?1, version = version + 1"
			 " WHERE id = ?2 AND data != ?1",
			 data, row_id(relation_unit));
	}
}
