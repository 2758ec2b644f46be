/*
 * Fetches charms and resources, and unpacks charms, on a worker thread. One job runs at a time, so
 * the units of a machine share one download. An archive stays cached while some unit has it
 * installed.
 */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

#include "agent/context.h"
#include "agent/core.h"
#include "spec/agent_conf.h"

struct charms {
	uv_loop_t *loop;
	struct agent *core;
	const struct agent_identity *identity;
	STAILQ_HEAD(, charm_job) jobs; /* the first is running */
	atomic_bool stopping;          /* once set, the core hears nothing more */
};

/* Ends in agent_charm_ready. */
void charms_prepare(struct charms *charms, const struct charm_request *request);
/* `resource` is a resource_file. The waiter gets {path}, unless the agent stops first. */
void charms_fetch_resource(struct charms *charms, const char *unit, const char *name,
			   const json_t *resource, struct context_waiter waiter);
/* Deletes the archives that no unit has installed, now or after the last job. */
void charms_prune(struct charms *charms);
/* Adds the files that units installed by 3.6.100 lack. Call it before any hook. */
void charms_complete_installed(void);
