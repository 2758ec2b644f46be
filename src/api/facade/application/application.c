/* The Application facade: deploying, scaling, relating, exposing and resolving. */

#include "model/app/application.h"

#include "api/facade/application/application.h"
#include "api/facade/offer/consume.h"
#include "api/facade/resources.h"
#include "api/rpc/facades.h"
#include "api/rpc/hub.h"
#include "api/rpc/reply_forms.h"
#include "api/view/entities.h"
#include "model/app/application_base.h"
#include "model/app/unit.h"
#include "model/network/exposure.h"
#include "model/relation/relation.h"
#include "model/storage/storage.h"
#include "spec/os_base.h"

/* clang-format off */
STATIC_DOCUMENT(deploy_params,
	("application", TEXT, name),
	("charm-url", TEXT, charm_url),
	("pending-charm", OBJECT, pending_charm),
	("charm-origin", OBJECT, origin),
	("constraints", OBJECT, constraints),
	("config", OBJECT, config),
	("config-values", OBJECT, config_values),
	("config-yaml", TEXT, config_yaml),
	("num-units", INT, unit_count),
	("placement", LIST, placements),
	("endpoint-bindings", OBJECT, bindings),
	("resources", OBJECT, resources),
	("force", BOOL, force),
	("expose", BOOL, expose),
	("attach-storage", STRINGS, attached),
	("devices", OBJECT, devices, UNBUILT),
	("storage", OBJECT, storage));
/* clang-format on */

/* A tag that is not valid stays as it is, to be refused by name. */
static struct strings storage_names(struct arena *a, struct strings tags)
{
	struct strings names = { 0 };

	STRINGS_EACH (tag, tags)
		strings_add(a, &names, str_or(storage_untag(a, KIND_STORAGE, tag), tag));
	return names;
}

static void warn_of_mere_name(struct call *c, const char *base, json_t *warnings)
{
	const char *real = model_real_base(c->tx, c->model, base);

	if (!str_eq(real, base))
		json_push(warnings, json_sprintf("local machines run %s, though status will say %s",
						 real, base));
}

static bool deploy(struct call *c, struct err *e)
{
	const struct deploy_params *p = c->params;
	json_t *warnings = json_keep(c->arena, json_array());
	const struct row *charm = call_find_charm(c, p->charm_url, p->pending_charm, e);
	struct deployment deployment = {
		.name = p->name,
		.charm_url = row_text(charm, "url"),
		.constraints = p->constraints,
		.storage = p->storage,
		.bindings = p->bindings,
		.config = { p->config_yaml, p->config_values, p->config },
		.author = row_text(c->user, "name"),
		.force = p->force,
		.placements = p->placements.items,
	};

	if (!charm ||
	    !base_from_json(c->arena, fields_lookup(p->origin, "base"), &deployment.base, e))
		return false;
	if (deployment.base)
		warn_of_mere_name(c, deployment.base, warnings);
	else
		deployment.base =
			application_default_base(c->tx, c->model, charm, p->placements.items);

	struct edition software = { row_id(charm),
				    .resources = json_keep(c->arena, json_object()) };
	if (!call_follow_origin(c, &software, p->origin, e) ||
	    !call_supply_resources(c, &software, deployment.base, p->resources, false, e))
		return false;
	deployment.channel = software.channel;
	deployment.resources = software.resources;

	const struct row *application = application_add(c->tx, c->model, &deployment, warnings, e);
	if (!application || (p->expose && !exposure_merge(c->tx, application, NULL, e)))
		return false;

	struct new_units units = { p->unit_count, p->placements.items,
				   storage_names(c->arena, p->attached), .are_first = true };
	struct strings names = { 0 };
	/* A null is 0, as in Juju: python-libjuju sends one for a bundle. */
	if (!json_object_get(c->sent, "num-units") && !p->unit_count)
		units.count = row_int(application, "subordinate") ? 0 : 1;
	if (units.count && row_int(application, "subordinate"))
		return err_set(e, ERR_REFUSED,
			       "subordinate application must be deployed without units");
	if (!application_add_units(c->tx, c->model, application, units, &names, e))
		return false;

	json_t *info = json_child_object(c->result, "info");
	json_put_text(info, "name", row_text(application, "name"));
	json_put_text(info, "base", row_text(application, "base"));
	json_put(info, "units", json_from_strings(names));
	if (!row_is(charm, "url", p->charm_url))
		json_put_text(c->result, "charm-url", row_text(charm, "url"));
	json_set_unless_empty(c->result, "warnings", warnings);
	return true;
}

json_t *call_deploy(struct call *c, const json_t *item, struct err *e)
{
	struct deploy_params params = { 0 };
	struct call inner = *c;

	inner.params = &params;
	inner.sent = item;
	inner.result = json_keep(c->arena, json_object());

	bool ok = fields_decode(c->arena, item, deploy_params_fields, &params, e) &&
		  deploy(&inner, e);
	c->question = inner.question;
	return ok ? inner.result : NULL;
}

/* clang-format off */
STATIC_DOCUMENT(add_units_params,
	("application", TEXT, application, REQUIRED),
	("num-units", INT, count),
	("placement", LIST, placements),
	("attach-storage", STRINGS, attached));
/* clang-format on */

static bool add_units(struct call *c, struct err *e)
{
	const struct add_units_params *p = c->params;
	struct new_units units = { p->count, p->placements.items,
				   storage_names(c->arena, p->attached) };
	struct strings names = { 0 };

	if (p->count < 1)
		return err_set(e, ERR_NOT_VALID, "must add at least one unit");

	const struct row *application = call_application(c, p->application, e);
	if (!application || !application_add_units(c->tx, c->model, application, units, &names, e))
		return false;
	json_put(c->result, "units", json_from_strings(names));
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(relate_params,
	("endpoints", STRINGS, endpoints),
	("via-cidrs", STRINGS, via_cidrs),
	("consume", OBJECT, offer));
/* clang-format on */

static bool add_relation(struct call *c, struct err *e)
{
	const struct relate_params *p = c->params;
	struct endpoint_name names[2];

	if (!endpoint_names_parse(c->arena, p->endpoints, names, e) ||
	    (p->offer && !call_consume(c, p->offer, e)))
		return false;

	const struct row *relation = relation_add(c->tx, c->model, names, p->via_cidrs, e);
	if (!relation)
		return false;
	ROWS_EACH (end, relation_ends(c->tx, row_id(relation)))
		json_put(json_child_object(c->result, "endpoints"), row_text(end, "application"),
			 view_relation_end(c->tx, relation, end));
	return true;
}

/* clang-format off */
STATIC_DOCUMENT(resolve_params,
	("all", BOOL, all),
	("retry", BOOL, retry),
	("tags", OBJECT, tags));
/* clang-format on */

static bool resolve_unit_errors(struct call *c, struct err *e)
{
	const struct resolve_params *p = c->params;
	json_t *results = json_child_array(c->result, "results");

	if (p->all) {
		SQL_EACH (unit, c->tx, "SELECT * FROM unit WHERE model_id = ?", call_model_id(c))
			if (unit_in_error(c->tx, unit) && !unit_resolve(c->tx, unit, p->retry, e))
				return false;
		return true;
	}
	JSON_EACH (entity, fields_lookup(p->tags, "entities")) {
		const char *tag = json_string_value(fields_lookup(entity, "tag"));
		const struct row *unit = call_find_unit(c, tag, e);
		json_t *result = json_push(results, json_object());

		if (!unit || !unit_resolve(c->tx, unit, p->retry, e))
			json_put(result, "error", reply_error(c, e));
	}
	return true;
}

STATIC_DOCUMENT(expose_params, ("application", TEXT, application, REQUIRED),
		("exposed-endpoints", OBJECT, settings));

STATIC_DOCUMENT(unexpose_params, ("application", TEXT, application, REQUIRED),
		("exposed-endpoints", STRINGS, endpoints));

static bool expose(struct call *c, struct err *e)
{
	const struct expose_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);

	return application && exposure_merge(c->tx, application, p->settings, e);
}

static bool unexpose(struct call *c, struct err *e)
{
	const struct unexpose_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);

	return application && exposure_remove(c->tx, application, p->endpoints, e);
}

static bool scale(UNUSED struct call *c, struct err *e)
{
	return err_set(e, ERR_NOT_SUPPORTED,
		       "scaling applications on a non-container model not supported");
}

const struct method application_methods[] = {
	{ "Application", "ScaleApplications", ACCESS_WRITE, scale },
	{ "Application", "Deploy", ACCESS_WRITE, deploy, PARAMS_OF(deploy_params),
	  .items = "applications" },
	{ "Application", "AddUnits", ACCESS_WRITE, add_units, PARAMS_OF(add_units_params) },
	{ "Application", "AddRelation", ACCESS_WRITE, add_relation, PARAMS_OF(relate_params) },
	{ "Application", "Expose", ACCESS_WRITE, expose, PARAMS_OF(expose_params) },
	{ "Application", "Unexpose", ACCESS_WRITE, unexpose, PARAMS_OF(unexpose_params) },
	{ "Application", "ResolveUnitErrors", ACCESS_WRITE, resolve_unit_errors,
	  PARAMS_OF(resolve_params) },
	{ 0 },
};
