/* Brings each thing on a cloud to its wanted state, and removes what a late create has made. */

#include "controller/reconcile/cloud_work.h"

static void request_when_due(struct pass *pass, const struct row *resource, struct cloud_step *step)
{
	if (step->acts && step->not_before <= pass->tx->uptime)
		cloud_work_request(pass, resource, step->action, &step->wait);
	else if (step->acts)
		pass_wake_by(pass, step->not_before);
}

/* Its own create or destroy searches too, and the end of that brings us back. */
static void search_for_late_create(struct pass *pass, const struct row *resource)
{
	bool at_rest = cloud_state_of(resource) == CLOUD_STATE_GONE ||
		       (is_wanted(resource) && row_text(resource, "provider_id"));
	struct cloud_step search = { at_rest && row_text(resource, "suspects"), CLOUD_SWEEP,
				     row_int(resource, "search_at") };

	request_when_due(pass, resource, &search);
}

static void take_step(struct pass *pass, const struct row *resource)
{
	const struct cloud_kind_ops *ops = cloud_kind_ops_of(cloud_resource_kind(resource));

	if (ops->catch_up)
		ops->catch_up(pass, resource);
	if (ops->get)
		resource = ops->get(pass->tx, row_int(resource, "owner_id"));
	if (!resource)
		return;

	struct cloud_step step = (ops->decide ? ops->decide : cloud_step_plain)(pass, resource);
	request_when_due(pass, resource, &step);
	wait_set(pass->tx, row_int(resource, "model_id"), cloud_resource_entity(resource),
		 row_text(resource, "name"), &step.wait);
}

static void run(struct pass *pass, int64_t id)
{
	const struct row *resource = cloud_resource_get(pass->tx, id);

	if (!resource)
		return;
	if (cloud_state_of(resource) != CLOUD_STATE_GONE)
		take_step(pass, resource);
	search_for_late_create(pass, resource);
}

/* These take a machine's id. */
#define INSTANCES "SELECT id FROM cloud_resource WHERE kind = 'instance' AND owner_id"
#define OF_MACHINE INSTANCES " = ?1"
#define OF_CONTAINERS INSTANCES " IN (SELECT id FROM container WHERE host_id = ?1)"
#define OF_CHILDREN INSTANCES " IN (SELECT id FROM machine WHERE parent_id = ?1)"
#define OF_LATER_TURNS                                                  \
	INSTANCES " IN (SELECT later.machine_id FROM zone_turn AS turn" \
		  " JOIN zone_turn AS later USING (model_id, cohort)"   \
		  " WHERE turn.machine_id = ?1 AND NOT turn.is_spread AND later.id > turn.id)"
#define UNMADE " AND kind = 'instance' AND provider_id IS NULL"

static const struct trigger triggers[] = {
	{ "cloud_resource", "id" },
	{ "cloud_resource", "model_id", "model_id", KIND_INSTANCE,
	  .fan_out = "SELECT id FROM cloud_resource WHERE model_id = ?"
		     " AND kind IN " SHARED_CLOUD_KINDS " AND state != 'wanted'" },
	{ "cloud_resource", "owner_id", "owner_id condition", KIND_INSTANCE,
	  .fan_out = OF_CONTAINERS },
	{ "cloud_resource", "owner_id", "state provider_id last_error", KIND_INSTANCE,
	  .fan_out = OF_LATER_TURNS UNMADE },
	{ "instance", "id", "charm_profile applied_profile start_wanted setup_step setup_error",
	  .fan_out = OF_MACHINE },
	{ "container", "id", "result device", .fan_out = OF_MACHINE },
	{ "machine", "id", "agent_version address", .fan_out = OF_MACHINE },
	{ "machine", "id", "id", .fan_out = OF_CONTAINERS },
	{ "machine", "id", "instance_id", .fan_out = OF_CHILDREN },
	/* These decide a new container's NICs. */
	{ "machine", "id", "agent_version", .fan_out = OF_CONTAINERS UNMADE },
	{ "address", "machine_id", "device_name subnet_id", .fan_out = OF_CONTAINERS UNMADE },
	{ "subnet", "model_id", "space_id",
	  .fan_out = "SELECT id FROM cloud_resource WHERE model_id = ? AND " IS_CONTAINER UNMADE },
	/* These decide whether a new machine's agent binary is stored. */
	{ "agent_binary", "id", "id",
	  .fan_out =
		  "SELECT id FROM cloud_resource WHERE ? AND model_id IN (SELECT id FROM model)" UNMADE },
	{ "model", "id", "agent_version",
	  .fan_out = "SELECT id FROM cloud_resource WHERE model_id = ?" UNMADE },
	{ "model_upgrade", "model_id", "stopped",
	  .fan_out = "SELECT id FROM cloud_resource WHERE model_id = ?" UNMADE },
	{ 0 },
};

const struct reconciler cloud_resource_reconciler = {
	.kind = "cloud resource",
	.run = run,
	.at_start = "SELECT id FROM cloud_resource",
	.triggers = triggers,
	.when_agent_comes_or_goes = OF_MACHINE " UNION ALL " OF_CONTAINERS,
};
