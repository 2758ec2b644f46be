/* The HighAvailability facade, and what else concerns the members of a cluster. */

#include "api/facade/high_availability.h"

#include "api/rpc/facades.h"
#include "base/clock.h"
#include "model/controller/cluster.h"
#include "model/core/model.h"
#include "model/core/wait.h"
#include "model/machine/instance.h"
#include "net/address.h"
#include "spec/constraints.h"
#include "spec/names.h"

#define RETURN_PATIENCE (5 * SECOND)

/* clang-format off */
STATIC_DOCUMENT(enable_params,
	("num-controllers", INT, size),
	("constraints", OBJECT, constraints),
	("placement", STRINGS, placements));
/* clang-format on */

static bool enable_ha(struct call *c, struct err *e)
{
	const struct enable_params *p = c->params;
	struct arena *a = c->arena;
	json_t *changes = json_keep(a, json_object());
	struct cluster_request request = {
		.size = p->size,
		.own_address = c->host->api_addresses.items[0],
		.own_host_keys = json_keep(a, json_from_strings(c->host->ssh_host_keys)),
		.constraints = constraints_check(a, p->constraints, e),
		.placements = arena_array(a, p->placements.count, sizeof(struct placement)),
		.placement_count = p->placements.count,
	};

	if (!request.constraints)
		return false;
	for (size_t i = 0; i < p->placements.count; i++)
		if (!placement_parse(a, p->placements.items[i], &request.placements[i], e))
			return false;

	bool must_probe = cluster_nodes(c->tx).count == 0 && c->host->can_found_cluster;
	if (!cluster_grow(c->tx, &request, changes, e) ||
	    (must_probe && !c->host->can_found_cluster(e)))
		return false;

	json_t *result = json_child_object(c->result, "result");
	JSON_EACH_KEY (kind, names, changes)
		JSON_EACH (name, names)
			json_push(json_child_array(result, kind),
				  json_from_text(
					  tag_format(a, TAG_MACHINE, json_string_value(name))));
	return true;
}

static const char *state_of(const struct row *node)
{
	if (!row_int(node, "wanted"))
		return "leaving";
	if (!row_int(node, "voting"))
		return "joining";
	if (!row_int(node, "reachable"))
		return "down";
	return row_int(node, "active") ? "active" : "standby";
}

static void describe_member(struct call *c, const struct row *machine)
{
	const struct row *node = node_of_machine(c->tx, row_id(machine));
	json_t *member = json_push(json_child_array(c->result, "members"), json_object());

	json_put_text(member, "machine", row_text(machine, "name"));
	json_put_nonempty(member, "instance-id", row_text(machine, "instance_id"));
	json_put_text(member, "state", node ? state_of(node) : "active");
	json_put_nonempty(member, "address",
			  node ? row_text(node, "address") : c->host->api_addresses.items[0]);
	json_put_nonempty(member, "version", row_text(node, "version"));
	json_put_nonempty(member, "error", row_text(node, "last_error"));
}

static bool list_members(struct call *c, UNUSED struct err *e)
{
	SQL_EACH (machine, c->tx,
		  "SELECT * FROM machine WHERE model_id = ? AND is_controller ORDER BY id",
		  controller_model_id(c->tx))
		describe_member(c, machine);
	return true;
}

/* Until a member that is leaving has gone, it counts towards the majority that is needed. */
static bool await_votes(struct call *c, struct err *e)
{
	ROWS_EACH (node, cluster_nodes(c->tx)) {
		int64_t machine_id = row_int(node, "machine_id");
		const struct row *wait =
			wait_get(c->tx, (struct entity){ KIND_MEMBER, machine_id });
		const struct row *instance = instance_get(c->tx, machine_id);
		const char *name = row_text(node, "name");
		const char *error =
			str_or(row_text(instance, "last_error"), row_text(node, "last_error"));

		if (row_int(node, "voting") && row_int(node, "wanted"))
			continue;
		if (row_int(node, "wanted") && row_int(instance, "gave_up"))
			return err_set(e, ERR_NOT_VALID, "machine %s could not be created: %s",
				       name, error);
		return err_set(e, ERR_WAIT, "waiting: controller %s %s%s%s", name,
			       str_or(row_text(wait, "reason"), "is joining the cluster"),
			       error ? ": " : "", str_or(error, ""));
	}
	return list_members(c, e);
}

bool members_await_return(struct call *c, struct err *e)
{
	if (e->code == ERR_WAIT || c->out_of_time || c->waited >= RETURN_PATIENCE)
		return false;
	ROWS_EACH (node, cluster_nodes(c->tx)) {
		if (!str_eq(state_of(node), "down"))
			continue;
		c->retry_at = c->steady + RETURN_PATIENCE - c->waited;
		return err_set(e, ERR_WAIT, "waiting for controller %s to answer",
			       row_text(node, "name"));
	}
	return false;
}

/* Every member has the port of the first. The route adds the keys. */
static bool join_cluster(struct call *c, struct err *e)
{
	const char *host;
	int port;

	if (!address_split(c->arena, c->host->api_addresses.items[0], 0, &host, &port, e))
		return false;

	const char *address = node_admit(c->tx, c->machine, port, e);
	json_put_text(c->result, "address", address);
	json_put_int(c->result, "node", row_id(node_of_machine(c->tx, row_id(c->machine))));
	return address != NULL;
}

const struct method high_availability_methods[] = {
	{ "HighAvailability", "EnableHA", ACCESS_SUPERUSER, enable_ha, PARAMS_OF(enable_params),
	  .items = "specs" },
	{ "Geas", "Members", ACCESS_USER, list_members },
	{ "Geas", "WaitMembers", ACCESS_SUPERUSER, await_votes, .patient = true },
	{ "Http", "JoinCluster", ACCESS_AGENT, join_cluster },
	{ 0 },
};
