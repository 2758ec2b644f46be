#include "model/restore.h"

#include "model/entity.h"
#include "model/task.h"

struct rows restore_read_counters(struct txn *tx)
{
	return sql_rows(tx, "SELECT uuid, sequence.name, next FROM sequence"
			    " JOIN model ON model.id = model_id");
}

/* A machine, unit or relation that was made after the backup must never get a namesake. */
static void skip_names(struct txn *tx, struct rows later)
{
	SQL_EACH (model, tx, "SELECT id FROM model") {
		sequence_declare(tx, row_id(model), "machine:");
		sequence_declare(tx, row_id(model), "relation");
		sequence_declare(tx, row_id(model), "task");
	}
	SQL_EACH (host, tx, "SELECT model_id, name FROM machine WHERE parent_id IS NULL")
		sequence_declare(
			tx, row_int(host, "model_id"),
			arena_printf(tx->arena, "machine:%s/lxd/", row_text(host, "name")));
	ROWS_EACH (counter, later)
		sql_exec(tx,
			 "INSERT INTO sequence (model_id, name, next)"
			 " SELECT id, ?2, ?3 FROM model WHERE uuid = ?1"
			 " ON CONFLICT (model_id, name) DO UPDATE SET next = max(next, ?3)",
			 row_text(counter, "uuid"), row_text(counter, "name"),
			 row_int(counter, "next"));
	sql_exec(tx, "UPDATE sequence SET next = next + ?", RESTORE_GAP);
}

/*
 * Agents remember versions, and must not take an old value for one that they have seen. The hooks
 * that follow also let charms publish again what the backup lacks. The time never repeats.
 */
static void outrun_agents(struct txn *tx)
{
	sql_exec(tx, "UPDATE member SET version = ? WHERE state = 'joined'", tx->now);
	sql_exec(tx, "UPDATE relation_end SET version = ? WHERE version > 0", tx->now);
	sql_exec(tx, "UPDATE application SET term = ?1, leader_settings_version = ?1", tx->now);
	sql_exec(tx, "UPDATE unit SET resolved_serial = ?, resolved = NULL", tx->now);
}

void restore_move_on(struct txn *tx, struct rows later)
{
	skip_names(tx, later);
	outrun_agents(tx);
	/* They may have run since, and nothing may run twice. */
	SQL_EACH (task, tx, "SELECT DISTINCT machine_id FROM task WHERE completed IS NULL")
		tasks_abandon(tx, row_int(task, "machine_id"), 0,
			      "the controller was restored from a backup");
}
