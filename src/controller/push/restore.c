/* The `expected` and `unrecorded` documents, which a machine has only after a restore. */

#include "controller/push/draft.h"

/* A relation's twin expects the same units, by its own name for them. */
static void describe_expected(struct draft *draft)
{
	json_t *relations = json_keep(draft->tx->arena, json_object());

	if (!sql_int(draft->tx, "SELECT 1 FROM expected_relation_unit"))
		return;
	SQL_EACH (
		expected, draft->tx,
		"WITH expected AS (SELECT relation_id, unit_id, name FROM expected_relation_unit"
		"  JOIN unit ON unit.id = unit_id"
		"  UNION ALL SELECT twin.id, unit_id, remote.name || substr(unit.name, instr(unit.name, '/'))"
		"  FROM expected_relation_unit JOIN unit ON unit.id = unit_id"
		"  JOIN remote_relation twin ON twin_id = relation_id"
		"  JOIN application remote ON remote.id = remote_id)"
		" SELECT number, expected.name FROM expected JOIN relation ON relation.id = relation_id"
		" WHERE relation_id IN (SELECT relation_id FROM unit"
		"  JOIN relation_end USING (application_id) WHERE machine_id = ?)"
		" ORDER BY number, unit_id",
		row_id(draft->machine)) {
		const char *key = draft_key(draft, DOC_EXPECTED "/%lld",
					    (long long)row_int(expected, "number"));

		json_put_bool(json_child_object(relations, key), row_text(expected, "name"), true);
	}
	JSON_EACH_KEY (key, units, relations)
		draft_offer(draft, key, json_incref(units));
}

static void describe(struct draft *draft)
{
	describe_expected(draft);
	SQL_EACH (unit, draft->tx,
		  "SELECT name FROM unrecorded WHERE machine_id = ? AND kind = 'unit'",
		  row_id(draft->machine))
		draft_offer(draft, draft_key(draft, DOC_UNRECORDED "/%s", row_text(unit, "name")),
			    json_object());
}

static const struct trigger triggers[] = {
	{ "expected_relation_unit", "relation_id", .fan_out = MACHINES_OF_RELATION },
	{ "expected_relation_unit", "relation_id",
	  .fan_out =
		  "SELECT machine_id AS id FROM remote_relation JOIN unit USING (application_id) WHERE twin_id = ?" },
	{ "unrecorded", "machine_id" },
	{ 0 },
};

const struct source restore_source = { describe, triggers };
