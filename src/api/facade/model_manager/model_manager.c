/* The ModelManager facade, and the Controller's list of models. */

#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/logins.h"
#include "api/rpc/reply_forms.h"
#include "api/view/entities.h"
#include "model/access/cloud_access.h"
#include "model/cloud/cloud.h"
#include "model/controller/cluster.h"
#include "model/core/model.h"
#include "model/machine/machine.h"
#include "spec/constraints.h"
#include "spec/names.h"

#define MODEL_TYPE "iaas"

static void describe_identity(struct arena *a, const struct row *model, json_t *into)
{
	json_put_text(into, "name", row_text(model, "name"));
	json_put_text(into, "uuid", row_text(model, "uuid"));
	json_put_text(into, "type", MODEL_TYPE);
	json_put_text(into, "owner-tag", tag_format(a, TAG_USER, row_text(model, "owner")));
}

/* What a summary and the full information share. */
static void describe_model(struct call *c, const struct row *model, json_t *into)
{
	struct arena *a = c->arena;
	int64_t credential_id = row_int(model, "credential_id");

	describe_identity(a, model, into);
	json_put_text(into, "controller-uuid", row_text(controller_get(c->tx), "uuid"));
	json_put_bool(into, "is-controller", row_int(model, "is_controller"));
	json_put_text(into, "provider-type", row_text(model, "cloud_type"));
	json_put_text(into, "cloud-tag", tag_format(a, TAG_CLOUD, row_text(model, "cloud")));
	json_put_nonempty(into, "cloud-region", row_text(model, "region"));
	if (credential_id) {
		struct credential_id id = credential_id_of(credential_get(c->tx, credential_id));
		json_put_text(into, "cloud-credential-tag", credential_tag_format(a, id));
	}
	json_put_text(into, "life", row_text(model, "life"));
	json_put_text(into, "agent-version", row_text(model, "agent_version"));
	json_put(into, "sla", json_pack("{s:s, s:s}", "level", "unsupported", "owner", ""));
	json_object_del(json_put(into, "status", view_model_status(c->tx, model)), "data");
}

static json_t *hardware_of(struct arena *a, const struct row *machine)
{
	struct err unreadable;
	return constraints_parse(a, str_or(row_text(machine, "hardware"), ""), &unreadable);
}

/* A single controller is a cluster of one. */
static void describe_vote(struct call *c, const struct row *machine, json_t *into)
{
	const struct row *node = node_of_machine(c->tx, row_id(machine));

	if (!node || row_int(node, "voting"))
		json_put_bool(into, "has-vote", true);
	if (!node || row_int(node, "wanted"))
		json_put_bool(into, "wants-vote", true);
	if (row_int(node, "active"))
		json_put_bool(into, "ha-primary", true);
}

static void describe_machines(struct call *c, const struct row *model, json_t *list)
{
	SQL_EACH (machine, c->tx, "SELECT * FROM machine WHERE model_id = ? ORDER BY id",
		  row_id(model)) {
		json_t *entry = json_push(list, json_object());
		json_t *status = json_keep(c->arena, view_machine_agent(c, machine));

		json_put_text(entry, "id", row_text(machine, "name"));
		json_put_nonempty(entry, "instance-id", row_text(machine, "instance_id"));
		json_put_text(entry, "status", json_get_text(status, "status"));
		json_put_nonempty(entry, "message", json_get_text(status, "info"));
		json_object_set(entry, "hardware", hardware_of(c->arena, machine));
		if (row_int(machine, "is_controller"))
			describe_vote(c, machine, entry);
	}
}

/* Only an admin of the model sees its other users. */
static void describe_users(struct call *c, const struct row *model, json_t *list)
{
	bool admin = user_model_access(c->tx, c->user, row_id(model)) == MODEL_ACCESS_ADMIN;

	SQL_EACH (grant, c->tx,
		  "SELECT user_id, name, display_name, model_access.access FROM model_access"
		  " JOIN user ON user.id = user_id WHERE model_id = ? AND (? OR user_id = ?)",
		  row_id(model), admin, row_id(c->user)) {
		json_t *entry = json_push(list, json_object());

		json_put_text(entry, "model-tag",
			      tag_format(c->arena, TAG_MODEL, row_text(model, "uuid")));
		json_put_text(entry, "user", row_text(grant, "name"));
		json_put_text(entry, "display-name", row_text(grant, "display_name"));
		json_put_text(entry, "access", row_text(grant, "access"));
		json_put(entry, "last-connection",
			 logins_last_connection(c, row_int(grant, "user_id"), row_id(model)));
	}
}

static void describe_backends(struct call *c, const struct row *model, json_t *list)
{
	int64_t count =
		sql_int(c->tx, "SELECT count(*) FROM secret WHERE model_id = ?", row_id(model));

	if (count && user_model_access(c->tx, c->user, row_id(model)) >= MODEL_ACCESS_WRITE)
		json_push(list,
			  json_pack("{s:{s:s, s:s, s:{}}, s:s, s:I, s:s}", "result", "name",
				    "internal", "backend-type", "controller", "config", "id", "",
				    "num-secrets", (json_int_t)count, "status", "active"));
}

static void describe_fully(struct call *c, const struct row *model, json_t *into)
{
	struct credential_id none = { row_text(model, "cloud"), row_text(model, "owner"),
				      NO_CREDENTIAL };

	describe_model(c, model, into);
	if (!row_int(model, "credential_id"))
		json_put_text(into, "cloud-credential-tag", credential_tag_format(c->arena, none));
	describe_machines(c, model, json_child_array(into, "machines"));
	describe_users(c, model, json_child_array(into, "users"));
	describe_backends(c, model, json_child_array(into, "secret-backends"));
	reply_shape_empty(into, "machines", NO_RESULTS_NULL);
	reply_shape_empty(into, "secret-backends", NO_RESULTS_NULL);
	json_put(into, "supported-features",
		 json_pack("[{s:s, s:s, s:s}]", "name", "juju", "description",
			   "the version of Juju used by the model", "version",
			   row_text(model, "agent_version")));
	if (row_int(model, "credential_id"))
		json_put_bool(into, "cloud-credential-validity",
			      row_text(credential_get(c->tx, row_int(model, "credential_id")),
				       "content"));
	json_put_text(into, "default-base", model_default_base(c->tx, model));
}

/* clang-format off */
STATIC_DOCUMENT(create_params,
	("name", TEXT, name, REQUIRED),
	("owner-tag", TEXT, owner_tag),
	("cloud-tag", TEXT, cloud_tag),
	("region", TEXT, region),
	("config", OBJECT, config),
	("credential", TEXT, credential_tag));
/* clang-format on */

static bool read_credential(struct call *c, struct model_request *request, struct err *e)
{
	const struct create_params *p = c->params;
	struct credential_id id;

	if (str_empty(p->credential_tag))
		return true;
	if (!credential_tag_parse(c->arena, p->credential_tag, &id, e))
		return false;
	request->cloud = str_or(request->cloud, id.cloud);
	request->credential = id.name;
	return (str_eq(request->cloud, id.cloud) && row_is(request->owner, "name", id.owner)) ||
	       err_set(e, ERR_NOT_VALID,
		       "credential \"%s\" belongs to another cloud or user than the model",
		       id.name);
}

static bool may_add_model(struct call *c, const char *cloud_name, struct err *e)
{
	const struct row *cloud =
		cloud_lookup(c->tx, str_or(cloud_name, row_text(controller_get(c->tx), "cloud")));

	return user_cloud_access(c->tx, c->user, row_id(cloud)) >= CLOUD_ACCESS_ADD_MODEL ||
	       permission_denied(e);
}

static bool create_model(struct call *c, struct err *e)
{
	const struct create_params *p = c->params;
	json_t *warnings = json_keep(c->arena, json_array());
	struct model_request request = {
		.name = p->name,
		.region = p->region,
		.config = p->config,
	};

	if (!str_empty(p->cloud_tag) &&
	    !tag_parse(c->arena, p->cloud_tag, TAG_CLOUD, &request.cloud, e))
		return false;

	request.owner = str_empty(p->owner_tag) ? c->user : access_find_user(c, p->owner_tag, e);
	/* One who may add no model there at all is told only that. */
	if (!request.owner && e->code == ERR_UNAUTHORIZED && may_add_model(c, request.cloud, e))
		return err_wrap(e, "\"add-model\" permission does not permit creation of models for"
				   " different owners");
	if (!request.owner || !read_credential(c, &request, e) ||
	    !may_add_model(c, request.cloud, e))
		return false;

	const struct row *model = model_add(c->tx, &request, warnings, e);
	if (!model)
		return false;
	describe_fully(c, model, c->result);
	call_warn(c, model, warnings);
	return true;
}

static bool model_info(struct call *c, struct err *e)
{
	const struct row *model = access_find_model(c, call_tag(c), MODEL_ACCESS_READ, e);

	if (!model)
		return access_deny_unknown(e);
	describe_fully(c, model, json_child_object(c->result, "result"));
	return true;
}

static void list_for(struct call *c, const struct row *user)
{
	json_t *list = json_child_array(c->result, "user-models");

	ROWS_EACH (model, model_list(c->tx)) {
		if (user_model_access(c->tx, user, row_id(model)) == MODEL_ACCESS_NONE)
			continue;

		json_t *entry = json_push(list, json_object());
		describe_identity(c->arena, model, json_child_object(entry, "model"));
		json_put(entry, "last-connection",
			 logins_last_connection(c, row_id(user), row_id(model)));
	}
	reply_shape_empty(c->result, "user-models", NO_RESULTS_NULL);
}

static bool list_models(struct call *c, struct err *e)
{
	const struct row *user = access_find_user(c, call_tag(c), e);

	if (user)
		list_for(c, user);
	return user != NULL;
}

static bool all_models(struct call *c, UNUSED struct err *e)
{
	list_for(c, c->user);
	return true;
}

static int64_t count_units(struct txn *tx, const struct row *model)
{
	return sql_int(tx, "SELECT count(*) FROM unit WHERE model_id = ?", row_id(model));
}

static void add_count(json_t *counts, const char *entity, int64_t count)
{
	if (count)
		json_push(counts,
			  json_pack("{s:s, s:I}", "entity", entity, "count", (json_int_t)count));
}

static void describe_counts(struct call *c, const struct row *model, json_t *counts)
{
	int64_t machines = 0;
	int64_t cores = 0;

	SQL_EACH (kind, c->tx,
		  "SELECT hardware, count(*) AS count FROM machine WHERE model_id = ?"
		  " GROUP BY hardware",
		  row_id(model)) {
		machines += row_int(kind, "count");
		cores +=
			row_int(kind, "count") * json_get_int(hardware_of(c->arena, kind), "cores");
	}
	add_count(counts, "machines", machines);
	add_count(counts, "cores", cores);
	add_count(counts, "units", count_units(c->tx, model));
}

STATIC_DOCUMENT(summary_params, ("user-tag", TEXT, tag, REQUIRED));

static bool list_summaries(struct call *c, struct err *e)
{
	const struct summary_params *p = c->params;
	const struct row *user = access_find_user(c, p->tag, e);
	json_t *results = json_child_array(c->result, "results");

	if (!user)
		return false;
	ROWS_EACH (model, model_list(c->tx)) {
		enum model_access access = user_model_access(c->tx, user, row_id(model));
		if (access == MODEL_ACCESS_NONE)
			continue;

		json_t *summary = json_child_object(json_push(results, json_object()), "result");
		describe_model(c, model, summary);
		describe_counts(c, model, json_child_array(summary, "counts"));
		json_put_text(json_object_get(summary, "sla"), "owner", row_text(model, "owner"));
		json_put_text(summary, "user-access", model_access_text(access));
		json_put(summary, "last-connection",
			 logins_last_connection(c, row_id(user), row_id(model)));
	}
	reply_shape_empty(c->result, "results", NO_RESULTS_NULL);
	return true;
}

/* Juju's command retries a refused destruction for ever, unless it finds the storage here. */
static void describe_storage(struct call *c, const struct row *model, json_t *into)
{
	SQL_EACH (storage, c->tx, "SELECT * FROM storage WHERE model_id = ? ORDER BY id",
		  row_id(model)) {
		const char *list = row_is(storage, "kind", "block") ? "volumes" : "filesystems";
		json_t *entry = json_push(json_child_array(into, list), json_object());

		json_put_text(
			entry, "id",
			arena_printf(c->arena, "%lld", (long long)row_int(storage, "number")));
		if (row_int(storage, "persistent"))
			json_put_bool(entry, "detachable", true);
	}
}

static bool model_status(struct call *c, struct err *e)
{
	const char *tag = call_tag(c);
	const struct row *model = access_find_model(c, tag, MODEL_ACCESS_READ, e);
	if (!model)
		return false;

	json_t *applications = json_child_array(c->result, "applications");
	SQL_EACH (application, c->tx,
		  "SELECT name FROM application WHERE model_id = ? AND remote IS NULL",
		  row_id(model))
		json_put_text(json_push(applications, json_object()), "name",
			      row_text(application, "name"));
	describe_machines(c, model, json_child_array(c->result, "machines"));
	describe_storage(c, model, c->result);

	json_put_text(c->result, "model-tag", tag);
	json_put_text(c->result, "life", row_text(model, "life"));
	json_put_text(c->result, "type", MODEL_TYPE);
	json_put_text(c->result, "owner-tag",
		      tag_format(c->arena, TAG_USER, row_text(model, "owner")));
	json_put_int(c->result, "application-count", (int64_t)json_array_size(applications));
	json_put_int(c->result, "unit-count", count_units(c->tx, model));
	json_put_int(c->result, "hosted-machine-count", machine_count_hosted(c->tx, row_id(model)));
	reply_shape_empty(c->result, "applications", NO_RESULTS_ABSENT);
	reply_shape_empty(c->result, "machines", NO_RESULTS_ABSENT);
	return true;
}

const struct method model_methods[] = {
	{ "ModelManager", "CreateModel", ACCESS_USER, create_model, PARAMS_OF(create_params) },
	{ "ModelManager", "ModelInfo", ACCESS_USER, model_info, ENTITIES },
	{ "ModelManager", "ModelStatus", ACCESS_USER, model_status, ENTITIES, .results = "models" },
	{ "ModelManager", "ListModels", ACCESS_USER, list_models, PARAMS_OF(entity_params) },
	{ "ModelManager", "ListModelSummaries", ACCESS_USER, list_summaries,
	  PARAMS_OF(summary_params) },
	{ "Controller", "AllModels", ACCESS_SUPERUSER, all_models },
	{ "Controller", "ModelStatus", ACCESS_USER, model_status, ENTITIES, .results = "models" },
	{ 0 },
};
