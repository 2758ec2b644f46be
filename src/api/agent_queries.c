/* The Agent facade: what a hook may ask, but is too large or too secret to push. */

#include <time.h>

#include "api/agent_unit.h"
#include "api/facades.h"
#include "base/clock.h"
#include "model/application.h"
#include "model/cloud.h"
#include "model/relation.h"
#include "model/revision.h"
#include "model/status.h"

struct query_params {
	const char *unit;
};

static const struct field query_fields[] = {
	{ "unit", AT(struct query_params, unit), .required = true },
	{ 0 },
};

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

/* Of subordinates, only those in the asking unit's container count. */
static void put_units(struct txn *tx, json_t *goals, int64_t application_id, int64_t container_id)
{
	SQL_EACH (
		unit, tx,
		"SELECT name, w.since, CASE WHEN life = 'dying' THEN life"
		"  WHEN a.status = 'error' THEN a.status ELSE w.status END AS status FROM unit"
		" JOIN status w ON w.entity_id = id AND w.kind = '" STATUS_OF_WORKLOAD "'"
		" LEFT JOIN status a ON a.entity_id = id AND a.kind = '" STATUS_OF_UNIT_AGENT "'"
		" WHERE application_id = ?1 AND life != 'dead' AND coalesce(principal_id, ?2) = ?2",
		application_id, container_id)
		put_goal(goals, row_text(unit, "name"), row_text(unit, "status"),
			 row_int(unit, "since"));
}

static bool goal_state(struct call *c, struct err *e)
{
	const struct query_params *p = c->params;
	const struct row *unit = agent_find_unit(c, p->unit, e);

	if (!unit)
		return false;

	int64_t application_id = row_int(unit, "application_id");
	int64_t container_id = row_int(unit, "principal_id") ?: row_id(unit);
	json_t *relations = json_child_object(c->result, "relations");

	put_units(c->tx, json_child_object(c->result, "units"), application_id, container_id);
	SQL_EACH (other, c->tx,
		  "SELECT ours.endpoint, application.id, application.name, relation.life,"
		  "  relation.created FROM relation_end ours"
		  " JOIN relation ON relation.id = ours.relation_id"
		  " JOIN relation_end theirs ON theirs.relation_id = relation.id"
		  "  AND theirs.id != ours.id"
		  " JOIN application ON application.id = theirs.application_id"
		  " WHERE ours.application_id = ?",
		  application_id) {
		json_t *goals = json_child_object(relations, row_text(other, "endpoint"));

		put_goal(goals, row_text(other, "name"), is_alive(other) ? "joined" : "broken",
			 row_int(other, "created"));
		put_units(c->tx, goals, row_id(other), container_id);
	}
	return true;
}

/* The application's newest revision decides, so that taking trust away acts at once. */
static bool cloud_spec(struct call *c, struct err *e)
{
	static const char *const copied[][2] = {
		{ "identity-endpoint", "identity-endpoint" },
		{ "storage-endpoint", "storage-endpoint" },
		{ "ca-certificates", "cacertificates" },
		{ "skip-tls-verify", "skip-tls-verify" },
	};
	const struct query_params *p = c->params;
	const struct row *unit = agent_find_unit(c, p->unit, e);

	if (!unit)
		return false;

	const struct row *application = application_get(c->tx, row_int(unit, "application_id"));
	if (!row_int(revision_get(c->tx, row_int(application, "revision_id")), "trust"))
		return err_set(e, ERR_UNAUTHORIZED,
			       "cannot access cloud credentials: permission denied; an operator can"
			       " grant it with \"geas trust %s\"",
			       row_text(application, "name"));

	struct cloud_spec cloud = cloud_spec_of(c->tx, c->arena, c->model);
	json_put_text(c->result, "type", cloud.type);
	json_put_text(c->result, "name", cloud.name);
	json_put_nonempty(c->result, "region", cloud.region);
	json_put_nonempty(c->result, "endpoint", cloud.endpoint);
	json_object_set(c->result, "credential", cloud.credential);
	for (size_t i = 0; i < COUNT_OF(copied); i++)
		json_object_set(c->result, copied[i][1],
				json_object_get(cloud.definition, copied[i][0]));
	if (sql_int(c->tx, "SELECT cloud_id FROM controller") == row_int(c->model, "cloud_id"))
		json_put_bool(c->result, "is-controller-cloud", true);
	return true;
}

#define QUERY_PARAMS PARAMS(struct query_params, query_fields)

const struct method agent_query_methods[] = {
	{ "Agent", "GoalState", ACCESS_AGENT, goal_state, QUERY_PARAMS },
	{ "Agent", "CloudSpec", ACCESS_AGENT, cloud_spec, QUERY_PARAMS },
	{ 0 },
};
