/* Takes a unit through the steps that the resolver names. */
#include "agent/core/internal.h"
#include "base/clock.h"

#define MANY_RELATIONS 32
#define RETRY_FIRST_DELAY SECOND
#define RETRY_LONGEST_DELAY MINUTE

struct unit_runner *runner_new(struct agent *agent, const char *name)
{
	struct unit_runner *unit = xalloc(sizeof *unit);
	unit->agent = agent;
	unit->name = xstrdup(name);
	unit->claim.owner = unit->name;
	runner_restart_update_status(unit);
	return unit;
}

void runner_free(struct unit_runner *unit)
{
	runner_end_step(unit);
	json_decref(unit->record);
	json_decref(unit->amended);
	json_decref(unit->reported);
	json_decref(unit->workload);
	backlogs_forget(&unit->backlogs);
	free(unit->retry.message);
	free(unit->name);
	free(unit);
}

void runner_end_step(struct unit_runner *unit)
{
	lock_release(&unit->agent->locks, &unit->claim);
	link_disown(&unit->agent->link, &unit->call);
	context_free(unit->context);
	arena_free(&unit->arena);
	unit->context = NULL;
	unit->step = (struct step){ STEP_NONE };
	unit->routine = unit->killed = false;
	unit->phase = UNIT_READY;
}

/* Retries */

static void set_back(struct unit_runner *unit, enum step_kind step, const struct err *e)
{
	struct retry_state *retry = &unit->retry;
	if (!str_eq(retry->message, e->msg))
		agent_log(unit->agent, LOG_ERROR, unit->name, "%s", e->msg);
	free(retry->message);
	retry->message = xstrdup(e->msg);
	retry->step = step;
	retry->attempts++;
	retry->delay = backoff(retry->attempts, RETRY_FIRST_DELAY, RETRY_LONGEST_DELAY);
	retry->until = unit->agent->now + retry->delay;
	agent_reached(unit->agent, retry->until);
}

static void clear_retry(struct unit_runner *unit, enum step_kind step)
{
	if (unit->retry.step != step)
		return;
	free(unit->retry.message);
	unit->retry = (struct retry_state){ 0 };
}

static bool held_back(struct unit_runner *unit, enum step_kind step)
{
	return unit->retry.message && unit->retry.step == step &&
	       !agent_reached(unit->agent, unit->retry.until);
}

/* The record */

static bool load(struct unit_runner *unit)
{
	SCOPED(arena_free) struct arena a = { 0 };
	const struct agent_host *host = &unit->agent->host;
	json_t *saved = NULL;
	struct err e;
	if (host->load_state(host->context, &a, unit->name, &saved, &e))
		unit->record = record_open(saved, &e);
	if (!unit->record) {
		err_wrap(&e, "cannot read the unit's state");
		set_back(unit, STEP_NONE, &e);
		return false;
	}
	if (host->on_trial_from || host->failed_attempt)
		record_hide_restart(unit->record, saved);
	clear_retry(unit, STEP_NONE);
	return true;
}

void runner_record_changed(struct unit_runner *unit)
{
	unit->unsaved = true;
	unit->amendable = unit->caught_up = unit->hook_due = false;
}

void runner_hook_recorded(struct unit_runner *unit, const struct hook *hook)
{
	bool amendable = unit->amendable && hook_of_relation(hook);

	runner_record_changed(unit);
	unit->amendable = amendable;
	if (!amendable)
		return;
	unit->amended = unit->amended ?: json_object();
	json_put_bool(unit->amended, id_key(hook->relation).text, true);
}

/* Writing every relation for each hook would cost the square of their number. */
static bool amend(struct unit_runner *unit)
{
	const struct agent_host *host = &unit->agent->host;
	const json_t *relations = json_object_get(unit->record, "relations");

	if (!host->amend_state || !unit->amendable || json_object_size(relations) < MANY_RELATIONS)
		return false;

	SCOPED(json_release) json_t *amendment = json_copy(unit->record);
	json_t *changed = json_put(amendment, "relations", json_object());
	JSON_EACH_KEY (id, unused, unit->amended)
		json_object_set(changed, id, json_object_get(relations, id) ?: json_null());
	/* A failure may have left part of a line. */
	unit->amendable = host->amend_state(host->context, unit->name, amendment);
	return unit->amendable;
}

bool runner_save(struct unit_runner *unit)
{
	const struct agent_host *host = &unit->agent->host;
	struct err e;
	if (!unit->unsaved)
		return true;
	if (!amend(unit) && !host->save_state(host->context, unit->name, unit->record, &e)) {
		err_wrap(&e, "cannot save the unit's state");
		set_back(unit, STEP_NONE, &e);
		return false;
	}
	unit->unsaved = false;
	unit->amendable = true;
	json_decref(unit->amended);
	unit->amended = NULL;
	clear_retry(unit, STEP_NONE);
	return true;
}

static struct step next_step(struct arena *a, struct unit_runner *unit)
{
	if (unit->caught_up)
		return (struct step){ STEP_NONE };
	struct step step = resolve_step(a, unit->record, &unit->view, unit->agent->host.boot_id,
					&unit->backlogs);
	unit->caught_up = step.kind == STEP_NONE;
	unit->hook_due = step.kind == STEP_RUN_HOOK;
	return step;
}

/* Steps other than hooks */

static bool start_unpacking(struct unit_runner *unit)
{
	bool resumes = json_get_bool(unit->record, "unpacking");
	if (!resumes) {
		record_unpacking(unit->record);
		runner_record_changed(unit);
	}
	if (!runner_save(unit))
		return false;

	const struct edition_doc *edition = &unit->view.edition;
	unit->charm = (struct charm_request){
		.unit = unit->name,
		.url = arena_strdup(&unit->arena, edition->charm_url),
		.sha256 = arena_strdup(&unit->arena, edition->charm_sha256),
		.size = edition->charm_size,
		.original_sha256 = arena_strdup(&unit->arena, edition->original_sha256),
		.original_size = edition->original_size,
		.resumes = resumes,
	};
	unit->phase = UNIT_UNPACKING;
	unit->agent->host.prepare_charm(unit->agent->host.context, &unit->charm);
	return true;
}

void runner_charm_ready(struct unit_runner *unit, const struct err *failure)
{
	if (!failure) {
		record_unpacked(unit->record, unit->charm.url, unit->charm.sha256,
				unit->view.unit.force_charm == FORCE_CHARM_UNDO);
		/* The request to retry may have been answered before the old charm's hook failed.
		 */
		if (unit->view.unit.force_charm == FORCE_CHARM_SWAP)
			record_hook_retry(unit->record);
		runner_record_changed(unit);
		clear_retry(unit, STEP_UNPACK);
	} else if (unit->view.exists) {
		struct err e = *failure;
		err_wrap(&e, "cannot get charm %s", unit->charm.url);
		set_back(unit, STEP_UNPACK, &e);
	}
	runner_end_step(unit);
}

static const char *const step_methods[] = {
	[STEP_ENTER_SCOPE] = "EnterScope",
	[STEP_LEAVE_SCOPE] = "LeaveScope",
	[STEP_RELEASE_STORAGE] = "ReleaseStorage",
	[STEP_DIE] = "UnitDead",
};

static bool start_call(struct unit_runner *unit, struct step step)
{
	if (!runner_save(unit))
		return false;
	bool of_relation = step.kind == STEP_ENTER_SCOPE || step.kind == STEP_LEAVE_SCOPE;
	json_t *params =
		of_relation ? ENCODE(relation_call, .unit = unit->name, .relation = step.relation)
			    : ENCODE(unit_call, .unit = unit->name, .attachment = step.attachment);
	unit->step = (struct step){ step.kind, .relation = step.relation,
				    .attachment = step.attachment };
	unit->phase = UNIT_CALLING;
	link_await(&unit->agent->link, step_methods[step.kind], params, &unit->call);
	return true;
}

static bool finish_call(struct unit_runner *unit)
{
	if (unit->call.waiting)
		return false;
	SCOPED(arena_free) struct arena a = { 0 };
	struct step done = unit->step, next = next_step(&a, unit);
	struct err *e = &unit->call.failure;
	runner_end_step(unit);

	/* The push came before the reply, so asking again at once would only spin. */
	if (!e->code && done.kind != STEP_DIE && next.kind == done.kind &&
	    next.relation == done.relation && next.attachment == done.attachment)
		err_set(e, ERR_INTERNAL, "the controller changed nothing");
	if (e->code && next.kind == done.kind) {
		err_wrap(e, "%s", step_methods[done.kind]);
		set_back(unit, done.kind, e);
		return true;
	}
	clear_retry(unit, done.kind);
	if (done.kind == STEP_DIE)
		unit->phase = UNIT_DEAD;
	return true;
}

/* Choosing */

static bool take_step(struct unit_runner *unit, struct step step)
{
	switch (step.kind) {
	case STEP_NONE:
		return false;
	case STEP_UNPACK:
		return start_unpacking(unit);
	case STEP_RUN_HOOK:
		return runner_start_hook(unit, &step.hook, false);
	case STEP_DROP_HOOK:
		record_hook_dropped(unit->record, &step.hook);
		runner_record_changed(unit);
		return true;
	case STEP_FORGET_RELATION:
		record_forget_relation(unit->record, step.relation);
		runner_record_changed(unit);
		return true;
	case STEP_ENTER_SCOPE:
	case STEP_LEAVE_SCOPE:
	case STEP_RELEASE_STORAGE:
	case STEP_DIE:
		return start_call(unit, step);
	}
	abort();
}

static bool start_next_step(struct unit_runner *unit)
{
	struct agent *agent = unit->agent;
	if (held_back(unit, STEP_NONE) || (!unit->record && !load(unit)))
		return lock_release(&agent->locks, &unit->claim);
	if (record_adopt_network(unit->record, &unit->view))
		runner_record_changed(unit);
	if (link_current(&agent->link) && runner_revive(unit))
		return true;
	if (!link_current(&agent->link) || upgrade_holds_hooks(agent))
		return !runner_save(unit) && lock_release(&agent->locks, &unit->claim);
	if (agent_must_reboot(agent))
		return !runner_save(unit) || lock_release(&agent->locks, &unit->claim);
	if (agent_storage_holds(agent, unit))
		return lock_release(&agent->locks, &unit->claim);
	if (runner_recover_hook(unit))
		return true;
	if (unit->hook_due && !unit->unsaved && lock_blocker(&agent->locks, &unit->claim))
		return false;

	SCOPED(arena_free) struct arena a = { 0 };
	struct step step = next_step(&a, unit);
	/* What failed may no longer be needed. */
	if (unit->retry.step != STEP_NONE && unit->retry.step != step.kind)
		clear_retry(unit, unit->retry.step);

	if (step.kind == STEP_NONE)
		runner_forget_reboots(unit);

	bool moved = false;
	if (step.kind == STEP_NONE && runner_update_status_due(unit)) {
		moved = runner_start_hook(unit, &(struct hook){ HOOK_UPDATE_STATUS }, true);
	} else {
		if (step.kind != STEP_RUN_HOOK)
			moved = lock_release(&agent->locks, &unit->claim);
		if (!held_back(unit, step.kind))
			moved |= take_step(unit, step);
	}
	/* Saving late lets one write cover the end of a hook and the start of the next. */
	if (!moved && !held_back(unit, STEP_NONE) && !runner_save(unit))
		return true;
	return moved;
}

bool runner_advance(struct unit_runner *unit)
{
	switch (unit->phase) {
	case UNIT_READY:
		return start_next_step(unit);
	case UNIT_CALLING:
		return finish_call(unit);
	case UNIT_COMMITTING:
	case UNIT_FLUSHING:
		return runner_finish_hook(unit);
	case UNIT_RUNNING:
		runner_watch_hook(unit);
		return false;
	case UNIT_LENT:
		/* An upgrade holds the task back, and would wait for ever for the record. */
		return unit->unsaved && !held_back(unit, STEP_NONE) && runner_save(unit);
	case UNIT_UNPACKING:
	case UNIT_DEAD:
		return false;
	}
	abort();
}

void runner_kill_hook(struct unit_runner *unit)
{
	if (unit->phase == UNIT_RUNNING && !unit->killed) {
		unit->killed = true;
		unit->agent->host.kill_process(unit->agent->host.context, unit->process);
	}
}

bool runner_wind_down(struct unit_runner *unit)
{
	runner_kill_hook(unit);
	return unit->phase != UNIT_RUNNING && unit->phase != UNIT_UNPACKING &&
	       unit->phase != UNIT_LENT;
}

bool runner_quiet(struct unit_runner *unit)
{
	if (!unit->view.exists || !unit->record || unit->retry.message || runner_is_held(unit))
		return false;
	if (unit->phase == UNIT_DEAD)
		return true;
	SCOPED(arena_free) struct arena a = { 0 };
	return (unit->phase == UNIT_READY || unit->routine) && !unit->hook_due &&
	       !runner_resolution_waits(unit) && next_step(&a, unit).kind == STEP_NONE;
}
