/* What the controller is told of a unit. The agent's status is derived, and sent when it differs.
 */
#include "agent/core/internal.h"

/* Units of one machine take turns all the time; only a longer wait is worth a write. */
#define LOCK_PATIENCE 500

static json_t *status_of(const struct unit_runner *unit, const char *status, const char *message)
{
	json_t *params = runner_params(unit);
	json_put_text(params, "status", status);
	json_put_text(params, "message", message);
	return params;
}

static json_t *setback_status(const struct unit_runner *unit)
{
	json_t *status = status_of(unit, "failed", unit->setback.message);
	json_put_text(status, "last-error", unit->setback.message);
	json_put_int(status, "attempts", unit->setback.attempts);
	json_put_int(status, "retry-in-ms", unit->setback.delay);
	return status;
}

static void put_failure(const struct unit_runner *unit, json_t *status)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct hook hook;
	const char *name = record_owed_hook(&a, unit->record, &hook) ? hook_name(&a, &hook) : "";

	json_put_text(status, "hook", name);
	if (*name && hook_of_relation(&hook)) {
		json_t *relation = json_child_object(status, "hook-relation");

		json_put_int(relation, "id", hook.relation);
		json_put_nonempty(relation, "unit", hook.remote_unit);
	}
	json_put_text(status, "last-error", json_get_text(unit->record, "last-error"));
	json_put_int(status, "attempts", json_get_int(unit->record, "failures"));
}

static json_t *error_status(const struct unit_runner *unit)
{
	json_t *status = status_of(unit, "error", "");

	put_failure(unit, status);
	json_put(status, "message",
		 json_sprintf("hook failed: \"%s\"", json_get_text(status, "hook")));
	if (runner_retries_hooks(unit) && unit->retry_delay)
		json_put_int(status, "retry-in-ms", unit->retry_delay);
	return status;
}

static json_t *waiting_status(const struct unit_runner *unit, const struct claim *claim,
			      const struct claim *holder)
{
	if (!agent_reached(unit->agent, claim->since + LOCK_PATIENCE))
		return NULL;

	SCOPED(arena_free) struct arena a = { 0 };
	const char *lock = str_empty(claim->lock)
				   ? "the machine lock"
				   : arena_printf(&a, "execution group \"%s\"", claim->lock);
	const char *reason = arena_printf(&a, "waiting for %s, held by %s (%s)", lock,
					  holder->owner, str_or(holder->doing, "about to run"));
	json_t *status = status_of(unit, "executing", reason);
	json_put_text(status, "waiting-for", reason);
	return status;
}

static json_t *unpacking_status(const struct unit_runner *unit)
{
	bool installed = json_get_bool(unit->record, "installed");
	json_t *status = status_of(unit, installed ? "executing" : "allocating",
				   installed ? "upgrading charm" : "");
	json_put_text(status, "waiting-for", "waiting for its charm to be fetched and unpacked");
	return status;
}

static json_t *rebooting_status(const struct unit_runner *unit)
{
	json_t *status = status_of(unit, "rebooting", "");
	json_put_text(status, "waiting-for", "waiting for its machine to reboot, as a charm asked");
	return status;
}

/* NULL between two statuses, where the last one may stand. */
static json_t *current_status(const struct unit_runner *unit)
{
	if (unit->setback.message)
		return setback_status(unit);
	if (json_get_bool(unit->record, "failed"))
		return error_status(unit);
	if (unit->phase == UNIT_READY && agent_must_reboot(unit->agent))
		return rebooting_status(unit);
	if (unit->phase == UNIT_UNPACKING)
		return unpacking_status(unit);
	if (unit->caught_up && !unit->task && !unit->view.dying &&
	    !json_get_bool(unit->record, "installed"))
		return status_of(unit, "allocating", "");
	if (unit->phase == UNIT_DEAD ||
	    (unit->caught_up && !unit->task && (unit->phase == UNIT_READY || unit->routine)))
		return status_of(unit, "idle", "");

	const struct claim *claim = unit->task ? task_claim(unit->task) : &unit->claim;
	const struct claim *holder = lock_blocker(&unit->agent->locks, claim);
	if (holder)
		return waiting_status(unit, claim, holder);
	if (!claim->doing)
		return NULL;
	/* An update-status that other work waits behind is shown, once it has gone on a while. */
	if (unit->routine && !agent_reached(unit->agent, claim->since + LOCK_PATIENCE))
		return NULL;
	return status_of(unit, "executing", claim->doing);
}

void runner_report(struct unit_runner *unit)
{
	SCOPED(json_release) json_t *status = unit->view.unit ? current_status(unit) : NULL;
	if (!status)
		return;
	/* A retry shows as any hook does, as in Juju, but the unit is not well until it passes. */
	if (str_eq(json_get_text(status, "status"), "executing") &&
	    json_get_int(unit->record, "failures") > 0)
		put_failure(unit, status);

	const json_t *request = json_object_get(unit->view.unit, "resolved");
	int64_t serial = json_get_int(unit->record, "resolved");
	/* The controller forgets what is answered, so a crash must not lose it here too. */
	bool answers = request && !unit->unsaved && json_get_int(request, "serial") == serial &&
		       serial != unit->reported_resolved;
	if (!answers && json_equal(status, unit->reported))
		return;

	json_t *params = json_copy(status);
	if (answers) {
		json_put_int(params, "resolved", serial);
		unit->reported_resolved = serial;
	}
	json_decref(unit->reported);
	unit->reported = json_incref(status);
	link_tell(&unit->agent->link, "SetAgentStatus", params);
}

void runner_set_workload(struct unit_runner *unit, const char *status, const char *message,
			 bool only_if_unset)
{
	struct link *link = &unit->agent->link;
	json_t *params = status_of(unit, status, message);
	if (only_if_unset)
		json_put_bool(params, "only-if-unset", true);
	link_tell(link, "SetWorkloadStatus", params);

	/* Until the controller answers, only a guess says whether the charm has set one. */
	if (only_if_unset && (unit->workload || json_get_int(unit->record, "failures") > 0 ||
			      json_get_bool(unit->record, "installed")))
		return;
	json_decref(unit->workload);
	unit->workload = json_object();
	json_put_text(unit->workload, "status", status);
	json_put_text(unit->workload, "message", message);
	unit->workload_call = link->calls_made;
}

const json_t *runner_workload(const struct unit_runner *unit)
{
	if (unit->workload && !link_answered(&unit->agent->link, unit->workload_call))
		return unit->workload;
	return json_object_get(unit->view.unit, "workload");
}
