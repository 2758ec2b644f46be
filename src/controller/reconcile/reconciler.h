/*
 * A reconciler finishes what commands decided. It looks at one entity: it loads the facts, a pure
 * function picks the next step, and it takes that step and stores why it must wait. It is run
 * again whenever one of its facts changes, and for every entity when the controller starts.
 */
#pragma once

#include "api/agent/presence.h"
#include "api/rpc/call.h"
#include "base/log.h"
#include "model/core/wait.h"
#include "store/feed.h"

struct cloud_work;
struct links;

struct pass {
	struct txn *tx;
	const struct presence *presence;
	const struct api_host *host;
	struct cloud_work *cloud;
	struct links *links;
	int64_t key;     /* by which it can be run again */
	int64_t wake_at; /* set it to be run again at that uptime */
};

struct reconciler {
	const char *kind;
	void (*run)(struct pass *pass, int64_t id);

	/* Each gives ids of its entities. The queries' column is named id. */
	const char *at_start;
	const struct trigger *triggers;
	/* These take the id of the agent's machine. They may be NULL. */
	const char *when_agent_comes_or_goes;
	const char *when_agent_catches_up;
	bool follows_date; /* it is run for every entity when the date jumps */
};

extern const struct reconciler application_reconciler;
extern const struct reconciler capability_reconciler;
extern const struct reconciler charm_profile_reconciler;
extern const struct reconciler charm_reconciler;
extern const struct reconciler cloud_resource_reconciler;
extern const struct reconciler farewell_reconciler;
extern const struct reconciler machine_reconciler;
extern const struct reconciler member_reconciler;
extern const struct reconciler model_reconciler;
extern const struct reconciler offer_reconciler;
extern const struct reconciler operation_reconciler;
extern const struct reconciler relation_address_reconciler;
extern const struct reconciler relation_reconciler;
extern const struct reconciler relation_link_reconciler;
extern const struct reconciler resource_reconciler;
extern const struct reconciler saas_link_reconciler;
extern const struct reconciler secret_reconciler;
extern const struct reconciler storage_reconciler;
extern const struct reconciler rollout_reconciler;
extern const struct reconciler task_reconciler;
extern const struct reconciler twin_reconciler;
extern const struct reconciler unit_reconciler;
extern const struct reconciler upgrade_reconciler;

/* For an entity whose row has `model_id` and `name`. */
static inline void pass_record_wait(struct pass *pass, const char *kind, const struct row *entity,
				    const struct wait *wait)
{
	wait_set(pass->tx, row_int(entity, "model_id"), (struct entity){ kind, row_id(entity) },
		 row_text(entity, "name"), wait);
}

/* To be run again at that uptime, or sooner. One that has passed is ignored. */
static inline void pass_wake_by(struct pass *pass, int64_t time)
{
	if (time > pass->tx->uptime && (!pass->wake_at || time < pass->wake_at))
		pass->wake_at = time;
}

/* For work that is done in slices: the next follows once others have had their turn. */
static inline void pass_go_on_soon(struct pass *pass)
{
	pass->wake_at = pass->tx->uptime + 1;
}
