/* The agent core's host: a machine whose disk survives crashes and reboots. */
#pragma once

#include "agent/context.h"
#include "agent/core.h"
#include "spec/agent_conf.h"
#include "upgrades.h"
#include "witness.h"

/* How the text of a command starts, if it was not sent as parallel. */
#define EXCLUSIVE_COMMAND "alone"

struct process;
/* One of the two is NULL. */
typedef void process_step(struct process *process, const json_t *response,
			  const struct err *failure);

struct process {
	struct process *next;
	struct machine *machine;
	int64_t id;              /* the agent's */
	int64_t serial;          /* unique in the run */
	struct unit_files *unit; /* NULL for a command on the machine */
	struct hook_context *context;
	char *hook;     /* NULL for a command */
	bool exclusive; /* it should hold the machine lock */
	bool ended;
	bool waiting, overdue;   /* for a hook tool's answer; and it would have ended by now */
	int64_t leads_until;     /* what is-leader has promised it */
	process_step *next_step; /* while it awaits an answer that it will act on */
	json_t *requests;        /* about secrets, that have not been answered */
	bool refused;            /* by a hook tool, so it fails */
};

struct unit_files {
	const char *name;
	int64_t application_id; /* tells an application from an earlier namesake */
	bool removed;
	json_t *state;
	struct witness witness;
};

struct lease {
	const char *cidr, *address;
};

struct machine {
	struct sim *sim;
	const char *tag, *model_uuid, *password;
	const char *boot_id;
	int64_t boots;
	struct lease *leases; /* one for each NIC */
	size_t lease_count;
	struct installation installed;
	struct unit_files **units;
	size_t unit_count;
	struct strings commands_run;

	struct agent *agent; /* NULL while it is down */
	int64_t life;        /* counts stops, to void the events of earlier ones */
	int64_t timer;       /* counts requests for a timer, likewise */
	int64_t steady_origin;
	struct wire *wire;
	int64_t cut_off_until;
	bool logged_in;
	int64_t restores_at_dial, restores_seen; /* the second, as of its last login */
	int64_t dials, failed_dials;
	struct process *processes; /* that are running */
};

struct machine *machine_new(struct sim *sim, const struct agent_identity *identity,
			    const char *version);
/* In good order: nothing may be repeated because of it. */
void machine_restart_agent(struct machine *machine);
void machine_destroy(struct machine *machine);
/* NULL if it has none. */
struct unit_files *machine_unit(const struct machine *machine, const char *name);

bool machines_cut_off_one(struct sim *sim);
bool machines_crash_one(struct sim *sim);
bool machines_reboot_one(struct sim *sim);

/* process.c */
void process_start(void *machine, const struct process_request *request);
void process_kill(void *machine, int64_t id);
/* For a hook tool that blocks the process. */
struct context_waiter process_waiter(struct process *process);
/* The same, for an answer that the process then acts on. */
struct context_waiter process_waiter_then(struct process *process, process_step *next_step);
/* is-leader, checked against the store and against what other running hooks were told. */
bool process_is_leader(struct process *process);
/* They end with their agent. */
void processes_abandon(struct machine *machine);
