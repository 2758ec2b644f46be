#include "model/machine/capability.h"

bool capabilities_record(struct txn *tx, const struct row *machine, struct strings named)
{
	bool has_all = true;

	for (const struct capability *known = capabilities_known(); known->name; known++) {
		bool has = strings_contain(named, known->name);

		has_all &= has;
		if (has)
			sql_exec(tx,
				 "DELETE FROM missing_capability WHERE machine_id = ? AND name = ?",
				 row_id(machine), known->name);
		else
			sql_exec(
				tx,
				"INSERT OR IGNORE INTO missing_capability (model_id, machine_id, name)"
				" VALUES (?, ?, ?)",
				row_int(machine, "model_id"), row_id(machine), known->name);
	}
	return has_all;
}

void capability_note_missed(struct txn *tx, int64_t model_id, const char *name)
{
	sql_exec(tx, "UPDATE missing_capability SET missed = 1 WHERE model_id = ? AND name = ?",
		 model_id, name);
}

static struct strings missing_on(struct txn *tx, int64_t machine_id)
{
	return sql_strings(tx, "SELECT name FROM missing_capability WHERE machine_id = ?",
			   machine_id);
}

bool capability_is_missing(struct txn *tx, int64_t machine_id, const char *name)
{
	return strings_contain(missing_on(tx, machine_id), name);
}

const struct capability *capability_missing_for_task(struct txn *tx, const struct row *task)
{
	struct strings missing = missing_on(tx, row_int(task, "machine_id"));

	for (const struct capability *known = capabilities_known(); known->name; known++)
		if (known->needed_by_task && strings_contain(missing, known->name) &&
		    sql_int(tx, known->needed_by_task, row_id(task)))
			return known;
	return NULL;
}

const struct capability *capability_missing_for_machine(struct txn *tx, int64_t machine_id)
{
	struct strings missing = missing_on(tx, machine_id);

	for (const struct capability *known = capabilities_known(); known->name; known++)
		if (known->needed_by_machine && strings_contain(missing, known->name) &&
		    sql_int(tx, known->needed_by_machine, machine_id))
			return known;
	return NULL;
}
