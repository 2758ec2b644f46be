#include "cli/cmd/status/view.h"

#include "cli/cmd/offer/view.h"
#include "cli/cmd/storage/view.h"
#include "cli/render/reshape.h"
#include "cli/render/times.h"
#include "spec/charm/url.h"
#include "spec/names.h"

struct shaper {
	struct arena *arena;
	bool utc;
	json_t *relations; /* by relation_key */
	const json_t *relation_list;
};

/* These give a new reference, or NULL for what was not sent. */
typedef json_t *shape_entity(const struct shaper *s, const char *name, const json_t *wire);

static json_t *shape_all(const struct shaper *s, const json_t *wire, const char *key,
			 shape_entity *shape)
{
	const json_t *entities = json_object_get(wire, key);

	if (!json_is_object(entities))
		return NULL;

	json_t *shaped = json_object();

	STRINGS_EACH (name, reshape_ordered_keys(s->arena, entities))
		json_put(shaped, name, shape(s, name, json_object_get(entities, name)));
	return shaped;
}

static void put_life(json_t *entity, const json_t *wire)
{
	const char *life = json_get_text(wire, "life");

	if (!str_eq(life, "alive"))
		json_put_nonempty(entity, "life", life);
}

static void put_status(const struct shaper *s, json_t *entity, const char *key, const json_t *wire)
{
	const json_t *data = json_object_get(wire, "data");
	json_t *status = json_object();

	reshape_copy(status, wire, "current=status message=info");
	json_put_nonempty(status, "since",
			  time_display_status(s->arena, json_get_text(wire, "since"), s->utc));
	reshape_copy(status, wire, "version");
	put_life(status, wire);
	reshape_copy(status, data, "waiting-for last-error");
	json_put_nonempty(status, "next-try",
			  time_display_status(s->arena, json_get_text(data, "next-try"), s->utc));
	reshape_put(entity, key, status);
}

static void put_base(const struct shaper *s, json_t *entity, const json_t *wire)
{
	const json_t *base = json_object_get(wire, "base");
	const char *name = json_get_text(base, "name");
	const char *channel = json_get_or(base, "channel", "");
	const char *risk;

	if (str_ends_with(channel, "/stable"))
		str_cut(s->arena, channel, '/', &channel, &risk);
	if (!str_empty(name))
		json_put(entity, "base", json_pack("{s:s, s:s}", "name", name, "channel", channel));
}

static json_t *shape_interface(UNUSED const struct shaper *s, UNUSED const char *name,
			       const json_t *wire)
{
	json_t *interface = json_object();

	json_object_set(interface, "ip-addresses", json_object_get(wire, "ip-addresses"));
	json_put_text(interface, "mac-address", json_get_text(wire, "mac-address"));
	reshape_copy(interface, wire, "gateway dns-nameservers space");
	json_put_bool(interface, "is-up", json_get_bool(wire, "is-up"));
	return interface;
}

static json_t *shape_machine(const struct shaper *s, UNUSED const char *name, const json_t *wire)
{
	json_t *machine = json_object();

	put_status(s, machine, "juju-status", json_object_get(wire, "agent-status"));
	reshape_copy(machine, wire, "hostname dns-name ip-addresses instance-id display-name");
	put_status(s, machine, "machine-status", json_object_get(wire, "instance-status"));
	put_status(s, machine, "modification-status", json_object_get(wire, "modification-status"));
	put_base(s, machine, wire);
	reshape_put(machine, "network-interfaces",
		    shape_all(s, wire, "network-interfaces", shape_interface));
	reshape_put(machine, "containers", shape_all(s, wire, "containers", shape_machine));
	reshape_copy(machine, wire, "constraints hardware");
	if (json_get_bool(wire, "has-vote"))
		json_put_text(machine, "controller-member-status",
			      json_get_bool(wire, "wants-vote") ? "has-vote" : "removing-vote");
	else if (json_get_bool(wire, "wants-vote"))
		json_put_text(machine, "controller-member-status", "adding-vote");
	if (json_get_bool(wire, "primary-controller-machine"))
		json_put_bool(machine, "ha-primary", true);
	return machine;
}

/* The endpoint across the relation whose hook has failed, such as db:server. NULL if none. */
static const char *failed_for(const struct shaper *s, const char *unit, const json_t *status)
{
	const json_t *id = json_object_get(json_object_get(status, "data"), "relation-id");

	if (!id)
		return NULL;
	JSON_EACH (relation, s->relation_list) {
		if (!json_equal(json_object_get(relation, "id"), id))
			continue;
		JSON_EACH (end, json_object_get(relation, "endpoints")) {
			const char *application = json_get_or(end, "application", "");

			if (!str_eq(application, unit_application(s->arena, unit)))
				return arena_printf(s->arena, "%s:%s", application,
						    json_get_or(end, "name", ""));
		}
	}
	return NULL;
}

static json_t *shape_unit(const struct shaper *s, const char *name, const json_t *wire)
{
	const json_t *workload = json_object_get(wire, "workload-status");
	const char *remote = failed_for(s, name, workload);
	json_t *unit = json_object();

	put_status(s, unit, "workload-status", workload);
	if (remote)
		json_put_text(json_object_get(unit, "workload-status"), "message",
			      arena_printf(s->arena, "%s for %s", json_get_or(workload, "info", ""),
					   remote));
	put_status(s, unit, "juju-status", json_object_get(wire, "agent-status"));
	reshape_copy(unit, wire,
		     "leader upgrading-from=charm machine open-ports=opened-ports "
		     "public-address address");
	reshape_put(unit, "subordinates", shape_all(s, wire, "subordinates", shape_unit));
	return unit;
}

static const char *relation_key(struct arena *a, const char *application, const char *endpoint,
				const char *related)
{
	return arena_printf(a, "%s:%s %s", application, endpoint, related);
}

static json_t *index_relations(struct arena *a, const json_t *relations)
{
	json_t *index = json_keep(a, json_object());

	JSON_EACH (relation, relations) {
		const json_t *ends = json_object_get(relation, "endpoints");

		JSON_EACH (end, ends) {
			/* A peer relation's one end is its own other end. */
			const json_t *other =
				json_array_get(ends, json_array_size(ends) - 1 - end_index);
			const char *key = relation_key(a, json_get_or(end, "application", ""),
						       json_get_or(end, "name", ""),
						       json_get_or(other, "application", ""));

			json_object_set(index, key, relation);
		}
	}
	return index;
}

static json_t *shape_relations(const struct shaper *s, const char *application, const json_t *wire)
{
	json_t *relations = json_object();

	JSON_EACH_KEY (endpoint, names, reshape_alphabetical(s->arena, wire)) {
		JSON_EACH (related, names) {
			const char *name = str_or(json_string_value(related), "");
			const char *key = relation_key(s->arena, application, endpoint, name);
			json_t *entry =
				json_push(json_child_array(relations, endpoint), json_object());

			json_put_text(entry, "related-application", name);
			reshape_copy(entry, json_object_get(s->relations, key), "interface scope");
		}
	}
	return relations;
}

static json_t *shape_application(const struct shaper *s, const char *name, const json_t *wire)
{
	const char *url = json_get_or(wire, "charm", "");
	struct charm_url charm = charm_url_split(s->arena, url);
	json_t *application = json_object();

	json_put_text(application, "charm", charm.local ? url : charm.name);
	put_base(s, application, wire);
	json_put_text(application, "charm-origin", charm.local ? "local" : "charmhub");
	json_put_text(application, "charm-name", charm.name);
	json_put_int(application, "charm-rev", max_i64(charm.revision, 0));
	reshape_copy(application, wire, "charm-channel charm-version charm-profile can-upgrade-to");
	json_put_bool(application, "exposed", json_get_bool(wire, "exposed"));
	put_life(application, wire);
	put_status(s, application, "application-status", json_object_get(wire, "status"));
	reshape_put(application, "relations",
		    shape_relations(s, name, json_object_get(wire, "relations")));
	reshape_copy(application, wire, "subordinate-to");
	reshape_put(application, "units", shape_all(s, wire, "units", shape_unit));
	reshape_copy(application, wire, "version=workload-version endpoint-bindings");
	return application;
}

static json_t *shape_saas(const struct shaper *s, UNUSED const char *name, const json_t *wire)
{
	json_t *saas = json_object();

	reshape_texts(saas, wire, "url=offer-url");
	reshape_put(saas, "endpoints",
		    offer_shape_endpoints(s->arena, json_object_get(wire, "endpoints")));
	put_life(saas, wire);
	put_status(s, saas, "application-status", json_object_get(wire, "status"));
	reshape_copy(saas, wire, "relations");
	return saas;
}

static json_t *shape_offer(const struct shaper *s, UNUSED const char *name, const json_t *wire)
{
	json_t *offer = json_object();

	reshape_copy(offer, wire, "application=application-name charm");
	STRINGS_EACH (key, STRINGS_OF("total-connected-count", "active-connected-count"))
		if (json_get_int(wire, key))
			json_put_int(offer, key, json_get_int(wire, key));
	json_put(offer, "endpoints",
		 offer_shape_endpoints(s->arena, json_object_get(wire, "endpoints")));
	return offer;
}

static json_t *shape_model(const struct shaper *s, const char *controller, const json_t *wire)
{
	json_t *model = json_object();

	json_put_text(model, "name", json_get_text(wire, "name"));
	json_put_text(model, "type", json_get_or(wire, "type", "iaas"));
	json_put_text(model, "controller", controller);
	json_put_text(model, "cloud", reshape_untag(wire, "cloud-tag"));
	reshape_copy(model, wire, "region");
	json_put_text(model, "version", json_get_text(wire, "version"));
	reshape_copy(model, wire, "upgrade-available=available-version");
	put_status(s, model, "model-status", json_object_get(wire, "model-status"));
	reshape_copy(model, wire, "sla");
	return model;
}

struct status_view status_view_make(struct arena *a, const json_t *full_status,
				    const char *controller, bool utc)
{
	const json_t *relations = json_object_get(full_status, "relations");
	const char *now = json_get_text(full_status, "controller-timestamp");
	struct shaper s = { a, utc, index_relations(a, relations), relations };
	json_t *document = json_keep(a, json_object());

	json_put(document, "model",
		 shape_model(&s, controller, json_object_get(full_status, "model")));
	json_put(document, "machines", shape_all(&s, full_status, "machines", shape_machine));
	json_put(document, "applications",
		 shape_all(&s, full_status, "applications", shape_application));
	reshape_put(document, "application-endpoints",
		    shape_all(&s, full_status, "remote-applications", shape_saas));
	reshape_put(document, "offers", shape_all(&s, full_status, "offers", shape_offer));
	json_put(document, "storage", storage_view_make(a, full_status, utc));
	json_put_nonempty(json_child_object(document, "controller"), "timestamp",
			  time_display(a, now, utc, utc ? TIME_CLOCK : TIME_ZONE));
	return (struct status_view){ document, relations };
}

bool status_wants_utc(bool *utc, struct err *e)
{
	const char *variable = getenv("JUJU_STATUS_ISO_TIME");

	return *utc || str_empty(variable) || str_to_bool(variable, utc) ||
	       err_set(e, ERR_USAGE, "invalid JUJU_STATUS_ISO_TIME env var, expected true|false");
}

static void flatten(json_t *all, const json_t *entities, const char *children)
{
	JSON_EACH_KEY (name, entity, entities) {
		json_object_set(all, name, entity);
		flatten(all, json_object_get(entity, children), children);
	}
}

json_t *status_view_units(struct arena *a, const struct status_view *view)
{
	json_t *all = json_keep(a, json_object());

	JSON_EACH_KEY (name, application, json_object_get(view->document, "applications"))
		flatten(all, json_object_get(application, "units"), "subordinates");
	return all;
}

json_t *status_view_machines(struct arena *a, const struct status_view *view)
{
	json_t *all = json_keep(a, json_object());

	flatten(all, json_object_get(view->document, "machines"), "containers");
	return all;
}

const char *status_current(const json_t *entity, const char *key)
{
	return json_get_or(json_object_get(entity, key), "current", "");
}

enum color status_color(const char *current)
{
	static const char *const good[] = { "active", "available", "idle",
					    "joined", "running",   "started" };
	static const char *const bad[] = {
		"blocked",   "broken", "down", "error", "failed", "lost", "provisioning error",
		"terminated"
	};

	if (str_index(good, COUNT_OF(good), current) >= 0)
		return COLOR_GREEN;
	return str_index(bad, COUNT_OF(bad), current) >= 0 ? COLOR_RED : COLOR_YELLOW;
}

const char *cloud_and_region(struct arena *a, const json_t *object)
{
	const char *cloud = json_get_or(object, "cloud", "");
	const char *region = json_get_text(object, "region");

	return str_empty(region) ? cloud : arena_printf(a, "%s/%s", cloud, region);
}
