#include "api/watch/entities.h"

#include "api/rpc/promises.h"
#include "api/rpc/reply_forms.h"
#include "api/view/entities.h"
#include "api/view/offer.h"
#include "api/view/task.h"
#include "base/clock.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/exposure.h"
#include "model/network/open_ports.h"
#include "model/network/preferred.h"
#include "model/offer/dialling.h"
#include "model/offer/offer.h"
#include "model/relation/relation.h"
#include "spec/charm/config.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/placement.h"

#define ZERO_TIME "0001-01-01T00:00:00Z"

/* From a DetailedStatus, whose reference it takes. */
static json_t *brief(json_t *detailed)
{
	json_t *status = json_object();
	json_t *since = json_object_get(detailed, "since");

	json_put_text(status, "current", json_get_text(detailed, "status"));
	json_put_text(status, "message", json_get_text(detailed, "info"));
	json_put_text(status, "version", json_get_text(detailed, "version"));
	if (json_is_string(since))
		json_object_set(status, "since", since);
	json_set_unless_empty(status, "data", json_object_get(detailed, "data"));
	json_decref(detailed);
	return status;
}

static void put_column(json_t *into, const char *key, const struct row *row, const char *column)
{
	json_put_text(into, key, row_text(row, column));
}

/* If it has gone when it is sent, a later delta says so. */
static json_t *promised(const struct call *c, enum promised what, int64_t id)
{
	return promise_make(c->tx, (struct promise){ what, id, .optional = true });
}

static void describe_model(const struct call *c, UNUSED const struct row *row, json_t *into)
{
	const struct row *model = c->model;

	put_column(into, "name", model, "name");
	put_column(into, "life", model, "life");
	put_column(into, "owner", model, "owner");
	put_column(into, "cloud", model, "cloud");
	put_column(into, "cloud-region", model, "region");
	put_column(into, "version", model, "agent_version");
	put_column(into, "controller-uuid", controller_get(c->tx), "uuid");
	json_put_text(into, "type", "iaas");
	json_put_bool(into, "is-controller", row_int(model, "is_controller"));
	json_object_set(into, "config", model_config(c->tx, model));
	json_object_set(into, "constraints", row_json(c->arena, model, "constraints"));
	json_put(into, "status", brief(view_model_status(c->tx, model)));
	json_put(into, "sla", json_pack("{s:s, s:s}", "level", "unsupported", "owner", ""));
}

static void describe_charm(const struct call *c, const struct row *charm, json_t *into)
{
	json_t *defaults = json_child_object(into, "config");

	put_column(into, "charm-url", charm, "url");
	put_column(into, "charm-version", charm, "version");
	json_put_text(into, "life", "alive");
	json_put(into, "profile", json_null());
	JSON_EACH_KEY (name, value,
		       config_effective(c->arena, charm_options(c->arena, charm), NULL))
		json_object_set(defaults, name, value);
}

static void describe_application(const struct call *c, const struct row *application, json_t *into)
{
	const struct row *status = status_get(c->tx, row_id(application), STATUS_OF_APPLICATION);
	const struct row *leader = unit_get(c->tx, row_int(application, "leader_id"));

	put_column(into, "name", application, "name");
	put_column(into, "life", application, "life");
	json_put_text(into, "charm-url", view_charm_url(c->tx, application));
	put_column(into, "workload-version", leader, "workload_version");
	json_put_text(into, "owner-tag", "");
	json_put_int(into, "min-units", 0);
	json_put_bool(into, "exposed", is_exposed(application));
	json_put_bool(into, "subordinate", row_int(application, "subordinate"));
	json_object_set(into, "constraints", row_json(c->arena, application, "constraints"));
	json_put(into, "config", promised(c, PROMISED_CONFIG, row_int(application, "edition_id")));

	/* Clients derive it from the units, which spares reading them all on each change. */
	json_t *shown = json_put(into, "status", brief(view_status(c->arena, status)));
	if (!status)
		json_put_text(shown, "current", "unset");
}

static bool is_no_saas(const struct row *application)
{
	return !row_is(application, "remote", REMOTE_SAAS);
}

static void describe_saas(const struct call *c, const struct row *application, json_t *into)
{
	const struct row *saas = saas_get(c->tx, row_id(application));

	put_column(into, "name", application, "name");
	put_column(into, "offer-url", saas, "url");
	put_column(into, "life", application, "life");
	json_put(into, "status",
		 brief(saas ? view_saas_status(c->tx, saas) : view_status(c->arena, NULL)));
}

/* A saas's status follows its offer's, and its user's access. */
static struct rows saas_of_offer(struct txn *tx, const struct change *change)
{
	if (str_has_word("user offer_access model_access", change->table))
		return sql_rows(tx, "SELECT id, model_id FROM saas WHERE user_id = ?",
				row_int(change_row(change),
					str_eq(change->table, "user") ? "id" : "user_id"));
	if (!str_eq(change->table, "offer"))
		return (struct rows){ 0 };
	return sql_rows(tx, "SELECT id, model_id FROM saas WHERE offer_uuid = ?",
			row_text(change_row(change), "uuid"));
}

static void describe_offer(const struct call *c, const struct row *offer, json_t *into)
{
	const struct row *application = application_get(c->tx, row_int(offer, "application_id"));

	put_column(into, "offer-name", offer, "name");
	put_column(into, "offer-uuid", offer, "uuid");
	put_column(into, "application-name", application, "name");
	put_column(into, "charm-name", application, "charm_name");
	view_offer_counts(c->tx, offer, into);
}

static void describe_machine(const struct call *c, const struct row *machine, json_t *into)
{
	bool container = row_int(machine, "parent_id");
	json_t *addresses = json_child_array(into, "addresses");

	put_column(into, "id", machine, "name");
	put_column(into, "instance-id", machine, "instance_id");
	put_column(into, "life", machine, "life");
	put_column(into, "base", machine, "base");
	json_put_nonempty(into, "hostname", row_text(machine, "hostname"));
	json_put(into, "agent-status", brief(view_machine_agent(c, machine)));
	json_put(into, "instance-status", brief(view_machine_instance(c->tx, machine)));
	json_put_text(into, "container-type", container ? CONTAINER_LXD : "");
	json_put(into, "supported-containers",
		 container ? json_array() : json_pack("[s]", CONTAINER_LXD));
	json_put_bool(into, "supported-containers-known", true);
	view_duties(c->tx, machine, into);
	ADDRESSES_EACH (address, addresses_of(c->tx, machine))
		json_put_text(json_push(addresses, view_address(address->value)), "scope",
			      address_scope_text(address_scope_of(address->value)));

	struct err unreadable;
	const char *text = row_text(machine, "hardware");
	json_t *hardware = text ? constraints_parse(c->arena, text, &unreadable) : NULL;
	json_object_set(hardware, "cpu-cores", json_object_get(hardware, "cores"));
	json_object_del(hardware, "cores");
	json_object_set(into, "hardware-characteristics", hardware);
}

static void describe_ports(struct txn *tx, const struct row *unit, json_t *into)
{
	json_t *singles = json_child_array(into, "ports");
	json_t *ranges = json_child_array(into, "port-ranges");

	JSON_EACH (open, open_ports_of(tx, unit)) {
		const char *protocol = json_get_or(open, "protocol", "");
		json_int_t from = json_get_int(open, "from");
		json_int_t to = json_get_int(open, "to");

		json_push(ranges, json_pack("{s:I, s:I, s:s}", "from-port", from, "to-port", to,
					    "protocol", protocol));
		if (from == to)
			json_push(singles,
				  json_pack("{s:s, s:I}", "protocol", protocol, "number", from));
	}
	reply_shape_empty(into, "ports", NO_RESULTS_NULL);
	reply_shape_empty(into, "port-ranges", NO_RESULTS_NULL);
}

static void describe_unit(const struct call *c, const struct row *unit, json_t *into)
{
	const struct row *machine = machine_get(c->tx, row_int(unit, "machine_id"));
	const struct row *principal = unit_get(c->tx, row_int(unit, "principal_id"));
	struct unit_statuses statuses = view_unit_statuses(c, unit, machine);

	put_column(into, "name", unit, "name");
	put_column(into, "life", unit, "life");
	put_column(into, "base", machine, "base");
	put_column(into, "machine-id", machine, "name");
	json_put_text(into, "public-address", machine_public_address(machine));
	put_column(into, "private-address", machine, "address");
	put_column(into, "principal", principal, "name");
	json_put_text(into, "application", unit_application(c->arena, row_text(unit, "name")));
	json_put_text(into, "charm-url", view_charm_url(c->tx, unit));
	json_put_bool(into, "subordinate", row_int(unit, "principal_id"));
	json_put(into, "agent-status", brief(statuses.agent));
	json_put(into, "workload-status", brief(statuses.workload));
	describe_ports(c->tx, unit, into);
}

static void describe_relation(const struct call *c, const struct row *relation, json_t *into)
{
	json_t *endpoints = json_child_array(into, "endpoints");

	json_put_int(into, "id", row_int(relation, "number"));
	put_column(into, "key", relation, "name");
	ROWS_EACH (end, relation_ends(c->tx, row_id(relation))) {
		json_t *endpoint = json_push(endpoints, json_object());

		put_column(endpoint, "application-name", end, "application");
		json_put(endpoint, "relation", view_relation_end(c->tx, relation, end));
	}
}

static void describe_task(const struct call *c, const struct row *task, json_t *into)
{
	static const char *const times[] = { "enqueued", "started", "completed" };

	json_put(into, "id", json_sprintf("%lld", (long long)row_int(task, "number")));
	put_column(into, "receiver", task, "receiver");
	put_column(into, "name", task, "name");
	put_column(into, "status", task, "state");
	put_column(into, "message", task, "message");
	json_put(into, "parameters", promised(c, PROMISED_PARAMETERS, row_id(task)));
	if (row_text(task, "results"))
		json_put(into, "results", promised(c, PROMISED_RESULTS, row_id(task)));
	for (size_t i = 0; i < COUNT_OF(times); i++) {
		int64_t time = row_int(task, times[i]);
		json_put_text(into, times[i], time ? time_format(c->arena, time) : ZERO_TIME);
	}
}

static void describe_annotation(const struct call *c, const struct row *annotation, json_t *into)
{
	put_column(into, "tag", annotation, "tag");
	/* Only a row that was removed comes with its data. */
	json_put(into, "annotations",
		 row_has_column(annotation, "data")
			 ? row_frozen(annotation, "data")
			 : promised(c, PROMISED_ANNOTATIONS, row_id(annotation)));
}

#define UNITS_ON_MACHINE "SELECT id FROM unit WHERE machine_id = ?"

static const struct trigger model_triggers[] = { { "model", "id" }, { 0 } };
static const struct trigger charm_triggers[] = { { "charm", "id", "url" }, { 0 } };
static const struct trigger relation_triggers[] = { { "relation", "id", "name" }, { 0 } };
static const struct trigger task_triggers[] = { { "task", "id", "state" }, { 0 } };
static const struct trigger annotation_triggers[] = { { "annotation", "id" }, { 0 } };

static const struct trigger application_triggers[] = {
	{ "application", "id", "life constraints edition_id leader_id exposed" },
	{ "status", "entity_id", .kind = STATUS_OF_APPLICATION },
	{ "unit", "id", "workload_version",
	  .fan_out = "SELECT id FROM application WHERE leader_id = ?" },
	{ 0 },
};

static const struct trigger saas_triggers[] = {
	{ "application", "id", "life" },
	{ "saas", "id", "url status message" },
	{ "wait", "entity_id", .kind = KIND_SAAS },
	{ 0 },
};

static const struct trigger offer_triggers[] = {
	{ "offer", "id", "application_id" },
	{ "application", "id", "edition_id", .fan_out = OFFERS_OF_APPLICATION },
	{ "remote_relation", "application_id", "suspended ingress",
	  .fan_out = OFFERS_OF_APPLICATION },
	{ "relation_unit", "application_id", "left_at", .fan_out = OFFERS_OF_APPLICATION },
	{ "relation", "id", "life halted",
	  .fan_out = "SELECT offer.id FROM remote_relation JOIN offer ON uuid = offer_uuid"
		     " WHERE remote_relation.id = ? AND offered" },
	{ 0 },
};

static const struct trigger machine_triggers[] = {
	{ "machine", "id", "life agent_version instance_id hostname address hardware" },
	{ "address", "machine_id", "usable" },
	{ "controller_node", "machine_id", "voting wanted" },
	{ "status", "entity_id", .kind = STATUS_OF_MACHINE_AGENT },
	{ "status", "entity_id", .kind = STATUS_OF_INSTANCE },
	{ "wait", "entity_id", .kind = KIND_MACHINE },
	{ "wait", "entity_id", .kind = KIND_INSTANCE },
	{ 0 },
};

static const struct trigger unit_triggers[] = {
	{ "unit", "id", "life edition_id" },
	{ "open_port", "unit_id" },
	{ "status", "entity_id", .kind = STATUS_OF_UNIT_AGENT },
	{ "status", "entity_id", .kind = STATUS_OF_WORKLOAD },
	{ "wait", "entity_id", .kind = KIND_UNIT },
	{ "machine", "id", "address public_address agent_version", .fan_out = UNITS_ON_MACHINE },
	{ 0 },
};

#define ROWS_FROM(table, select) \
	table, select " WHERE id = ?", select " WHERE model_id = ? ORDER BY id"
#define ROWS_OF(table) ROWS_FROM(table, "SELECT * FROM " table)

const struct watched_kind watched_kinds[] = {
	{ "model", "model", "SELECT * FROM model WHERE id = ?", "SELECT * FROM model WHERE id = ?",
	  describe_model, model_triggers },
	{ "charm", ROWS_OF("charm"), describe_charm, charm_triggers, .hides = charm_is_staged },
	{ "machine", ROWS_OF("machine"), describe_machine, machine_triggers, "SELECT ? AS id" },
	{ "application",
	  ROWS_FROM(
		  "application",
		  "SELECT id, name, life, subordinate, constraints, exposed, edition_id, leader_id, remote FROM application"),
	  describe_application, application_triggers, .hides = is_remote },
	{ "remoteApplication",
	  ROWS_FROM("application", "SELECT id, name, life, remote FROM application"), describe_saas,
	  saas_triggers, .hides = is_no_saas, .elsewhere = saas_of_offer },
	{ WATCHED_OFFER, ROWS_OF("offer"), describe_offer, offer_triggers },
	{ "unit", ROWS_OF("unit"), describe_unit, unit_triggers, UNITS_ON_MACHINE },
	{ "relation", ROWS_OF("relation"), describe_relation, relation_triggers },
	{ "action", ROWS_FROM("task", SELECT_SHOWN_TASKS), describe_task, task_triggers },
	{ "annotation", ROWS_FROM("annotation", "SELECT id, tag FROM annotation"),
	  describe_annotation, annotation_triggers },
	{ 0 },
};

json_t *watched_delta(const struct call *c, const struct watched_kind *kind, const struct row *row,
		      bool removed)
{
	json_t *entity = json_object();

	put_column(entity, "model-uuid", c->model, "uuid");
	if (removed && kind == watched_kinds)
		put_column(entity, "name", c->model, "name");
	else
		kind->describe(c, row, entity);
	return json_pack("[s, s, o]", kind->name, removed ? "remove" : "change", entity);
}
