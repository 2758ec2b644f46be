/* The Application facade: config, constraints and base. */

#include "api/facade/application/application.h"
#include "api/rpc/facades.h"
#include "api/view/entities.h"
#include "model/app/application.h"
#include "model/app/application_base.h"
#include "model/app/charm.h"
#include "spec/names.h"
#include "spec/os_base.h"

/* clang-format off */
STATIC_DOCUMENT(config_params,
	("application", TEXT, application, REQUIRED),
	("config", OBJECT, texts),
	("config-values", OBJECT, values),
	("config-yaml", TEXT, yaml),
	("reset", STRINGS, reset));
/* clang-format on */

static const struct field unset_fields[] = {
	{ "application", AT(struct config_params, application), .required = true },
	{ "options", AT(struct config_params, reset) },
	{ 0 },
};

STATIC_DOCUMENT(get_params, ("application", TEXT, application, REQUIRED));

STATIC_DOCUMENT(constraints_params, ("application", TEXT, application, REQUIRED),
		("constraints", OBJECT, constraints));

/* `set` is NULL unless the user gave a value. */
static json_t *describe_option(const json_t *option, json_t *set)
{
	json_t *described = json_deep_copy(option);
	json_t *fallback = json_object_get(option, "default");
	bool has_default = fallback && !json_is_null(fallback);

	if (set || has_default)
		json_object_set(described, "value", set ? set : fallback);
	if (set && !json_equal(set, fallback))
		json_put_text(described, "source", "user");
	else
		json_put_text(described, "source", has_default ? "default" : "unset");
	return described;
}

static json_t *describe_trust(struct arena *a, bool trust)
{
	json_t *option =
		json_pack("{s:s, s:b, s:s}", "type", "bool", "default", false, "description",
			  "Whether the application may read the cloud's credential");

	return describe_option(json_keep(a, option), json_boolean(trust));
}

static void describe_options(struct call *c, struct edition edition)
{
	json_t *config = json_child_object(c->result, "config");

	JSON_EACH_KEY (name, option, charm_options(c->arena, charm_get(c->tx, edition.charm_id)))
		json_put(config, name,
			 describe_option(option, json_object_get(edition.config, name)));
}

static bool get(struct call *c, struct err *e)
{
	const struct get_params *p = c->params;
	const struct row *application =
		application_find(c->tx, call_model_id(c), p->application, e);
	if (!application)
		return false;

	struct edition current = edition_draft(c->tx, application, NULL);

	describe_options(c, current);
	json_put(json_child_object(c->result, "application-config"), "trust",
		 describe_trust(c->arena, current.trust));

	json_put_text(c->result, "application", p->application);
	json_put_text(c->result, "charm", row_text(application, "charm_name"));
	json_put_text(c->result, "channel", row_text(application, "channel"));
	json_put(c->result, "base", base_to_json(row_text(application, "base")));
	json_object_set(c->result, "constraints", row_json(c->arena, application, "constraints"));
	json_put(c->result, "endpoint-bindings", view_bindings(c->tx, application));
	return true;
}

static bool get_charm_config(struct call *c, struct err *e)
{
	const struct get_params *p = c->params;
	const struct row *application =
		application_find(c->tx, call_model_id(c), p->application, e);

	if (application)
		describe_options(c, edition_draft(c->tx, application, NULL));
	return application != NULL;
}

static const struct row *find_tagged(struct call *c, struct err *e)
{
	const char *tag = call_tag(c), *name;
	enum tag_kind kind;

	if (!tag_parse_any(c->arena, tag, &kind, &name, e))
		return NULL;
	if (kind != TAG_APPLICATION)
		return err_null(e, ERR_REFUSED,
				"unexpected tag type, expected application, got %.*s",
				(int)strcspn(tag, "-"), tag);
	return application_find(c->tx, call_model_id(c), name, e);
}

static bool get_tagged_config(struct call *c, struct err *e)
{
	const struct row *application = find_tagged(c, e);

	if (application)
		describe_options(c, edition_draft(c->tx, application, NULL));
	return application != NULL;
}

static bool list_endpoints(struct call *c, struct err *e)
{
	const struct get_params *p = c->params;
	const struct row *application =
		application_find(c->tx, call_model_id(c), p->application, e);
	struct strings names = { 0 };

	ROWS_EACH (endpoint, application_endpoints(c->tx, row_id(application)))
		strings_add(c->arena, &names, row_text(endpoint, "name"));
	strings_sort(names);
	json_put(c->result, "charm-relations", json_from_strings(names));
	return application != NULL;
}

static bool set_config(struct call *c, struct err *e)
{
	const struct config_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);
	if (!application)
		return false;

	struct edition draft = edition_draft(c->tx, application, row_text(c->user, "name"));
	struct config_change change = { p->yaml, p->values, p->texts, p->reset };
	if (!edition_configure(c->tx, &draft, p->application, &change, e))
		return err_wrap(e, p->reset.count && !json_object_size(p->texts) &&
						   !json_object_size(p->values)
					   ? "updating application charm settings"
					   : "parsing settings for application");
	return call_change_application(c, application, &draft, e);
}

static bool get_constraints(struct call *c, struct err *e)
{
	const struct row *application = find_tagged(c, e);
	if (!application)
		return false;
	json_object_set(c->result, "constraints", row_json(c->arena, application, "constraints"));
	return true;
}

static bool set_constraints(struct call *c, struct err *e)
{
	const struct constraints_params *p = c->params;
	const struct row *application = call_application(c, p->application, e);

	return application && application_set_constraints(c->tx, application, p->constraints, e);
}

/* clang-format off */
STATIC_DOCUMENT(base_params,
	("tag", OBJECT, entity, REQUIRED),
	("channel", TEXT, channel),
	("base", OBJECT, base),
	("force", BOOL, force));
/* clang-format on */

/* Juju's clients send only a `channel`, of the application's own system. Ours sends a `base`. */
static bool update_base(struct call *c, struct err *e)
{
	const struct base_params *p = c->params;
	json_t *warnings = json_keep(c->arena, json_array());
	const char *name, *base;

	if (!p->base && str_empty(p->channel))
		return err_set(e, ERR_BAD_REQUEST, "base missing from args");
	if (!tag_parse(c->arena, json_get_or(p->entity, "tag", ""), TAG_APPLICATION, &name, e))
		return false;

	const struct row *application = call_application(c, name, e);
	if (!application)
		return false;

	const struct row *charm = charm_of(c->tx, application);
	const char *own = row_text(application, "base");
	json_t *wanted = json_keep(
		c->arena, base_to_json(str_or(charm_native_base(c->arena, charm, own), own)));
	json_put_text(wanted, "channel", p->channel);
	if (!base_from_json(c->arena, p->base ?: wanted, &base, e) ||
	    !application_set_base(c->tx, application, str_or(base, own), p->force, warnings, e))
		return false;
	if (p->base)
		json_set_unless_empty(c->result, "warnings", warnings);
	return true;
}

const struct method application_config_methods[] = {
	{ "Application", "UpdateApplicationBase", ACCESS_WRITE, update_base, PARAMS_OF(base_params),
	  .items = "args" },
	{ "Application", "Get", ACCESS_READ, get, PARAMS_OF(get_params) },
	{ "Application", "CharmConfig", ACCESS_READ, get_charm_config, PARAMS_OF(get_params),
	  .items = "args", .results = "Results" },
	{ "Application", "GetConfig", ACCESS_READ, get_tagged_config, ENTITIES,
	  .results = "Results" },
	{ "Application", "CharmRelations", ACCESS_READ, list_endpoints, PARAMS_OF(get_params) },
	{ "Application", "SetConfigs", ACCESS_WRITE, set_config, PARAMS_OF(config_params),
	  .items = "Args" },
	{ "Application", "UnsetApplicationsConfig", ACCESS_WRITE, set_config,
	  PARAMS(struct config_params, unset_fields), .items = "Args" },
	{ "Application", "GetConstraints", ACCESS_READ, get_constraints, ENTITIES },
	{ "Application", "SetConstraints", ACCESS_WRITE, set_constraints,
	  PARAMS_OF(constraints_params) },
	{ 0 },
};
