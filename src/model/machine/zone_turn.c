#include "model/machine/zone_turn.h"

#include "model/machine/machine.h"
#include "spec/constraints.h"

/* As a JSON list of ids. A container's host stands for it. */
static const char *fellows_of(struct txn *tx, const struct row *machine,
			      const struct row *application)
{
	if (application)
		return sql_text(tx,
				"SELECT json_group_array(coalesce(parent_id, machine.id)) FROM unit"
				" JOIN machine ON machine.id = machine_id"
				" WHERE application_id = ? AND unit.life = 'alive'",
				row_id(application));
	return sql_text(
		tx,
		"SELECT json_group_array(id) FROM machine WHERE model_id = ? AND id != ?"
		" AND life = 'alive' AND parent_id IS NULL AND (is_controller OR constraints = ?)"
		" AND NOT EXISTS (SELECT 1 FROM zone_turn WHERE machine_id = machine.id"
		"  AND is_spread"
		"  AND application_id IN (SELECT id FROM application WHERE life = 'alive'))",
		row_int(machine, "model_id"), row_id(machine), row_text(machine, "constraints"));
}

static int64_t add(struct txn *tx, const struct row *machine, const struct row *application,
		   const char *cohort, bool is_spread)
{
	return sql_insert(
		tx,
		"INSERT INTO zone_turn (model_id, application_id, cohort, machine_id, machine,"
		"  is_spread, zone) VALUES (?, ?, ?, ?, ?, ?, ?)",
		row_int(machine, "model_id"), sql_optional(row_id(application)), cohort,
		row_id(machine), row_text(machine, "name"), is_spread, machine_zone(tx, machine));
}

/* Those who have left matter only while an earlier turn is still to be worked out. */
static void forget_the_departed(struct txn *tx, int64_t model_id, const char *cohort)
{
	sql_exec(tx,
		 "DELETE FROM zone_turn WHERE model_id = ?1 AND cohort = ?2 AND left_before"
		 " AND NOT EXISTS (SELECT 1 FROM zone_turn JOIN machine ON machine.id = machine_id"
		 "  WHERE zone_turn.model_id = ?1 AND cohort = ?2 AND instance_id IS NULL)",
		 model_id, cohort);
}

void zone_turn_take(struct txn *tx, const struct row *machine, const struct row *application)
{
	int64_t model_id = row_int(machine, "model_id");
	const char *cohort =
		application ? row_text(application, "name") : row_text(machine, "constraints");
	const char *fellows = fellows_of(tx, machine, application);

	forget_the_departed(tx, model_id, cohort);
	SQL_EACH (fellow, tx,
		  "SELECT * FROM machine WHERE id IN (SELECT value FROM json_each(?))"
		  " AND id NOT IN (SELECT machine_id FROM zone_turn"
		  "  WHERE model_id = ? AND cohort = ? AND left_before IS NULL) ORDER BY id",
		  fellows, model_id, cohort)
		add(tx, fellow, application, cohort, false);

	int64_t id = add(tx, machine, application, cohort, true);
	sql_exec(
		tx,
		"UPDATE zone_turn SET left_before = ?1 WHERE model_id = ?2 AND cohort = ?3 AND id < ?1"
		" AND left_before IS NULL AND machine_id NOT IN (SELECT value FROM json_each(?4))",
		id, model_id, cohort, fellows);
}

void zone_turn_settle(struct txn *tx, int64_t machine_id, const char *hardware)
{
	sql_exec(tx, "UPDATE zone_turn SET zone = ? WHERE machine_id = ?",
		 hardware_zone(tx->arena, hardware), machine_id);
}

#define UP_TO_OWN                                                                       \
	" FROM zone_turn AS own JOIN zone_turn AS turn"                                 \
	"  ON (turn.model_id, turn.cohort) = (own.model_id, own.cohort)"                \
	" LEFT JOIN cloud_resource ON kind = 'instance' AND owner_id = turn.machine_id" \
	" WHERE own.machine_id = ? AND own.is_spread AND turn.id <= own.id"

const struct row *zone_turn_awaited(struct txn *tx, int64_t machine_id)
{
	return machine_get(tx, sql_int(tx,
				       "SELECT turn.machine_id" UP_TO_OWN
				       " AND NOT turn.is_spread AND state = 'wanted'"
				       " AND provider_id IS NULL AND last_error IS NULL"
				       " ORDER BY turn.id LIMIT 1",
				       machine_id));
}

struct zone_turns zone_turns_of(struct txn *tx, struct arena *a, int64_t machine_id)
{
	struct zone_turns turns = { 0 };

	SQL_EACH (row, tx,
		  "SELECT turn.id, turn.left_before, turn.zone, token,"
		  "  CAST(turn.machine AS INTEGER) AS number" UP_TO_OWN
		  " AND (turn.is_spread OR turn.zone IS NOT NULL) ORDER BY turn.id",
		  machine_id) {
		struct zone_turn turn = {
			.id = row_id(row),
			.left_before = row_int(row, "left_before"),
			.number = row_int(row, "number"),
			.zone = arena_strdup(a, row_text(row, "zone")),
			.token = arena_strdup(a, row_text(row, "token")),
		};

		ARENA_PUSH(a, turns.items, turns.count, turn);
	}
	return turns;
}
