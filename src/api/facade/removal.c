/* The methods that remove things, of whichever facade. They share their options and their plan. */

#include "model/core/removal.h"
#include "model/machine/machine.h"

#include "api/facade/high_availability.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/reply_forms.h"
#include "api/view/storage.h"
#include "model/offer/saas.h"
#include "model/storage/storage.h"
#include "spec/names.h"

struct removal_params {
	const char *tag;
	struct strings endpoints;
	int64_t relation_id;
	json_t *ids;
	bool force, keep_machine, keep_instance, destroy_models;
	bool destroy_storage, release_storage, even_attached;
	struct duration max_wait;
};

#define FIELD(key, member, ...)                                     \
	{                                                           \
		key, AT(struct removal_params, member), __VA_ARGS__ \
	}
#define FORCE_FIELDS FIELD("force", force), FIELD("max-wait", max_wait)
#define STORAGE_FIELDS \
	FIELD("destroy-storage", destroy_storage), FIELD("release-storage", release_storage)

static const struct field unit_fields[] = {
	FIELD("unit-tag", tag, .required = true),
	FIELD("keep-machine", keep_machine),
	FORCE_FIELDS,
	STORAGE_FIELDS,
	{ 0 },
};

static const struct field application_fields[] = {
	FIELD("application-tag", tag, .required = true),
	FIELD("keep-machine", keep_machine),
	FORCE_FIELDS,
	STORAGE_FIELDS,
	{ 0 },
};

static const struct field relation_fields[] = {
	FIELD("endpoints", endpoints),
	FIELD("relation-id", relation_id),
	FORCE_FIELDS,
	{ 0 },
};

static const struct field machine_fields[] = {
	FIELD("tag", tag, .required = true),
	FIELD("keep", keep_instance),
	FORCE_FIELDS,
	STORAGE_FIELDS,
	{ 0 },
};

static const struct field model_fields[] = {
	FIELD("model-tag", tag, .required = true),
	FORCE_FIELDS,
	STORAGE_FIELDS,
	{ 0 },
};

static const struct field controller_fields[] = {
	FIELD("destroy-models", destroy_models),
	FORCE_FIELDS,
	STORAGE_FIELDS,
	{ 0 },
};

static const struct field detach_fields[] = {
	FIELD("ids", ids),
	FORCE_FIELDS,
	{ 0 },
};

static const struct field storage_fields[] = {
	FIELD("tag", tag, .required = true),
	FIELD("destroy-attachments", even_attached),
	FIELD("destroy-storage", destroy_storage),
	FORCE_FIELDS,
	{ 0 },
};

static enum storage_fate storage_fate(const struct removal_params *p)
{
	if (p->release_storage)
		return STORAGE_RELEASED;
	return p->destroy_storage ? STORAGE_DESTROYED : STORAGE_DETACHED;
}

/* The plan goes in `holder`, unless that is NULL. */
static struct removal_request request_of(const struct call *c, json_t *holder)
{
	const struct removal_params *p = c->params;

	return (struct removal_request){
		.force = p->force,
		.grace = p->max_wait.given ? max_i64(p->max_wait.ms, 0) : FORCE_GRACE,
		.keep_machine = p->keep_machine,
		.keep_instance = p->keep_instance,
		.storage = storage_fate(p),
		.spared = json_child_object(c->notes, "spared"),
		.plan = json_put(holder, "plan", json_pack("{s:[], s:[]}", "removes", "keeps")),
	};
}

/* Juju's own account of the plan. */
static void list_destroyed_units(struct arena *a, json_t *info)
{
	JSON_EACH (item, json_object_get(json_object_get(info, "plan"), "removes")) {
		if (!str_eq(json_get_text(item, "kind"), KIND_UNIT))
			continue;
		json_push(json_child_array(info, "destroyed-units"),
			  json_pack("{s:s}", "tag",
				    tag_format(a, TAG_UNIT, json_get_text(item, "name"))));
	}
}

static void list_storage(struct arena *a, json_t *info)
{
	static const char *const lists[][2] = { { "removes", "destroyed-storage" },
						{ "keeps", "detached-storage" } };
	json_t *listed = json_keep(a, json_object());

	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		JSON_EACH (item, json_object_get(json_object_get(info, "plan"), lists[i][0])) {
			const char *tag =
				storage_tag(a, KIND_STORAGE, json_get_or(item, "name", ""));

			if (!str_eq(json_get_text(item, "kind"), KIND_STORAGE) ||
			    json_get_bool(listed, tag))
				continue;
			json_put_bool(listed, tag, true);
			json_push(json_child_array(info, lists[i][1]),
				  json_pack("{s:s}", "tag", tag));
		}
	}
}

/* For a model, Juju's clients ask for a release by saying no to destruction. */
static struct removal_request request_for_models(const struct call *c)
{
	struct removal_request request = request_of(c, c->result);

	if (json_is_false(fields_lookup(c->sent, "destroy-storage")))
		request.storage = STORAGE_RELEASED;
	return request;
}

static bool destroy_unit(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_of(c, json_child_object(c->result, "info"));
	const char *name;

	if (!tag_parse(c->arena, p->tag, TAG_UNIT, &name, e) ||
	    !remove_unit(c->tx, call_model_id(c), name, &request, e))
		return false;
	list_storage(c->arena, json_object_get(c->result, "info"));
	return true;
}

static bool destroy_application(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	json_t *info = json_child_object(c->result, "info");
	struct removal_request request = request_of(c, info);
	const char *name;

	if (!tag_parse(c->arena, p->tag, TAG_APPLICATION, &name, e) ||
	    !remove_application(c->tx, call_model_id(c), name, &request, e))
		return false;
	list_destroyed_units(c->arena, info);
	list_storage(c->arena, info);
	return true;
}

static bool destroy_saas(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_of(c, c->result);
	const char *name;

	return tag_parse(c->arena, p->tag, TAG_APPLICATION, &name, e) &&
	       saas_remove(c->tx, call_model_id(c), name, &request, e);
}

static bool destroy_relation(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_of(c, c->result);
	struct endpoint_name names[2];

	if (p->endpoints.count == 0 && fields_lookup(c->sent, "relation-id"))
		return remove_relation_by_number(c->tx, call_model_id(c), p->relation_id, &request,
						 e);
	return endpoint_names_parse(c->arena, p->endpoints, names, e) &&
	       remove_relation(c->tx, call_model_id(c), names, &request, e);
}

static bool destroy_machine(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	json_t *info = json_child_object(c->result, "info");
	struct removal_request request = request_of(c, info);
	const char *name;

	if (!tag_parse(c->arena, p->tag, TAG_MACHINE, &name, e))
		return false;
	if (!remove_machine(c->tx, call_model_id(c), name, &request, e))
		return row_int(machine_lookup(c->tx, call_model_id(c), name), "is_controller") &&
		       members_await_return(c, e);
	json_put_text(info, "machine-id", name);
	list_destroyed_units(c->arena, info);
	list_storage(c->arena, info);
	return true;
}

static bool destroy_model(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_for_models(c);
	const struct row *model = access_find_model(c, p->tag, MODEL_ACCESS_ADMIN, e);

	return model && remove_model(c->tx, model, &request, e);
}

static bool destroy_controller(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_for_models(c);

	return remove_controller(c->tx, p->destroy_models, &request, e);
}

STATIC_DOCUMENT(attachment, ("storage-tag", TEXT, tag, REQUIRED), ("unit-tag", TEXT, unit));

static bool detach_one(struct call *c, const json_t *id, struct err *e)
{
	struct removal_request request = request_of(c, NULL);
	struct attachment p = { 0 };
	const char *unit = NULL;

	if (!fields_decode(c->arena, id, attachment_fields, &p, e) ||
	    (!str_empty(p.unit) && !tag_parse(c->arena, p.unit, TAG_UNIT, &unit, e)))
		return false;

	const char *name = call_storage_name(c, p.tag, e);
	return name && storage_detach(c->tx, call_model_id(c), name, unit, &request, e);
}

/* Juju nests this method's items one level deeper than any other's. */
static bool detach_storage(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	JSON_EACH (id, fields_lookup(p->ids, "ids"))
		json_push(results,
			  detach_one(c, id, e) ? json_object() : reply_failed_item(c, id, e));
	return true;
}

static bool remove_storage(struct call *c, struct err *e)
{
	const struct removal_params *p = c->params;
	struct removal_request request = request_of(c, c->result);
	const char *name = call_storage_name(c, p->tag, e);

	request.storage = p->destroy_storage ? STORAGE_DESTROYED : STORAGE_RELEASED;
	if (!name)
		return false;
	return storage_remove(c->tx, call_model_id(c), name, p->even_attached || p->force, &request,
			      e) ||
	       err_wrap(e, "cannot %s storage \"%s\"", p->destroy_storage ? "destroy" : "release",
			name);
}

const struct method removal_methods[] = {
	{ "Application", "DestroyUnit", ACCESS_WRITE, destroy_unit,
	  PARAMS(struct removal_params, unit_fields), .items = "units" },
	{ "Application", "DestroyApplication", ACCESS_WRITE, destroy_application,
	  PARAMS(struct removal_params, application_fields), .items = "applications" },
	{ "Application", "DestroyConsumedApplications", ACCESS_WRITE, destroy_saas,
	  PARAMS(struct removal_params, application_fields), .items = "applications" },
	{ "Application", "DestroyRelation", ACCESS_WRITE, destroy_relation,
	  PARAMS(struct removal_params, relation_fields) },
	{ "MachineManager", "DestroyMachineWithParams", ACCESS_WRITE, destroy_machine,
	  PARAMS(struct removal_params, machine_fields), .items = "machine-tags" },
	{ "Storage", "DetachStorage", ACCESS_WRITE, detach_storage,
	  PARAMS(struct removal_params, detach_fields) },
	{ "Storage", "Remove", ACCESS_WRITE, remove_storage,
	  PARAMS(struct removal_params, storage_fields), .items = "storage" },
	{ "ModelManager", "DestroyModels", ACCESS_USER, destroy_model,
	  PARAMS(struct removal_params, model_fields), .items = "models" },
	{ "Controller", "DestroyController", ACCESS_SUPERUSER, destroy_controller,
	  PARAMS(struct removal_params, controller_fields) },
	{ 0 },
};
