/* The Agent facade: what a hook may ask, but is too large or too secret to push. */

#include <time.h>

#include "api/rpc/facades.h"
#include "api/view/entities.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/app/edition.h"
#include "model/core/status.h"
#include "model/relation/relation.h"
#include "proto/calls.h"
#include "proto/messages.h"

static void put_goal(json_t *goals, const char *name, const char *status, int64_t since)
{
	json_t *goal = json_child_object(goals, name);
	time_t seconds = since / SECOND;
	struct tm parts;
	char text[64];

	strftime(text, sizeof text, "%F %TZ", gmtime_r(&seconds, &parts));
	json_put_text(goal, "status", status);
	json_put_text(goal, "since", text);
}

/*
 * Of subordinates, only the asking unit's own count, so a subordinate does not see even itself. The
 * asking unit is running something, and so does not count as in error.
 */
static void put_units(struct txn *tx, json_t *goals, int64_t application_id, int64_t asker_id)
{
	SQL_EACH (
		unit, tx,
		"SELECT name, coalesce(a.since, w.since) AS since,"
		"  iif(life = 'dying', life, coalesce(a.status, w.status)) AS status FROM unit"
		" JOIN status w ON w.entity_id = id AND w.kind = '" STATUS_OF_WORKLOAD "'"
		" LEFT JOIN status a ON a.entity_id = id AND a.kind = '" STATUS_OF_UNIT_AGENT "'"
		"  AND a.status = 'error' AND id != ?2"
		" WHERE application_id = ?1 AND life != 'dead' AND coalesce(principal_id, ?2) = ?2",
		application_id, asker_id)
		put_goal(goals, row_text(unit, "name"), row_text(unit, "status"),
			 row_int(unit, "since"));
}

static const char *relation_goal(const struct row *relation)
{
	if (row_int(relation, "halted"))
		return "suspended";
	return row_int(relation, "joined") ? "joined" : "joining";
}

static bool goal_state(struct call *c, UNUSED struct err *e)
{
	int64_t application_id = row_int(c->unit, "application_id");
	json_t *units = json_keep(c->arena, json_object());
	json_t *relations = json_keep(c->arena, json_object());

	ENCODE_INTO(c->result, goal_state, .units = units, .relations = relations);
	put_units(c->tx, units, application_id, row_id(c->unit));
	SQL_EACH (
		other, c->tx,
		"SELECT ours.endpoint, application.id, coalesce(url, application.name) AS name, relation.created, halted,"
		"  EXISTS (SELECT 1 FROM relation_unit WHERE relation_id = relation.id) AS joined"
		" FROM relation_end ours"
		" JOIN relation ON relation.id = ours.relation_id"
		" JOIN relation_end theirs ON theirs.relation_id = relation.id"
		"  AND theirs.id != ours.id"
		" JOIN application ON application.id = theirs.application_id"
		" LEFT JOIN saas ON saas.id = application.id"
		" WHERE ours.application_id = ? AND remote IS NOT 'consumer'",
		application_id) {
		json_t *goals = json_child_object(relations, row_text(other, "endpoint"));

		put_goal(goals, row_text(other, "name"), relation_goal(other),
			 row_int(other, "created"));
		put_units(c->tx, goals, row_id(other), row_id(c->unit));
	}
	return true;
}

/* Pushing these would send each unit's data to every other unit of its application. */
static bool unit_relation_data(struct call *c, struct err *e)
{
	const struct relation_call *p = c->params;
	const char *of = str_or(p->of, "");
	const struct row *relation = relation_lookup(c->tx, call_model_id(c), p->relation);

	if (!relation)
		return err_set(e, ERR_NOT_FOUND, "relation not found");

	const struct row *relation_unit = sql_row(
		c->tx,
		"SELECT data FROM relation_unit WHERE relation_id = ? AND application_id = ? AND unit = ?",
		row_id(relation), row_int(c->unit, "application_id"), of);
	/* No two units of one application share a container. */
	if (!relation_unit || has_container_scope(relation))
		return err_set(e, ERR_NOT_FOUND, SETTINGS_NOT_FOUND, of, row_text(relation, "name"),
			       of);
	ENCODE_INTO(c->result, data_doc, .data.object = row_json(c->arena, relation_unit, "data"));
	return true;
}

/* The application's newest edition decides, so that taking trust away acts at once. */
static bool cloud_spec(struct call *c, struct err *e)
{
	const struct row *application = application_get(c->tx, row_int(c->unit, "application_id"));

	if (!row_int(edition_get(c->tx, row_int(application, "edition_id")), "trust"))
		return err_set(e, ERR_UNAUTHORIZED,
			       "cannot access cloud credentials: permission denied; an operator can"
			       " grant it with \"geas trust %s\"",
			       row_text(application, "name"));

	view_cloud_spec(c, c->model, c->result);
	return true;
}

const struct method agent_query_methods[] = {
	{ "Agent", "GoalState", ACCESS_AGENT, goal_state, FOR_UNIT(unit_call) },
	{ "Agent", "UnitRelationData", ACCESS_AGENT, unit_relation_data, FOR_UNIT(relation_call) },
	{ "Agent", "CloudSpec", ACCESS_AGENT, cloud_spec, FOR_UNIT(unit_call) },
	{ 0 },
};
