/* The Resources facade, and the model's side of the upload route. */

#include "api/facade/resources.h"

#include "api/facade/application/application.h"
#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "api/rpc/reply_forms.h"
#include "base/base64.h"
#include "base/suggest.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/core/model.h"
#include "spec/names.h"
#include "spec/os_base.h"

#define NEVER "0001-01-01T00:00:00Z"

static const struct row *find_upload(struct call *c, const char *name, const json_t *content,
				     struct err *e)
{
	struct new_resource resource = {
		name,
		RESOURCE_UPLOADED,
		.content = { json_get_or(content, "sha256", ""),
			     .size = json_get_int(content, "size") },
		.author = row_text(c->user, "name"),
	};
	const struct row *found =
		resource_find_upload(c->tx, call_model_id(c), name, resource.content.sha256);

	if (found)
		return found;
	if (c->dry_run) {
		json_put_bool(json_child_object(c->result, "missing-resources"),
			      resource.content.sha256, true);
		return resource_add(c->tx, call_model_id(c), &resource);
	}
	return err_null(e, ERR_NOT_FOUND, "resource \"%s\" has not been uploaded", name);
}

static const struct row *choose(struct call *c, const struct edition *draft, const char *base,
				const char *name, const json_t *choice, struct err *e)
{
	const struct row *charm = charm_get(c->tx, draft->charm_id);

	if (!charm_resource(c->arena, charm, name, e))
		return NULL;
	if (json_is_integer(choice))
		return hub_add_resource(c, charm, draft->channel, base, name,
					json_integer_value(choice), e);
	if (json_is_object(choice))
		return find_upload(c, name, choice, e);
	return resource_find_pending(c->tx, call_model_id(c), name, json_string_value(choice), e);
}

static bool supply_named(struct call *c, struct edition *draft, const char *base,
			 const json_t *choices, struct err *e)
{
	JSON_EACH_KEY (name, choice, choices) {
		const struct row *resource = choose(c, draft, base, name, choice, e);
		if (!resource)
			return false;
		edition_supply(c->tx, draft, resource);
	}
	return true;
}

bool call_supply_resources(struct call *c, struct edition *draft, const char *base,
			   const json_t *choices, bool update, struct err *e)
{
	const struct row *charm = charm_get(c->tx, draft->charm_id);
	json_t *latest = json_keep(c->arena, json_object());

	JSON_EACH_KEY (name, declared, draft->channel ? charm_resources(c->arena, charm) : NULL) {
		const struct row *current = edition_resource(c->tx, draft, name);

		if (!json_object_get(choices, name) &&
		    str_eq(json_get_text(declared, "type"), "file") &&
		    (!current || (update && row_is(current, "origin", RESOURCE_FROM_HUB))))
			json_put_int(latest, name, ANY_REVISION);
	}
	return supply_named(c, draft, base, choices, e) && supply_named(c, draft, base, latest, e);
}

void view_put_fingerprint(struct arena *a, json_t *view, const char *sha384)
{
	size_t length;
	const uint8_t *bytes = str_unhex(a, str_or(sha384, ""), &length);

	json_put_text(view, "fingerprint", base64_encode(a, bytes, length));
}

json_t *view_declared_resource(const json_t *declared, const char *origin)
{
	json_t *view = json_pack("{s:s, s:i, s:s, s:i}", "origin", origin, "revision", 0,
				 "fingerprint", "", "size", 0);

	json_object_update(view, (json_t *)declared);
	return view;
}

/* `resource` is NULL if none has been supplied. */
static json_t *view_resource(struct arena *a, const char *application, const json_t *declared,
			     const struct row *resource)
{
	json_t *view = view_declared_resource(
		declared, str_or(row_text(resource, "origin"), RESOURCE_UPLOADED));

	json_put_text(view, "id",
		      arena_printf(a, "%s/%s", application, json_get_or(declared, "name", "")));
	json_put_text(view, "pending-id", "");
	json_put_text(view, "application", application);
	json_put_int(view, "revision", row_int(resource, "revision"));
	json_put_int(view, "size", row_int(resource, "size"));
	view_put_fingerprint(a, view, row_text(resource, "sha384"));
	json_put_text(view, "username", row_text(resource, "author"));
	json_put_text(view, "timestamp",
		      resource ? time_format(a, row_int(resource, "created")) : NEVER);
	return view;
}

/* Of the edition that an application or a unit points at. A unit has only those with content. */
static json_t *view_resources(struct txn *tx, const char *application, const struct row *holder,
			      bool of_unit)
{
	struct edition edition = edition_draft(tx, holder, NULL);
	json_t *views = json_array();

	JSON_EACH_KEY (name, declared,
		       charm_resources(tx->arena, charm_get(tx, edition.charm_id))) {
		const struct row *resource = edition_resource(tx, &edition, name);

		if (resource || !of_unit)
			json_push(views, view_resource(tx->arena, application, declared, resource));
	}
	return views;
}

static bool check_application_tag(struct arena *a, const char *tag, struct err *e)
{
	const char *name;

	return tag_parse(a, tag, TAG_APPLICATION, &name, e) ||
	       err_set(e, ERR_BAD_REQUEST, "%s", e->msg);
}

static bool list_resources(struct call *c, struct err *e)
{
	if (!check_application_tag(c->arena, call_tag(c), e))
		return false;

	const struct row *application = call_find_application(c, call_tag(c), e);
	if (!application)
		return false;

	const char *name = row_text(application, "name");
	json_t *by_revision = json_keep(c->arena, json_object());
	json_t *units = json_child_array(c->result, "unit-resources");
	json_t *in_use =
		json_put(c->result, "resources", view_resources(c->tx, name, application, false));

	/* The hub is not polled, so the newest that we know of are the ones in use. */
	json_object_set(c->result, "charm-store-resources", in_use);
	SQL_EACH (unit, c->tx,
		  "SELECT name, edition_id FROM unit WHERE application_id = ? ORDER BY id",
		  row_id(application)) {
		const char *key =
			arena_printf(c->arena, "%lld", (long long)row_int(unit, "edition_id"));
		json_t *views = json_object_get(by_revision, key)
					?: json_put(by_revision, key,
						    view_resources(c->tx, name, unit, true));

		json_push(units, json_pack("{s:s, s:O?, s:n}", "tag",
					   tag_format(c->arena, TAG_UNIT, row_text(unit, "name")),
					   "resources", json_array_size(views) ? views : NULL,
					   "download-progress"));
	}
	reply_shape_empty(c->result, "resources", NO_RESULTS_NULL);
	reply_shape_empty(c->result, "unit-resources", NO_RESULTS_NULL);
	return true;
}

struct upload_params {
	const char *application, *name, *pending_id;
	struct file_digest content;
};

/* clang-format off */
STATIC_DOCUMENT(pending_params,
	("tag", TEXT, application),
	("url", TEXT, url),
	("charm-origin", OBJECT, origin),
	("resources", LIST, resources));
/* clang-format on */

STATIC_DOCUMENT(attach_params, ("application", TEXT, application, REQUIRED),
		("resource-ids", OBJECT, choices, REQUIRED));

static const struct field upload_params_fields[] = {
	{ "application", AT(struct upload_params, application), .required = true },
	{ "name", AT(struct upload_params, name), .required = true },
	{ "pending-id", AT(struct upload_params, pending_id) },
	{ "sha256", AT(struct upload_params, content.sha256) },
	{ "sha384", AT(struct upload_params, content.sha384) },
	{ "size", AT(struct upload_params, content.size) },
	{ 0 },
};

static const struct row *add_one_pending(struct call *c, const json_t *wanted, struct err *e)
{
	const struct pending_params *p = c->params;
	struct new_resource empty = { json_get_or(wanted, "name", ""), RESOURCE_UPLOADED,
				      .author = row_text(c->user, "name") };

	if (!str_eq(json_get_text(wanted, "origin"), RESOURCE_FROM_HUB) ||
	    charm_url_is_local(p->url))
		return resource_add(c->tx, call_model_id(c), &empty);

	const struct row *charm = call_find_charm(c, p->url, NULL, e);
	struct edition draft = { row_id(charm) };
	const char *base;
	if (!charm || !call_follow_origin(c, &draft, p->origin, e) ||
	    !base_from_json(c->arena, json_object_get(p->origin, "base"), &base, e))
		return NULL;
	return hub_add_resource(c, charm, draft.channel, base, empty.name,
				json_get_int(wanted, "revision"), e);
}

static bool add_pending(struct call *c, struct err *e)
{
	const struct pending_params *p = c->params;
	json_t *ids = json_child_array(c->result, "pending-ids");

	if (p->application && !check_application_tag(c->arena, p->application, e)) {
		json_put(c->result, "error", reply_error(c, e));
		reply_shape_empty(c->result, "pending-ids", NO_RESULTS_NULL);
		return true;
	}
	JSON_EACH (wanted, p->resources.items) {
		const struct row *resource = add_one_pending(c, wanted, e);
		if (!resource)
			return false;
		json_push(ids, json_from_text(row_text(resource, "pending_id")));
	}
	return model_check_alive(c->model, e);
}

/* What the application's charm says of a resource, or NULL. */
static json_t *declared_by(struct call *c, const struct row *application, const char *name,
			   struct err *e)
{
	json_t *all = charm_resources(c->arena, charm_of(c->tx, application));

	if (!json_object_get(all, name))
		err_set(e, ERR_NOT_FOUND, "resource#%s/%s not found%s",
			row_text(application, "name"), name,
			suggest_hint(c->arena, name, json_sorted_keys(c->arena, all)));
	return json_object_get(all, name);
}

static bool attach_to(struct call *c, const char *name, const json_t *choices, struct err *e)
{
	const struct row *application = call_application(c, name, e);
	if (!application)
		return false;

	JSON_EACH_KEY (resource, choice, choices)
		if (!declared_by(c, application, resource, e))
			return false;

	struct edition draft = edition_draft(c->tx, application, row_text(c->user, "name"));
	return supply_named(c, &draft, row_text(application, "base"), choices, e) &&
	       call_change_application(c, application, &draft, e);
}

static bool attach(struct call *c, struct err *e)
{
	const struct attach_params *p = c->params;
	return attach_to(c, p->application, p->choices, e);
}

static json_t *find_declared(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);

	return application ? declared_by(c, application, p->name, e) : NULL;
}

static bool begin_upload(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;

	if (p->pending_id)
		return resource_find_pending(c->tx, call_model_id(c), p->name, p->pending_id, e) !=
		       NULL;
	return find_declared(c, e) != NULL;
}

static bool fill_pending(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;
	const struct row *pending =
		resource_find_pending(c->tx, call_model_id(c), p->name, p->pending_id, e);
	if (!pending || !resource_fill(c->tx, pending, p->content, e))
		return false;

	/* No charm has been named yet, and Juju's client insists on a type and a path. */
	json_t *declared = json_keep(c->arena, json_pack("{s:s, s:s, s:s}", "name", p->name, "type",
							 "file", "path", p->name));
	json_t *view = view_resource(c->arena, p->application, declared,
				     resource_get(c->tx, row_id(pending)));
	json_put_text(json_put(c->result, "resource", view), "pending-id", p->pending_id);
	return true;
}

static bool end_upload(struct call *c, struct err *e)
{
	const struct upload_params *p = c->params;
	if (p->pending_id)
		return fill_pending(c, e);

	struct new_resource uploaded = { p->name, RESOURCE_UPLOADED, .content = p->content,
					 .author = row_text(c->user, "name") };
	const json_t *declared = find_declared(c, e);
	if (!declared)
		return false;

	const struct row *resource = resource_add(c->tx, call_model_id(c), &uploaded);
	json_t *choices = json_keep(c->arena, json_object());
	json_put_text(choices, p->name, row_text(resource, "pending_id"));
	json_put(c->result, "resource",
		 view_resource(c->arena, p->application, declared, resource));
	return attach_to(c, p->application, choices, e);
}

const struct method resource_methods[] = {
	{ "Resources", "ListResources", ACCESS_READ, list_resources, ENTITIES },
	{ "Resources", "AddPendingResources", ACCESS_WRITE, add_pending,
	  PARAMS_OF(pending_params) },
	{ "Geas", "AttachResources", ACCESS_WRITE, attach, PARAMS_OF(attach_params) },
	{ "Http", "BeginResource", ACCESS_WRITE, begin_upload, PARAMS_OF(upload_params) },
	{ "Http", "AddResource", ACCESS_WRITE, end_upload, PARAMS_OF(upload_params) },
	{ 0 },
};
