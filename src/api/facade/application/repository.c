/* The methods with which clients find, fetch and deploy a hub's charms. */

#include "api/facade/application/application.h"
#include "api/facade/resources.h"
#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "api/rpc/reply_forms.h"
#include "api/view/entities.h"
#include "model/app/application.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "model/app/resource.h"
#include "model/core/model.h"
#include "spec/os_base.h"

/* clang-format off */
STATIC_DOCUMENT(resolve_params,
	("reference", TEXT, reference, REQUIRED),
	("charm-origin", OBJECT, origin),
	("force", BOOL, force),
	("placement", LIST, placements));

STATIC_DOCUMENT(add_params,
	("url", TEXT, reference, REQUIRED),
	("charm-origin", OBJECT, origin),
	("describe", BOOL, describe));
/* clang-format on */

STATIC_DOCUMENT(list_params, ("entities", LIST, entities));

STATIC_DOCUMENT(download_params, ("charm-url", TEXT, reference, REQUIRED),
		("charm-origin", OBJECT, origin));

STATIC_DOCUMENT(application_params, ("application", TEXT, application, REQUIRED));

/* A unit that goes on an existing machine needs the release for that machine. */
static void follow_placements(struct call *c, const json_t *placements, json_t *origin)
{
	const char *base = placements_base(c->tx, c->model, placements);

	if (str_empty(json_get_text(origin, "architecture")))
		json_put_nonempty(origin, "architecture",
				  placements_architecture(c->tx, c->model, placements));
	if (base && str_empty(json_get_text(json_object_get(origin, "base"), "name")) &&
	    !(model_shares_host(c->model) && row_is(controller_get(c->tx), "base", base)))
		json_put(origin, "base", base_to_json(base));
}

/* A revision in the reference is ignored: to refresh, clients send the URL that they have. */
static json_t *resolve(struct call *c, const char *reference, const json_t *origin, bool force,
		       struct release_query *query, struct err *e)
{
	if (!hub_read_origin(c, reference, origin, force, query, e))
		return NULL;

	json_t *release = hub_release(c, *query, e);
	if (release)
		json_put(c->result, "charm-origin",
			 origin_of_release(c->arena, release, query->architecture));
	return release;
}

static const char *url_of_release(struct arena *a, const json_t *release, const char *architecture)
{
	bool is_bundle = str_eq(json_get_text(release, "type"), "bundle");

	return charm_url_format(
		a,
		(struct charm_url){ json_get_text(release, "name"), is_bundle ? NULL : architecture,
				    .revision = json_get_int(release, "revision") });
}

/* Where Juju speaks of what a charm runs on, a base has no risk. A new reference. */
static json_t *view_platform(const char *base)
{
	json_t *view = base_to_json(base);
	const char *channel = json_get_text(view, "channel");

	json_put(view, "channel", json_stringn(channel, strcspn(channel, "/")));
	return view;
}

static bool resolve_charm(struct call *c, struct err *e)
{
	const struct resolve_params *p = c->params;
	struct release_query query;

	/* An origin with an ID is one that the client has, and wants the successor of. */
	json_t *origin = json_keep(c->arena, json_copy(p->origin) ?: json_object());
	if (!str_empty(json_get_text(origin, "id")))
		json_object_del(origin, "revision");
	follow_placements(c, p->placements.items, origin);

	json_t *release = resolve(c, p->reference, origin, p->force, &query, e);
	if (!release)
		return false;

	json_t *bases = json_child_array(c->result, "supported-bases");
	json_t *all_series = json_child_array(c->result, "supported-series");
	json_put_text(c->result, "url", url_of_release(c->arena, release, query.architecture));
	JSON_EACH (base, json_object_get(release, "bases")) {
		const char *series = base_to_series(json_string_value(base));

		json_push(bases, view_platform(json_string_value(base)));
		if (series)
			json_push(all_series, json_string(series));
	}
	return true;
}

static bool get_download_info(struct call *c, struct err *e)
{
	const struct download_params *p = c->params;
	struct release_query query;
	json_t *release = resolve(c, p->reference, p->origin, false, &query, e);

	json_put_text(c->result, "url", json_get_text(json_object_get(release, "download"), "url"));
	return release != NULL;
}

static bool get_bundle(struct call *c, struct err *e)
{
	const struct resolve_params *p = c->params;
	struct release_query query;
	json_t *release = resolve(c, p->reference, p->origin, p->force, &query, e);
	const char *text = release ? hub_bundle(c, release, e) : NULL;

	json_put_text(c->result, "yaml", text);
	return text != NULL;
}

/* To change channel, Terraform sends the new URL with the origin of the charm that it has. */
static bool origin_describes(const json_t *origin, const struct row *charm)
{
	const json_t *revision = json_object_get(origin, "revision");
	const char *id = json_get_text(origin, "id");

	return (str_empty(id) || row_is(charm, "hub_id", id)) &&
	       (!json_is_integer(revision) ||
		json_integer_value(revision) == row_int(charm, "revision"));
}

static bool add_charm(struct call *c, struct err *e)
{
	const struct add_params *p = c->params;
	const struct row *charm = hub_add_charm(c, p->reference, e);
	if (!charm)
		return false;

	const char *promised = json_get_text(p->origin, "hash");
	if (!str_empty(promised) && origin_describes(p->origin, charm) &&
	    !row_is(charm, "sha256", promised))
		return hub_refuse_changed(charm, e);

	json_t *origin =
		json_put(c->result, "charm-origin", json_deep_copy(p->origin) ?: json_object());
	json_put_text(origin, "source", "charm-hub");
	json_put_text(origin, "id", row_text(charm, "hub_id"));
	json_put_text(origin, "hash", row_text(charm, "sha256"));
	json_put_int(origin, "revision", row_int(charm, "revision"));
	if (p->describe)
		json_object_set(c->result, "charm", row_json(c->arena, charm, "document"));
	return true;
}

static json_t *view_listed_resource(struct arena *a, const json_t *listed)
{
	const json_t *download = json_object_get(listed, "download");
	json_t *view = view_declared_resource(NULL, RESOURCE_FROM_HUB);

	json_put_text(view, "name", json_get_text(listed, "name"));
	json_put_text(view, "type", json_get_text(listed, "type"));
	json_put_text(view, "path", json_get_text(listed, "filename"));
	json_put_nonempty(view, "description", json_get_text(listed, "description"));
	json_put_int(view, "revision", json_get_int(listed, "revision"));
	json_put_int(view, "size", json_get_int(download, "size"));
	view_put_fingerprint(a, view, json_get_text(download, "hash-sha-384"));
	return view;
}

/* Each result is itself a list, so this is no bulk method. */
static bool list_charm_resources(struct call *c, struct err *e)
{
	const struct list_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	JSON_EACH (entity, p->entities.items) {
		json_t *views = json_push(results, json_array());
		struct release_query query;
		json_t *listed = NULL;

		if (hub_read_origin(c, json_get_or(entity, "charm-url", ""),
				    json_object_get(entity, "charm-origin"), true, &query, e))
			listed = hub_resources(c, query, e);
		if (!listed)
			return false;
		JSON_EACH_KEY (name, resource, listed)
			json_push(views, view_listed_resource(c->arena, resource));
	}
	return true;
}

/* The base is the one to refresh for, which is the charm's own if it runs on another. */
static json_t *origin_of_application(struct call *c, const struct row *application)
{
	struct arena *a = c->arena;
	const struct row *charm = charm_of(c->tx, application);
	const char *base = row_text(application, "base");
	struct charm_url url;
	struct err ignored;

	if (!row_text(charm, "hub_id") ||
	    !charm_url_parse(a, row_text(charm, "url"), &url, &ignored))
		return json_pack(
			"{s:s, s:s, s:s, s:I, s:s, s:o}", "source", "local", "type", "charm", "id",
			"", "revision", (json_int_t)row_int(charm, "revision"), "architecture",
			application_architecture(c->tx, application), "base", base_to_json(base));

	json_t *release = json_keep(a, json_pack("{s:s, s:I, s:s?, s:s, s:{s:s}}", "id",
						 row_text(charm, "hub_id"), "revision",
						 (json_int_t)url.revision, "channel",
						 row_text(application, "channel"), "base",
						 charm_native_base(a, charm, base), "download",
						 "hash-sha-256", row_text(charm, "sha256")));
	return origin_of_release(a, release, url.architecture);
}

/* What our own refresh and bundles need, and would otherwise ask for in further calls. */
static void describe_for_geas(struct call *c, const struct row *application)
{
	const struct row *charm = charm_of(c->tx, application);
	const json_t *meta = json_object_get(row_json(c->arena, charm, "document"), "meta");

	json_put_bool(c->result, "alive", is_alive(application));
	json_put_text(c->result, "name", json_get_text(meta, "name"));
	json_put_text(c->result, "version", row_text(charm, "version"));
	json_put_text(c->result, "sha256", row_text(charm, "sha256"));
	json_put(c->result, "endpoint-bindings", view_bindings(c->tx, application));
}

static bool get_charm_url_origin(struct call *c, struct err *e)
{
	const struct application_params *p = c->params;
	const struct row *application =
		application_find(c->tx, call_model_id(c), p->application, e);

	/* Our own command, at that version, has always taken it as the failure of the call. */
	if (!application && c->request->version <= 19)
		return false;
	if (!application) {
		c->result = json_keep(c->arena, reply_failed_item(c, NULL, e));
		return true;
	}
	json_put_text(c->result, "url", row_text(application, "charm_url"));
	describe_for_geas(c, application);

	json_t *origin = json_put(c->result, "charm-origin", origin_of_application(c, application));
	const char *base;
	if (!base_from_json(c->arena, json_object_get(origin, "base"), &base, e))
		return false;
	json_put(origin, "base", view_platform(base));
	return true;
}

/* DeployFromRepository's names, and Deploy's. */
static const struct {
	const char *from, *to;
} renamed[] = {
	{ "ApplicationName", "application" },
	{ "AttachStorage", "attach-storage" },
	{ "ConfigYAML", "config-yaml" },
	{ "Cons", "constraints" },
	{ "Devices", "devices" },
	{ "Placement", "placement" },
	{ "Storage", "storage" },
	{ "endpoint-bindings", "endpoint-bindings" },
	{ "force", "force" },
	{ "num-units", "num-units" },
};

static bool read_deploy_query(struct call *c, const json_t *item, struct release_query *query,
			      struct err *e)
{
	const char *reference = str_or(json_string_value(fields_lookup(item, "CharmName")), "");
	const json_t *revision = fields_lookup(item, "revision");
	json_t *origin = json_keep(
		c->arena, json_pack("{s:O*, s:O*, s:O*}", "base", fields_lookup(item, "base"),
				    "revision", revision, "architecture",
				    json_object_get(fields_lookup(item, "Cons"), "arch")));

	follow_placements(c, fields_lookup(item, "Placement"), origin);
	if (!hub_read_origin(c, reference, origin, json_is_true(fields_lookup(item, "force")),
			     query, e))
		return false;
	query->channel = str_or(json_string_value(fields_lookup(item, "channel")), NULL);
	return true;
}

/* A file is left for the client to upload, once the application exists. */
static bool sort_resources(struct call *c, const struct row *charm, const json_t *item,
			   json_t *choices, json_t *uploads, struct err *e)
{
	JSON_EACH_KEY (name, value, fields_lookup(item, "resources")) {
		const json_t *declared = charm_resource(c->arena, charm, name, e);
		const char *text = str_or(json_string_value(value), "");
		int64_t revision = json_integer_value(value);

		if (!declared)
			return false;
		if (json_is_integer(value) || str_to_int(text, &revision)) {
			json_put_int(choices, name, revision);
			continue;
		}

		struct new_resource empty = { name, RESOURCE_UPLOADED,
					      .author = row_text(c->user, "name") };
		json_put_text(
			choices, name,
			row_text(resource_add(c->tx, call_model_id(c), &empty), "pending_id"));
		json_push(uploads, json_pack("{s:s, s:s, s:O}", "Name", name, "Filename", text,
					     "Type", json_object_get(declared, "type")));
	}
	return true;
}

static json_t *deploy_item(struct call *c, const json_t *item, const struct row *charm,
			   json_t *origin)
{
	json_t *deploy =
		json_keep(c->arena, json_pack("{s:s, s:o}", "charm-url", row_text(charm, "url"),
					      "charm-origin", origin));
	json_t *meta = json_object_get(row_json(c->arena, charm, "document"), "meta");

	for (size_t i = 0; i < COUNT_OF(renamed); i++)
		json_object_set(deploy, renamed[i].to, fields_lookup(item, renamed[i].from));
	if (json_is_true(fields_lookup(item, "Trust")))
		json_put_text(json_child_object(deploy, "config"), "trust", "true");
	/* Clients send their default of one unit, not knowing that it is a subordinate. */
	if (json_get_bool(meta, "subordinate") && json_get_int(deploy, "num-units") == 1)
		json_object_del(deploy, "num-units");
	return deploy;
}

static bool deploy_one(struct call *c, const json_t *item, json_t *result, struct err *e)
{
	struct release_query query;
	json_t *release = read_deploy_query(c, item, &query, e) ? hub_release(c, query, e) : NULL;
	const struct row *charm =
		release ? hub_add_release(c, release, query.architecture, e) : NULL;
	if (!charm)
		return false;

	json_t *origin = origin_of_release(c->arena, release, query.architecture);
	json_object_del(origin, "base");
	json_object_set(origin, "base", fields_lookup(item, "base"));
	/* Unasked, the local cloud gives the host's base, and Go's clients read only Ubuntu's. */
	if (!query.base && model_shares_host(c->model) &&
	    !placements_base(c->tx, c->model, fields_lookup(item, "Placement")))
		json_put(origin, "base",
			 base_to_json(
				 str_or(charm_native_base(c->arena, charm, NULL), DEFAULT_LTS)));

	json_t *deploy = deploy_item(c, item, charm, origin);
	json_t *uploads = json_keep(c->arena, json_array());
	if (!sort_resources(c, charm, item, json_child_object(deploy, "resources"), uploads, e))
		return false;

	const json_t *deployed = json_object_get(call_deploy(c, deploy, e), "info");
	if (!deployed)
		return false;
	json_set_unless_empty(result, "PendingResourceUploads", uploads);
	json_put(result, "Info",
		 json_pack("{s:s, s:o, s:O, s:O, s:O}", "architecture", query.architecture, "base",
			   view_platform(json_get_text(deployed, "base")), "channel",
			   json_object_get(release, "channel"), "name",
			   json_object_get(deployed, "name"), "revision",
			   json_object_get(release, "revision")));
	return true;
}

#define NOTHING_DEPLOYED                                                                    \
	"{\"Errors\":null,\"PendingResourceUploads\":null,\"Info\":{\"architecture\":\"\"," \
	"\"base\":{\"name\":\"\",\"channel\":\"\"},\"channel\":\"\",\"name\":\"\",\"revision\":0}}"

/* Its results hold errors, and its items ask for dry runs, in ways of their own. */
static bool deploy_from_repository(struct call *c, struct err *e)
{
	json_t *results = json_child_array(c->result, "Results");

	JSON_EACH (item, fields_lookup(c->sent, "Args")) {
		json_t *result = json_push(results, json_loads(NOTHING_DEPLOYED, 0, NULL));
		struct savepoint savepoint = txn_savepoint(c->tx);
		bool ok = deploy_one(c, item, result, e);

		if (!ok || json_is_true(fields_lookup(item, "DryRun")))
			txn_undo(c->tx, savepoint);
		else if (!txn_keep(c->tx, savepoint, e))
			return false;
		if (!ok && e->code == ERR_WAIT)
			return false;
		if (!ok)
			json_put(result, "Errors", json_pack("[o]", reply_error(c, e)));
	}
	return true;
}

const struct method repository_methods[] = {
	{ "Charms", "ResolveCharms", ACCESS_READ, resolve_charm, PARAMS_OF(resolve_params),
	  .items = "resolve", .results = "Results" },
	{ "Charms", "AddCharm", ACCESS_WRITE, add_charm, PARAMS_OF(add_params) },
	{ "Charms", "GetDownloadInfos", ACCESS_READ, get_download_info, PARAMS_OF(download_params),
	  .items = "entities" },
	{ "Charms", "ListCharmResources", ACCESS_READ, list_charm_resources,
	  PARAMS_OF(list_params) },
	{ "Application", "GetCharmURLOrigin", ACCESS_READ, get_charm_url_origin,
	  PARAMS_OF(application_params) },
	{ "Application", "DeployFromRepository", ACCESS_WRITE, deploy_from_repository },
	{ "Geas", "GetBundle", ACCESS_WRITE, get_bundle, PARAMS_OF(resolve_params) },
	{ 0 },
};
