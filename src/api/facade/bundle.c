/* The Bundle facade, and applying a whole bundle. */

#include "spec/bundle/bundle.h"

#include "api/facade/offer/consume.h"
#include "api/facade/resources.h"
#include "api/rpc/access.h"
#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "api/rpc/slices.h"
#include "model/app/application.h"
#include "model/app/charm.h"
#include "model/app/refresh.h"
#include "model/bundle/apply.h"
#include "model/bundle/export.h"
#include "model/core/additions.h"
#include "model/core/model_config.h"

/* clang-format off */
STATIC_DOCUMENT(apply_params,
	("bundle", OBJECT, bundle, REQUIRED),
	("charms", OBJECT, charms, REQUIRED),
	("consume", LIST, offers),
	("map-existing", BOOL, map_existing),
	("map-machines", OBJECT, machine_names),
	("trust", BOOL, trust),
	("force", BOOL, force),
	("prune", BOOL, prune));
/* clang-format on */

static const struct field export_options_fields[] = {
	{ "include-charm-defaults", AT(struct export_options, with_defaults) },
	{ "include-series", AT(struct export_options, with_series) },
	{ "for-diff", AT(struct export_options, for_diff) },
	{ 0 },
};

STATIC_DOCUMENT(changes_params, ("yaml", TEXT, yaml));

/* An exported bundle names local charms by URL, and may be deployed into another model. */
static const struct row *borrow_charm(struct call *c, const char *url, struct err *e)
{
	const struct row *found = NULL;

	SQL_EACH (
		charm, c->tx,
		"SELECT charm.* FROM model CROSS JOIN charm ON model_id = model.id WHERE url = ? AND life = 'alive'",
		url) {
		if (user_model_access(c->tx, c->user, row_int(charm, "model_id")) <
		    MODEL_ACCESS_READ)
			continue;
		if (found && !row_is(found, "sha256", row_text(charm, "sha256")))
			return err_null(
				e, ERR_NOT_VALID,
				"other models hold different charms as \"%s\"; give its path instead",
				url);
		found = charm;
	}
	return found ? charm_copy(c->tx, call_model_id(c), found, e) : NULL;
}

/* `named` is {charm-url}, or {sha256} with the rest of a pending charm in a dry run. */
static const struct row *choose_charm(struct call *c, const char *application, const json_t *named,
				      struct err *e)
{
	const char *url = json_get_text(named, "charm-url");
	const char *sha256 = json_get_or(named, "sha256", "");

	/* Only the first application that has a charm need describe it. */
	json_put(json_child_object(c->notes, "described"), sha256,
		 json_incref(json_object_get(named, "charm")));
	if (url && !charm_url_is_local(url))
		return hub_add_charm(c, url, e);
	if (url) {
		const struct row *charm = charm_take(c->tx, call_model_id(c), url, e);
		return charm ? charm : borrow_charm(c, url, e);
	}

	const struct row *deployed = application_lookup(c->tx, call_model_id(c), application);
	const struct row *charm = is_alive(deployed) ? charm_of(c->tx, deployed) : NULL;
	if (row_is(charm, "sha256", sha256))
		return charm;
	if (!c->dry_run || charm_content_is_held(c->tx, call_model_id(c), sha256))
		return charm_take_content(c->tx, call_model_id(c), sha256, e);

	struct charm_upload upload = {
		json_object_get(json_object_get(c->notes, "described"), sha256), sha256,
		json_get_int(named, "size"), .keeps_revision = true
	};
	if (!json_object_get(c->notes, sha256))
		json_push(json_child_array(c->result, "uploads"), json_from_text(application));
	json_put_bool(c->notes, sha256, true);
	url = charm_add(c->tx, call_model_id(c), &upload, e);
	return url ? charm_find(c->tx, call_model_id(c), url, e) : NULL;
}

/* NULL leaves it to the charm. */
static const char *base_asked_for(struct call *c, const char *application)
{
	const struct apply_params *p = c->params;
	const json_t *wanted =
		json_object_get(json_object_get(p->bundle, "applications"), application);
	const char *base = json_get_or(wanted, "base", json_get_text(p->bundle, "default-base"));

	return str_or(base, model_setting(c->tx, row_id(c->model), "default-base"));
}

/* A new item of a bundle_request's `software`, or NULL. `named` may also have charm-origin and
 * resources. */
static json_t *choose_software(struct call *c, const char *application, const json_t *named,
			       struct err *e)
{
	const struct row *charm = choose_charm(c, application, named, e);
	const struct row *deployed = application_lookup(c->tx, call_model_id(c), application);
	if (!charm)
		return NULL;

	struct edition draft = edition_draft(c->tx, is_alive(deployed) ? deployed : NULL, NULL);
	const char *base =
		is_alive(deployed) ? row_text(deployed, "base") : base_asked_for(c, application);
	bool is_new = draft.charm_id != row_id(charm);
	edition_use_charm(c->tx, &draft, charm);
	if (!call_follow_origin(c, &draft, json_object_get(named, "charm-origin"), e) ||
	    !call_supply_resources(c, &draft, base, json_object_get(named, "resources"), is_new, e))
		return NULL;
	return json_pack("{s:I, s:s*, s:O}", "charm", (json_int_t)draft.charm_id, "channel",
			 draft.channel, "resources", draft.resources);
}

/* Spares the work of finding out, one at a time, that far too many units are new. */
static bool check_unit_count(struct call *c, const json_t *bundle, struct err *e)
{
	int64_t places = 0;

	JSON_EACH_KEY (name, wanted, json_object_get(bundle, "applications"))
		places += (int64_t)json_array_size(json_object_get(wanted, "units"));
	if (places <= ADDITIONS_MAX)
		return true;

	int64_t alive =
		sql_int(c->tx, "SELECT count(*) FROM unit WHERE model_id = ? AND life = 'alive'",
			call_model_id(c));
	struct txn at_least = { .additions = (size_t)max_i64(places - alive, 0) };
	return additions_check(&at_least, e);
}

static bool apply(struct call *c, struct err *e)
{
	const struct apply_params *p = c->params;
	json_t *software = json_keep(c->arena, json_object());
	struct bundle_request request = {
		.bundle = p->bundle,
		.software = software,
		.user = c->user,
		.map_existing = p->map_existing,
		.machine_names = p->machine_names,
		.trust = p->trust,
		.force = p->force,
		.prune = p->prune,
		.warnings = json_child_array(c->result, "warnings"),
	};

	if (!check_unit_count(c, p->bundle, e))
		return false;
	JSON_EACH_KEY (name, named, p->charms) {
		if (!json_put(software, name, choose_software(c, name, named, e)))
			return err_wrap(e, "application \"%s\"", name);
	}
	JSON_EACH (offer, p->offers.items)
		if (!call_consume(c, offer, e))
			return e->code != ERR_WAIT &&
			       err_wrap(e, "saas \"%s\"",
					json_get_or(offer, "application-alias", ""));
	return bundle_apply(c->tx, c->model, &request, e);
}

/* Reading and writing YAML is too slow for the loop. These give their call's frozen values. */

static json_t *write_export(struct arena *a, const json_t *exported, UNUSED struct err *e)
{
	struct arena scratch = { 0 };
	SCOPED(json_release) json_t *text = json_from_text(bundle_export_text(&scratch, exported));

	arena_free(&scratch);
	return json_keep(a, json_pack("{s:o}", "result", json_freeze(text)));
}

static json_t *list_changes(struct arena *a, const json_t *yaml, struct err *e)
{
	SCOPED(arena_free) struct arena scratch = { 0 };
	struct bundle bundle;

	if (!bundle_parse(&scratch, json_string_value(yaml) ?: "", &bundle, e))
		return json_keep(a, json_pack("{s:[o]}", "errors", json_from_text(e->msg)));
	return json_keep(a, json_pack("{s:o}", "changes",
				      json_freeze(bundle_changes(&scratch, bundle.value))));
}

/* They are most of a large export, and never change, so they are read over many turns. */
static const json_t *read_configs(struct call *c, struct err *e)
{
	struct slices *slices = slices_resume(c);

	slices->plan = slices->plan ?: json_keep(&c->progress->arena, json_object());
	SQL_EACH (edition, c->tx,
		  "SELECT edition_id AS id FROM application WHERE model_id = ? AND remote IS NULL",
		  call_model_id(c)) {
		const char *key = arena_printf(c->arena, "%lld", (long long)row_id(edition));

		if (json_object_get(slices->plan, key))
			continue;
		if (!slices_go_on(c, slices, e))
			return NULL;
		json_object_set(
			slices->plan, key,
			row_json(c->arena, edition_get_config(c->tx, row_id(edition)), "config"));
		slices->done++;
	}
	return slices->plan;
}

static bool export_bundle(struct call *c, struct err *e)
{
	struct export_options options = *(const struct export_options *)c->params;

	if (call_has_computed(c))
		return call_give_computed(c, e);

	options.reader = c->user;
	options.configs = read_configs(c, e);

	const json_t *exported =
		options.configs ? bundle_export(c->tx, c->model, options, e) : NULL;
	return exported && call_compute(c, write_export, exported, e);
}

static bool get_changes(struct call *c, struct err *e)
{
	if (call_has_computed(c))
		return call_give_computed(c, e);
	return call_compute(c, list_changes, fields_lookup(c->sent, "yaml") ?: json_null(), e);
}

const struct method bundle_methods[] = {
	{ "Geas", "ApplyBundle", ACCESS_WRITE, apply, PARAMS_OF(apply_params) },
	{ "Bundle", "ExportBundle", ACCESS_READ, export_bundle, PARAMS_OF(export_options) },
	{ "Bundle", "GetChangesMapArgs", ACCESS_USER, get_changes, PARAMS_OF(changes_params) },
	{ 0 },
};
