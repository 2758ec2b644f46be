#include "model/controller/restore.h"

#include "cloud/type.h"
#include "model/app/leadership.h"
#include "model/core/status.h"
#include "model/core/task.h"
#include "model/core/uptime.h"
#include "model/machine/unrecorded.h"
#include "model/network/open_ports.h"
#include "model/storage/storage.h"

/* A deadline that has passed, on any release's clock. */
#define LONG_AGO 1

static bool has_table(struct txn *tx, const char *name)
{
	return sql_int(tx, "SELECT 1 FROM sqlite_schema WHERE name = ?", name);
}

/* Each with the cloud's instance that holds it, and that instance's machine as `host`. */
static struct rows read_contents(struct txn *tx)
{
	return sql_rows(
		tx,
		"WITH held (kind, name, machine_id, token, pool, details) AS ("
		"  SELECT iif(id IN (SELECT id FROM container), 'container', 'machine'), name, id,"
		"   NULL, NULL, '{}' FROM machine"
		"  UNION ALL SELECT 'unit', name, machine_id, NULL, NULL, '{}' FROM unit"
		"  UNION ALL SELECT 'storage', name, machine_id, token, provider,"
		"   json_object('name', name, 'kind', kind, 'provider', provider, 'size', size,"
		"    'location', iif(step = 'attach', location, NULL))"
		"   FROM storage WHERE made AND NOT persistent)"
		" SELECT kind, held.name, token, pool, details, model.name AS model, uuid,"
		"  machine.name AS machine, host.name AS host, host.instance_id,"
		"  iif(host.id IN (SELECT id FROM manual_host), ?, cloud.name) AS cloud"
		" FROM held JOIN machine ON machine.id = machine_id"
		" LEFT JOIN container ON container.id = machine.id"
		" JOIN machine host ON host.id = coalesce(host_id, machine.id)"
		" JOIN model ON model.id = machine.model_id JOIN cloud ON cloud.id = cloud_id"
		" WHERE machine.instance_id IS NOT NULL AND host.instance_id IS NOT NULL",
		cloud_type_of_hosts->name);
}

/* Each with its workload's status, and the `hook` that has failed, if one has. */
#define SELECT_UNITS(ports)                                                             \
	"SELECT id, life, " ports " AS ports, workload_version, status, message, data," \
	" (SELECT data ->> 'hook' FROM status"                                          \
	"  WHERE entity_id = unit.id AND kind = ? AND status = 'error') AS hook"        \
	" FROM unit JOIN status ON entity_id = unit.id AND kind = ?"

static struct rows read_units(struct txn *tx)
{
	return sql_rows(tx,
			has_table(tx, "open_port") ? SELECT_UNITS(OPEN_PORTS_OF_UNIT)
						   : "/* 3.6.100 */ " SELECT_UNITS("ports"),
			STATUS_OF_UNIT_AGENT, STATUS_OF_WORKLOAD);
}

struct replaced restore_read_replaced(struct txn *tx)
{
	return (struct replaced){
		.counters = sql_rows(tx, "SELECT uuid, sequence.name, next FROM sequence"
					 " JOIN model ON model.id = model_id"),
		.last_ids = sql_rows(tx, "SELECT name, seq FROM sqlite_sequence"),
		.leaders = sql_rows(tx, "SELECT application.id, leader_id,"
					"  coalesce(machine_id, deposed_machine_id) AS machine_id"
					" FROM application LEFT JOIN unit ON unit.id = leader_id"
					" WHERE leader_id IS NOT NULL OR vacant_until IS NOT NULL"),
		.units = read_units(tx),
		.model_uuids = sql_text(tx, "SELECT json_group_array(uuid) FROM model"),
		.unit_ids = sql_text(tx, "SELECT json_group_array(id) FROM unit"),
		.machine_ids = sql_text(tx, "SELECT json_group_array(id) FROM machine"),
		.contents = read_contents(tx),
	};
}

/* Names and ids */

static void declare_counters(struct txn *tx)
{
	static const char *const always[] = { "machine:", "relation", "task", KIND_STORAGE };

	SQL_EACH (model, tx, "SELECT id FROM model")
		for (size_t i = 0; i < COUNT_OF(always); i++)
			sequence_declare(tx, row_id(model), always[i]);
	SQL_EACH (host, tx, "SELECT model_id, name FROM machine WHERE parent_id IS NULL")
		sequence_declare(
			tx, row_int(host, "model_id"),
			arena_printf(tx->arena, "machine:%s/lxd/", row_text(host, "name")));
}

/*
 * A model that was destroyed since took its counters with it. Machine ids show how far they can
 * have come, because those too rise with each machine and skip the gap at each restore.
 */
static void estimate_lost_counters(struct txn *tx, struct replaced later)
{
	int64_t last_id =
		sql_int(tx, "SELECT seq FROM sqlite_sequence WHERE name = ?", KIND_MACHINE);

	ROWS_EACH (counter, later.last_ids)
		if (row_is(counter, "name", KIND_MACHINE) && row_int(counter, "seq") > last_id)
			sql_exec(
				tx,
				"UPDATE sequence SET next = next + ? WHERE model_id IN"
				" (SELECT id FROM model WHERE uuid NOT IN (SELECT value FROM json_each(?)))",
				row_int(counter, "seq") - last_id, later.model_uuids);
}

/* Nothing that was made after the backup may get a namesake. */
static void skip_names(struct txn *tx, struct replaced later)
{
	declare_counters(tx);

	struct rows before = sql_rows(tx, "SELECT rowid AS id, next FROM sequence");
	int64_t last_known = sql_int(tx, "SELECT max(rowid) FROM sequence");
	estimate_lost_counters(tx, later);
	ROWS_EACH (counter, later.counters)
		sql_exec(tx,
			 "INSERT INTO sequence (model_id, name, next)"
			 " SELECT id, ?2, ?3 FROM model WHERE uuid = ?1"
			 " ON CONFLICT (model_id, name) DO UPDATE SET next = max(next, ?3)",
			 row_text(counter, "uuid"), row_text(counter, "name"),
			 row_int(counter, "next"));
	sql_exec(tx, "UPDATE sequence SET next = next + ?", RESTORE_GAP);
	if (!has_table(tx, "sequence_gap"))
		return;
	ROWS_EACH (counter, before)
		sql_exec(tx,
			 "INSERT INTO sequence_gap SELECT model_id, name, ?, next FROM sequence"
			 " WHERE rowid = ?",
			 row_int(counter, "next"), row_id(counter));
	sql_exec(tx,
		 "INSERT INTO sequence_gap SELECT model_id, name, 0, next FROM sequence"
		 " WHERE rowid > ?",
		 last_known);
}

static void skip_ids_to(struct txn *tx, const char *table, int64_t last)
{
	if (!sql_exec(tx, "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", last,
		      table))
		sql_exec(tx, "INSERT INTO sqlite_sequence VALUES (?, ?)", table, last);
}

/* Agents know these by id. The time never repeats, but a machine's id is also a route's metric. */
static void skip_ids(struct txn *tx, struct rows later)
{
	ROWS_EACH (counter, later) {
		const char *table = row_text(counter, "name");

		if (str_eq(table, KIND_MACHINE) || str_eq(table, KIND_APPLICATION))
			skip_ids_to(tx, table, row_int(counter, "seq"));
	}
	sql_exec(tx, "UPDATE sqlite_sequence SET seq = seq + ? WHERE name IN (?, ?)", RESTORE_GAP,
		 KIND_MACHINE, KIND_APPLICATION);
	skip_ids_to(tx, KIND_UNIT, tx->now);
	skip_ids_to(tx, "storage_attachment", tx->now);
	/* So does a command that follows one. */
	skip_ids_to(tx, "rollout", tx->now);
}

/* Agents and clouds */

/* What came from another model may lag behind its original, so it must not share its version. */
static void age_copies(struct txn *tx)
{
	sql_exec(tx, "UPDATE relation_unit SET version = version - 1 WHERE machine_id = 0");
	sql_exec(tx, "UPDATE relation_end SET version = version - 1"
		     " WHERE application_id IN (SELECT remote_id FROM remote_relation)");
}

/*
 * Agents remember versions, and must not take an old value for one that they have seen. The hooks
 * that follow also let charms publish again what the backup lacks.
 */
static void outrun_agents(struct txn *tx)
{
	sql_exec(tx,
		 has_table(tx, "member")
			 ? "/* 3.6.100 */ UPDATE member SET version = ? WHERE state = 'joined'"
			 : "UPDATE relation_unit SET version = ? WHERE state = 'joined'",
		 tx->now);
	sql_exec(tx, "UPDATE relation_end SET version = ?", tx->now);
	if (has_table(tx, "remote_relation"))
		age_copies(tx);
	sql_exec(tx, "UPDATE application SET term = ?1, leader_settings_version = ?1", tx->now);
	sql_exec(tx, "UPDATE container SET serial = ?", tx->now);
	sql_exec(tx, "UPDATE machine_upgrade SET attempt = max(attempt + 1, ?)", tx->now);
}

/* Every step is safe to repeat, and a later one may have undone it. */
static void retake_steps(struct txn *tx)
{
	sql_exec(tx, "UPDATE storage SET serial = ?", tx->now);
	sql_exec(tx, "UPDATE storage SET done = 0 WHERE persistent AND step = 'attach'");
	sql_exec(tx, "UPDATE storage_attachment SET ready = 0 WHERE life = 'alive'"
		     " AND storage_id IN (SELECT id FROM storage WHERE persistent)");
	sql_exec(tx, "UPDATE instance SET applied_profile = '{}'");
}

/* An agent of 3.6.100 does not drop a teardown by itself, so it must not be told to retry one. */
static const char *resolution_of(const char *hook)
{
	if (str_eq(hook, "stop") || str_eq(hook, "remove"))
		return "skip";
	if (str_ends_with(hook, "-storage-detaching") ||
	    str_ends_with(hook, "-relation-departed") || str_ends_with(hook, "-relation-broken"))
		return NULL;
	return "retry";
}

/* What made a hook fail may have been undone, so it runs again, under the backup's charm. */
static void resolve_failures(struct txn *tx, struct rows later)
{
	sql_exec(tx,
		 "UPDATE unit SET resolved_serial = ?, force_charm = coalesce(force_charm, 'undo'),"
		 "  resolved = (SELECT 'retry' FROM status"
		 "   WHERE entity_id = unit.id AND kind = ? AND status = 'error')",
		 tx->now, STATUS_OF_UNIT_AGENT);
	ROWS_EACH (unit, later)
		if (row_text(unit, "hook"))
			sql_exec(tx, "UPDATE unit SET resolved = ? WHERE id = ? AND life = 'alive'",
				 resolution_of(row_text(unit, "hook")), row_id(unit));
}

/* Hooks that were still to run in the backup have told of the workload, and will not run again. */
static void catch_up_workloads(struct txn *tx, struct rows later)
{
	ROWS_EACH (unit, later) {
		if (!is_alive(unit) ||
		    !sql_int(
			    tx,
			    "SELECT 1 FROM status WHERE entity_id = ? AND kind = ? AND status != 'idle'",
			    row_id(unit), STATUS_OF_UNIT_AGENT))
			continue;
		if (has_table(tx, "open_port"))
			open_ports_store(tx, row_id(unit), row_json(tx->arena, unit, "ports"));
		else
			sql_exec(tx, "/* 3.6.100 */ UPDATE unit SET ports = ? WHERE id = ?",
				 row_text(unit, "ports"), row_id(unit));
		sql_exec(tx, "UPDATE unit SET workload_version = ? WHERE id = ?",
			 row_text(unit, "workload_version"), row_id(unit));
		sql_exec(
			tx,
			"UPDATE status SET status = ?, message = ?, data = ?"
			" WHERE entity_id = ? AND kind = ? AND status IN ('maintenance', 'waiting')",
			row_text(unit, "status"), row_text(unit, "message"), row_text(unit, "data"),
			row_id(unit), STATUS_OF_WORKLOAD);
	}
}

/* One that has ended since has no hook left to run, and perhaps no agent to say so. */
static void finish_removals(struct txn *tx, struct replaced later)
{
	if (!later.unit_ids || !later.machine_ids)
		return;
	sql_exec(tx,
		 "UPDATE unit SET force_at = ? WHERE life != 'alive'"
		 " AND id NOT IN (SELECT value FROM json_each(?))",
		 LONG_AGO, later.unit_ids);
	sql_exec(tx,
		 "UPDATE machine SET force_at = ? WHERE life != 'alive'"
		 " AND id NOT IN (SELECT value FROM json_each(?))",
		 LONG_AGO, later.machine_ids);
}

/* A unit that was elected since may still believe that it leads. The backup's leader follows it. */
static void depose_later_leaders(struct txn *tx, struct rows later)
{
	ROWS_EACH (application, later)
		sql_exec(tx,
			 "UPDATE application SET successor_id = coalesce(leader_id, successor_id),"
			 "  leader_id = NULL, vacant_until = ?,"
			 "  deposed_machine_id = (SELECT id FROM machine WHERE id = ?)"
			 " WHERE id = ? AND coalesce(leader_id, -1) != ?",
			 tx->uptime + LEASE_LENGTH, row_int(application, "machine_id"),
			 row_id(application), row_int(application, "leader_id"));
}

/* What only a controller after 3.6.100 can use */

/* They may have entered again since, if it was resumed. */
static void expect_resumed_units(struct txn *tx)
{
	sql_exec(
		tx,
		"INSERT OR IGNORE INTO expected_relation_unit (model_id, relation_id, unit_id)"
		" SELECT unit.model_id, relation_id, unit.id FROM unit JOIN relation_end USING (application_id)"
		" JOIN relation ON relation.id = relation_id WHERE halted AND unit.life = 'alive'");
}

static void expect_relation_units(struct txn *tx)
{
	sql_exec(
		tx,
		"INSERT OR IGNORE INTO expected_relation_unit (model_id, relation_id, unit_id)"
		" SELECT unit.model_id, relation_id, unit.id"
		" FROM unit JOIN relation_end USING (application_id)"
		" WHERE life = 'alive' AND NOT EXISTS (SELECT 1 FROM relation_unit"
		"  WHERE unit_id = unit.id AND relation_unit.relation_id = relation_end.relation_id)");
}

static const struct row *machine_named(struct txn *tx, const char *model_uuid, const char *name)
{
	return sql_row(tx,
		       "SELECT machine.id, model_id FROM machine JOIN model ON model.id = model_id"
		       " WHERE uuid = ? AND machine.name = ?",
		       model_uuid, name);
}

/* Agents will say the same, but one may be offline, or of 3.6.100. */
static void note_contents(struct txn *tx, struct rows contents)
{
	ROWS_EACH (held, contents) {
		const char *uuid = row_text(held, "uuid"), *machine = row_text(held, "machine");
		bool is_container = row_is(held, "kind", "container");
		const struct row *place =
			machine_named(tx, uuid, is_container ? row_text(held, "host") : machine);

		if (place)
			unrecorded_add(tx, place, row_text(held, "kind"),
				       str_or(row_text(held, "token"), row_text(held, "name")),
				       row_json(tx->arena, held, "details"));
		else
			sql_exec(tx,
				 "INSERT INTO forgotten (kind, name, model, model_uuid, machine,"
				 "  cloud, instance_id, token, pool)"
				 " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
				 row_text(held, "kind"), row_text(held, "name"),
				 row_text(held, "model"), uuid, machine, row_text(held, "cloud"),
				 row_text(held, "instance_id"), row_text(held, "token"),
				 row_text(held, "pool"));
	}
}

void restore_move_on(struct txn *tx, struct replaced later)
{
	/* The deadlines of 3.6.100 are dates. */
	tx->uptime = has_table(tx, UPTIME_TABLE) ? uptime_stored(tx) : tx->now;
	skip_names(tx, later);
	skip_ids(tx, later.last_ids);
	outrun_agents(tx);
	retake_steps(tx);
	resolve_failures(tx, later.units);
	catch_up_workloads(tx, later.units);
	finish_removals(tx, later);
	depose_later_leaders(tx, later.leaders);
	sql_exec(tx, "UPDATE rollout SET deadline = ? + timeout WHERE ended IS NULL", tx->uptime);
	/* They may have run since, and nothing may run twice. */
	SQL_EACH (task, tx, "SELECT DISTINCT machine_id FROM task WHERE completed IS NULL")
		tasks_abandon(tx, row_int(task, "machine_id"), 0,
			      "the controller was restored from a backup");
	if (!has_table(tx, "expected_relation_unit"))
		return;
	sql_exec(tx, "UPDATE controller SET restored = ?", tx->now);
	/* A reader may have taken a later revision than any that the backup has. */
	sql_exec(tx, "UPDATE secret_reader SET news_after = 0");
	expect_relation_units(tx);
	if (has_table(tx, "remote_relation"))
		expect_resumed_units(tx);
	note_contents(tx, later.contents);
}
