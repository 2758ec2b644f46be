/* Actions and commands. Unlike a hook, a task runs at most once: the controller hears first. */
#include "agent/core/task.h"

#include <signal.h>

#include "agent/tools/frames.h"
#include "base/clock.h"
#include "proto/messages.h"
#include "spec/script.h"

static void release(struct task *task)
{
	lock_release(&task->agent->locks, &task->claim);
	context_free(task->context);
	task->context = NULL;
	if (task->unit) {
		task->unit->task = NULL;
		task->unit->phase = UNIT_READY;
		task->unit = NULL;
	}
}

void task_free(struct task *task)
{
	release(task);
	link_disown(&task->agent->link, &task->call);
	json_decref(task->results);
	arena_free(&task->arena);
	free(task);
}

static void end_local(struct task *task, const char *failure)
{
	struct exec_request *request = task->local;
	struct err e;
	err_set(&e, ERR_INTERNAL, "%s", str_or(failure, ""));
	if (request->context)
		request->done(request->context, (int)json_get_int(task->results, "return-code"),
			      failure ? &e : NULL);
	release(task);
	task->phase = PHASE_ENDED;
	task->withdrawn = true;
}

void task_end(struct task *task, enum task_state status, const char *message)
{
	if (task->local) {
		end_local(task, message);
		return;
	}
	SCOPED(json_release) json_t *results = json_incref(task->results) ?: json_object();
	json_t *params = ENCODE(task_report, .id = task->id, .status = status, .message = message,
				.results = results);
	release(task);
	task->phase = PHASE_FINISHING;
	link_await(&task->agent->link, "FinishTask", params, &task->call);
}

/* A unit does one thing at a time. It needs its charm, and takes tasks even when in error. */
static bool borrow(struct task *task, struct unit_runner *unit)
{
	bool usable =
		!json_get_bool(unit->record, "unpacking") &&
		(json_get_bool(unit->record, "installed") || json_get_bool(unit->record, "failed"));
	if (unit->phase != UNIT_READY || !usable || (!unit->retry.message && !runner_save(unit)))
		return false;
	runner_end_step(unit);
	unit->phase = UNIT_LENT;
	unit->task = task;
	task->unit = unit;
	return true;
}

/* NULL if it needs none. */
static const char *lock_of(const struct task *task)
{
	return str_or(task->doc.group, task->doc.parallel ? NULL : MACHINE_LOCK);
}

static bool begin(struct task *task)
{
	struct agent *agent = task->agent;
	const char *name = task->doc.unit;
	if (agent_must_reboot(agent) || (task->local && name && !link_current(&agent->link)))
		return false;
	if (!str_empty(name)) {
		struct unit_runner *unit = agent_unit(agent, name);
		if (!unit || !unit->view.exists || unit->phase == UNIT_DEAD) {
			task_end(task, TASK_FAILED, "the unit has been removed");
			return true;
		}
		if (!task->unit)
			return link_current(&agent->link) && borrow(task, unit);
	}
	const char *lock = lock_of(task);
	if (lock && !lock_acquire(&agent->locks, &task->claim, lock, agent->now))
		return false;

	task->phase = PHASE_BEGINNING;
	if (task->local) {
		task->claim.doing = str_or(task->local->doing, "running juju-exec");
		return true;
	}
	task->claim.doing = arena_printf(&task->arena, "running action %s",
					 str_or(task->doc.action, EXEC_TOOL));
	link_await(&agent->link, "BeginTask", ENCODE(task_report, .id = task->id), &task->call);
	return true;
}

static bool lost_its_unit(const struct task *task)
{
	return task->unit && !task->unit->view.exists;
}

static void start(struct task *task)
{
	struct agent *agent = task->agent;
	if (task->call.failure.code || lost_its_unit(task)) {
		task_end(task, TASK_ERROR,
			 lost_its_unit(task) ? "the unit has been removed"
					     : task->call.failure.msg);
		return;
	}

	int64_t timeout = task->doc.timeout;
	task->deadline = timeout > 0 ? agent->now + timeout : INT64_MAX;
	task->phase = PHASE_RUNNING;
	task->process = ++agent->last_process;
	task->context = task->unit ? context_new(task->unit, NULL) : NULL;
	if (task->context && !task->local)
		context_begin_action(task->context, &task->doc);
	struct err e;
	if (task->context && task->local &&
	    !context_enter_relation(task->context, task->local, &e)) {
		task_end(task, TASK_ERROR, e.msg);
		return;
	}

	struct process_request request = {
		.id = task->process,
		.kind = task->doc.action ? PROCESS_ACTION : PROCESS_COMMAND,
		.unit = task->unit ? task->unit->name : NULL,
		.hook = task->doc.action,
		.command = task->local ? task->local->command : str_or(task->doc.command, ""),
		.user = task->doc.user,
		.context = task->context,
	};
	agent->host.start_process(agent->host.context, &request);
}

static void watch(struct task *task)
{
	if (task->killed)
		return;
	/* The controller may be away, and the command is not to blame for that. */
	task->timed_out =
		task->deadline != INT64_MAX && !context_is_blocked(task->context) &&
		agent_reached(task->agent, task->deadline + context_time_blocked(task->context));
	task->killed = task->timed_out || task->aborting || task->withdrawn || lost_its_unit(task);
	if (task->killed)
		task->agent->host.kill_process(task->agent->host.context, task->process);
}

void task_process_ended(struct task *task, const struct process_result *result)
{
	struct arena *a = &task->arena;
	if (task->context)
		context_close(task->context);
	if (result->start_error) {
		/* Only a return code makes `exec` fail. */
		if (!task->doc.action)
			task->results = json_pack("{s:i}", "return-code", CANNOT_EXECUTE);
		task_end(task, task->doc.action ? TASK_FAILED : TASK_ERROR, result->start_error);
		return;
	}

	task->results = command_results(result);
	if (!task->unit)
		results_as_machines(task->results);
	if (task->local && task->local->context)
		task->local->output(task->local->context, result);
	if (task->context && !task->local)
		task->failure = arena_strdup(a, context_end_action(task->context, task->results));

	if (context_grant_reboot(task->context, REBOOT_NOW)) {
		json_put_int(task->results, "return-code", 0);
		task_end(task, TASK_COMPLETED, NULL);
	} else if (task->killed && task->aborting) {
		task_end(task, TASK_ABORTED, "terminated");
	} else if (task->timed_out) {
		const char *limit = duration_format(a, task->doc.timeout);
		task_end(task, TASK_FAILED, arena_printf(a, "timed out after %s", limit));
	} else if (task->doc.action && (result->signal == SIGKILL || result->signal == SIGTERM)) {
		task_end(task, TASK_FAILED, "terminated");
	} else if (result->signal) {
		task_end(task, TASK_FAILED, arena_printf(a, "killed by signal %d", result->signal));
	} else if ((result->exit_code == 0 || !task->doc.action) && task->context &&
		   !task->killed) {
		/* As in Juju, what a command wrote is committed whatever its return code. */
		context_commit(task->context, &task->call);
		task->phase = PHASE_COMMITTING;
	} else if (task->doc.action) {
		task_end(task, TASK_FAILED, arena_printf(a, "exit status %d", result->exit_code));
	} else {
		/* As in Juju, a command that exits has completed, whatever its return code. */
		task_end(task, TASK_COMPLETED, NULL);
	}
}

static void committed(struct task *task)
{
	const struct err *e = &task->call.failure;
	if (!e->code) {
		if (json_get_int(task->results, "return-code") == 0)
			context_grant_reboot(task->context, REBOOT_AFTER);
		task_end(task, task->failure ? TASK_FAILED : TASK_COMPLETED, task->failure);
	} else if (task->local) {
		task_end(task, TASK_FAILED, e->msg);
	} else {
		const char *message = TASK_WRITES_REFUSED;

		if (!results_add_error(task->results, e->msg))
			message = arena_printf(&task->arena, "%s: %s", message, e->msg);
		if (task->failure)
			message = arena_printf(&task->arena, "%s; %s", message, task->failure);
		task_end(task, TASK_FAILED, message);
	}
}

static void finished(struct task *task)
{
	struct err *e = &task->call.failure;
	if (!e->code || !task->results) {
		task->phase = PHASE_ENDED;
		return;
	}
	json_decref(task->results);
	task->results = NULL;
	err_wrap(e, "cannot store the results");
	task_end(task, TASK_ERROR, e->msg);
}

bool task_advance(struct task *task)
{
	if (task->call.waiting)
		return false;

	switch (task->phase) {
	case PHASE_WAITING:
		return !upgrade_holds_tasks(task->agent) && begin(task);
	case PHASE_BEGINNING:
		start(task);
		return true;
	case PHASE_RUNNING:
		watch(task);
		return false;
	case PHASE_COMMITTING:
		committed(task);
		return true;
	case PHASE_FINISHING:
		finished(task);
		return true;
	case PHASE_ENDED:
		return false;
	}
	abort();
}
