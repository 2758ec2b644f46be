/*
 * What the files of the core share. An event only notes what happened; then every task and unit
 * is advanced, one move at a time, until none can move.
 */
#pragma once

#include "agent/core/link.h"
#include "agent/core/lock.h"
#include "agent/core/resolver.h"

struct upgrade {
	enum {
		UPGRADE_IDLE,
		UPGRADE_FETCHING,
		UPGRADE_DRAINING, /* until nothing runs */
		UPGRADE_RESTARTING,
	} phase;
	int64_t attempt;
	int64_t failures, retry_at;
	char *problem; /* the last that was reported */
};

struct agent {
	struct agent_host host;
	struct link link;
	struct wanted wanted;
	struct locks locks;
	struct unit_runner *units;
	struct task *tasks;
	struct {
		json_t *running;  /* the document whose step the host is taking, or NULL */
		json_t *progress; /* by name */
	} storage;
	struct container *containers;
	struct upgrade upgrade;

	int64_t update_status_interval;
	int64_t last_process;
	bool swept; /* of units that were removed while no agent ran */

	bool rebooting; /* the host has been told */

	bool advancing;
	int64_t now;     /* of the event being handled */
	int64_t wake_at; /* the earliest time that anything waits for */
	int64_t timer;   /* what the host was last asked for */
};

/* True if the time has come. Otherwise the agent will wake then. */
bool agent_reached(struct agent *agent, int64_t time);
PRINTF(4, 5)
void agent_log(struct agent *agent, enum log_level level, const char *unit, const char *fmt, ...);

/* Units */

enum unit_phase {
	UNIT_READY,      /* for its next step */
	UNIT_UNPACKING,  /* until agent_charm_ready */
	UNIT_CALLING,    /* the controller, for a step that is not a hook */
	UNIT_RUNNING,    /* a hook */
	UNIT_COMMITTING, /* its writes */
	UNIT_FLUSHING,   /* a hook is done only once everything it said has been stored */
	UNIT_LENT,       /* to a task */
	UNIT_DEAD,
};

/* A failure of the agent's own work, rather than the charm's. */
struct retry_state {
	enum step_kind step; /* STEP_NONE for the unit's state file, which holds up every step */
	char *message;       /* NULL if nothing has failed */
	int64_t attempts, delay, until;
};

struct unit_runner {
	struct unit_runner *next;
	struct agent *agent;
	char *name;
	struct unit_view view; /* renewed after every push */

	json_t *record; /* NULL until loaded */
	bool unsaved;
	bool amendable;  /* it has been saved, and since then only relation hooks have changed it */
	json_t *amended; /* a set of the ids of their relations; may be NULL */
	bool caught_up;  /* the resolver had no step, and nothing has changed since */
	bool hook_due;   /* it named a hook, likewise */
	struct backlogs backlogs;
	struct retry_state retry;

	enum unit_phase phase;
	struct claim claim;
	struct outcome call;
	struct task *task;

	/* The step in progress. */
	struct arena arena;
	struct step step;
	struct charm_request charm;
	bool routine; /* it is a periodic update-status, which shows nowhere unless it fails */
	int64_t process;
	bool killed;
	struct hook_context *context;
	int64_t calls_made; /* by the time the hook ended */

	int interruptions;             /* of the owed hook, by signals */
	int64_t retry_delay, retry_at; /* of the failed hook */
	int64_t rested_since;          /* the last update-status */
	int64_t rest_permille;         /* of the interval, until the next */

	json_t *reported;          /* the last agent status */
	int64_t reported_resolved; /* the last serial that a status answered */
	json_t *workload;          /* the last workload status, until it is stored */
	int64_t workload_call;
};

struct unit_runner *agent_unit(const struct agent *agent, const char *name);

/* runner.c */
struct unit_runner *runner_new(struct agent *agent, const char *name);
void runner_free(struct unit_runner *unit);
/* Makes at most one move, and says whether it did. */
bool runner_advance(struct unit_runner *unit);
void runner_kill_hook(struct unit_runner *unit);
/* For a unit without a document: stops its work. True once nothing uses its files. */
bool runner_wind_down(struct unit_runner *unit);
/* Whether it has nothing to run, update-status aside. */
bool runner_quiet(struct unit_runner *unit);
void runner_charm_ready(struct unit_runner *unit, const struct err *failure);
void runner_record_changed(struct unit_runner *unit);
/* The same, if all that changed it is that this hook began or ended. */
void runner_hook_recorded(struct unit_runner *unit, const struct hook *hook);
MUST_USE bool runner_save(struct unit_runner *unit);
/* Ends the step in progress, and gives up the lock. */
void runner_end_step(struct unit_runner *unit);

/* runner_hooks.c */
/* These say whether the unit moved. */
bool runner_start_hook(struct unit_runner *unit, const struct hook *hook, bool routine);
bool runner_finish_hook(struct unit_runner *unit);
bool runner_recover_hook(struct unit_runner *unit);
/* A `resolved` has not been acted on, as while an upgrade holds hooks back. */
bool runner_resolution_waits(const struct unit_runner *unit);
void runner_hook_ended(struct unit_runner *unit, const struct process_result *result);
/* While a hook runs: kills it, if `resolved` asks for that. */
void runner_watch_hook(struct unit_runner *unit);
bool runner_retries_hooks(const struct unit_runner *unit);
bool runner_update_status_due(struct unit_runner *unit);
void runner_restart_update_status(struct unit_runner *unit);

/* runner_restore.c */
/* The controller may have been restored from a backup, and know less than it was told. */
void runner_reconnected(struct unit_runner *unit);
/* After a push: calls off a hook that would destroy what is wanted again, and what it wrote. */
void runner_follow_documents(struct unit_runner *unit, bool full);
/* Says whether it moved. It runs before hooks are held, or a dropped one would show as failed. */
bool runner_revive(struct unit_runner *unit);

/* runner_status.c */
/* Whether a debug session has its hook or action. */
bool runner_is_held(const struct unit_runner *unit);
void runner_report(struct unit_runner *unit);
void runner_set_workload(struct unit_runner *unit, const char *status, const char *message,
			 bool only_if_unset);
struct workload_status runner_workload(const struct unit_runner *unit);

/* container.c */
void agent_containers_follow_documents(struct agent *agent);
bool agent_containers_advance(struct agent *agent);
void agent_containers_process_ended(struct agent *agent, int64_t id,
				    const struct process_result *result);
void agent_containers_free(struct agent *agent);

/* storage_steps.c */
void agent_storage_advance(struct agent *agent);
void agent_storage_record(struct agent *agent, const struct err *failure);
/* Whether storage that the unit has been given is not known to be in place. */
bool agent_storage_holds(const struct agent *agent, const struct unit_runner *unit);
void agent_storage_free(struct agent *agent);

/* upgrade.c */
bool upgrade_advance(struct agent *agent);
void upgrade_reconnected(struct agent *agent);
void upgrade_fetched(struct agent *agent, const struct err *failure);
/* Whether none may start, because the binary is about to change or is still on trial. */
bool upgrade_holds_hooks(const struct agent *agent);
bool upgrade_holds_tasks(const struct agent *agent);

/* reboot.c */
/* Whether no step or task is under way, and every state is saved. */
bool agent_is_at_rest(const struct agent *agent);
/* While this holds, nothing new starts. */
bool agent_must_reboot(const struct agent *agent);
void agent_reboot_when_ready(struct agent *agent);
/* Counts a hook's request. Above 0 if it is refused, for that many times in this loop. */
int64_t runner_count_reboot(struct unit_runner *unit);
/* The unit has no hook left to run, so its reboots were no loop. */
void runner_forget_reboots(struct unit_runner *unit);

/* tasks.c and task.c */
void agent_tasks_add_local(struct agent *agent, const struct exec_request *request);
void agent_tasks_abandon_local(struct agent *agent, const void *owner);
/* Whether any has begun, and not ended. */
bool agent_tasks_running(const struct agent *agent);
void agent_tasks_follow_documents(struct agent *agent);
bool agent_tasks_advance(struct agent *agent);
bool agent_tasks_quiet(const struct agent *agent);
void agent_tasks_process_ended(struct agent *agent, int64_t id,
			       const struct process_result *result);
void agent_tasks_free(struct agent *agent);

/* task_results.c: a new object, as FinishTask takes it. */
json_t *command_results(const struct process_result *result);

/* context.c */
/* `hook` is NULL for a command. */
struct hook_context *context_new(struct unit_runner *unit, const struct hook *hook);
/* Fails the calls that the process still waits for. */
void context_close(struct hook_context *c);
/* Starts CommitHook; with nothing to write, the outcome is success at once. */
void context_commit(struct hook_context *c, struct outcome *outcome);
/* Whether it wrote as the leader, in a term that has ended since. */
bool context_outlived_term(const struct hook_context *c);
/* Whether a tool is waiting for the controller now, and for how long earlier ones did. */
bool context_is_blocked(const struct hook_context *c);
int64_t context_time_blocked(const struct hook_context *c);
void context_free(struct hook_context *c);

/* context_action.c */
/* The task outlives the context. */
void context_begin_action(struct hook_context *c, const struct task_doc *task);
/* Adds what the action set to its results. Gives the message of action-fail, or NULL. */
const char *context_end_action(const struct hook_context *c, json_t *results);

/* context_unit.c */
enum reboot {
	REBOOT_NEVER,
	REBOOT_AFTER,
	REBOOT_NOW,
};

bool context_asked_reboot(const struct hook_context *c, enum reboot when);
/* If the process asked for this kind of reboot, records that and gives true. `c` may be NULL. */
bool context_grant_reboot(const struct hook_context *c, enum reboot when);
/* Gives a command the relation that its request names, if any. */
MUST_USE bool context_enter_relation(struct hook_context *c, const struct exec_request *request,
				     struct err *e);
