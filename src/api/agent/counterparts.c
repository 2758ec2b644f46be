#include "api/agent/counterparts.h"

#include "model/core/wait.h"
#include "model/machine/machine.h"

struct rows twinned_relations(struct txn *tx, int64_t model_id)
{
	return sql_rows(
		tx,
		"SELECT half.id, half.application_id, half.remote_id, name, twin.application_id AS offered_id,"
		"  twin.model_id AS other_model_id FROM remote_relation half"
		" JOIN relation ON relation.id = half.id"
		" JOIN remote_relation twin ON twin.id = half.twin_id"
		" WHERE half.id IN (SELECT remote_relation.id FROM saas"
		"  JOIN remote_relation ON remote_id = saas.id WHERE saas.model_id = ?1)"
		" ORDER BY half.id",
		model_id);
}

bool counterparts_are_busy(const struct call *c, const struct row *twinned)
{
	const struct presence *presence = c->host->presence;
	int64_t model_id = row_int(twinned, "other_model_id");

	if (idmap_get(c->host->unreconciled, model_id))
		return true;
	SQL_EACH (
		machine, c->tx,
		"SELECT machine.id, agent_version FROM unit JOIN machine ON machine.id = machine_id"
		" WHERE application_id = ?",
		row_int(twinned, "offered_id")) {
		int64_t id = row_id(machine);
		bool is_coming =
			!machine_has_called_in(machine) && !model_has_failures(c->tx, model_id);

		if (agent_may_be_there(presence, id) ? !agent_is_current(presence, id) : is_coming)
			return true;
	}
	return false;
}
