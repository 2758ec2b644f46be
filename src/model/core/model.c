#include "model/core/model.h"

#include "cloud/type.h"
#include "model/access/user.h"
#include "model/cloud/cloud.h"
#include "model/cloud/cloud_resource.h"
#include "model/controller/agent_binary.h"
#include "model/core/model_config.h"
#include "model/core/wait.h"
#include "model/network/space.h"
#include "spec/constraints.h"
#include "spec/names.h"
#include "spec/os_base.h"

#define SHORT_ID_LENGTH 6

#define SELECT_MODELS                                                                       \
	"SELECT model.*, user.name AS owner, cloud.name AS cloud, cloud.type AS cloud_type" \
	" FROM model JOIN user ON user.id = owner_id JOIN cloud ON cloud.id = cloud_id"

const struct row *controller_get(struct txn *tx)
{
	return sql_row(tx, "SELECT controller.*, cloud.name AS cloud"
			   " FROM controller JOIN cloud ON cloud.id = cloud_id"
			   " WHERE controller.id = 1");
}

int64_t controller_model_id(struct txn *tx)
{
	return sql_int(tx, "SELECT id FROM model WHERE is_controller = 1");
}

const struct row *model_get(struct txn *tx, int64_t id)
{
	return sql_row(tx, SELECT_MODELS " WHERE model.id = ?", id);
}

const struct row *model_find(struct txn *tx, const char *uuid, struct err *e)
{
	const struct row *model = sql_row(tx, SELECT_MODELS " WHERE uuid = ?", uuid);
	return model ?: err_null(e, ERR_MODEL_NOT_FOUND, "model \"%s\" not found", uuid);
}

struct rows model_list(struct txn *tx)
{
	return sql_rows(tx, SELECT_MODELS " ORDER BY model.name, user.name");
}

const struct cloud_type *model_cloud_type(const struct row *model)
{
	return cloud_type_get(row_text(model, "cloud_type"));
}

const char *model_short_id(const struct row *model)
{
	return strchr(row_text(model, "uuid"), '\0') - SHORT_ID_LENGTH;
}

bool model_is_local(const struct row *model)
{
	return model_cloud_type(model)->is_local;
}

bool model_shares_host(const struct row *model)
{
	return model_cloud_type(model)->shares_host;
}

bool model_runs_any_base(struct txn *tx, const struct row *model)
{
	const char *key = model_cloud_type(model)->image_setting;

	return model_shares_host(model) ||
	       (key && !str_empty(model_setting(tx, row_id(model), key)));
}

bool model_check_alive(const struct row *model, struct err *e)
{
	return is_alive(model) || err_set(e, ERR_MODEL_NOT_FOUND, "model \"%s\" is being destroyed",
					  row_text(model, "name"));
}

static bool check_name(struct txn *tx, const struct model_request *request, struct err *e)
{
	const char *name = request->name;
	if (str_empty(name))
		return err_set(e, ERR_NOT_VALID, "failed to create config: Name must be specified");
	if (!model_name_valid(name))
		return err_set(
			e, ERR_REFUSED,
			"failed to create config: creating config from values failed: \"%s\" is not a"
			" valid name: model names may only contain lowercase letters, digits and hyphens",
			name);

	const struct row *namesake =
		sql_row(tx, "SELECT life FROM model WHERE owner_id = ? AND name = ?",
			row_id(request->owner), name);
	if (is_alive(namesake))
		return err_set(e, ERR_ALREADY_EXISTS,
			       "failed to create new model: model \"%s\" for %s already exists",
			       name, row_text(request->owner, "name"));
	if (namesake)
		return err_set(e, ERR_WAIT, "waiting for the earlier model \"%s\" to be destroyed",
			       name);
	return true;
}

/* Where a model's machines will come from. */
struct place {
	const struct row *cloud;
	const char *region;
	int64_t credential_id;
};

static bool choose_place(struct txn *tx, const struct model_request *request, struct place *place,
			 struct err *e)
{
	const char *name = str_or(request->cloud, row_text(controller_get(tx), "cloud"));
	const struct row *own = model_get(tx, controller_model_id(tx));
	const char *region = str_or(request->region,
				    row_is(own, "cloud", name) ? row_text(own, "region") : NULL);

	place->cloud = cloud_find_or_offer(tx, name, e);
	if (!place->cloud)
		return err_set(e, e->code, "%s, expected one of [\"%s\"]", e->msg,
			       strings_join(tx->arena,
					    sql_strings(tx, "SELECT name FROM cloud ORDER BY name"),
					    "\" \""));
	if (!cloud_type_check(row_text(place->cloud, "type"), e))
		return false;
	if (!cloud_choose_region(tx->arena, name, row_json(tx->arena, place->cloud, "definition"),
				 region, &place->region, e))
		return err_wrap(e, "getting cloud region definition");
	return credential_choose(tx, place->cloud, request->owner, request->credential,
				 &place->credential_id, e);
}

const struct row *model_add(struct txn *tx, const struct model_request *request, json_t *warnings,
			    struct err *e)
{
	if (!is_alive(controller_get(tx)))
		return err_null(e, ERR_NOT_VALID, "the controller is being destroyed");
	struct place place;
	if (!choose_place(tx, request, &place, e) || !check_name(tx, request, e))
		return NULL;

	int64_t id = sql_insert(tx,
				"INSERT INTO model (uuid, name, owner_id, cloud_id, region,"
				"  credential_id, is_controller, agent_version, config, created)"
				" VALUES (?, ?, ?, ?, ?, ?, ?, ?, '{}', ?)",
				request->uuid ? request->uuid : random_uuid(tx->random, tx->arena),
				request->name, row_id(request->owner), row_id(place.cloud),
				place.region, sql_optional(place.credential_id),
				request->is_controller, controller_version(tx), tx->now);
	user_grant(tx, row_id(request->owner), id, MODEL_ACCESS_ADMIN);
	spaces_begin(tx, id);

	const struct row *model = model_get(tx, id);
	struct cloud_spec cloud = cloud_spec_of(tx, tx->arena, model);
	if (!txn_ok(tx, e) || !cloud_spec_check_credential(&cloud, e))
		return NULL;
	if (!model_config_begin(tx, model, request->config, warnings, e)) {
		err_wrap(e, "failed to create config: creating config from values failed");
		return NULL;
	}

	const json_t *config = row_json(tx->arena, model_get(tx, id), "config");
	sql_exec(tx, "UPDATE model SET project = ? WHERE id = ?", cloud_project(cloud.type, config),
		 id);
	model = model_get(tx, id);
	if (!request->is_controller && model_cloud_type(model)->has_model_profiles)
		cloud_resource_add(tx, CLOUD_PROFILE, model, id,
				   arena_printf(tx->arena, "juju-%s-%s", row_text(model, "name"),
						model_short_id(model)),
				   random_secret(tx->random, tx->arena));
	return model_get(tx, id);
}

bool model_check_architecture(struct txn *tx, const struct row *model, const json_t *constraints,
			      struct err *e)
{
	const char *wanted = constraints_architecture(constraints);
	bool stored = sql_int(tx, "SELECT 1 FROM agent_binary WHERE architecture = ?", wanted);

	return cloud_check_architecture(model_cloud_type(model), wanted, stored, e);
}

bool model_set_constraints(struct txn *tx, const struct row *model, const json_t *constraints,
			   struct err *e)
{
	json_t *checked = constraints_check(tx->arena, constraints, e);
	if (!checked || !model_check_architecture(tx, model, checked, e))
		return false;
	sql_exec(tx, "UPDATE model SET constraints = ? WHERE id = ?", checked, row_id(model));
	return true;
}

const char *model_default_base(struct txn *tx, const struct row *model)
{
	const char *configured = model_setting(tx, row_id(model), "default-base");
	const char *own = row_text(controller_get(tx), "base");

	/* A local controller's host may be of a kind for which nobody publishes images. */
	if (model_is_local(model) && !model_shares_host(model) && !base_to_series(own))
		own = DEFAULT_LTS;
	return str_or(configured, own);
}

void model_delete(struct txn *tx, const struct row *model)
{
	int64_t id = row_id(model);

	/* Tombstones stay in view until they are seen gone. */
	sql_exec(tx,
		 "UPDATE instance SET model_id = ? WHERE id IN"
		 " (SELECT owner_id FROM cloud_resource WHERE model_id = ? AND kind = 'instance')",
		 controller_model_id(tx), id);
	sql_exec(tx, "UPDATE cloud_resource SET model_id = ? WHERE model_id = ?",
		 controller_model_id(tx), id);
	wait_clear(tx, (struct entity){ KIND_MODEL, id });
	sql_exec(tx, "DELETE FROM model WHERE id = ?", id);
}
