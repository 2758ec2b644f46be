#include "model/relation/scope.h"

#include "model/app/unit.h"
#include "model/core/text_map.h"
#include "model/network/relation_address.h"
#include "model/relation/relation.h"

/* A subordinate joins a container-scoped relation only with what can be in its container. */
static bool belongs(struct txn *tx, const struct row *unit, const struct row *principal,
		    const struct row *relation)
{
	bool own_side = false;
	bool reachable = true;

	ROWS_EACH (end, relation_ends(tx, row_id(relation))) {
		int64_t application_id = row_int(end, "application_id");

		if (application_id == row_int(unit, "application_id"))
			own_side = true;
		else if (principal && has_container_scope(relation))
			reachable = row_int(end, "subordinate") ||
				    application_id == row_int(principal, "application_id");
	}
	return own_side && reachable;
}

void scope_enter(struct txn *tx, const struct row *unit, const struct row *relation)
{
	const struct row *principal = unit_get(tx, row_int(unit, "principal_id"));

	if (!is_alive(unit) || !is_alive(relation) || row_int(relation, "halted") ||
	    !belongs(tx, unit, principal, relation))
		return;

	/* Others may have seen versions of its data that a restored backup lacks. */
	bool expected = sql_exec(
		tx, "DELETE FROM expected_relation_unit WHERE unit_id = ? AND relation_id = ?",
		row_id(unit), row_id(relation));

	const char *container = row_text(principal ? principal : unit, "name");
	const char *address = relation_address(tx, unit, row_id(relation));
	sql_exec(
		tx,
		"INSERT OR IGNORE INTO relation_unit (model_id, relation_id, unit, unit_id, application_id,"
		"  machine_id, principal, address, data, version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		row_int(unit, "model_id"), row_id(relation), row_text(unit, "name"), row_id(unit),
		row_int(unit, "application_id"), row_int(unit, "machine_id"),
		has_container_scope(relation) ? container : NULL, address,
		relation_address_data(tx, relation, address), expected ? tx->now : 1);
}

void scope_leave_id(struct txn *tx, int64_t unit_id, int64_t relation_id)
{
	if (!sql_exec(tx,
		      "UPDATE relation_unit SET state = 'left', left_at = ?"
		      " WHERE unit_id = ? AND relation_id = ? AND state != 'left'",
		      tx->now, unit_id, relation_id))
		return;
	sql_exec(tx,
		 "DELETE FROM relation_unit WHERE id IN (SELECT id FROM relation_unit"
		 "  WHERE relation_id = ? AND left_at IS NOT NULL"
		 "  ORDER BY left_at DESC LIMIT -1 OFFSET ?)",
		 relation_id, LEFT_UNITS_KEPT);
}

void scope_leave(struct txn *tx, const struct row *unit, int64_t relation_id)
{
	scope_leave_id(tx, row_id(unit), relation_id);
}

int64_t scope_first_unit(struct txn *tx, int64_t relation_id)
{
	return sql_int(
		tx,
		"SELECT unit_id FROM relation_unit WHERE relation_id = ? AND left_at IS NULL AND machine_id",
		relation_id);
}

void scope_leave_all(struct txn *tx, const struct row *unit)
{
	SQL_EACH (relation_unit, tx, "SELECT relation_id FROM relation_unit WHERE unit_id = ?",
		  row_id(unit))
		scope_leave(tx, unit, row_int(relation_unit, "relation_id"));
}

bool scope_depart_some(struct txn *tx, const struct row *unit)
{
	return sql_exec_slice(
		tx, "UPDATE relation_unit SET state = 'departing' WHERE id = ?",
		sql_rows(tx, "SELECT id FROM relation_unit WHERE unit_id = ? AND state = 'joined'",
			 row_id(unit)));
}

bool scope_forget_some(struct txn *tx, int64_t relation_id)
{
	struct rows left = sql_rows(
		tx, "SELECT id FROM relation_unit WHERE relation_id = ? AND left_at IS NOT NULL",
		relation_id);

	return sql_exec_slice(tx, "DELETE FROM relation_unit WHERE id = ?", left);
}

/* `update` takes the new relation data and the row's id. */
static bool write_relation_data(struct txn *tx, const struct row *holder, const char *update,
				const json_t *changes, struct err *e)
{
	if (!holder)
		return true;

	const char *merged = text_map_merge(tx->arena, row_text(holder, "data"), changes,
					    RELATION_DATA_LIMIT, e);
	if (merged && !row_is(holder, "data", merged))
		sql_exec(tx, update, merged, row_id(holder));
	return merged != NULL;
}

bool scope_write_unit(struct txn *tx, const struct row *unit, const struct row *relation,
		      const json_t *changes, struct err *e)
{
	const struct row *relation_unit =
		sql_row(tx,
			"SELECT id, data FROM relation_unit"
			" WHERE unit_id = ? AND relation_id = ? AND state != 'left'",
			row_id(unit), row_id(relation));

	return write_relation_data(
		tx, relation_unit,
		"UPDATE relation_unit SET data = ?, version = version + 1 WHERE id = ?", changes,
		e);
}

bool scope_write_application(struct txn *tx, const struct row *application,
			     const struct row *relation, const json_t *changes, struct err *e)
{
	const struct row *end = sql_row(
		tx,
		"SELECT id, data FROM relation_end WHERE relation_id = ? AND application_id = ?",
		row_id(relation), row_id(application));

	return write_relation_data(
		tx, end, "UPDATE relation_end SET data = ?, version = version + 1 WHERE id = ?",
		changes, e);
}
