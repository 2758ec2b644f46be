/* Thousands of agents in one process: the real core, on a host without processes or files. */
#pragma once

#include <sys/queue.h>

#include "agent/core.h"
#include "net/websocket.h"

struct swarm {
	uv_loop_t *loop;
	int64_t machines, connected;
	int64_t hooks; /* update-status aside */
	int64_t logins, warnings;

	int dialing; /* machines between a dial and the answer to their login */
	STAILQ_HEAD(, machine) waiting_to_dial;
};

struct machine {
	struct swarm *swarm;
	struct agent *core;
	json_t *conf; /* its agent.conf */
	char *tag;

	struct websocket *socket; /* NULL between attempts */
	bool logged_in;           /* as far as the core has been told */
	bool uninstalled;
	bool dialing;
	STAILQ_ENTRY(machine) next_to_dial;
	int64_t failed_dials;
	uv_timer_t redial;

	uv_timer_t alarm; /* the core's */
	uv_timer_t soon;  /* for the chores */
	STAILQ_HEAD(, chore) chores;
	int open_timers;
};

/* machine.c. It keeps a reference to the conf, and frees itself when it has been removed. */
void machine_start(struct swarm *swarm, json_t *conf);
void machine_remove(struct machine *machine);

/* connection.c. The last two serve the core's `send` and `hang_up`. */
void connection_dial(struct machine *machine);
void connection_send(void *machine, const json_t *frame);
void connection_hang_up(void *machine, const char *reason);

/* charm.c: does what a hook's process would. */
void charm_run_hook(struct hook_context *c);
