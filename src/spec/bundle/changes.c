/* The steps that deploy a bundle into an empty model, for clients that take them one by one. */

#include "spec/bundle/bundle.h"
#include "spec/charm/charm.h"
#include "spec/constraints.h"
#include "spec/network.h"
#include "spec/os_base.h"

struct planner {
	struct arena *arena;
	const json_t *bundle;
	json_t *changes;
	/* Each maps a name in the bundle to the "$id" of the step that makes it. */
	json_t *charms, *applications, *machines, *units;
	json_t *hosts; /* of each unit: the "$id" of its machine, or of its container's host */
};

/* Takes `args`, and gives the step's "$id". It requires the steps that its `inputs` name. */
static const char *add_step(struct planner *p, const char *method, json_t *args, const char *input,
			    const char *other_input)
{
	const char *reference =
		arena_printf(p->arena, "$%s-%zu", method, json_array_size(p->changes));
	struct strings required = { 0 };

	if (input)
		strings_add(p->arena, &required, input + 1);
	if (other_input)
		strings_add(p->arena, &required, other_input + 1);
	strings_sort(required);
	json_push(p->changes,
		  json_pack("{s:s, s:s, s:o, s:o}", "id", reference + 1, "method", method, "args",
			    args, "requires", json_from_strings(required)));
	return reference;
}

static json_t *with_base(const struct planner *p, const json_t *entity, json_t *args)
{
	const char *base = json_get_or(entity, "base", json_get_text(p->bundle, "default-base"));

	if (base)
		json_put(args, "base", json_sprintf("%s/stable", base));
	json_put_nonempty(args, "series", base ? base_to_series(base) : NULL);
	return args;
}

/* A machine is added before its units, so it is told of their spaces by its constraints. */
static json_t *machine_args(const struct planner *p, const json_t *entity, struct strings bound)
{
	struct arena *a = p->arena;
	json_t *args = with_base(p, entity, json_object());
	json_t *constraints = json_keep(a, json_object());

	json_object_update(constraints, json_object_get(entity, "constraints"));

	struct strings spaces = constraints_spaces(a, constraints);
	STRINGS_EACH (space, bound)
		if (!str_empty(space) && !str_eq(space, DEFAULT_SPACE))
			strings_add_once(a, &spaces, space);
	if (spaces.count)
		json_put(constraints, "spaces", json_from_strings(spaces));
	json_put_nonempty(args, "constraints", constraints_format(a, constraints));
	return args;
}

static void add_bound_spaces(struct arena *a, const json_t *application, struct strings *spaces)
{
	JSON_EACH_KEY (endpoint, space, json_object_get(application, "bindings"))
		strings_add(a, spaces, json_string_value(space));
}

/* Those of the applications that are placed on it, or in its containers. */
static struct strings spaces_on_machine(const struct planner *p, const char *label)
{
	struct strings spaces = { 0 };

	JSON_EACH_KEY (name, application, json_object_get(p->bundle, "applications")) {
		if (json_object_size(json_object_get(application, "bindings")) == 0)
			continue;
		JSON_EACH (place, json_object_get(application, "units"))
			if (str_eq(json_get_text(place, "machine"), label))
				add_bound_spaces(p->arena, application, &spaces);
	}
	return spaces;
}

static void annotate(struct planner *p, const char *kind, const char *reference,
		     const json_t *entity)
{
	json_t *annotations = json_object_get(entity, "annotations");

	if (json_object_size(annotations))
		add_step(p, "setAnnotations",
			 json_pack("{s:s, s:s, s:O}", "id", reference, "entity-type", kind,
				   "annotations", annotations),
			 reference, NULL);
}

static const char *add_charm(struct planner *p, const json_t *application)
{
	json_t *args = with_base(
		p, application, json_pack("{s:O}", "charm", json_object_get(application, "charm")));

	json_object_set(args, "channel", json_object_get(application, "channel"));
	json_object_set(args, "revision", json_object_get(application, "revision"));

	const char *key = json_canonical(p->arena, args);
	if (json_object_get(p->charms, key))
		json_decref(args);
	else
		json_put_text(p->charms, key, add_step(p, "addCharm", args, NULL, NULL));
	return json_get_text(p->charms, key);
}

static void add_application(struct planner *p, const char *name, const json_t *application)
{
	const char *charm = add_charm(p, application);
	json_t *args = machine_args(p, application, (struct strings){ 0 });
	json_t *exposed = json_object_get(application, "exposed-endpoints");

	json_put_text(args, "charm", charm);
	json_put_text(args, "application", name);
	json_object_set(args, "channel", json_object_get(application, "channel"));
	json_set_unless_empty(args, "endpoint-bindings", json_object_get(application, "bindings"));
	STRINGS_EACH (key, STRINGS_OF("options", "storage", "devices", "resources"))
		json_set_unless_empty(args, key, json_object_get(application, key));

	const char *reference = add_step(p, "deploy", args, charm, NULL);
	json_put_text(p->applications, name, reference);
	if (json_get_bool(application, "expose") || json_object_size(exposed))
		add_step(p, "expose",
			 json_pack("{s:s, s:O*}", "application", reference, "exposed-endpoints",
				   json_object_size(exposed) ? exposed : NULL),
			 reference, NULL);
	annotate(p, "application", reference, application);
}

/* Gives the "$id" of where the unit goes; NULL for a new machine. */
static const char *place_unit(struct planner *p, const json_t *application, const json_t *place)
{
	const char *container = json_get_text(place, "container");
	const char *target = json_get_text(p->machines, json_get_or(place, "machine", ""));
	const char *beside = json_get_or(place, "unit", "");

	if (!target)
		target = json_get_text(container ? p->hosts : p->units, beside);
	if (!container)
		return target;

	struct strings bound = { 0 };
	add_bound_spaces(p->arena, application, &bound);

	json_t *args = machine_args(p, application, bound);
	json_put_text(args, "container-type", container);
	json_put_nonempty(args, "parent-id", target);
	return add_step(p, "addMachines", args, target, NULL);
}

static void add_units(struct planner *p, const char *name, const json_t *application)
{
	const char *deployed = json_get_text(p->applications, name);
	const char *previous = NULL;

	JSON_EACH (place, json_object_get(application, "units")) {
		const char *unit = arena_printf(p->arena, "%s/%zu", name, place_index);
		const char *target = place_unit(p, application, place);
		const char *reference =
			add_step(p, "addUnit",
				 json_pack("{s:s, s:s*}", "application", deployed, "to", target),
				 deployed, target);
		const char *host = json_get_text(p->machines, json_get_or(place, "machine", ""));

		/* Each unit follows the one before it, so that their numbers are the bundle's. */
		if (previous)
			json_array_insert_new(
				json_object_get(
					json_array_get(p->changes, json_array_size(p->changes) - 1),
					"requires"),
				target && !str_after(target, "$addUnit") ? 1 : 0,
				json_string(previous + 1));
		previous = reference;
		json_put_text(p->units, unit, reference);
		json_put_text(p->hosts, unit, str_or(host, reference));
	}
}

static void add_relation(struct planner *p, const json_t *relation)
{
	json_t *args = json_object();
	const char *inputs[2];

	for (size_t i = 0; i < 2; i++) {
		const json_t *side = json_array_get(relation, i);
		const char *name = json_get_or(side, "application", "");
		const char *endpoint = json_get_or(side, "endpoint", "");

		inputs[i] = json_get_text(p->applications, name);
		json_put(args, i == 0 ? "endpoint1" : "endpoint2",
			 json_sprintf("%s%s%s", str_or(inputs[i], name), *endpoint ? ":" : "",
				      endpoint));
	}
	add_step(p, "addRelation", args, inputs[0], inputs[1]);
}

static void add_offers(struct planner *p, const char *name, const json_t *application)
{
	JSON_EACH_KEY (offer_name, offer, json_object_get(application, "offers")) {
		const char *reference = add_step(
			p, "createOffer",
			json_pack("{s:s, s:O, s:s}", "application", name, "endpoints",
				  json_object_get(offer, "endpoints"), "offer-name", offer_name),
			json_get_text(p->applications, name), NULL);

		JSON_EACH_KEY (user, access, json_object_get(offer, "acl"))
			add_step(p, "grantOfferAccess",
				 json_pack("{s:s, s:O, s:s}", "user", user, "access", access,
					   "offer", offer_name),
				 reference, NULL);
	}
}

static void consume(struct planner *p, const char *name, const json_t *saas)
{
	json_t *args = json_pack("{s:s, s:s}", "url", json_get_or(saas, "url", ""),
				 "application-name", name);

	json_put_text(p->applications, name, add_step(p, "consumeOffer", args, NULL, NULL));
}

json_t *bundle_changes(struct arena *a, const json_t *bundle)
{
	const json_t *applications = json_object_get(bundle, "applications");
	const json_t *machines = json_object_get(bundle, "machines");
	struct strings labels = json_sorted_keys(a, machines);
	json_t *made = json_keep(a, json_object());
	struct planner p = {
		.arena = a,
		.bundle = bundle,
		.changes = json_child_array(made, "changes"),
		.charms = json_child_object(made, "charms"),
		.applications = json_child_object(made, "applications"),
		.machines = json_child_object(made, "machines"),
		.units = json_child_object(made, "units"),
		.hosts = json_child_object(made, "hosts"),
	};

	JSON_EACH_KEY (name, application, applications)
		add_application(&p, name, application);
	strings_sort_natural(labels);
	STRINGS_EACH (label, labels) {
		const json_t *machine = json_object_get(machines, label);
		const char *reference = add_step(
			&p, "addMachines", machine_args(&p, machine, spaces_on_machine(&p, label)),
			NULL, NULL);

		json_put_text(p.machines, label, reference);
		annotate(&p, "machine", reference, machine);
	}
	JSON_EACH_KEY (name, saas, json_object_get(bundle, "saas"))
		consume(&p, name, saas);
	JSON_EACH_KEY (name, application, applications)
		add_offers(&p, name, application);
	JSON_EACH (relation, json_object_get(bundle, "relations"))
		add_relation(&p, relation);
	JSON_EACH (name, json_object_get(bundle, "order"))
		add_units(&p, json_string_value(name),
			  json_object_get(applications, json_string_value(name)));
	return p.changes;
}
