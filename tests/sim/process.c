/* Hooks and commands as a machine runs them: they take time, and may fail. */
#include <signal.h>

#include "backups.h"
#include "charms.h"
#include "cloud.h"
#include "machine.h"

#define LEADER_PROMISE (30 * SECOND)
#define SLOW_HOOK (3 * MINUTE)

static const char *name_of(const struct process *process)
{
	return process->unit ? process->unit->name : process->machine->tag;
}

static bool is_routine(const struct process *process)
{
	return str_eq(process->hook, "update-status");
}

static void unlink_process(struct process *process)
{
	struct process **at = &process->machine->processes;
	while (*at != process)
		at = &(*at)->next;
	*at = process->next;
	process->ended = true;
}

/* An event names its process by id, so that a month of update-status needs no more memory. */
static void later(struct process *process, int64_t delay,
		  void (*happen)(struct sim *, const struct event *))
{
	struct machine *machine = process->machine;
	sim_after(machine->sim, delay,
		  (struct event){ .happen = happen, .subject = machine, .token = process->serial });
}

static struct process *still_running(const struct event *event)
{
	struct process *process = ((struct machine *)event->subject)->processes;
	while (process && process->serial != event->token)
		process = process->next;
	return process;
}

static void process_free(struct process *process)
{
	free(process->hook);
	json_decref(process->requests);
	free(process);
}

static void end(struct process *process, struct process_result result)
{
	struct machine *machine = process->machine;
	if (result.exit_code || result.signal)
		TRACE(machine->sim, name_of(process), "%s %s", str_or(process->hook, "a command"),
		      result.signal ? "is killed" : "fails");
	if (process->hook)
		witness_hook_ended(&process->unit->witness, !result.exit_code && !result.signal);
	unlink_process(process);
	agent_process_ended(machine->agent, process->id, &result);
	process_free(process);
}

static void exits(struct sim *sim, const struct event *event)
{
	struct process *process = still_running(event);
	if (!process)
		return;
	/* Like a hook that needs the network, it lasts until that is back: past its lease, maybe.
	 */
	if (sim->now + 1 < process->machine->cut_off_until) {
		later(process, process->machine->cut_off_until - sim->now - 1, exits);
		return;
	}
	if (process->unit)
		process_is_leader(process);
	process->overdue = true;
	if (process->waiting || process->next_step)
		return;

	struct process_result result = { 0 };
	if ((process->hook && process->unit->witness.broken) || process->refused ||
	    sim_fault(sim, FAULT_HOOK_FAILS))
		result = (struct process_result){ .exit_code = 1, .last_lines = "it went wrong" };
	else if (sim_fault(sim, FAULT_HOOK_KILLED))
		result.signal = SIGKILL;
	end(process, result);
}

static void acts(struct sim *sim, const struct event *event)
{
	struct process *process = still_running(event);
	if (!process)
		return;
	if (process->hook)
		charm_run_hook(process);
	bool slow = sim_fault(sim, FAULT_HOOK_SLOW);
	later(process, slow ? dice_below(&sim->dice, SLOW_HOOK) : sim_delay(sim, DELAY_PROCESS),
	      exits);
}

static void check_lock(const struct process *process)
{
	for (const struct process *other = process->next; other; other = other->next)
		if ((other->exclusive && process->exclusive) ||
		    (other->unit && other->unit == process->unit))
			violation(process->machine->sim, "hook-order", "%s and %s run at once",
				  name_of(other), name_of(process));
}

void process_start(void *context, const struct process_request *request)
{
	struct machine *machine = context;
	struct sim *sim = machine->sim;
	struct process *process = xalloc(sizeof *process);
	*process = (struct process){
		.next = machine->processes,
		.machine = machine,
		.id = request->id,
		.serial = sim->events_made,
		.unit = request->unit ? machine_unit(machine, request->unit) : NULL,
		.context = request->context,
		.hook = request->kind == PROCESS_HOOK ? xstrdup(request->hook) : NULL,
		.exclusive = request->hook || str_after(request->command, EXCLUSIVE_COMMAND),
	};
	machine->processes = process;
	later(process, sim_delay(sim, DELAY_PROCESS), acts);

	if (!is_routine(process))
		sim_noise(sim, name_of(process), str_or(process->hook, "a command ran"));
	check_lock(process);
	if (process->hook) {
		sim->tally->hooks++;
		check_teardown(process);
		backups_note_hook(process);
		witness_hook_begun(&process->unit->witness, process->context, machine->boots,
				   machine->restores_seen);
		return;
	}

	const char *command =
		request->kind == PROCESS_ACTION
			? arena_printf(&sim->arena, "action %lld",
				       (long long)context_facts(request->context)->task)
			: request->command;
	TRACE(sim, name_of(process), "runs \"%s\"", command);
	const char *run = arena_printf(&sim->arena, "%s: %s", name_of(process), command);
	if (strings_contain(machine->commands_run, run))
		violation(sim, "tasks", "a task ran twice, on %s", run);
	strings_add(&sim->arena, &machine->commands_run, run);
}

static void dies(UNUSED struct sim *sim, const struct event *event)
{
	struct process *process = still_running(event);
	if (process)
		end(process, (struct process_result){ .signal = SIGKILL });
}

void process_kill(void *context, int64_t id)
{
	struct machine *machine = context;
	for (struct process *process = machine->processes; process; process = process->next) {
		if (process->id == id) {
			process->leads_until = 0;
			later(process, 0, dies);
		}
	}
}

void processes_abandon(struct machine *machine)
{
	while (machine->processes) {
		struct process *process = machine->processes;
		unlink_process(process);
		process_free(process);
	}
}

static void tool_returns(void *context, UNUSED const json_t *response,
			 UNUSED const struct err *failure)
{
	struct process *process = context;
	process->waiting = false;
	if (process->overdue && !process->ended)
		later(process, 0, exits);
}

struct context_waiter process_waiter(struct process *process)
{
	return (struct context_waiter){ process, tool_returns };
}

static void takes_step(UNUSED struct sim *sim, const struct event *event)
{
	struct process *process = still_running(event);
	if (!process)
		return;
	process_step *step = process->next_step;
	const json_t *response = json_object_get(event->frame, "response");
	struct err failure = { 0 };

	err_set(&failure, (enum err_code)json_get_int(event->frame, "code"), "%s",
		json_get_or(event->frame, "error", ""));
	process->next_step = NULL;
	step(process, response, response ? NULL : &failure);
	if (process->overdue)
		later(process, 0, exits);
}

/* The core must not be called from here. */
static void answer_comes(void *context, const json_t *response, const struct err *failure)
{
	struct process *process = context;
	json_t *frame = failure ? json_pack("{si ss}", "code", failure->code, "error", failure->msg)
				: json_pack("{so}", "response", json_deep_copy(response));

	sim_after(process->machine->sim, 0,
		  (struct event){ .happen = takes_step,
				  .subject = process->machine,
				  .token = process->serial,
				  .frame = frame });
}

struct context_waiter process_waiter_then(struct process *process, process_step *next_step)
{
	process->next_step = next_step;
	return (struct context_waiter){ process, answer_comes };
}

static void check_rivals(const struct process *leader, const struct machine *machine)
{
	struct sim *sim = machine->sim;
	for (const struct process *other = machine->processes; other; other = other->next) {
		if (!other->unit || other->unit == leader->unit ||
		    other->unit->application_id != leader->unit->application_id)
			continue;
		if (other->leads_until > sim->now)
			violation(sim, "one-leader", "%s and %s were both told that they lead",
				  name_of(other), name_of(leader));
	}
}

static void check_stored_leader(const struct process *process)
{
	SCOPED(arena_free) struct arena a = { 0 };
	struct sim *sim = process->machine->sim;
	ROWS_EACH (rival, QUERY(sim, &a,
				"SELECT unit.name FROM application JOIN unit ON unit.id = leader_id"
				" WHERE application.id = ? AND unit.name != ?",
				process->unit->application_id, process->unit->name))
		violation(sim, "one-leader", "%s was told that it leads, but %s has been elected",
			  name_of(process), row_text(rival, "name"));
}

bool process_is_leader(struct process *process)
{
	struct sim *sim = process->machine->sim;
	if (!context_is_leader(process->context))
		return false;
	process->leads_until = sim->now + LEADER_PROMISE;
	check_stored_leader(process);
	for (size_t i = 0; i < sim->cloud->count && process->unit->application_id; i++)
		if (sim->cloud->servers[i]->machine)
			check_rivals(process, sim->cloud->servers[i]->machine);
	return true;
}
