/* The agent's connection to its controller: it dials, logs in, and dials again for ever. */
#pragma once

#include <sys/queue.h>

#include "agent/core.h"
#include "agent/host/joiner.h"
#include "agent/host/machine_settings.h"
#include "agent/host/ssh_access.h"
#include "net/rpc_link.h"
#include "spec/agent_conf.h"

struct uplink {
	uv_loop_t *loop;
	struct agent *core;
	struct agent_identity *identity;
	struct arena *arena; /* that owns the identity */

	struct rpc_link *link; /* NULL between attempts */
	bool core_connected;   /* as far as the core has been told */
	LIST_HEAD(, uplink_call) calls;
	uv_timer_t timer;
	int64_t connected_at;
	int64_t failures;
	char *last_problem; /* logged once, however often it repeats */
	char *last_address;
	struct ssh_access ssh;
	struct machine_settings settings;
	struct joiner joiner;
	char *dismissal; /* the token of a manual host that is to be given up */
};

void uplink_start(struct uplink *uplink);
/* These two serve the core's `send` and `hang_up`. */
void uplink_send(struct uplink *uplink, const json_t *frame);
void uplink_hang_up(struct uplink *uplink, const char *reason);
/* The machine's devices or addresses may have changed. */
void uplink_follow_network(struct uplink *uplink);
void uplink_stop(struct uplink *uplink);
/* This machine's login, for any connection. It takes `more`, an object of further params. */
struct rpc_request uplink_login(struct arena *a, const struct agent_identity *identity,
				json_t *more);
