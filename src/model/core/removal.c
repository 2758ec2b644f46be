#include "model/core/removal.h"

#include "model/app/application.h"
#include "model/app/unit.h"
#include "model/controller/cluster.h"
#include "model/core/condemn.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "model/offer/offer.h"
#include "model/storage/storage.h"
#include "spec/names.h"

/* What it holds in the target state, such as "unit web/0, container 0/lxd/0"; or NULL. */
static const char *machine_contents(struct txn *tx, const struct row *machine)
{
	struct strings contents =
		sql_strings(tx,
			    "SELECT 'unit ' || name FROM unit"
			    " WHERE machine_id = ?1 AND life = 'alive' AND +principal_id IS NULL"
			    " UNION ALL SELECT 'container ' || name FROM machine"
			    " WHERE parent_id = ?1 AND life = 'alive'",
			    row_id(machine));

	return contents.count ? strings_join(tx->arena, contents, ", ") : NULL;
}

static const char *reason_to_keep(struct txn *tx, const struct row *machine,
				  const struct removal_request *request)
{
	if (request->keep_machine)
		return "--keep-machine was given";
	if (row_int(machine, "is_controller"))
		return "it is a controller";

	const char *contents = machine_contents(tx, machine);
	return contents ? arena_printf(tx->arena, "it still hosts %s", contents) : NULL;
}

static void keep_or_condemn(struct txn *tx, const struct row *machine,
			    const struct removal_request *request)
{
	const char *reason = reason_to_keep(tx, machine, request);

	if (reason) {
		plan_add(request, "keeps", KIND_MACHINE, machine, reason);
		if (!request->keep_machine)
			json_put_bool(request->spared, row_text(machine, "name"), true);
		return;
	}
	condemn_vacated_machine(tx, machine, request, "it hosts nothing else");

	/* The order of the names in one command must decide nothing. */
	const struct row *host = machine_get(tx, row_int(machine, "parent_id"));
	if (is_alive(host) && json_get_bool(request->spared, row_text(host, "name")))
		keep_or_condemn(tx, host, request);
}

/* `unit` is as it was before this command: a machine's fate is decided only once. */
static void decide_machine(struct txn *tx, const struct row *unit,
			   const struct removal_request *request)
{
	const struct row *machine = machine_get(tx, row_int(unit, "machine_id"));

	if (row_int(unit, "principal_id"))
		return;
	if (!is_alive(machine)) {
		if (request->force)
			condemn_vacated_machine(tx, machine, request, NULL);
		return;
	}
	if (is_alive(unit))
		keep_or_condemn(tx, machine, request);
}

bool remove_unit(struct txn *tx, int64_t model_id, const char *name,
		 const struct removal_request *request, struct err *e)
{
	const struct row *unit = unit_find(tx, model_id, name, e);

	if (!unit)
		return unit_ever_existed(tx, model_id, name) ||
		       err_set(e, ERR_REFUSED, "unit \"%s\" does not exist%s", name,
			       str_or(strstr(e->msg, "; "), ""));
	if (is_alive(unit) && row_int(unit, "principal_id"))
		return err_set(e, ERR_NOT_VALID,
			       "unit \"%s\" is a subordinate, to remove use remove-relation."
			       " Note: this will remove all units of \"%s\"",
			       name, unit_application(tx->arena, name));
	condemn_unit(tx, unit, request, NULL);
	decide_machine(tx, unit, request);
	return true;
}

bool remove_application(struct txn *tx, int64_t model_id, const char *name,
			const struct removal_request *request, struct err *e)
{
	const struct row *application = application_find(tx, model_id, name, e);
	if (!application)
		return application_ever_existed(tx, model_id, name);
	if (!request->force && !offers_check_unused(tx, application, e))
		return false;

	/* Containers first, so that a host which loses them all goes too. */
	struct rows units =
		sql_rows(tx,
			 "SELECT unit.* FROM unit JOIN machine ON machine.id = machine_id"
			 " WHERE application_id = ? ORDER BY parent_id IS NULL, unit.id",
			 row_id(application));
	condemn_application(tx, application, request);
	ROWS_EACH (unit, units)
		decide_machine(tx, unit, request);
	return true;
}

bool remove_relation(struct txn *tx, int64_t model_id, const struct endpoint_name names[2],
		     const struct removal_request *request, struct err *e)
{
	struct rows matches = relations_between(tx, model_id, names);
	const struct row *chosen = NULL;

	ROWS_EACH (relation, matches) {
		if (is_alive(relation) && chosen)
			return err_set(e, ERR_NOT_VALID,
				       "ambiguous relation: \"%s\" could refer to \"%s\"; \"%s\"",
				       endpoint_names_format(tx->arena, names),
				       row_text(chosen, "name"), row_text(relation, "name"));
		if (is_alive(relation))
			chosen = relation;
	}
	if (chosen) {
		condemn_relation(tx, chosen, request);
		return true;
	}
	ROWS_EACH (dying, matches)
		condemn_relation(tx, dying, request);
	if (matches.count || relation_ever_existed(tx, model_id, names))
		return true;
	return err_set(e, ERR_NOT_FOUND, "relation matching \"%s\" not found",
		       endpoint_names_format(tx->arena, names));
}

bool remove_relation_by_number(struct txn *tx, int64_t model_id, int64_t number,
			       const struct removal_request *request, struct err *e)
{
	const struct row *relation = relation_lookup(tx, model_id, number);

	if (!relation)
		return (number >= 0 && sequence_has_given(tx, model_id, "relation", number)) ||
		       err_set(e, ERR_NOT_FOUND, "relation %lld not found", (long long)number);
	if (!row_int(relation, "is_peer")) {
		condemn_relation(tx, relation, request);
		return true;
	}
	ROWS_EACH (end, relation_ends(tx, row_id(relation)))
		if (is_alive(application_get(tx, row_int(end, "application_id"))))
			return err_set(e, ERR_NOT_VALID,
				       "cannot destroy relation \"%s\": is a peer relation",
				       row_text(relation, "name"));
	return true;
}

static bool check_empty(struct txn *tx, const struct row *machine, struct err *e)
{
	struct strings containers = sql_strings(
		tx, "SELECT name FROM machine WHERE parent_id = ? AND life = 'alive' ORDER BY id",
		row_id(machine));
	const char *unit = sql_text(tx,
				    "SELECT name FROM unit WHERE machine_id = ? AND life = 'alive'"
				    " AND +principal_id IS NULL ORDER BY id",
				    row_id(machine));

	if (containers.count)
		return err_set(e, ERR_HAS_CONTAINERS, "machine %s is hosting containers \"%s\"",
			       row_text(machine, "name"), strings_join(tx->arena, containers, ","));
	return !unit || err_set(e, ERR_HAS_UNITS, "machine %s has unit \"%s\" assigned",
				row_text(machine, "name"), unit);
}

bool remove_machine(struct txn *tx, int64_t model_id, const char *name,
		    const struct removal_request *request, struct err *e)
{
	const struct row *machine = machine_find(tx, model_id, name, e);

	if (!machine && !machine_ever_existed(tx, model_id, name))
		return false;
	if (request->keep_instance && !is_alive(machine))
		return err_set(e, ERR_NOT_FOUND,
			       "machine %s was removed already, so its instance cannot be kept",
			       name);
	if (!machine)
		return true;
	if (row_int(machine, "is_controller") && is_alive(machine) &&
	    !cluster_release(tx, machine, e))
		return false;

	if (!request->force && !check_empty(tx, machine, e))
		return false;
	condemn_machine(tx, machine, request, NULL);
	return true;
}

bool remove_model(struct txn *tx, const struct row *model, const struct removal_request *request,
		  struct err *e)
{
	if (row_int(model, "is_controller"))
		return err_set(e, ERR_NOT_VALID,
			       "\"%s\" is the controller's own model; use destroy-controller",
			       row_text(model, "name"));
	if (!storage_check_fate(tx, model, request, e))
		return false;
	condemn_model(tx, model, request);
	return true;
}

static bool holds_anything(struct txn *tx, const struct row *model)
{
	return sql_int(
		tx,
		"SELECT 1 FROM application WHERE model_id = ?1 AND life = 'alive' AND remote IS NULL"
		" UNION ALL SELECT 1 FROM storage WHERE model_id = ?1 AND life = 'alive'"
		" UNION ALL SELECT 1 FROM machine"
		" WHERE model_id = ?1 AND life = 'alive' AND NOT is_controller",
		row_id(model));
}

bool remove_controller(struct txn *tx, bool with_models, const struct removal_request *request,
		       struct err *e)
{
	struct rows models = model_list(tx);
	struct strings in_use = { 0 };

	ROWS_EACH (model, models)
		if (!row_int(model, "is_controller") && holds_anything(tx, model))
			strings_add(tx->arena, &in_use, row_text(model, "name"));
	if (in_use.count && !with_models)
		return err_set(e, ERR_NOT_VALID,
			       "the controller has live models (%s); use --destroy-all-models to"
			       " destroy them too",
			       strings_join(tx->arena, in_use, ", "));

	ROWS_EACH (model, models)
		if (!storage_check_fate(tx, model, request, e))
			return false;

	/* The client removes only those that it knows as addresses. */
	ROWS_EACH (node, cluster_nodes(tx))
		if (!row_int(node, "voting") && !remove_machine(tx, row_int(node, "model_id"),
								row_text(node, "name"), request, e))
			return false;

	sql_exec(tx, "UPDATE controller SET life = 'dying' WHERE id = 1");
	ROWS_EACH (model, models)
		condemn_model(tx, model, request);
	return true;
}
