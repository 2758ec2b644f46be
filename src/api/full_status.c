#include "api/full_status.h"

#include "api/views.h"
#include "base/clock.h"
#include "model/open_ports.h"
#include "model/relation.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/os_base.h"

/* An entity that has been described, for those that go inside it. */
struct shown {
	const struct row *row;
	json_t *view;
};

struct report {
	const struct call *call;
	struct txn *tx;
	struct arena *arena;
	json_t *status;
	struct idmap machines, applications, units, relations;
};

static json_t *show(struct report *r, struct idmap *shown, json_t *holder, const struct row *row)
{
	struct shown *entry = arena_alloc(r->arena, sizeof *entry);

	*entry = (struct shown){ row, json_child_object(holder, row_text(row, "name")) };
	idmap_put(shown, row_id(row), entry);
	return entry->view;
}

static void describe_model(struct report *r)
{
	const struct row *model = r->call->model;
	json_t *view = json_child_object(r->status, "model");

	json_put_text(view, "name", row_text(model, "name"));
	json_put_text(view, "type", "iaas");
	json_put_text(view, "cloud-tag", tag_format(r->arena, TAG_CLOUD, row_text(model, "cloud")));
	json_put_nonempty(view, "region", row_text(model, "region"));
	json_put_text(view, "version", row_text(model, "agent_version"));
	json_put_text(view, "available-version", "");
	json_put_text(view, "sla", "unsupported");
	json_put(view, "model-status", view_model_status(r->tx, model));
}

static void describe_machine(struct report *r, const struct row *machine)
{
	const struct shown *host = idmap_get(&r->machines, row_int(machine, "parent_id"));
	json_t *holder = host ? json_child_object(host->view, "containers")
			      : json_child_object(r->status, "machines");
	json_t *view = show(r, &r->machines, holder, machine);
	const char *address = row_text(machine, "address");
	bool controller = row_int(machine, "is_controller");

	json_put_text(view, "id", row_text(machine, "name"));
	json_put(view, "agent-status", view_machine_agent(r->call, machine));
	json_put(view, "instance-status", view_machine_instance(r->tx, machine));
	json_put_text(view, "instance-id", str_or(row_text(machine, "instance_id"), "pending"));
	json_put_nonempty(view, "hostname", row_text(machine, "hostname"));
	json_put_text(view, "dns-name", address);
	if (!str_empty(address))
		json_put(view, "ip-addresses", json_pack("[s]", address));
	json_put(view, "base", base_to_json(row_text(machine, "base")));
	json_put_text(view, "constraints",
		      constraints_format(r->arena, row_json(r->arena, machine, "constraints")));
	json_put_text(view, "hardware", row_text(machine, "hardware"));
	json_put(view, "jobs", json_pack("[s]", controller ? "JobManageModel" : "JobHostUnits"));
	json_put_bool(view, "has-vote", controller);
	json_put_bool(view, "wants-vote", controller);
	json_child_object(view, "containers");
}

static void describe_relation(struct report *r, const struct row *relation, struct rows ends)
{
	json_t *view = json_push(json_child_array(r->status, "relations"), json_object());

	json_put_int(view, "id", row_int(relation, "number"));
	json_put_text(view, "key", row_text(relation, "name"));
	json_put_text(view, "interface", row_text(relation, "interface"));
	json_put_text(view, "scope", row_text(relation, "scope"));
	ROWS_EACH (end, ends) {
		json_t *endpoint = json_push(json_child_array(view, "endpoints"), json_object());

		json_put_text(endpoint, "application", row_text(end, "application"));
		json_put_text(endpoint, "name", row_text(end, "endpoint"));
		json_put_text(endpoint, "role", row_text(end, "role"));
		json_put_bool(endpoint, "subordinate",
			      has_container_scope(relation) && row_int(end, "subordinate"));
	}

	json_t *status = json_put(view, "status", view_status(r->arena, NULL));
	bool joined =
		sql_int(r->tx, "SELECT 1 FROM member WHERE relation_id = ?", row_id(relation));
	json_put_text(status, "status", joined ? "joined" : "joining");
	if (!is_alive(relation))
		json_put_text(status, "status", "broken");
	json_put_text(status, "since", time_format(r->arena, row_int(relation, "created")));
	json_put_text(status, "life", view_life(relation));
}

static void push_once(json_t *list, const char *text)
{
	JSON_EACH (item, list)
		if (str_eq(json_string_value(item), text))
			return;
	json_push(list, json_from_text(text));
}

static void describe_related(struct report *r, const struct row *application, json_t *view)
{
	json_t *related = json_child_object(view, "relations");
	json_t *principals = json_child_array(view, "subordinate-to");

	ROWS_EACH (relation, relations_of(r->tx, row_id(application))) {
		struct rows ends = relation_ends(r->tx, row_id(relation));
		if (ends.count == 0)
			continue;

		bool first = row_int(ends.items[0], "application_id") == row_id(application);
		const struct row *own = ends.items[first ? 0 : ends.count - 1];
		const struct row *other = ends.items[first ? ends.count - 1 : 0];

		push_once(json_child_array(related, row_text(own, "endpoint")),
			  row_text(other, "application"));
		if (has_container_scope(relation) && !row_int(other, "subordinate"))
			push_once(principals, row_text(other, "application"));
		if (idmap_add(&r->relations, row_id(relation)))
			describe_relation(r, relation, ends);
	}
}

static void describe_application(struct report *r, const struct row *application)
{
	json_t *view = show(r, &r->applications, json_child_object(r->status, "applications"),
			    application);

	json_put_text(view, "charm", row_text(application, "charm_url"));
	json_put_nonempty(view, "charm-channel", row_text(application, "channel"));
	json_put_text(view, "charm-version", row_text(application, "charm_version"));
	json_put(view, "base", base_to_json(row_text(application, "base")));
	view_exposure(r->tx->arena, application, view);
	json_put_text(view, "life", view_life(application));
	json_put_text(view, "can-upgrade-to", "");
	json_put_text(view, "workload-version", "");
	json_put(view, "status", view_application_status(r->tx, application));
	json_put(view, "endpoint-bindings", view_bindings(r->tx, application));
	json_child_object(view, "units");
	describe_related(r, application, view);
}

/* Empty unless it differs from its application's. */
static const char *own_charm(struct report *r, const struct row *unit,
			     const struct row *application)
{
	if (row_int(unit, "revision_id") == row_int(application, "revision_id"))
		return "";

	const char *url = view_charm_url(r->tx, unit);
	return row_is(application, "charm_url", url) ? "" : url;
}

static void describe_unit(struct report *r, const struct row *unit)
{
	const struct shown *application =
		idmap_get(&r->applications, row_int(unit, "application_id"));
	const struct shown *machine = idmap_get(&r->machines, row_int(unit, "machine_id"));
	const struct shown *principal = idmap_get(&r->units, row_int(unit, "principal_id"));

	if (!application || !machine)
		return;

	json_t *holder = principal ? json_child_object(principal->view, "subordinates")
				   : json_child_object(application->view, "units");
	json_t *view = show(r, &r->units, holder, unit);
	struct unit_statuses statuses = view_unit_statuses(r->call, unit, machine->row);
	bool leader = row_int(application->row, "leader_id") == row_id(unit);
	const char *version = row_text(unit, "workload_version");

	json_put(view, "agent-status", statuses.agent);
	json_put(view, "workload-status", statuses.workload);
	json_put_text(view, "workload-version", version);
	json_put_text(view, "machine", principal ? "" : row_text(machine->row, "name"));
	json_put(view, "opened-ports", json_from_strings(open_ports_list(r->arena, unit)));
	json_put_text(view, "public-address", row_text(machine->row, "address"));
	json_put_text(view, "charm", own_charm(r, unit, application->row));
	json_child_object(view, "subordinates");
	if (leader)
		json_put_bool(view, "leader", true);
	if (leader || str_empty(json_get_text(application->view, "workload-version")))
		json_put_nonempty(application->view, "workload-version", version);
}

void full_status_describe(const struct call *c, const struct selection *selection, json_t *into)
{
	static const char *const maps[] = { "machines", "applications", "remote-applications",
					    "offers", "branches" };
	struct report r = { .call = c, .tx = c->tx, .arena = c->arena, .status = into };

	for (size_t i = 0; i < COUNT_OF(maps); i++)
		json_child_object(into, maps[i]);
	json_child_array(into, "relations");
	json_put_text(into, "controller-timestamp", time_format(c->arena, c->tx->now));

	describe_model(&r);
	ROWS_EACH (machine, selection->machines)
		describe_machine(&r, machine);
	ROWS_EACH (application, selection->applications)
		describe_application(&r, application);
	ROWS_EACH (unit, selection->units)
		describe_unit(&r, unit);

	idmap_free(&r.machines);
	idmap_free(&r.applications);
	idmap_free(&r.units);
	idmap_free(&r.relations);
}
