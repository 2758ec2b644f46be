/* What the controller is told of a unit. The agent's status is derived, and sent if it differs. */
#include "agent/core/internal.h"
#include "agent/core/task.h"
#include "proto/messages.h"

/* Units of one machine take turns all the time; only a longer wait is worth a write. */
#define LOCK_PATIENCE 500

static struct agent_status_report status_of(enum agent_status status, const char *message,
					    const char *waiting_for)
{
	return (struct agent_status_report){ .status = status,
					     .message = message,
					     .waiting_for = waiting_for };
}

static struct agent_status_report retry_status(const struct unit_runner *unit)
{
	return (struct agent_status_report){
		.status = AGENT_STATUS_FAILED,
		.message = unit->retry.message,
		.last_error = unit->retry.message,
		.attempts = unit->retry.attempts,
		.retry_in = unit->retry.delay,
	};
}

static void add_failure(struct arena *a, const struct unit_runner *unit,
			struct agent_status_report *report)
{
	struct hook hook;
	bool owed = record_owed_hook(a, unit->record, &hook);

	report->hook = owed ? hook_name(a, &hook) : "";
	report->has_relation = owed && hook_of_relation(&hook);
	if (report->has_relation)
		report->relation = (struct hook_relation){ hook.relation, hook.remote_unit };
	report->last_error = json_get_text(unit->record, "last-error");
	report->attempts = json_get_int(unit->record, "failures");
}

static struct agent_status_report error_status(struct arena *a, const struct unit_runner *unit)
{
	struct agent_status_report report = { .status = AGENT_STATUS_ERROR };

	add_failure(a, unit, &report);
	report.message = arena_printf(a, "hook failed: \"%s\"", report.hook);
	report.retry_in = runner_retries_hooks(unit) ? unit->retry_delay : 0;
	return report;
}

static struct agent_status_report waiting_status(struct arena *a, const struct claim *claim,
						 const struct claim *holder)
{
	const char *lock = str_empty(claim->lock)
				   ? "the machine lock"
				   : arena_printf(a, "execution group \"%s\"", claim->lock);
	const char *reason = arena_printf(a, "waiting for %s, held by %s (%s)", lock, holder->owner,
					  str_or(holder->doing, "about to run"));
	return status_of(AGENT_STATUS_EXECUTING, reason, reason);
}

bool runner_is_held(const struct unit_runner *unit)
{
	const struct agent_host *host = &unit->agent->host;

	return host->is_held &&
	       host->is_held(host->context, unit->task ? unit->task->process : unit->process);
}

static struct agent_status_report held_status(struct arena *a, const struct unit_runner *unit)
{
	const char *doing = unit->task ? unit->task->claim.doing : unit->claim.doing;

	return status_of(AGENT_STATUS_EXECUTING, doing, arena_printf(a, "%s, " HOOK_HELD, doing));
}

/* AGENT_STATUS_NONE between two statuses, where the last one may stand. */
static struct agent_status_report current_status(struct arena *a, const struct unit_runner *unit)
{
	bool installed = json_get_bool(unit->record, "installed");

	if (unit->retry.message)
		return retry_status(unit);
	if (json_get_bool(unit->record, "failed"))
		return error_status(a, unit);
	if (runner_is_held(unit))
		return held_status(a, unit);
	if (unit->phase == UNIT_READY && agent_must_reboot(unit->agent))
		return status_of(AGENT_STATUS_REBOOTING, "",
				 "waiting for its machine to reboot, as a charm asked");
	if (unit->phase == UNIT_UNPACKING)
		return status_of(installed ? AGENT_STATUS_EXECUTING : AGENT_STATUS_ALLOCATING,
				 installed ? "upgrading charm" : "",
				 "waiting for its charm to be fetched and unpacked");
	if (unit->caught_up && !unit->task && !unit->view.dying && !installed)
		return status_of(AGENT_STATUS_ALLOCATING, "", NULL);
	if (unit->phase == UNIT_DEAD ||
	    (unit->caught_up && !unit->task && (unit->phase == UNIT_READY || unit->routine)))
		return status_of(AGENT_STATUS_IDLE, "", NULL);

	const struct claim *claim = unit->task ? &unit->task->claim : &unit->claim;
	const struct claim *holder = lock_blocker(&unit->agent->locks, claim);
	if (!holder && !claim->doing)
		return status_of(AGENT_STATUS_NONE, NULL, NULL);
	/* A wait shows only after a while, as does an update-status that causes one. */
	if ((holder || unit->routine) && !agent_reached(unit->agent, claim->since + LOCK_PATIENCE))
		return status_of(AGENT_STATUS_NONE, NULL, NULL);
	return holder ? waiting_status(a, claim, holder)
		      : status_of(AGENT_STATUS_EXECUTING, claim->doing, NULL);
}

void runner_report(struct unit_runner *unit)
{
	if (!unit->view.exists)
		return;

	SCOPED(arena_free) struct arena a = { 0 };
	struct agent_status_report report = current_status(&a, unit);
	if (!report.status)
		return;
	report.unit = unit->name;
	/* A retry shows as any hook does, as in Juju, but the unit is not well until it passes. */
	if (report.status == AGENT_STATUS_EXECUTING && json_get_int(unit->record, "failures") > 0)
		add_failure(&a, unit, &report);

	SCOPED(json_release) json_t *status = FREEZE_STRUCT(agent_status_report, &report);
	int64_t serial = json_get_int(unit->record, "resolved");
	/* The controller forgets what is answered, so a crash must not lose it here too. */
	bool answers = unit->view.unit.has_resolved && !unit->unsaved &&
		       unit->view.unit.resolved.serial == serial &&
		       serial != unit->reported_resolved;
	if (!answers && json_equal(status, unit->reported))
		return;

	if (answers)
		report.resolved = unit->reported_resolved = serial;
	json_decref(unit->reported);
	unit->reported = json_incref(status);
	link_tell(&unit->agent->link, "SetAgentStatus",
		  ENCODE_STRUCT(agent_status_report, &report));
}

void runner_set_workload(struct unit_runner *unit, const char *status, const char *message,
			 bool only_if_unset)
{
	struct link *link = &unit->agent->link;
	struct workload_status before = runner_workload(unit);

	/* In the log it keeps its place among the hook's own lines. */
	if (!only_if_unset && !(str_eq(before.status, status) &&
				str_eq(str_or(before.message, ""), str_or(message, ""))))
		agent_log(unit->agent, LOG_INFO, unit->name, "status is %s%s%s", status,
			  str_empty(message) ? "" : ": ", str_or(message, ""));
	link_tell(link, "SetWorkloadStatus",
		  ENCODE(workload_report, .unit = unit->name, .status = status, .message = message,
			 .only_if_unset = only_if_unset));

	/* Until the controller answers, only a guess says whether the charm has set one. */
	if (only_if_unset && (unit->workload || json_get_int(unit->record, "failures") > 0 ||
			      json_get_bool(unit->record, "installed")))
		return;
	json_decref(unit->workload);
	unit->workload = ENCODE(workload_status, .status = status, .message = message);
	unit->workload_call = link->calls_made;
}

struct workload_status runner_workload(const struct unit_runner *unit)
{
	if (unit->workload && !link_answered(&unit->agent->link, unit->workload_call))
		return DECODE(workload_status, unit->workload);
	return unit->view.unit.workload;
}
