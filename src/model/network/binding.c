#include "model/network/binding.h"

#include "model/app/charm.h"
#include "model/app/edition.h"
#include "model/app/edition_parts.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/network/machine_spaces.h"
#include "model/relation/relation.h"
#include "spec/charm/charm.h"
#include "spec/constraints.h"

const struct row *binding_space(struct txn *tx, const struct row *application, const char *endpoint)
{
	int64_t id = sql_int(tx,
			     "SELECT space_id FROM binding WHERE application_id = ?"
			     " AND endpoint IN (?, '') ORDER BY endpoint DESC",
			     row_id(application), endpoint);

	return id ? space_get(tx, id) : space_alpha(tx, row_int(application, "model_id"));
}

json_t *bindings_of(struct txn *tx, const struct row *application)
{
	json_t *bindings = json_keep(tx->arena, json_pack("{s:s}", "", DEFAULT_SPACE));
	json_t *stored = json_keep(tx->arena, json_object());

	SQL_EACH (binding, tx,
		  "SELECT endpoint, name FROM binding JOIN space ON space.id = space_id"
		  " WHERE application_id = ? ORDER BY endpoint",
		  row_id(application))
		json_put_text(stored, row_text(binding, "endpoint"), row_text(binding, "name"));
	/* Few charms have extra bindings, and a search of the document costs less than a parse. */
	SQL_EACH (endpoint, tx,
		  "SELECT name FROM endpoint"
		  " WHERE application_id = ?1 AND NOT (name = ?3 AND role = 'provider')"
		  " UNION SELECT key FROM charm, json_each("
		  "  iif(instr(document, '\"extra-bindings\":{\"'), document, NULL),"
		  "  '$.meta.\"extra-bindings\"') WHERE charm.id = ?2",
		  row_id(application), row_int(application, "charm_id"), IMPLICIT_ENDPOINT)
		json_put_text(bindings, row_text(endpoint, "name"),
			      json_get_or(stored, "", DEFAULT_SPACE));
	json_object_update(bindings, stored);
	return bindings;
}

struct rows bindings_that_demand(struct txn *tx, int64_t application_id)
{
	return sql_rows(
		tx,
		"SELECT endpoint, name AS space FROM binding JOIN space ON space.id = space_id"
		" WHERE application_id = ? AND number != 0 ORDER BY endpoint",
		application_id);
}

bool bindings_use_alpha(struct txn *tx, const struct row *application)
{
	JSON_EACH_KEY (endpoint, space, bindings_of(tx, application))
		if (str_eq(json_string_value(space), DEFAULT_SPACE))
			return true;
	return false;
}

json_t *bindings_by_name(struct txn *tx, int64_t model_id, const json_t *numbers)
{
	json_t *names = json_keep(tx->arena, json_object());

	JSON_EACH_KEY (endpoint, number, numbers)
		json_put_nonempty(
			names, endpoint,
			sql_text(tx, "SELECT name FROM space WHERE model_id = ? AND number = ?",
				 model_id, json_integer_value(number)));
	return names;
}

static struct strings endpoints_of(struct txn *tx, const struct edition *draft)
{
	return charm_bindable_endpoints(tx->arena,
					charm_parsed(tx->arena, charm_get(tx, draft->charm_id)));
}

static bool can_bind(struct strings endpoints, const char *name)
{
	return !*name || str_eq(name, IMPLICIT_ENDPOINT) || strings_contain(endpoints, name);
}

/* Puts `wanted` over `names`, and the result in the draft. An empty space changes nothing. */
static bool bind_over(struct txn *tx, int64_t model_id, struct edition *draft, json_t *names,
		      const json_t *wanted, struct err *e)
{
	struct strings endpoints = wanted ? endpoints_of(tx, draft) : (struct strings){ 0 };

	JSON_EACH_KEY (endpoint, space, wanted) {
		if (!can_bind(endpoints, endpoint))
			return err_set(e, ERR_NOT_VALID, "unknown endpoint \"%s\" not valid",
				       endpoint);
		if (!json_is_string(space) && !json_is_null(space))
			return err_set(e, ERR_NOT_VALID, "the space of \"%s\" must be a name",
				       endpoint);
		json_put_nonempty(names, endpoint, json_string_value(space));
	}

	const char *usual = json_get_or(names, "", DEFAULT_SPACE);
	draft->bindings = json_keep(tx->arena, json_object());
	JSON_EACH_KEY (endpoint, name, names) {
		const struct row *space = space_find(tx, model_id, json_string_value(name), e);

		if (!space)
			return false;
		if (!row_is(space, "name", *endpoint ? usual : DEFAULT_SPACE))
			json_put_int(draft->bindings, endpoint, row_int(space, "number"));
	}
	return true;
}

bool edition_bind_afresh(struct txn *tx, int64_t model_id, struct edition *draft,
			 const json_t *wanted, struct err *e)
{
	const char *usual = model_setting(tx, model_id, DEFAULT_SPACE_KEY);
	json_t *names = json_keep(tx->arena, json_object());

	/* A model's first settings are taken before its spaces are known. */
	if (!str_empty(usual) && str_empty(json_get_text(wanted, "")) &&
	    !space_find(tx, model_id, usual, e))
		return e->code != ERR_WAIT && err_wrap(e, "the model's " DEFAULT_SPACE_KEY);
	json_put_nonempty(names, "", usual);
	return bind_over(tx, model_id, draft, names, wanted, e);
}

bool edition_rebind(struct txn *tx, int64_t model_id, struct edition *draft, const json_t *wanted,
		    struct err *e)
{
	if (json_object_size(wanted) == 0)
		return true;

	json_t *names = bindings_by_name(tx, model_id, draft->bindings);
	STRINGS_EACH (endpoint, endpoints_of(tx, draft))
		if (!json_object_get(names, endpoint))
			json_put_text(names, endpoint, json_get_or(names, "", DEFAULT_SPACE));
	return bind_over(tx, model_id, draft, names, wanted, e);
}

void edition_drop_lost_bindings(struct txn *tx, struct edition *draft)
{
	if (json_object_size(draft->bindings) == 0)
		return;

	struct strings endpoints = endpoints_of(tx, draft);
	STRINGS_EACH (name, json_sorted_keys(tx->arena, draft->bindings))
		if (!can_bind(endpoints, name))
			json_object_del(draft->bindings, name);
}

static json_t *names_in(struct txn *tx, const struct row *edition)
{
	return bindings_by_name(tx, row_int(edition, "model_id"),
				row_json(tx->arena, edition, "bindings"));
}

static bool check_machines(struct txn *tx, const struct row *application, const char *endpoint,
			   const char *space, struct err *e)
{
	SQL_EACH (machine, tx,
		  "SELECT machine.* FROM unit JOIN machine ON machine.id = machine_id"
		  " WHERE application_id = ? AND unit.life = 'alive' ORDER BY unit.id",
		  row_id(application)) {
		if (machine_require_space(tx, machine, space, e))
			continue;
		if (e->code == ERR_WAIT)
			return false;

		const char *change =
			*endpoint ? arena_printf(tx->arena, "binding endpoint \"%s\" to space",
						 endpoint)
				  : "changing default space to";
		return err_set(
			e, e->code,
			"%s \"%s\" is not feasible: one or more deployed machines lack an address"
			" in this space; %s",
			change, space, e->msg);
	}
	return true;
}

bool bindings_check_machines(struct txn *tx, const struct edition_move *move, struct err *e)
{
	const json_t *before = names_in(tx, move->from);

	JSON_EACH_KEY (endpoint, name, names_in(tx, move->to))
		if (!json_equal(name,
				json_object_get(before, endpoint) ?: json_object_get(before, "")) &&
		    !check_machines(tx, move->application, endpoint, json_string_value(name), e))
			return false;
	return true;
}

bool bindings_check_constraints(struct txn *tx, const struct row *application, struct err *e)
{
	struct arena *a = tx->arena;
	struct rows bindings = bindings_that_demand(tx, row_id(application));

	if (bindings.count == 0 || row_int(application, "subordinate"))
		return true;

	const json_t *constraints = constraints_merge(
		a, row_json(a, model_get(tx, row_int(application, "model_id")), "constraints"),
		row_json(a, application, "constraints"));
	ROWS_EACH (binding, bindings)
		if (constraints_exclude_space(constraints, row_text(binding, "space")))
			return err_set(
				e, ERR_NOT_VALID,
				"negative space constraint \"^%s\" conflicts with a binding to"
				" space \"%s\"",
				row_text(binding, "space"), row_text(binding, "space"));
	return true;
}

bool bindings_follow_edition(struct txn *tx, const struct edition_move *move, struct err *e)
{
	const struct row *application = move->application;

	if (row_is(move->to, "bindings", str_or(row_text(move->from, "bindings"), "{}")))
		return true;

	const json_t *names = names_in(tx, move->to);
	sql_exec(tx,
		 "DELETE FROM binding WHERE application_id = ?"
		 " AND endpoint NOT IN (SELECT key FROM json_each(?))",
		 row_id(application), names);
	JSON_EACH_KEY (endpoint, name, names)
		sql_exec(tx,
			 "INSERT INTO binding (model_id, application_id, endpoint, space_id)"
			 " SELECT model_id, ?, ?, id FROM space WHERE model_id = ? AND name = ?"
			 " ON CONFLICT (application_id, endpoint)"
			 " DO UPDATE SET space_id = excluded.space_id",
			 row_id(application), endpoint, row_int(application, "model_id"),
			 json_string_value(name));
	return move->is_undo || bindings_check_constraints(tx, application, e);
}
