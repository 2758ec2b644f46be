#include "model/app/application.h"

#include "base/suggest.h"
#include "model/app/application_base.h"
#include "model/app/assignment.h"
#include "model/app/charm.h"
#include "model/app/charm_fit.h"
#include "model/app/subordinate.h"
#include "model/app/unit.h"
#include "model/core/model.h"
#include "model/core/status.h"
#include "model/core/wait.h"
#include "model/network/binding.h"
#include "model/offer/saas.h"
#include "model/relation/relation.h"
#include "model/relation/scope.h"
#include "model/storage/directive.h"
#include "model/storage/storage.h"
#include "spec/charm/url.h"
#include "spec/constraints.h"
#include "spec/names.h"

/* Every column but the leader settings, which may have megabytes. */
#define SELECT_APPLICATIONS                                                                     \
	"SELECT application.id, application.model_id, application.name, life, force_at,"        \
	"  subordinate, base, constraints, exposed, edition_id, leader_id, term, vacant_until," \
	"  deposed_machine_id, successor_id, leader_settings_version, remote,"                  \
	"  charm_id, charm.url AS charm_url, charm.name AS charm_name,"                         \
	"  charm.version AS charm_version, channel FROM application"                            \
	" LEFT JOIN edition ON edition.id = edition_id"                                         \
	" LEFT JOIN charm ON charm.id = charm_id"

const struct row *application_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, SELECT_APPLICATIONS " WHERE application.id = ?", id);
}

const struct row *application_lookup(struct txn *tx, int64_t model_id, const char *name)
{
	return sql_row(tx,
		       SELECT_APPLICATIONS
		       " WHERE application.model_id = ? AND application.name = ?"
		       " AND remote IS NULL",
		       model_id, name);
}

const struct row *application_find(struct txn *tx, int64_t model_id, const char *name,
				   struct err *e)
{
	const struct row *application = application_lookup(tx, model_id, name);
	if (application)
		return application;

	if (is_alive(saas_lookup(tx, model_id, name)))
		return err_null(
			e, ERR_NOT_FOUND,
			"application \"%s\" not found; that is a saas, which stands for an offer of another model",
			name);

	struct strings others = sql_strings(
		tx,
		"SELECT name FROM application WHERE model_id = ? AND life = 'alive' AND remote IS NULL",
		model_id);
	if (application_name_valid(name))
		return entity_not_found(tx, KIND_APPLICATION, name, others, e);
	return err_null(e, ERR_REFUSED, "\"%s\" is not a valid application name%s", name,
			suggest_hint(tx->arena, name, others));
}

const struct row *application_find_alive(struct txn *tx, int64_t model_id, const char *name,
					 struct err *e)
{
	return entity_if_alive(application_find(tx, model_id, name, e), KIND_APPLICATION, e);
}

bool application_ever_existed(struct txn *tx, int64_t model_id, const char *name)
{
	return sequence_exists(tx, model_id, unit_sequence(tx->arena, name));
}

struct rows application_endpoints(struct txn *tx, int64_t application_id)
{
	return sql_rows(tx, "SELECT * FROM endpoint WHERE application_id = ? ORDER BY name",
			application_id);
}

static bool check_name(struct txn *tx, int64_t model_id, const char *name, struct err *e)
{
	if (!application_name_valid(name))
		return err_set(
			e, ERR_NOT_VALID,
			"cannot add application \"%s\": invalid name; use lower-case letters,"
			" digits and hyphens, start with a letter, and have a letter after each"
			" hyphen",
			name);

	const struct row *namesake = any_application_lookup(tx, model_id, name);
	if (is_alive(namesake) && is_remote(namesake))
		return err_set(
			e, ERR_ALREADY_EXISTS,
			"cannot add application \"%s\": saas application with same name already exists",
			name);
	if (is_alive(namesake))
		return err_set(e, ERR_ALREADY_EXISTS,
			       "cannot add application \"%s\": application already exists", name);
	if (namesake)
		return err_set(e, ERR_WAIT,
			       "waiting for the earlier application \"%s\" to be removed", name);
	return true;
}

static json_t *check_constraints(struct txn *tx, const struct row *model, const json_t *sent,
				 bool subordinate, struct err *e)
{
	json_t *constraints = constraints_check(tx->arena, sent, e);

	if (!model_check_architecture(tx, model, constraints, e))
		return NULL;
	if (!subordinate || json_object_size(constraints) == 0)
		return constraints;
	return err_null(e, ERR_NOT_VALID, "constraints do not apply to subordinate applications");
}

/* A hub's charm was chosen for one. Any other follows its first machine, or the model. */
static const char *choose_architecture(struct txn *tx, const struct row *model,
				       const struct row *charm, const struct deployment *deployment)
{
	struct charm_url url = { 0 };
	struct err local;

	if (row_text(charm, "hub_id") && !model_is_local(model) &&
	    charm_url_parse(tx->arena, row_text(charm, "url"), &url, &local) && url.architecture)
		return url.architecture;
	return placements_architecture(tx, model, deployment->placements)
		       ?: constraints_architecture(row_json(tx->arena, model, "constraints"));
}

const struct row *application_add(struct txn *tx, const struct row *model,
				  const struct deployment *deployment, json_t *warnings,
				  struct err *e)
{
	struct arena *a = tx->arena;
	const struct row *charm = charm_find(tx, row_id(model), deployment->charm_url, e);
	if (!charm || !model_check_alive(model, e))
		return NULL;

	json_t *meta = json_object_get(charm_parsed(a, charm), "meta");
	bool subordinate = json_get_bool(meta, "subordinate");
	const char *name = str_or(deployment->name, json_get_text(meta, "name"));
	/* A client that gives no name knows only the hub's, and files the config under that. */
	const char *config_section = str_or(deployment->name, row_text(charm, "name"));
	struct fit_options fit = { .force = deployment->force,
				   .is_new = true,
				   .warnings = warnings };
	struct edition first = {
		.charm_id = row_id(charm),
		.channel = deployment->channel,
		.resources = deployment->resources ?: json_keep(a, json_object()),
		.config = json_keep(a, json_object()),
		.author = deployment->author,
	};

	json_t *constraints = check_constraints(tx, model, deployment->constraints, subordinate, e);
	if (!constraints)
		err_wrap(e, "cannot add application \"%s\"", name);
	if (!constraints ||
	    !edition_configure(tx, &first, config_section, &deployment->config, e) ||
	    !check_name(tx, row_id(model), name, e))
		return NULL;
	/* As in Juju, an application starts with its architecture among its constraints. */
	if (!subordinate && str_empty(json_get_text(constraints, "arch")))
		json_put_text(constraints, "arch",
			      choose_architecture(tx, model, charm, deployment));

	int64_t id = sql_insert(tx,
				"INSERT INTO application (model_id, name, subordinate, base,"
				"  constraints) VALUES (?, ?, ?, ?, ?)",
				row_id(model), name, subordinate, deployment->base, constraints);
	const struct row *application = application_get(tx, id);
	int64_t edition_id = 0;
	if (!charm_check_fit(tx, application, charm, &fit, e))
		return NULL;
	if (!edition_direct_storage(tx, &first, deployment->storage, e) ||
	    !edition_bind_afresh(tx, row_id(model), &first, deployment->bindings, e)) {
		if (e->code != ERR_WAIT)
			err_wrap(e, "cannot add application \"%s\"", name);
		return NULL;
	}
	if (!edition_store(tx, application, &first, &edition_id, e) ||
	    !edition_parts_add(
		    tx, &(struct edition_move){ application, .to = edition_get(tx, edition_id) },
		    e))
		return NULL;
	edition_move_all(tx, id, edition_id);
	sequence_declare(tx, row_id(model), unit_sequence(a, name));
	return application_get(tx, id);
}

static bool check_new_units(const struct row *application, struct new_units units, struct err *e)
{
	if (units.count < 0)
		return err_set(e, ERR_NOT_VALID, "the number of units cannot be negative");
	if (row_int(application, "subordinate") &&
	    (units.count || json_array_size(units.placements)))
		return err_set(e, ERR_NOT_VALID,
			       "cannot add unit 1/%lld to application \"%s\": cannot add unit to"
			       " application \"%s\": application is a subordinate",
			       (long long)max_i64(units.count, 1), row_text(application, "name"),
			       row_text(application, "name"));
	if (units.storage.count && units.count != 1)
		return err_set(
			e, ERR_NOT_VALID,
			"existing storage can be attached only when adding exactly one unit");
	if (json_array_size(units.placements) > (size_t)units.count)
		return err_set(e, ERR_NOT_VALID, "%zu placements were given for %lld units",
			       json_array_size(units.placements), (long long)units.count);
	return true;
}

static const char *next_unit_name(struct txn *tx, const struct row *application)
{
	const char *name = row_text(application, "name");
	int64_t number =
		sequence_peek(tx, row_int(application, "model_id"), unit_sequence(tx->arena, name));

	return arena_printf(tx->arena, "%s/%lld", name, (long long)number);
}

static bool refuse_placement(struct txn *tx, const struct row *application, struct new_units units,
			     const struct placement *placement, struct err *e)
{
	const char *name = row_text(application, "name");

	if (e->code == ERR_WAIT)
		return false;
	if (!units.are_first)
		return err_wrap(e, "acquiring machine to host unit \"%s\"",
				next_unit_name(tx, application));
	if (placement->machine && e->code == ERR_NOT_FOUND)
		return err_wrap(e, "cannot deploy \"%s\" to machine %s", name, placement->machine);
	if (placement->machine)
		err_wrap(e, "cannot deploy to machine %s", placement->machine);
	return err_wrap(e, "cannot add application \"%s\"", name);
}

bool application_add_units(struct txn *tx, const struct row *model, const struct row *application,
			   struct new_units units, struct strings *names, struct err *e)
{
	if (!check_new_units(application, units, e))
		return false;

	for (size_t i = 0; i < (size_t)units.count; i++) {
		struct placement placement;
		if (!placement_from_json(tx->arena, json_array_get(units.placements, i), &placement,
					 e))
			return false;

		int64_t machine_id = assign_machine(tx, model, application, &placement, e);
		if (!machine_id)
			return refuse_placement(tx, application, units, &placement, e);

		const struct row *unit = unit_add(tx, application, machine_id, 0);
		if (!storage_equip(tx, unit, units.storage, e))
			return false;
		subordinates_add_to(tx, unit);
		strings_add(tx->arena, names, row_text(unit, "name"));
	}
	return true;
}

const char *application_architecture(struct txn *tx, const struct row *application)
{
	const struct row *holder = row_int(application, "subordinate")
					   ? model_get(tx, row_int(application, "model_id"))
					   : application;

	return constraints_architecture(row_json(tx->arena, holder, "constraints"));
}

bool application_set_constraints(struct txn *tx, const struct row *application,
				 const json_t *constraints, struct err *e)
{
	bool subordinate = row_int(application, "subordinate");
	const char *architecture = application_architecture(tx, application);
	json_t *checked = check_constraints(tx, model_get(tx, row_int(application, "model_id")),
					    constraints, subordinate, e);

	if (!checked)
		return false;
	if (!str_eq(str_or(json_get_text(checked, "arch"), architecture), architecture))
		return err_set(e, ERR_NOT_SUPPORTED, "changing architecture (%s) not supported",
			       architecture);
	if (!subordinate && !str_eq(constraints_architecture(checked), architecture))
		json_put_text(checked, "arch", architecture);
	sql_exec(tx, "UPDATE application SET constraints = ? WHERE id = ?", checked,
		 row_id(application));
	return bindings_check_constraints(tx, application_get(tx, row_id(application)), e);
}

bool application_delete_some(struct txn *tx, const struct row *application)
{
	int64_t id = row_id(application);

	ROWS_EACH (peers, relations_of(tx, id))
		if (!scope_forget_some(tx, row_id(peers)))
			return false;
	if (!sql_exec_slice(tx, "DELETE FROM edition WHERE id = ?",
			    sql_rows(tx,
				     "SELECT id FROM edition WHERE application_id = ? AND id != ?",
				     id, row_int(application, "edition_id"))))
		return false;
	ROWS_EACH (peers, relations_of(tx, id))
		relation_delete(tx, peers);
	status_forget(tx, id, STATUS_OF_APPLICATION);
	wait_clear(tx, (struct entity){ KIND_APPLICATION, id });
	sql_exec(tx, "DELETE FROM application WHERE id = ?", id);
	return true;
}
