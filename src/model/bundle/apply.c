#include "model/bundle/apply.h"

#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/bundle/applier.h"
#include "model/bundle/offers.h"
#include "model/bundle/prune.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/relation/endpoint.h"
#include "spec/constraints.h"

static bool map_machines(struct applier *x, struct err *e)
{
	JSON_EACH_KEY (label, name, x->request->machine_names)
		if (!json_object_get(applier_section(x, "machines"), label))
			return err_set(e, ERR_NOT_FOUND,
				       "--map-machines: the bundle has no machine %s", label);

	JSON_EACH_KEY (label, wanted, applier_section(x, "machines")) {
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

	JSON_EACH (item, applier_section(x, "order")) {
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
	struct strings labels = json_sorted_keys(x->tx->arena, applier_section(x, "machines"));

	strings_sort_natural(labels);
	STRINGS_EACH (label, labels) {
		const json_t *wanted = json_object_get(applier_section(x, "machines"), label);
		const struct row *machine =
			machine_get(x->tx, json_get_int(x->match.machines, label));
		const char *base = json_get_text(needed, label);

		if (!machine && !base)
			continue;
		if (!machine)
			machine = new_machine(
				x,
				str_or(applier_real_base(x, json_get_text(wanted, "base")), base),
				json_object_get(wanted, "constraints"), e);
		if (!machine ||
		    !applier_annotate(x, TAG_MACHINE, row_text(machine, "name"), wanted, e))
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
	JSON_EACH (item, applier_section(x, "order")) {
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

	JSON_EACH (relation, applier_section(x, "relations")) {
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
	JSON_EACH (relation, applier_section(x, "relations")) {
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

	if (!model_check_alive(model, e) || !for_each_application(&x, applier_put_application, e) ||
	    !map_machines(&x, e) || !add_machines(&x, e) ||
	    !for_each_application(&x, add_units, e) ||
	    !bundle_apply_offers(tx, model, request, e) || !apply_relations(&x, e))
		return false;
	return !request->prune ||
	       bundle_prune_rest(tx, row_id(model), request->bundle, x.spare_units, e);
}
