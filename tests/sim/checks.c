/* Checks that look at the whole world at some moment. Others live where they can see the act. */
#include <inttypes.h>

#include "cloud.h"
#include "controller.h"
#include "networks.h"
#include "outages.h"
#include "rollouts.h"
#include "secrets.h"
#include "undo.h"

/* Whatever is unsettled has a reason. */
static void check_reasons(struct sim *sim, struct arena *a)
{
	static const char unexplained[] =
		"SELECT kind, name FROM ("
		"  SELECT 'model' AS kind, id, name FROM model WHERE life != 'alive'"
		"  UNION ALL SELECT 'application', id, name FROM application WHERE life != 'alive'"
		"  UNION ALL SELECT 'relation', id, name FROM relation WHERE life != 'alive'"
		"    OR halted AND EXISTS (SELECT 1 FROM relation_unit WHERE relation_id = relation.id AND left_at IS NULL AND machine_id)"
		"  UNION ALL SELECT 'machine', id, name FROM machine WHERE life != 'alive'"
		"  UNION ALL SELECT kind, owner_id, name FROM cloud_resource"
		"    WHERE state IN ('destroying', 'releasing')"
		"  UNION ALL SELECT 'instance', id, name FROM machine WHERE life = 'alive'"
		"    AND NOT is_controller AND (instance_id IS NULL OR agent_version IS NULL)"
		"  UNION ALL SELECT 'task', id, '' || number FROM task WHERE completed IS NULL"
		"  UNION ALL SELECT 'rollout', id, name FROM rollout WHERE ended IS NULL"
		"  UNION ALL SELECT 'unit', id, name FROM unit WHERE life != 'alive' OR EXISTS ("
		"    SELECT 1 FROM status WHERE entity_id = unit.id AND kind = 'juju-unit'"
		"    AND status IN ('error', 'failed'))"
		") AS unsettled WHERE NOT EXISTS ("
		"  SELECT 1 FROM wait WHERE entity_id = unsettled.id"
		"  AND wait.kind = unsettled.kind AND reason != '' AND since > 0)";
	/* What reconcilers have yet to store is checked after a later commit. */
	if (!engine_is_reconciled(sim->controller->engine))
		return;
	ROWS_EACH (row, QUERY(sim, a, unexplained))
		violation(sim, "reasons", "%s %s is unsettled, and no reason is stored",
			  row_text(row, "kind"), row_text(row, "name"));
}

/* Every removal has finished, and nothing is waited for. */
static void check_nothing_pending(struct sim *sim, struct arena *a)
{
	ROWS_EACH (row, QUERY(sim, a,
			      "SELECT 'application ' || name AS what FROM application"
			      "  WHERE model_id = ?1 AND life != 'alive'"
			      " UNION ALL SELECT 'relation ' || name FROM relation"
			      "  WHERE model_id = ?1 AND life != 'alive'"
			      " UNION ALL SELECT 'unit ' || name FROM unit"
			      "  WHERE model_id = ?1 AND life != 'alive'"
			      " UNION ALL SELECT 'machine ' || name FROM machine"
			      "  WHERE model_id = ?1 AND (life != 'alive' OR instance_id IS NULL)"
			      " UNION ALL SELECT 'the rollout of ' || name FROM rollout"
			      "  WHERE model_id = ?1 AND ended IS NULL"
			      " UNION ALL SELECT 'task ' || number FROM task"
			      "  WHERE model_id = ?1 AND completed IS NULL",
			      row_id(model_current(sim, a))))
		violation(sim, "settles", "the model is said to be settled, but %s is not",
			  row_text(row, "what"));
}

/* The units that the model says this one faces, worked out without the table of members. */
static struct rows counterparts(struct sim *sim, struct arena *a, const struct row *unit,
				const struct row *relation)
{
	return QUERY(
		sim, a,
		"SELECT ?5 || substr(u.name, instr(u.name, '/')) AS name, r.config ->> 'text' AS text"
		" FROM unit u JOIN edition r ON r.id = u.edition_id"
		" WHERE u.application_id = ?1 AND u.id != ?2"
		" AND (?3 = 'global' OR coalesce(u.principal_id, u.id) = ?4)",
		row_int(relation, "far_id"), row_id(unit), row_text(relation, "scope"),
		row_int(unit, "container"), row_text(relation, "far_name"));
}

static void check_relation_told(struct sim *sim, struct arena *a, const struct row *unit,
				const struct witness *witness, const struct row *relation)
{
	const char *name = witness->unit;
	int64_t number = row_int(relation, "number");
	const json_t *known = witness_relation(witness, number);
	const json_t *members = json_object_get(known, "members");
	struct rows expected = counterparts(sim, a, unit, relation);

	/* A subordinate has no part in a relation that reaches nothing in its container. */
	bool optional = row_is(relation, "scope", "container") && expected.count == 0;
	if (!optional && (!known || json_get_bool(known, "broken")))
		violation(sim, "converges", "%s is not in relation %" PRId64, name, number);
	if (json_object_size(members) != expected.count)
		violation(sim, "converges", "%s knows %zu units in relation %" PRId64 ", not %zu",
			  name, json_object_size(members), number, expected.count);
	if (sim->skipped || !known || json_get_bool(known, "broken"))
		return;

	/* The far side of juju-info runs no hooks, and so writes nothing. */
	ROWS_EACH (other, expected) {
		const char *seen = json_get_text(members, row_text(other, "name"));
		const char *text = str_or(row_text(other, "text"), DEFAULT_TEXT);
		if (!row_is(relation, "far_endpoint", "juju-info") && !str_eq(seen, text))
			violation(sim, "converges", "%s last read \"%s\" from %s, not \"%s\"", name,
				  str_or(seen, ""), row_text(other, "name"), text);
	}
	if (!str_eq(json_get_or(known, "application", ""),
		    str_or(row_text(relation, "far_text"), "")))
		violation(sim, "converges", "%s has missed application data in relation %" PRId64,
			  name, number);
}

/* No hook tells of a peer relation's end, but its members depart. */
static bool is_open(const json_t *known)
{
	if (is_peer_endpoint(json_get_text(known, "endpoint")))
		return json_object_size(json_object_get(known, "members")) > 0;
	return known && !json_get_bool(known, "broken");
}

/* `wait` looks only from a consumer to the offer, and not at what there needs a person. */
static bool must_have_heard(const struct sim *sim, const struct row *relation)
{
	bool crosses = row_int(relation, "half_id");
	bool faultless = !sim->schedule.meddle_odds;

	return !crosses || sim->ending || (faultless && !row_int(relation, "offered"));
}

static void check_unit_told(struct sim *sim, struct arena *a, const struct row *unit,
			    const struct witness *witness)
{
	const char *text = str_or(row_text(unit, "text"), DEFAULT_TEXT);
	if (witness->stopped || witness->removed)
		violation(sim, "converges", "%s is alive, and has been stopped", witness->unit);
	if (!witness->started || (!sim->skipped && !str_eq(witness->config_text, text)))
		violation(sim, "converges", "%s has not started with text \"%s\"", witness->unit,
			  text);

	size_t open = 0;
	JSON_EACH_KEY (id, known, witness->relations)
		open += is_open(known);
	ROWS_EACH (
		relation,
		QUERY(sim, a,
		      "SELECT number, scope, source.application_id AS far_id, named.name AS far_name,"
		      "  far.endpoint AS far_endpoint, source.data ->> 'text' AS far_text, half.offered, half.id AS half_id"
		      " FROM relation_end near JOIN relation r ON r.id = near.relation_id"
		      " JOIN relation_end far ON far.relation_id = r.id"
		      "  AND (is_peer OR far.id != near.id)"
		      " JOIN application named ON named.id = far.application_id"
		      " LEFT JOIN remote_relation half ON half.id = r.id"
		      " JOIN relation_end source ON source.role = far.role AND source.relation_id = coalesce(half.twin_id, r.id)"
		      " WHERE near.application_id = ? AND near.endpoint != 'juju-info' AND NOT halted",
		      row_int(unit, "application_id"))) {
		if (must_have_heard(sim, relation))
			check_relation_told(sim, a, unit, witness, relation);
		open -= is_open(witness_relation(witness, row_int(relation, "number")));
	}
	if (open)
		violation(sim, "converges", "%s is still in a relation that has gone",
			  witness->unit);
}

/* "Settled" is exact: every charm has been told everything. */
static void check_charms_told(struct sim *sim, struct arena *a)
{
	const struct row *model = model_current(sim, a);
	ROWS_EACH (unit, QUERY(sim, a,
			       "SELECT u.id, u.name, u.application_id, m.name AS machine,"
			       "  coalesce(u.principal_id, u.id) AS container,"
			       "  r.config ->> 'text' AS text"
			       " FROM unit u JOIN machine m ON m.id = u.machine_id"
			       " JOIN edition r ON r.id = u.edition_id WHERE u.model_id = ?",
			       row_id(model))) {
		const struct machine *machine =
			cloud_machine(sim, row_text(model, "uuid"), row_text(unit, "machine"));
		const struct unit_files *files =
			machine ? machine_unit(machine, row_text(unit, "name")) : NULL;
		if (files)
			check_unit_told(sim, a, unit, &files->witness);
		else
			violation(sim, "converges", "%s is not on its machine",
				  row_text(unit, "name"));
	}
}

static void check_nothing_runs(struct sim *sim, struct arena *a)
{
	for (size_t i = 0; i < sim->cloud->count; i++) {
		const struct machine *machine = sim->cloud->servers[i]->machine;
		const struct process *process = machine ? machine->processes : NULL;
		if (sim->cloud->servers[i]->unrecorded)
			continue;
		if (process && process->hook && !str_eq(process->hook, "update-status") &&
		    str_eq(machine->model_uuid, row_text(model_current(sim, a), "uuid")))
			violation(sim, "converges",
				  "the model is said to be settled while %s runs %s",
				  process->unit->name, process->hook);
	}
}

static void check_leaders(struct sim *sim, struct arena *a)
{
	ROWS_EACH (row, QUERY(sim, a,
			      "SELECT name FROM application WHERE leader_id IS NULL AND EXISTS ("
			      "  SELECT 1 FROM unit WHERE application_id = application.id)"))
		violation(sim, "one-leader", "%s has units and no leader", row_text(row, "name"));
}

/* One instance for each machine, no other of ours, and only its units' files on each. */
static void check_instances(struct sim *sim, struct arena *a)
{
	size_t running = 0;
	for (size_t i = 0; i < sim->cloud->count; i++) {
		const struct server *server = sim->cloud->servers[i];
		if (server->gone || !server->ours)
			continue;
		if (!server->machine) {
			violation(sim, "instances", "machine %s is left with a double, %s",
				  server->machine_name, server->instance.id);
			return;
		}
		running++;
		struct rows found =
			QUERY(sim, a,
			      "SELECT (SELECT count(*) FROM unit WHERE machine_id = m.id)"
			      "  + (SELECT count(*) FROM unrecorded WHERE machine_id = m.id"
			      "   AND kind = 'unit') AS units"
			      " FROM machine m JOIN model ON model.id = model_id"
			      " WHERE uuid = ? AND m.name = ? AND instance_id = ?",
			      server->model_uuid, server->machine_name, server->instance.id);
		int64_t units = 0;
		for (size_t u = 0; u < server->machine->unit_count; u++)
			units += !server->machine->units[u]->removed;
		if (found.count == 0)
			violation(sim, "instances", "%s, made for machine %s, has leaked",
				  server->instance.id, server->machine_name);
		else if (units != row_int(found.items[0], "units"))
			violation(sim, "settles", "machine %s keeps the files of a removed unit",
				  server->machine_name);
	}
	size_t machines = QUERY(sim, a, "SELECT id FROM machine WHERE NOT is_controller").count;
	if (machines != running)
		violation(sim, "instances", "%zu machines have %zu instances", machines, running);
}

static const struct check {
	enum moment moment;
	void (*run)(struct sim *sim, struct arena *a);
} checks[] = {
	{ AFTER_COMMIT, check_reasons },        { WHEN_SETTLED, check_nothing_pending },
	{ WHEN_SETTLED, check_nothing_runs },   { WHEN_SETTLED, check_charms_told },
	{ AT_THE_END, check_nothing_pending },  { AT_THE_END, check_charms_told },
	{ AT_THE_END, check_leaders },          { AT_THE_END, check_instances },
	{ AT_THE_END, check_versions },         { AFTER_COMMIT, check_rollouts },
	{ WHEN_SETTLED, check_revisions_told }, { AT_THE_END, check_revisions_told },
	{ WHEN_SETTLED, check_secrets_told },   { AT_THE_END, check_secrets_told },
	{ AFTER_COMMIT, check_deadlines },      { AT_THE_END, check_parts_follow_charms },
	{ AT_THE_END, check_addresses_told },
};

void checks_run(struct sim *sim, enum moment moment)
{
	SCOPED(arena_free) struct arena a = { 0 };
	sim->ending = moment == AT_THE_END;
	for (size_t i = 0; i < COUNT_OF(checks) && !sim->violated; i++)
		if (checks[i].moment == moment)
			checks[i].run(sim, &a);
}
