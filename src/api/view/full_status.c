#include "api/view/full_status.h"

#include "api/view/entities.h"
#include "api/view/offer.h"
#include "api/view/status_report.h"
#include "api/view/storage.h"
#include "base/clock.h"
#include "model/access/user.h"
#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/machine/machine.h"
#include "model/network/address.h"
#include "model/network/device.h"
#include "model/network/open_ports.h"
#include "model/offer/offer.h"
#include "model/offer/saas.h"
#include "model/relation/relation.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/os_base.h"

/* Entities in one turn: a few milliseconds of work. */
#define SLICE 200
#define APPLICATION_WEIGHT 4
/* Fewer if their messages are long. */
#define SLICE_BYTES MIB

/* What its units need to know of an application that has been described. */
struct shown_application {
	json_t *view;
	const char *name, *charm_url;
	int64_t edition_id, leader_id;
	size_t size; /* of its units' frozen views */
};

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
	json_put(view, "meter-status", json_pack("{s:s, s:s}", "color", "", "message", ""));
	report_put_status(r, view, "model-status", view_model_status(r->tx, model));
}

/* Nothing modifies a machine apart from its instance, whose status has any failure. */
static json_t *modification_status(const struct report *r, const json_t *instance_status)
{
	static const char empty_keys[] =
		",\"info\":\"\",\"data\":{},\"kind\":\"\",\"version\":\"\",\"life\":\"\"";
	const char *since = json_get_or(instance_status, "since", "0001-01-01T00:00:00Z");

	return json_freeze_pieces((const char *[]){ "{\"status\":\"idle\",\"since\":\"", since,
						    "\"", r->omit_empty ? "" : empty_keys, "}",
						    NULL });
}

static void describe_machine(struct report *r, json_t *holder, const struct row *machine)
{
	json_t *view = json_object();

	json_put_text(view, "id", row_text(machine, "name"));
	report_put_status(r, view, "agent-status", view_machine_agent(r->call, machine));
	report_put_status(r, view, "instance-status", view_machine_instance(r->tx, machine));
	json_put(view, "modification-status",
		 modification_status(r, json_object_get(view, "instance-status")));
	report_put_empty(r, view, "display-name");
	json_put_text(view, "instance-id", str_or(row_text(machine, "instance_id"), "pending"));
	json_put_nonempty(view, "hostname", row_text(machine, "hostname"));
	json_put_text(view, "dns-name", machine_public_address(machine));
	ADDRESSES_EACH (address, addresses_of(r->tx, machine))
		json_push(json_child_array(view, "ip-addresses"), json_from_text(address->value));
	json_set_unless_empty(view, "network-interfaces", devices_describe(r->tx, row_id(machine)));
	json_put(view, "base",
		 base_to_json(row_text(machine, "image_base") ?: row_text(machine, "base")));
	report_put_text(r, view, "constraints",
			constraints_format(r->arena, row_json(r->arena, machine, "constraints")));
	json_put_text(view, "hardware", row_text(machine, "hardware"));
	view_duties(r->tx, machine, view);

	json_t *containers = json_child_object(view, "containers");
	if (r->nesting.containers)
		ROWS_EACH (container, machine_containers(r->tx, row_id(machine)))
			if (idmap_get(&r->selection.machines.has, row_id(container)))
				describe_machine(r, containers, container);
	json_put(holder, row_text(machine, "name"), report_finished(r, view));
}

static void add_machine(struct report *r, int64_t id)
{
	const struct row *machine = machine_get(r->tx, id);

	if (machine && !row_int(machine, "parent_id"))
		describe_machine(r, json_object_get(r->status, "machines"), machine);
}

/* A subordinate has its version even where a filter hides its units. */
static const char *unseen_version(struct report *r, const struct row *application)
{
	if (!r->filtered || !row_int(application, "subordinate"))
		return "";
	return sql_text(r->tx,
			"SELECT workload_version FROM unit"
			" WHERE application_id = ? AND workload_version != ''",
			row_id(application));
}

static json_t *bindings_if_any(struct report *r, const struct row *application)
{
	SCOPED(json_release) json_t *bindings = view_bindings(r->tx, application);

	return json_object_size(bindings) > 1 ? json_incref(bindings) : json_null();
}

/* Juju's later releases send it, and Terraform asks the hub about that revision's actions. */
static void put_charm_revision(json_t *view, const char *url)
{
	const char *dash = strrchr(str_or(url, ""), '-');
	int64_t revision;

	if (dash && str_to_int(dash + 1, &revision) && revision)
		json_put_int(view, "charm-rev", revision);
}

static void add_application(struct report *r, int64_t id)
{
	const struct row *application = application_get(r->tx, id);
	if (!application)
		return;

	struct arena *lasting = &r->selection.arena;
	struct shown_application *shown = arena_alloc(lasting, sizeof *shown);
	const char *name = row_text(application, "name");
	json_t *view = json_child_object(json_object_get(r->status, "applications"), name);

	*shown = (struct shown_application){
		.view = view,
		.name = arena_strdup(lasting, name),
		.charm_url = arena_strdup(lasting, row_text(application, "charm_url")),
		.edition_id = row_int(application, "edition_id"),
		.leader_id = row_int(application, "leader_id"),
	};
	idmap_put(&r->applications, id, shown);
	r->budget -= APPLICATION_WEIGHT;

	json_put_text(view, "charm", row_text(application, "charm_url"));
	json_put_nonempty(view, "charm-channel", row_text(application, "channel"));
	json_put_text(view, "charm-version", row_text(application, "charm_version"));
	put_charm_revision(view, shown->charm_url);
	json_put(view, "base", base_to_json(row_text(application, "base")));
	view_exposure(r->tx->arena, application, view);
	json_put_text(view, "life", view_life(application));
	report_put_empty(r, view, "charm-profile");
	report_put_empty(r, view, "can-upgrade-to");
	report_put_empty(r, view, "public-address");
	json_put_text(view, "workload-version", unseen_version(r, application));
	report_put_status(r, view, "status", view_application_status(r->tx, application));
	json_put(view, "endpoint-bindings", bindings_if_any(r, application));
	json_put(view, "meter-statuses", json_null());
	json_put(view, "units", row_int(application, "subordinate") ? json_null() : json_object());
	report_describe_related(r, application, view);
}

/* Empty unless it differs from its application's. */
static const char *own_charm(struct report *r, const struct row *unit,
			     const struct shown_application *application)
{
	if (row_int(unit, "edition_id") == application->edition_id)
		return "";

	const char *url = view_charm_url(r->tx, unit);
	return str_eq(application->charm_url, url) ? "" : url;
}

/* `principal` is the view of a subordinate's, and otherwise NULL. */
static void describe_unit(struct report *r, const struct row *unit, const struct row *machine,
			  json_t *principal)
{
	struct shown_application *application =
		idmap_get(&r->applications, row_int(unit, "application_id"));

	if (!application)
		return;

	json_t *view = json_object();
	struct unit_statuses statuses = view_unit_statuses(r->call, unit, machine);
	bool leader = application->leader_id == row_id(unit);
	const char *version = row_text(unit, "workload_version");
	struct strings ports = open_ports_list(r->tx, unit);

	report_put_status(r, view, "agent-status", statuses.agent);
	report_put_status(r, view, "workload-status", statuses.workload);
	report_put_text(r, view, "workload-version", version);
	json_put_text(view, "machine", principal ? "" : row_text(machine, "name"));
	if (ports.count)
		json_put(view, "opened-ports", json_from_strings(ports));
	else
		report_put_null(r, view, "opened-ports");
	json_put_text(view, "public-address", machine_public_address(machine));
	report_put_text(r, view, "charm", own_charm(r, unit, application));
	report_put_null(r, view, "subordinates");
	if (leader)
		json_put_bool(view, "leader", true);
	if (leader || str_empty(json_get_text(application->view, "workload-version")))
		json_put_nonempty(application->view, "workload-version", version);
	if (principal) {
		json_put(child_in_place_of_null(principal, "subordinates", json_object),
			 row_text(unit, "name"), view);
		return;
	}

	if (r->nesting.subordinates)
		ROWS_EACH (subordinate, unit_subordinates(r->tx, row_id(unit)))
			if (idmap_get(&r->selection.units.has, row_id(subordinate)))
				describe_unit(r, subordinate, machine, view);
	view = report_finished(r, view);
	application->size += json_string_length(view);
	json_put(json_object_get(application->view, "units"), row_text(unit, "name"), view);
}

static void add_unit(struct report *r, int64_t id)
{
	const struct row *unit = unit_get(r->tx, id);

	if (unit && !row_int(unit, "principal_id"))
		describe_unit(r, unit, machine_get(r->tx, row_int(unit, "machine_id")), NULL);
}

static void finish_application(struct report *r, int64_t id)
{
	const struct shown_application *shown = idmap_get(&r->applications, id);

	/* Freezing copies all its units. */
	if (shown && shown->size < SLICE_BYTES)
		json_put(json_object_get(r->status, "applications"), shown->name,
			 report_finished(r, json_incref(shown->view)));
}

/* As in Juju, no filter hides a saas or an offer. */
static void add_saas(struct report *r, const struct row *saas, struct strings patterns)
{
	const char *name = row_text(saas, "name");
	json_t *view = view_saas(r->tx, saas), *status = view_saas_status(r->tx, saas);

	report_put_status(r, view, "status", status);
	json_put(json_object_get(r->status, "remote-applications"), name, view);
	if (strings_contain(patterns, name))
		ROWS_EACH (relation, relations_of(r->tx, row_id(saas)))
			if (idmap_add(&r->relations, row_id(relation)))
				report_describe_relation(r, relation,
							 relation_ends(r->tx, row_id(relation)));
}

static void add_offers(struct report *r)
{
	int64_t model_id = call_model_id(r->call);

	if (user_model_access(r->tx, r->call->user, model_id) < MODEL_ACCESS_ADMIN)
		return;
	ROWS_EACH (offer, offers_in_model(r->tx, model_id))
		json_put(json_object_get(r->status, "offers"), row_text(offer, "name"),
			 view_offer_status(r->tx, offer));
}

/* Slices */

/* True once it is whole. */
static bool advance(struct report *r, struct strings patterns)
{
	const struct selection *selection = &r->selection;
	const struct {
		const struct id_set *ids;
		void (*take)(struct report *r, int64_t id);
	} stages[] = {
		{ &selection->machines, add_machine },
		{ &selection->applications, add_application },
		{ &selection->units, add_unit },
		{ &selection->applications, finish_application },
	};

	r->selected =
		r->selected || selection_advance(&r->selection, r->call, patterns, &r->budget);
	if (!r->selected)
		return false;

	size_t read_before = r->tx->bytes_read;
	for (; r->stage < COUNT_OF(stages); r->stage++, r->done = 0) {
		const struct id_set *ids = stages[r->stage].ids;

		for (; r->done < ids->count; r->budget--) {
			if (r->budget <= 0 || r->tx->bytes_read - read_before > SLICE_BYTES)
				return false;
			stages[r->stage].take(r, ids->items[r->done++]);
		}
	}
	return true;
}

static void report_free(void *report)
{
	struct report *r = report;

	selection_free(&r->selection);
	idmap_free(&r->applications);
	idmap_free(&r->relations);
	json_decref(r->status);
	json_decref(r->empty_text);
}

static struct report *report_new(struct arena *a, const struct call *c)
{
	struct report *r = arena_defer(a, report_free, arena_alloc(a, sizeof *r));

	r->status = json_object();
	STRINGS_EACH (map, STRINGS_OF("machines", "applications", "remote-applications", "offers",
				      "branches"))
		json_child_object(r->status, map);
	json_put(r->status, "relations", json_null());
	r->empty_text = json_string("");
	json_put_text(r->status, "controller-timestamp", time_format(c->arena, c->tx->now));
	return r;
}

bool full_status_describe(struct call *c, struct err *e)
{
	const struct status_params *p = c->params;

	if (!c->progress->state)
		c->progress->state = report_new(&c->progress->arena, c);

	struct report *r = c->progress->state;
	r->call = c;
	r->tx = c->tx;
	r->arena = c->arena;
	r->budget = SLICE;
	r->filtered = p->patterns.count > 0;
	r->omit_empty = p->omit_empty;
	r->nesting = nesting_in_use(c->tx);
	if (!advance(r, p->patterns)) {
		r->sliced = true;
		return call_yield(c, e);
	}

	describe_model(r);
	ROWS_EACH (saas, saas_list(c->tx, call_model_id(c)))
		add_saas(r, saas, p->patterns);
	add_offers(r);
	json_object_update(c->result, r->status);
	if (p->storage)
		status_put_storage(c, r->filtered ? &r->selection : NULL, c->result);
	return true;
}
