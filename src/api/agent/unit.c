/* The Agent facade: what a unit reports and writes. */

#include "model/app/unit.h"
#include "api/rpc/facades.h"
#include "api/view/entities.h"
#include "model/app/leadership.h"
#include "model/network/open_ports.h"
#include "model/relation/relation.h"
#include "model/relation/scope.h"
#include "model/secret/requests.h"
#include "model/storage/storage.h"
#include "proto/calls.h"
#include "store/feed.h"

#define LAST_ERROR_MAX (8 * KIB)

/* When the hook first failed. Its retries change the status, and with it `since`. */
static int64_t failing_since(const struct call *c, const struct agent_status_report *p)
{
	const struct row *old = status_get(c->tx, row_id(c->unit), STATUS_OF_UNIT_AGENT);
	const json_t *data = old ? row_json(c->arena, old, "data") : NULL;
	int64_t since = json_get_int(data, "failing-since");

	if (!str_eq(json_get_text(data, "hook"), p->hook) ||
	    json_get_int(data, "attempts") > p->attempts)
		return c->tx->now;
	return since ? since : row_int(old, "since");
}

static json_t *agent_status_data(const struct call *c, const struct agent_status_report *p)
{
	json_t *data = json_keep(c->arena, json_object());
	const char *error = str_or(p->last_error, "");
	size_t length = strlen(error);

	json_put_nonempty(data, "waiting-for", p->waiting_for);
	json_put_nonempty(data, "hook", p->hook);
	if (p->has_relation)
		json_put_int(data, "relation-id", p->relation.id);
	json_put_nonempty(data, "remote-unit", p->relation.unit);
	json_put_nonempty(data, "last-error",
			  length > LAST_ERROR_MAX ? error + length - LAST_ERROR_MAX : error);
	if (p->attempts)
		json_put_int(data, "attempts", p->attempts);
	if (p->attempts && !str_empty(p->hook))
		json_put_int(data, "failing-since", failing_since(c, p));
	if (p->retry_in > 0 && p->retry_in <= DAY)
		json_put_int(data, "next-try", c->tx->uptime + p->retry_in);
	return data;
}

static bool set_agent_status(struct call *c, UNUSED struct err *e)
{
	const struct agent_status_report *p = c->params;

	status_set(c->tx, c->unit, STATUS_OF_UNIT_AGENT,
		   (struct status){ status_word_parse(agent_status_text(p->status)), p->message,
				    agent_status_data(c, p) });
	if (p->resolved)
		unit_resolution_answered(c->tx, c->unit, p->resolved);
	/* A retry ends the unit's error, which was all that kept the model unsettled. */
	if (p->status == AGENT_STATUS_EXECUTING || p->status == AGENT_STATUS_REBOOTING)
		presence_reopen(c->host->presence, row_id(c->machine));
	return true;
}

static bool set_workload_status(struct call *c, struct err *e)
{
	const struct workload_report *p = c->params;
	const struct row *entity =
		p->application ? leadership_check(c->tx, c->unit, p->term, e) : c->unit;
	struct status status = { status_word_parse(p->status), p->message };

	if (!entity || !workload_status_check(p->status, e))
		return false;
	if (p->application)
		status_set(c->tx, entity, STATUS_OF_APPLICATION, status);
	else
		unit_set_workload_status(c->tx, entity, status, p->only_if_unset);
	return true;
}

static void put_status(json_t *into, const struct row *status, json_t *units)
{
	ENCODE_INTO(into, workload_status, .status = str_or(row_text(status, "status"), "unknown"),
		    .message = row_text(status, "message"), .units = units);
}

static bool application_status(struct call *c, struct err *e)
{
	const struct unit_call *p = c->params;
	const struct row *application = leadership_check(c->tx, c->unit, p->term, e);
	json_t *units = json_keep(c->arena, json_object());

	if (!application)
		return false;
	put_status(c->result, application_shown_status(c->tx, application), units);
	ROWS_EACH (unit, units_of_application(c->tx, row_id(application)))
		put_status(json_child_object(units, row_text(unit, "name")),
			   status_get(c->tx, row_id(unit), STATUS_OF_WORKLOAD), NULL);
	return true;
}

static bool set_workload_version(struct call *c, struct err *e)
{
	const struct unit_call *p = c->params;

	return unit_set_workload_version(c->tx, c->unit, str_or(p->version, ""), e);
}

static bool set_leader_settings(struct call *c, struct err *e)
{
	const struct unit_call *p = c->params;
	const struct row *application = leadership_check(c->tx, c->unit, p->term, e);

	return application && leader_settings_merge(c->tx, application, p->settings, e);
}

static bool enter_scope(struct call *c, UNUSED struct err *e)
{
	const struct relation_call *p = c->params;

	scope_enter(c->tx, c->unit, relation_lookup(c->tx, call_model_id(c), p->relation));
	return true;
}

static bool leave_scope(struct call *c, UNUSED struct err *e)
{
	const struct relation_call *p = c->params;

	scope_leave(c->tx, c->unit, row_id(relation_lookup(c->tx, call_model_id(c), p->relation)));
	return true;
}

static bool commit_relation(struct call *c, struct relation_writes writes, struct err *e)
{
	const struct hook_commit *p = c->params;
	const struct row *relation = relation_lookup(c->tx, call_model_id(c), writes.id);
	const json_t *shared = writes.application_data;

	if (!relation)
		return true;
	if (!scope_write_unit(c->tx, c->unit, relation, writes.unit_data, e))
		return false;
	if (json_object_size(shared) == 0)
		return true;

	const struct row *application = leadership_check(c->tx, c->unit, p->term, e);
	return application && scope_write_application(c->tx, application, relation, shared, e);
}

static bool commit_additions(struct call *c, struct err *e)
{
	const struct hook_commit *p = c->params;
	struct secret_user user = { c->host->secret_key, c->unit, p->term };
	struct strings names = { 0 };

	/* A unit that has begun to go since has no use for more. */
	JSON_EACH_KEY (store, count, is_alive(c->unit) ? p->add_storage : NULL) {
		struct storage_directive directive = { .count = json_integer_value(count) };

		if (!storage_add(c->tx, c->unit, store, directive, &names, e))
			return false;
	}
	return secret_requests_commit(c->tx, user, p->secrets.items, e);
}

/* The other writes of a hook are safe to repeat as they are. */
static bool commit_once(struct call *c, struct err *e)
{
	const struct hook_commit *p = c->params;

	if (!p->token || unit_has_committed(c->tx, c->unit, p->token))
		return true;

	struct savepoint savepoint = txn_savepoint(c->tx);
	if (!commit_additions(c, e)) {
		txn_undo(c->tx, savepoint);
		return false;
	}
	if (feed_since(c->tx, savepoint).count > 0)
		unit_note_commit(c->tx, c->unit, p->token);
	return txn_keep(c->tx, savepoint, e);
}

static bool commit_hook(struct call *c, struct err *e)
{
	const struct hook_commit *p = c->params;

	if (!commit_once(c, e))
		return false;
	if (p->state && !unit_state_set(c->tx, c->unit, p->state, e))
		return false;
	JSON_EACH (writes, p->relations.items)
		if (!commit_relation(c, DECODE(relation_writes, writes), e))
			return false;
	return !p->ports.items || open_ports_set(c->tx, c->unit, p->ports.items, e);
}

static bool unit_dead(struct call *c, struct err *e)
{
	return unit_mark_dead(c->tx, c->unit, e);
}

const struct method agent_unit_methods[] = {
	{ "Agent", "SetAgentStatus", ACCESS_AGENT, set_agent_status,
	  FOR_UNIT(agent_status_report) },
	{ "Agent", "SetWorkloadStatus", ACCESS_AGENT, set_workload_status,
	  FOR_UNIT(workload_report) },
	{ "Agent", "CommitHook", ACCESS_AGENT, commit_hook, FOR_UNIT(hook_commit) },
	{ "Agent", "EnterScope", ACCESS_AGENT, enter_scope, FOR_UNIT(relation_call) },
	{ "Agent", "LeaveScope", ACCESS_AGENT, leave_scope, FOR_UNIT(relation_call) },
	{ "Agent", "ApplicationStatus", ACCESS_AGENT, application_status, FOR_UNIT(unit_call) },
	{ "Agent", "SetWorkloadVersion", ACCESS_AGENT, set_workload_version, FOR_UNIT(unit_call) },
	{ "Agent", "SetLeaderSettings", ACCESS_AGENT, set_leader_settings, FOR_UNIT(unit_call) },
	{ "Agent", "UnitDead", ACCESS_AGENT, unit_dead, FOR_UNIT(unit_call) },
	{ 0 },
};
