#include "model/bundle/prune.h"

#include "model/bundle/offers.h"
#include "model/core/condemn.h"
#include "model/offer/saas.h"

bool relations_are_ending(struct txn *tx, int64_t model_id)
{
	return sql_int(tx,
		       "SELECT 1 FROM relation WHERE model_id = ?1 AND life != 'alive'"
		       " UNION ALL SELECT 1 FROM unit"
		       " WHERE model_id = ?1 AND life != 'alive' AND +principal_id IS NOT NULL",
		       model_id);
}

bool bundle_prune_relations(struct txn *tx, int64_t model_id, const json_t *listed)
{
	struct removal_request request = plain_removal(tx->arena);

	SQL_EACH (relation, tx,
		  "SELECT * FROM relation WHERE model_id = ? AND " IS_IN_BUNDLES " ORDER BY id",
		  model_id)
		if (!json_object_get(listed, row_text(relation, "name")))
			condemn_relation(tx, relation, &request);
	return json_object_size(request.plan) > 0;
}

/* `kind` is a query's test of parent_id. */
#define EMPTY_MACHINES(kind)                                                                    \
	"SELECT * FROM machine WHERE model_id = ? AND life = 'alive' AND NOT is_controller"     \
	" AND +parent_id " kind                                                                 \
	" AND NOT EXISTS (SELECT 1 FROM unit WHERE machine_id = machine.id AND life = 'alive')" \
	" AND NOT EXISTS (SELECT 1 FROM machine AS container"                                   \
	"  WHERE container.parent_id = machine.id AND container.life = 'alive') ORDER BY id"

bool bundle_prune_rest(struct txn *tx, int64_t model_id, const json_t *bundle,
		       struct rows spare_units, struct err *e)
{
	static const char *const containers_then_hosts[] = { EMPTY_MACHINES("IS NOT NULL"),
							     EMPTY_MACHINES("IS NULL") };
	struct removal_request request = plain_removal(tx->arena);

	ROWS_EACH (unit, spare_units)
		if (!remove_unit(tx, model_id, row_text(unit, "name"), &request, e))
			return false;
	SQL_EACH (
		application, tx,
		"SELECT name FROM application WHERE model_id = ? AND life = 'alive' AND remote IS NULL ORDER BY id",
		model_id) {
		const char *name = row_text(application, "name");

		if (!json_object_get(json_object_get(bundle, "applications"), name) &&
		    !remove_application(tx, model_id, name, &request, e))
			return false;
	}
	ROWS_EACH (saas, saas_list(tx, model_id)) {
		const char *name = row_text(saas, "name");

		if (is_alive(saas) && !json_object_get(json_object_get(bundle, "saas"), name) &&
		    !saas_remove(tx, model_id, name, &request, e))
			return false;
	}
	for (size_t i = 0; i < COUNT_OF(containers_then_hosts); i++)
		SQL_EACH (machine, tx, containers_then_hosts[i], model_id)
			if (!remove_machine(tx, model_id, row_text(machine, "name"), &request, e))
				return false;
	return true;
}
