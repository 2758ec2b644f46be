#include "model/network/space_users.h"

#include "model/core/model.h"
#include "model/core/model_config.h"
#include "model/network/exposure.h"

struct strings space_applications(struct txn *tx, const struct row *space)
{
	return sql_strings(
		tx,
		"SELECT name FROM application WHERE model_id = ? AND life = 'alive' AND remote IS NULL AND ("
		"  EXISTS (SELECT 1 FROM binding"
		"   WHERE application_id = application.id AND space_id = ?)"
		"  OR ? AND NOT EXISTS (SELECT 1 FROM binding"
		"   WHERE application_id = application.id AND endpoint = '')) ORDER BY name",
		row_int(space, "model_id"), row_id(space), space_is_alpha(space));
}

/* Its constraints with the new name, or without the old; NULL if they do not have the old. */
static json_t *constraints_renamed(struct arena *a, const struct row *holder, const char *from,
				   const char *to)
{
	json_t *constraints = row_json(a, holder, "constraints");
	json_t *spaces = json_keep(a, json_array());
	bool found = false;

	JSON_EACH (item, json_object_get(constraints, "spaces")) {
		const char *excluded = str_after(json_string_value(item), "^");
		bool matches = str_eq(excluded ?: json_string_value(item), from);

		found |= matches;
		if (!matches)
			json_array_append(spaces, item);
		else if (to)
			json_push(spaces, json_sprintf("%s%s", excluded ? "^" : "", to));
	}
	json_object_del(constraints, "spaces");
	json_set_unless_empty(constraints, "spaces", spaces);
	return found ? constraints : NULL;
}

static bool is_default(struct txn *tx, const struct row *space)
{
	return row_is(space, "name",
		      model_setting(tx, row_int(space, "model_id"), DEFAULT_SPACE_KEY));
}

struct space_users space_users(struct txn *tx, const struct row *space)
{
	struct arena *a = tx->arena;
	const struct row *model = model_get(tx, row_int(space, "model_id"));
	const char *name = row_text(space, "name");
	struct space_users users = {
		.bound = space_applications(tx, space),
		.model_constrained = constraints_renamed(a, model, name, NULL),
		.is_default = is_default(tx, space),
	};

	SQL_EACH (application, tx,
		  "SELECT name, constraints, exposed FROM application"
		  " WHERE model_id = ? AND life = 'alive' ORDER BY name",
		  row_id(model)) {
		if (constraints_renamed(a, application, name, NULL))
			strings_add(a, &users.constrained, row_text(application, "name"));
		if (exposure_renamed(a, application, name, NULL))
			strings_add(a, &users.exposed, row_text(application, "name"));
	}
	return users;
}

bool space_users_any(struct space_users users)
{
	return users.bound.count || users.constrained.count || users.exposed.count ||
	       users.model_constrained || users.is_default;
}

void space_users_rename(struct txn *tx, const struct row *space, const char *name)
{
	struct arena *a = tx->arena;
	const struct row *model = model_get(tx, row_int(space, "model_id"));
	const char *old = row_text(space, "name");

	sql_exec(tx, "UPDATE model SET constraints = coalesce(?, constraints) WHERE id = ?",
		 constraints_renamed(a, model, old, name), row_id(model));
	SQL_EACH (application, tx,
		  "SELECT id, constraints, exposed FROM application WHERE model_id = ?",
		  row_id(model))
		sql_exec(tx,
			 "UPDATE application SET constraints = coalesce(?, constraints),"
			 "  exposed = coalesce(?, exposed) WHERE id = ?",
			 constraints_renamed(a, application, old, name),
			 exposure_renamed(a, application, old, name), row_id(application));
	SQL_EACH (
		machine, tx,
		"SELECT id, constraints FROM machine WHERE model_id = ? AND instr(constraints, ?)",
		row_id(model), old)
		sql_exec(tx,
			 "UPDATE machine SET constraints = coalesce(?, constraints) WHERE id = ?",
			 constraints_renamed(a, machine, old, name), row_id(machine));
	if (is_default(tx, space))
		sql_exec(tx, "UPDATE model SET config = json_set(config, ?, ?) WHERE id = ?",
			 "$.\"" DEFAULT_SPACE_KEY "\"", str_or(name, ""), row_id(model));
}
