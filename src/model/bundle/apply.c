#include "model/bundle/apply.h"

#include "model/app/application.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "model/app/refresh.h"
#include "model/app/unit.h"
#include "model/bundle/match.h"
#include "model/bundle/offers.h"
#include "model/bundle/prune.h"
#include "model/core/annotation.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/network/binding.h"
#include "model/network/exposure.h"
#include "model/relation/endpoint.h"
#include "model/storage/directive.h"
#include "spec/constraints.h"
#include "spec/names.h"

struct applier {
	struct txn *tx;
	const struct row *model;
	const struct bundle_request *request;
	struct bundle_match match;
	struct rows spare_units;
	bool follows_removals;
};

static const json_t *section(const struct applier *x, const char *name)
{
	return json_object_get(x->request->bundle, name);
}

static const json_t *software_of(const struct applier *x, const char *application)
{
	return json_object_get(x->request->software, application);
}

static bool refuse_unbuilt(const json_t *holder, const char *key, struct err *e)
{
	return json_object_size(json_object_get(holder, key)) == 0 ||
	       err_set(e, ERR_NOT_IMPLEMENTED, "\"%s\" is not implemented", key);
}

static bool check_options(const struct applier *x, const json_t *wanted, struct err *e)
{
	if (json_get_bool(wanted, "trust") && !x->request->trust && !x->request->force)
		return err_set(
			e, ERR_NOT_VALID,
			"it asks to be trusted with the cloud's credential; repeat the command"
			" with --trust to allow that, or with --force to go on without");
	return refuse_unbuilt(wanted, "devices", e);
}

static struct config_change config_of(const struct applier *x, const json_t *wanted)
{
	bool trusted = json_get_bool(wanted, "trust") && x->request->trust;

	return (struct config_change){
		.values = json_object_get(wanted, "options"),
		.texts = trusted ? json_keep(x->tx->arena, json_pack("{s:s}", "trust", "true"))
				 : NULL,
	};
}

/* NULL if the bundle names none. */
static const char *named_base(const struct applier *x, const json_t *wanted)
{
	return json_get_or(wanted, "base", json_get_text(x->request->bundle, "default-base"));
}

static const char *real_base(const struct applier *x, const char *base)
{
	const char *real = base ? model_real_base(x->tx, x->model, base) : NULL;
	if (str_eq(real, base))
		return base;

	json_push(x->request->warnings,
		  json_sprintf("the bundle asks for %s, but local machines run %s", base, real));
	return real;
}

/* As with --to, the machine of its first unit decides, if the charm runs there. */
static const char *unnamed_base(const struct applier *x, const json_t *wanted,
				const struct row *charm)
{
	const json_t *place = json_array_get(json_object_get(wanted, "units"), 0);
	const char *label =
		json_get_text(place, "container") ? "" : json_get_or(place, "machine", "");
	const char *mapped = json_get_or(x->request->machine_names, label,
					 x->request->map_existing ? label : "");
	const struct row *machine =
		*mapped ? machine_lookup(x->tx, row_id(x->model), mapped) : NULL;
	const char *base =
		is_alive(machine)
			? row_text(machine, "base")
			: real_base(x, json_get_text(json_object_get(section(x, "machines"), label),
						     "base"));

	if (base && charm_lists_base(x->tx->arena, charm, base))
		return base;
	return application_default_base(x->tx, x->model, charm, NULL);
}

/* A bundle that says nothing of the architecture leaves it as it is. */
static bool update_constraints(struct applier *x, const struct row *application,
			       const json_t *wanted, struct err *e)
{
	json_t *constraints = json_keep(x->tx->arena, json_object());

	if (json_object_size(wanted) == 0 && !x->request->prune)
		return true;
	json_object_set(
		constraints, "arch",
		json_object_get(row_json(x->tx->arena, application, "constraints"), "arch"));
	json_object_update(constraints, (json_t *)wanted);
	return json_equal(constraints, row_json(x->tx->arena, application, "constraints")) ||
	       application_set_constraints(x->tx, application, constraints, e);
}

static bool create_application(struct applier *x, const char *name, const json_t *wanted,
			       const struct row *charm, struct err *e)
{
	const char *base = real_base(x, named_base(x, wanted));
	struct deployment deployment = {
		.name = name,
		.charm_url = row_text(charm, "url"),
		.channel = json_get_text(software_of(x, name), "channel"),
		.resources = json_object_get(software_of(x, name), "resources"),
		.base = base ?: unnamed_base(x, wanted, charm),
		.constraints = json_object_get(wanted, "constraints"),
		.storage = json_object_get(wanted, "storage"),
		.bindings = json_object_get(wanted, "bindings"),
		.config = config_of(x, wanted),
		.author = row_text(x->request->user, "name"),
		.force = x->request->force,
	};

	return application_add(x->tx, x->model, &deployment, x->request->warnings, e) != NULL;
}

/* A bundle that has no bindings leaves them as they are, and one with no default leaves that. */
static bool update_bindings(struct applier *x, const struct row *application, const json_t *given,
			    struct edition *draft, struct err *e)
{
	json_t *bindings = json_keep(x->tx->arena, json_object());

	if (!x->request->prune && json_object_size(given) == 0)
		return true;
	if (!x->request->prune)
		json_put_text(bindings, "",
			      row_text(binding_space(x->tx, application, ""), "name"));
	json_object_update(bindings, (json_t *)given);
	return edition_bind_afresh(x->tx, row_id(x->model), draft, bindings, e);
}

static bool update_application(struct applier *x, const struct row *application,
			       const json_t *wanted, const struct row *charm, struct err *e)
{
	struct txn *tx = x->tx;
	struct edition draft = edition_draft(tx, application, row_text(x->request->user, "name"));
	struct config_change config = config_of(x, wanted);
	struct change_options options = { .fit.force = x->request->force };
	const json_t *software = software_of(x, row_text(application, "name"));

	if (row_id(charm) != draft.charm_id)
		edition_use_charm(tx, &draft, charm);
	draft.channel = json_get_text(software, "channel");
	draft.resources = json_object_get(software, "resources");
	if (x->request->prune) {
		json_object_clear(draft.config);
		draft.trust = draft.trust && json_get_bool(wanted, "trust");
	}
	if (!update_constraints(x, application, json_object_get(wanted, "constraints"), e))
		return false;
	return update_bindings(x, application, json_object_get(wanted, "bindings"), &draft, e) &&
	       edition_direct_storage(tx, &draft, json_object_get(wanted, "storage"), e) &&
	       edition_configure(tx, &draft, row_text(application, "name"), &config, e) &&
	       application_change(tx, application, &draft, &options, e);
}

static bool annotate(struct applier *x, enum tag_kind kind, const char *name, const json_t *wanted,
		     struct err *e)
{
	const json_t *annotations = json_object_get(wanted, "annotations");

	return json_object_size(annotations) == 0 ||
	       annotations_set(x->tx, x->model, tag_format(x->tx->arena, kind, name), annotations,
			       e);
}

static bool apply_exposure(struct applier *x, const char *name, const json_t *wanted, struct err *e)
{
	const json_t *endpoints = json_object_get(wanted, "exposed-endpoints");
	int64_t model_id = row_id(x->model);

	if (x->request->prune && !exposure_remove(x->tx, application_lookup(x->tx, model_id, name),
						  (struct strings){ 0 }, e))
		return false;
	if (!json_get_bool(wanted, "expose") && json_object_size(endpoints) == 0)
		return true;
	return exposure_merge(x->tx, application_lookup(x->tx, model_id, name), endpoints, e);
}

static bool apply_application(struct applier *x, const char *name, struct err *e)
{
	const json_t *wanted = json_object_get(section(x, "applications"), name);
	const struct row *charm = charm_get(x->tx, json_get_int(software_of(x, name), "charm"));
	const struct row *application = application_lookup(x->tx, row_id(x->model), name);

	if (!wanted || !charm)
		return err_set(e, ERR_BAD_REQUEST, "it is not described");
	if (!check_options(x, wanted, e))
		return false;
	if (is_alive(application) ? !update_application(x, application, wanted, charm, e)
				  : !create_application(x, name, wanted, charm, e))
		return false;
	return apply_exposure(x, name, wanted, e) && annotate(x, TAG_APPLICATION, name, wanted, e);
}

static bool map_machines(struct applier *x, struct err *e)
{
	JSON_EACH_KEY (label, name, x->request->machine_names)
		if (!json_object_get(section(x, "machines"), label))
			return err_set(e, ERR_NOT_FOUND,
				       "--map-machines: the bundle has no machine %s", label);

	JSON_EACH_KEY (label, wanted, section(x, "machines")) {
		const char *given = json_get_text(x->request->machine_names, label);
		const struct row *machine =
			machine_find_host(x->tx, row_id(x->model), str_or(given, label), e);

		if (given && !machine)
			return err_wrap(e, "--map-machines");
		if (machine && (given || x->request->map_existing))
			json_put_int(x->match.machines, label, row_id(machine));
	}
	bundle_match_machines(&x->match);
	return true;
}

static const struct row *new_machine(struct applier *x, const char *base, const json_t *constraints,
				     struct err *e)
{
	struct arena *a = x->tx->arena;
	json_t *checked = constraints_check(a, constraints, e);
	struct machine_request request = {
		.base = base,
		.constraints = constraints_merge(a, row_json(a, x->model, "constraints"), checked),
	};

	return checked ? machine_add(x->tx, x->model, &request, e) : NULL;
}

/* {LABEL: the base of an application that still needs a unit there} */
static json_t *labels_in_need(struct applier *x)
{
	struct txn *tx = x->tx;
	json_t *needed = json_keep(tx->arena, json_object());

	JSON_EACH (item, section(x, "order")) {
		const char *name = json_string_value(item);
		const struct row *application = application_lookup(tx, row_id(x->model), name);
		const json_t *places = bundle_places(&x->match, name);

		ROWS_EACH (spare, bundle_match_units(&x->match, application))
			ARENA_PUSH(tx->arena, x->spare_units.items, x->spare_units.count, spare);
		JSON_EACH (id, json_object_get(x->match.units, name)) {
			const char *label =
				json_get_text(json_array_get(places, id_index), "machine");

			if (label && !json_integer_value(id) && !json_object_get(needed, label))
				json_put_text(needed, label, row_text(application, "base"));
		}
	}
	return needed;
}

/* In the order of their labels, so that in a new model those become their names. */
static bool add_machines(struct applier *x, struct err *e)
{
	json_t *needed = labels_in_need(x);
	struct strings labels = json_sorted_keys(x->tx->arena, section(x, "machines"));

	strings_sort_natural(labels);
	STRINGS_EACH (label, labels) {
		const json_t *wanted = json_object_get(section(x, "machines"), label);
		const struct row *machine =
			machine_get(x->tx, json_get_int(x->match.machines, label));
		const char *base = json_get_text(needed, label);

		if (!machine && !base)
			continue;
		if (!machine)
			machine = new_machine(
				x, str_or(real_base(x, json_get_text(wanted, "base")), base),
				json_object_get(wanted, "constraints"), e);
		if (!machine || !annotate(x, TAG_MACHINE, row_text(machine, "name"), wanted, e))
			return e->code != ERR_WAIT && err_wrap(e, "machine %s", label);
		json_put_int(x->match.machines, label, row_id(machine));
	}
	return true;
}

/* Gives its id, or 0. A place that names no machine means a new one, never a clean one. */
static int64_t add_unit(struct applier *x, const struct row *application, const json_t *place,
			struct err *e)
{
	struct txn *tx = x->tx;
	const struct row *target = bundle_place_target(&x->match, place);
	const char *container = json_get_text(place, "container");

	if (!target && !container) {
		target = new_machine(x, row_text(application, "base"),
				     row_json(tx->arena, application, "constraints"), e);
		if (!target)
			return 0;
	}

	struct placement placement = { container ? PLACE_IN_CONTAINER : PLACE_ON_MACHINE,
				       row_text(target, "name"), container };
	json_t *placements = json_keep(
		tx->arena,
		json_pack("[o]", placement_to_json(&placement, row_text(x->model, "uuid"))));
	struct strings names = { 0 };
	if (!application_add_units(tx, x->model, application, (struct new_units){ 1, placements },
				   &names, e))
		return 0;
	return row_id(unit_lookup(tx, row_id(x->model), names.items[0]));
}

static bool add_units(struct applier *x, const char *name, struct err *e)
{
	const struct row *application = application_lookup(x->tx, row_id(x->model), name);
	const json_t *places = bundle_places(&x->match, name);

	JSON_EACH (id, json_object_get(x->match.units, name)) {
		if (!json_integer_value(id))
			json_integer_set(
				id, add_unit(x, application, json_array_get(places, id_index), e));
		if (!json_integer_value(id))
			return false;
	}
	return true;
}

static bool for_each_application(struct applier *x,
				 bool (*step)(struct applier *, const char *name, struct err *),
				 struct err *e)
{
	JSON_EACH (item, section(x, "order")) {
		const char *name = str_or(json_string_value(item), "");

		if (!step(x, name, e))
			return e->code != ERR_WAIT && err_wrap(e, "application \"%s\"", name);
	}
	return true;
}

static void names_of(const json_t *relation, struct endpoint_name names[2])
{
	for (size_t i = 0; i < 2; i++) {
		const json_t *side = json_array_get(relation, i);

		names[i] = (struct endpoint_name){ json_get_or(side, "application", ""),
						   json_get_text(side, "endpoint") };
	}
}

static bool prune_relations(struct applier *x, bool *any, struct err *e)
{
	json_t *listed = json_keep(x->tx->arena, json_object());

	JSON_EACH (relation, section(x, "relations")) {
		struct endpoint_name names[2];
		struct pairing pairing;

		names_of(relation, names);
		if (!pairing_infer(x->tx, row_id(x->model), names, &pairing, e))
			return false;
		json_put_bool(listed, pairing_name(x->tx->arena, &pairing), true);
	}
	*any = bundle_prune_relations(x->tx, row_id(x->model), listed);
	return true;
}

static bool apply_relations(struct applier *x, struct err *e)
{
	bool pruned = false;

	if (x->request->prune && !prune_relations(x, &pruned, e))
		return false;
	JSON_EACH (relation, section(x, "relations")) {
		struct endpoint_name names[2];

		names_of(relation, names);
		if (relation_add(x->tx, x->model, names, (struct strings){ 0 }, e) ||
		    e->code == ERR_ALREADY_EXISTS)
			continue;
		/* Unless it is for an earlier one, waiting would undo the removal that it waits
		 * for. */
		if (e->code == ERR_WAIT && pruned && !x->follows_removals)
			err_set(e, ERR_NOT_VALID,
				"cannot relate %s and %s until the relation that this replaces has"
				" gone; run remove-relation first",
				names[0].application, names[1].application);
		return false;
	}
	return true;
}

bool bundle_apply(struct txn *tx, const struct row *model, const struct bundle_request *request,
		  struct err *e)
{
	struct applier x = {
		.tx = tx,
		.model = model,
		.request = request,
		.match = { tx, row_id(model), request->bundle, json_keep(tx->arena, json_object()),
			   json_keep(tx->arena, json_object()) },
		.follows_removals = request->prune && relations_are_ending(tx, row_id(model)),
	};

	if (!model_check_alive(model, e) || !for_each_application(&x, apply_application, e) ||
	    !map_machines(&x, e) || !add_machines(&x, e) ||
	    !for_each_application(&x, add_units, e) ||
	    !bundle_apply_offers(tx, model, request, e) || !apply_relations(&x, e))
		return false;
	return !request->prune ||
	       bundle_prune_rest(tx, row_id(model), request->bundle, x.spare_units, e);
}
