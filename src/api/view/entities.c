#include "api/view/entities.h"

#include "base/clock.h"
#include "model/cloud/cloud.h"
#include "model/controller/cluster.h"
#include "model/controller/upgrade.h"
#include "model/core/model.h"
#include "model/core/status.h"
#include "model/core/uptime.h"
#include "model/core/wait.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/exposure.h"
#include "net/address.h"
#include "spec/charm/charm.h"

#define NOT_COMMUNICATING "agent is not communicating with the server"

static json_t *detailed(struct arena *a, const char *status, const char *message, int64_t since)
{
	json_t *view = json_object();

	json_put_text(view, "status", status);
	json_put_text(view, "info", message);
	json_child_object(view, "data");
	json_put(view, "since", since ? json_string(time_format(a, since)) : json_null());
	return view;
}

json_t *view_status(struct arena *a, const struct row *status)
{
	return detailed(a, str_or(row_text(status, "status"), "unknown"),
			row_text(status, "message"), row_int(status, "since"));
}

static void put_wait(struct txn *tx, json_t *view, const struct row *wait)
{
	json_t *data = json_child_object(view, "data");
	const char *reason = str_or(row_text(wait, "reason"), "");

	/* Here it stands alone, without the entity's name before it. */
	json_put_nonempty(data, "waiting-for", str_or(str_after(reason, "is "), reason));
	json_put_nonempty(data, "last-error", row_text(wait, "last_error"));
	if (row_int(wait, "next_try"))
		json_put_text(data, "next-try",
			      time_format(tx->arena, uptime_date(tx, row_int(wait, "next_try"))));
}

void view_add_wait(struct txn *tx, json_t *view, const char *kind, const struct row *entity)
{
	put_wait(tx, view, wait_get(tx, (struct entity){ kind, row_id(entity) }));
}

const char *view_life(const struct row *entity)
{
	return is_alive(entity) ? "" : row_text(entity, "life");
}

json_t *view_model_status(struct txn *tx, const struct row *model)
{
	const struct row *wait = wait_get(tx, (struct entity){ KIND_MODEL, row_id(model) });

	if (is_alive(model))
		return detailed(tx->arena, "available", "", row_int(model, "created"));
	return detailed(tx->arena, "destroying", "", row_int(wait, "since"));
}

const struct row *application_shown_status(struct txn *tx, const struct row *application)
{
	const struct row *worst = status_get(tx, row_id(application), STATUS_OF_APPLICATION);
	if (worst)
		return worst;

	/* SQLite takes a group's other columns from the row that min() chose. */
	SQL_EACH (status, tx,
		  "SELECT status, message, since, min(unit.id) FROM unit"
		  " JOIN status ON entity_id = unit.id"
		  " AND (kind = ?2 OR kind = ?3 AND status = 'error')"
		  " WHERE application_id = ?1 GROUP BY status",
		  row_id(application), STATUS_OF_WORKLOAD, STATUS_OF_UNIT_AGENT)
		if (!worst || status_severity(row_text(status, "status")) >
				      status_severity(row_text(worst, "status")))
			worst = status;
	return worst;
}

static int64_t added_at(struct txn *tx, const struct row *application)
{
	return sql_int(tx, "SELECT created FROM edition WHERE application_id = ? ORDER BY number",
		       row_id(application));
}

json_t *view_application_status(struct txn *tx, const struct row *application)
{
	const struct row *status = application_shown_status(tx, application);
	json_t *view = status ? view_status(tx->arena, status)
			      : detailed(tx->arena, "unknown", "", added_at(tx, application));

	view_add_wait(tx, view, KIND_APPLICATION, application);
	return view;
}

static bool is_down(const struct call *c, const struct row *machine)
{
	return machine_has_agent(machine) && machine_has_called_in(machine) &&
	       !agent_is_connected(c->host->presence, row_id(machine));
}

static json_t *since_agent_left(const struct call *c, const struct row *machine, const char *status,
				const char *message)
{
	return detailed(c->arena, status, message,
			agent_left_at(c->host->presence, row_id(machine)));
}

json_t *view_machine_agent(const struct call *c, const struct row *machine)
{
	json_t *view;

	if (!is_down(c, machine))
		view = view_status(c->arena,
				   status_get(c->tx, row_id(machine), STATUS_OF_MACHINE_AGENT));
	else if (is_alive(machine))
		view = since_agent_left(c, machine, "down", NOT_COMMUNICATING);
	else
		view = since_agent_left(c, machine, "stopped", "");

	json_put_text(view, "version", row_text(machine, "agent_version"));
	json_put_text(view, "life", view_life(machine));
	put_wait(c->tx, view,
		 sql_row(c->tx,
			 "SELECT * FROM wait WHERE entity_id = ? AND kind IN (?, ?) ORDER BY kind",
			 row_id(machine), KIND_MACHINE, KIND_UPGRADE));
	return view;
}

json_t *view_machine_instance(struct txn *tx, const struct row *machine)
{
	json_t *view = view_status(tx->arena, status_get(tx, row_id(machine), STATUS_OF_INSTANCE));

	view_add_wait(tx, view, KIND_INSTANCE, machine);
	return view;
}

struct unit_statuses view_unit_statuses(const struct call *c, const struct row *unit,
					const struct row *machine)
{
	struct arena *a = c->arena;
	const struct row *agent = status_get(c->tx, row_id(unit), STATUS_OF_UNIT_AGENT);
	json_t *data = row_is(agent, "data", "{}") ? NULL : row_json(a, agent, "data");
	bool failed = status_word_of(agent) == STATUS_ERROR;
	bool lost = is_down(c, machine) && status_word_of(agent) != STATUS_ALLOCATING;
	struct unit_statuses view;

	/* Juju shows a failed hook as the workload's status, beside an idle agent. */
	if (failed) {
		view.workload = view_status(a, agent);
		json_put_nonempty(json_child_object(view.workload, "data"), "hook",
				  json_get_text(data, "hook"));
		json_object_set(json_child_object(view.workload, "data"), "relation-id",
				json_object_get(data, "relation-id"));
	} else if (lost) {
		view.workload = since_agent_left(
			c, machine, "unknown",
			arena_printf(a, "agent lost, see 'geas why %s'", row_text(unit, "name")));
	} else {
		view.workload = view_status(a, status_get(c->tx, row_id(unit), STATUS_OF_WORKLOAD));
	}

	if (lost)
		view.agent = since_agent_left(c, machine, "lost", NOT_COMMUNICATING);
	else if (failed)
		view.agent = detailed(a, "idle", "", row_int(agent, "since"));
	else
		view.agent = view_status(a, agent);

	json_put_text(view.agent, "version", row_text(machine, "agent_version"));
	json_put_text(view.agent, "life", view_life(unit));
	view_add_wait(c->tx, view.agent, KIND_UNIT, unit);
	json_put_nonempty(json_child_object(view.agent, "data"), "waiting-for",
			  json_get_text(data, "waiting-for"));
	if (!failed && json_get_int(data, "failing-since"))
		json_put_text(json_child_object(view.agent, "data"), "retrying",
			      json_get_text(data, "hook"));
	return view;
}

const char *view_charm_url(struct txn *tx, const struct row *unit_or_application)
{
	return sql_text(
		tx,
		"SELECT url FROM edition JOIN charm ON charm.id = charm_id WHERE edition.id = ?",
		row_int(unit_or_application, "edition_id"));
}

json_t *view_bindings(struct txn *tx, const struct row *application)
{
	return json_incref(bindings_of(tx, application));
}

json_t *view_relation_end(struct txn *tx, const struct row *relation, const struct row *end)
{
	const struct row *endpoint =
		sql_row(tx, "SELECT * FROM endpoint WHERE application_id = ? AND name = ?",
			row_int(end, "application_id"), row_text(end, "endpoint"));
	json_t *described = json_object();

	json_put_text(described, "name", row_text(endpoint, "name"));
	json_put_text(described, "role", row_text(endpoint, "role"));
	json_put_text(described, "interface", row_text(endpoint, "interface"));
	json_put_bool(described, "optional", row_int(endpoint, "optional"));
	json_put_int(described, "limit", row_int(endpoint, "max_relations"));
	json_put_text(described, "scope", row_text(relation, "scope"));
	return described;
}

void view_duties(struct txn *tx, const struct row *machine, json_t *into)
{
	bool controller = row_int(machine, "is_controller");
	const struct row *node = controller ? node_of_machine(tx, row_id(machine)) : NULL;

	json_put(into, "jobs", json_pack("[s]", controller ? "JobManageModel" : "JobHostUnits"));
	json_put_bool(into, "has-vote", node ? row_int(node, "voting") : controller);
	json_put_bool(into, "wants-vote", node ? row_int(node, "wanted") : controller);
}

json_t *view_address(const char *host)
{
	const char *type = strchr(host, ':') ? "ipv6" : "ipv4";

	return json_pack("{s:s, s:s, s:s}", "value", host, "type",
			 host_is_numeric(host) ? type : "hostname", "scope", "local-cloud");
}

void view_exposure(struct arena *a, const struct row *application, json_t *into)
{
	json_put_bool(into, "exposed", is_exposed(application));
	if (is_exposed(application))
		json_object_set(into, "exposed-endpoints", row_json(a, application, "exposed"));
}

json_t *view_servers(struct txn *tx, struct strings own)
{
	json_t *servers = json_array();

	STRINGS_EACH (address, cluster_addresses(tx, own)) {
		const char *host;
		int port;
		struct err invalid;

		if (address_split(tx->arena, address, 0, &host, &port, &invalid))
			json_put_int(
				json_push(json_push(servers, json_array()), view_address(host)),
				"port", port);
	}
	return servers;
}

void view_cloud_spec(const struct call *c, const struct row *model, json_t *into)
{
	static const char *const copied[][2] = {
		{ "identity-endpoint", "identity-endpoint" },
		{ "storage-endpoint", "storage-endpoint" },
		{ "ca-certificates", "cacertificates" },
		{ "skip-tls-verify", "skip-tls-verify" },
	};
	struct cloud_spec cloud = cloud_spec_of(c->tx, c->arena, model);

	json_put_text(into, "type", cloud.type);
	json_put_text(into, "name", cloud.name);
	json_put_nonempty(into, "region", cloud.region);
	json_put_nonempty(into, "endpoint", cloud.endpoint);
	json_put(into, "credential",
		 json_incref(cloud.credential) ?: json_pack("{s:s}", "auth-type", "empty"));
	for (size_t i = 0; i < COUNT_OF(copied); i++)
		json_object_set(into, copied[i][1],
				json_object_get(cloud.definition, copied[i][0]));
	if (row_int(controller_get(c->tx), "cloud_id") == row_int(model, "cloud_id"))
		json_put_bool(into, "is-controller-cloud", true);
}
