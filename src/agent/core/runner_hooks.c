/* One hook from start to commit, and what follows a failure. */
#include <signal.h>

#include "agent/core/internal.h"
#include "agent/core/secret_hooks.h"
#include "base/clock.h"
#include "proto/messages.h"

#define RETRY_FIRST_DELAY (5 * SECOND)
#define RETRY_LONGEST_DELAY (5 * MINUTE)
/* A hook that is killed every time, for its memory say, must come to somebody's notice. */
#define MAX_INTERRUPTIONS 3

/* Workload statuses that the agent sets around hooks. */
static const struct announcement {
	enum hook_kind hook;
	bool after;
	const char *status, *message;
	bool only_if_unset;
} announcements[] = {
	{ HOOK_INSTALL, false, "maintenance", "installing charm software", true },
	{ HOOK_START, true, "unknown", "", true },
	{ HOOK_STOP, false, "maintenance", "stopping charm software" },
	{ HOOK_REMOVE, false, "maintenance", "cleaning up prior to charm deletion" },
	{ HOOK_REMOVE, true, "terminated", "" },
};

static void announce(struct unit_runner *unit, bool after)
{
	for (size_t i = 0; i < COUNT_OF(announcements); i++) {
		const struct announcement *row = &announcements[i];
		if (row->hook == unit->step.hook.kind && row->after == after)
			runner_set_workload(unit, row->status, row->message, row->only_if_unset);
	}
}

/* Within `spread` of 1000. */
static int64_t jitter_permille(struct unit_runner *unit, int64_t spread)
{
	return 1000 - spread + (int64_t)random_below(unit->agent->host.random, 2 * spread + 1);
}

void runner_restart_update_status(struct unit_runner *unit)
{
	unit->rested_since = unit->agent->now;
	unit->rest_permille = jitter_permille(unit, 200);
}

bool runner_update_status_due(struct unit_runner *unit)
{
	if (!json_get_bool(unit->record, "started") || json_get_bool(unit->record, "failed"))
		return false;
	int64_t rest = unit->agent->update_status_interval * unit->rest_permille / 1000;
	return agent_reached(unit->agent, unit->rested_since + max_i64(rest, 1));
}

static void set_hook(struct unit_runner *unit, const struct hook *hook)
{
	unit->step = (struct step){ STEP_RUN_HOOK, hook_copy(&unit->arena, hook) };
}

/* A restore counts an owed teardown hook as run, so one that cannot begin must not be owed. */
static bool record_beginning(struct unit_runner *unit, const struct hook *hook)
{
	bool retractable = hook_tears_down(hook) && !json_object_get(unit->record, "hook");
	json_t *relation_units =
		json_object_get(record_relation(unit->record, hook->relation), "members");
	SCOPED(json_release) json_t *seen = NULL;

	if (hook->kind == HOOK_RELATION_DEPARTED)
		seen = json_incref(json_object_get(relation_units, hook->remote_unit));
	record_hook_begun(unit->record, hook, &unit->view, unit->agent->host.boot_id);
	runner_hook_recorded(unit, hook);
	if (runner_save(unit))
		return true;
	if (!retractable)
		return false;
	json_object_del(unit->record, "hook");
	if (seen)
		json_object_set(relation_units, hook->remote_unit, seen);
	backlogs_forget(&unit->backlogs);
	runner_record_changed(unit);
	return false;
}

bool runner_start_hook(struct unit_runner *unit, const struct hook *hook, bool routine)
{
	struct agent *agent = unit->agent;
	if (!lock_acquire(&agent->locks, &unit->claim, MACHINE_LOCK, agent->now))
		return false;
	if (!(routine ? runner_save(unit) : record_beginning(unit, hook)))
		return lock_release(&agent->locks, &unit->claim);

	const char *name = hook_name(&unit->arena, hook);
	set_hook(unit, hook);
	unit->claim.doing = arena_printf(&unit->arena, "running %s hook", name);
	unit->routine = routine;
	unit->phase = UNIT_RUNNING;
	unit->killed = false;
	unit->process = ++agent->last_process;
	unit->context = context_new(unit, &unit->step.hook);
	if (!routine)
		agent_log(agent, LOG_INFO, unit->name, "running \"%s\" hook", name);
	announce(unit, false);

	struct process_request request = {
		.id = unit->process,
		.kind = PROCESS_HOOK,
		.unit = unit->name,
		.hook = name,
		.context = unit->context,
	};
	agent->host.start_process(agent->host.context, &request);
	return true;
}

/* The end of a hook */

static void fail(struct unit_runner *unit, const char *cause, const char *last_lines)
{
	const struct hook *hook = &unit->step.hook;
	const char *error = str_or(last_lines, cause);
	const char *before = json_get_text(unit->record, "last-error");
	bool repeats = before && str_eq(str_last_line(before), str_last_line(error));
	agent_log(unit->agent, repeats ? LOG_INFO : LOG_ERROR, unit->name,
		  "hook \"%s\" failed%s: %s", hook_name(&unit->arena, hook),
		  repeats ? " again" : "", cause);
	record_hook_failed(unit->record, hook, error);
	runner_record_changed(unit);
	unit->interruptions = 0;
	unit->retry_delay = 0;
	runner_end_step(unit);
}

/* The hook is still owed, so the resolver will name it again. */
static void run_again(struct unit_runner *unit, const char *cause)
{
	agent_log(unit->agent, LOG_INFO, unit->name, "hook \"%s\" will run again: %s",
		  hook_name(&unit->arena, &unit->step.hook), cause);
	runner_end_step(unit);
}

/* Its writes are of no use. It may have finished before the signal came. */
static void discard(struct unit_runner *unit, const struct process_result *result)
{
	if (!unit->routine && !result->start_error && !result->signal && !result->exit_code) {
		record_hook_dropped(unit->record, &unit->step.hook);
		runner_record_changed(unit);
	}
	runner_end_step(unit);
}

/* The request names its hook, since another may have begun while it was on its way. */
void runner_watch_hook(struct unit_runner *unit)
{
	const char *hook = unit->view.unit.resolved.kill;

	if (hook && str_eq(hook, unit->claim.doing) && runner_resolution_waits(unit))
		runner_kill_hook(unit);
}

static bool asks_for_reboot(const struct unit_runner *unit, const struct process_result *result)
{
	return context_asked_reboot(unit->context, REBOOT_NOW) ||
	       (context_asked_reboot(unit->context, REBOOT_AFTER) && !result->signal &&
		!result->exit_code);
}

void runner_hook_ended(struct unit_runner *unit, const struct process_result *result)
{
	struct arena *a = &unit->arena;
	context_close(unit->context);

	int64_t refusals = asks_for_reboot(unit, result) ? runner_count_reboot(unit) : 0;
	if (!unit->view.exists ||
	    (unit->killed && secret_hook_lapsed(&unit->step.hook, &unit->view))) {
		runner_end_step(unit);
	} else if (unit->killed && result->signal) {
		fail(unit, HOOK_KILLED, NULL);
	} else if (refusals) {
		fail(unit, HOOK_REBOOT_LOOP, NULL);
		/* The hook may have passed in between, which must not shorten the pause. */
		json_put_int(unit->record, "failures", refusals);
	} else if (unit->killed) {
		discard(unit, result);
	} else if (context_grant_reboot(unit->context, REBOOT_NOW)) {
		run_again(unit, "it asked for a reboot");
	} else if (result->start_error) {
		fail(unit, result->start_error, NULL);
	} else if (result->signal) {
		const char *cause = arena_printf(a, "killed by signal %d", result->signal);
		bool interrupted = result->signal == SIGTERM || result->signal == SIGKILL;
		if (interrupted && ++unit->interruptions <= MAX_INTERRUPTIONS)
			run_again(unit, cause);
		else
			fail(unit, cause, result->last_lines);
	} else if (result->exit_code && !link_holds_lease(&unit->agent->link) &&
		   ++unit->interruptions <= MAX_INTERRUPTIONS) {
		/* Its tools had begun to fail, and an error would undo a rollout. */
		run_again(unit, "it failed while the controller was out of reach");
	} else if (result->exit_code) {
		fail(unit, arena_printf(a, "exit status %d", result->exit_code),
		     result->last_lines);
	} else {
		context_commit(unit->context, &unit->call);
		unit->phase = UNIT_COMMITTING;
	}
}

static void start_flushing(struct unit_runner *unit)
{
	announce(unit, true);
	unit->calls_made = unit->agent->link.calls_made;
	unit->phase = UNIT_FLUSHING;
}

static void committed(struct unit_runner *unit)
{
	struct err *e = &unit->call.failure;
	if (!e->code) {
		start_flushing(unit);
	} else if (context_outlived_term(unit->context)) {
		run_again(unit, "leadership changed while it ran");
	} else {
		err_wrap(e, "cannot store the hook's changes");
		fail(unit, e->msg, NULL);
	}
}

static void flushed(struct unit_runner *unit)
{
	const struct hook *hook = &unit->step.hook;
	if (!unit->routine) {
		agent_log(unit->agent, LOG_INFO, unit->name, "%s \"%s\" hook",
			  unit->context ? "ran" : "skipped", hook_name(&unit->arena, hook));
		record_hook_done(unit->record, hook);
		runner_hook_recorded(unit, hook);
	}
	context_grant_reboot(unit->context, REBOOT_AFTER);
	if (hook->kind == HOOK_UPDATE_STATUS || hook->kind == HOOK_START)
		runner_restart_update_status(unit);
	unit->interruptions = 0;
	runner_end_step(unit);
}

bool runner_finish_hook(struct unit_runner *unit)
{
	if (unit->phase == UNIT_COMMITTING && !unit->call.waiting)
		committed(unit);
	else if (unit->phase == UNIT_FLUSHING &&
		 link_answered(&unit->agent->link, unit->calls_made))
		flushed(unit);
	else
		return false;
	return true;
}

/* After a failure */

bool runner_retries_hooks(const struct unit_runner *unit)
{
	const json_t *config = unit->agent->wanted.machine.model_config;
	return !json_is_false(json_object_get(config, "automatically-retry-hooks"));
}

static bool retry_due(struct unit_runner *unit)
{
	if (!unit->retry_delay) {
		int64_t delay = backoff(json_get_int(unit->record, "failures"), RETRY_FIRST_DELAY,
					RETRY_LONGEST_DELAY);
		unit->retry_delay = delay * jitter_permille(unit, 100) / 1000;
		unit->retry_at = unit->agent->now + unit->retry_delay;
	}
	return runner_retries_hooks(unit) && agent_reached(unit->agent, unit->retry_at);
}

static void skip(struct unit_runner *unit)
{
	struct hook hook;
	if (record_owed_hook(&unit->arena, unit->record, &hook)) {
		set_hook(unit, &hook);
		start_flushing(unit);
	}
}

bool runner_resolution_waits(const struct unit_runner *unit)
{
	const struct unit_doc *doc = &unit->view.unit;
	return doc->has_resolved && doc->resolved.serial != json_get_int(unit->record, "resolved");
}

/* Acts on `resolved` and on the retry timer. */
bool runner_recover_hook(struct unit_runner *unit)
{
	const struct resolved_request *request = &unit->view.unit.resolved;
	bool requested = runner_resolution_waits(unit);
	if (!requested && !(json_get_bool(unit->record, "failed") && retry_due(unit)))
		return false;

	record_hook_retry(unit->record);
	if (requested) {
		json_put_int(unit->record, "resolved", request->serial);
		/* A retry may be waiting for the lock already, so "failed" is not the test. */
		if (!request->retry && json_get_int(unit->record, "failures") > 0 &&
		    (!request->kill ||
		     str_eq(json_get_text(unit->record, "last-error"), HOOK_KILLED)))
			skip(unit);
	}
	runner_record_changed(unit);
	return true;
}
