/* The ModelManager facade: the config that new models start with. */

#include "model/core/model_defaults.h"

#include "api/rpc/facades.h"
#include "model/cloud/cloud.h"
#include "model/core/model.h"
#include "model/core/model_config.h"
#include "spec/names.h"

/* No tag means the controller's own. */
static const char *cloud_name(struct call *c, const char *tag, struct err *e)
{
	const char *name = row_text(controller_get(c->tx), "cloud");

	return str_empty(tag) || tag_parse(c->arena, tag, TAG_CLOUD, &name, e) ? name : NULL;
}

static bool get_defaults(struct call *c, struct err *e)
{
	const char *wanted = cloud_name(c, call_tag(c), e);
	const struct row *cloud = wanted ? cloud_find(c->tx, wanted, e) : NULL;
	json_t *config = json_child_object(c->result, "config");

	if (!cloud && !cloud_is_on_offer(c->tx, wanted))
		return false;

	/* One that is only on offer has its type's name. */
	const struct cloud_type *type = cloud_type_get(cloud ? row_text(cloud, "type") : wanted);
	JSON_EACH_KEY (name, value, model_config_built_in(c->arena, type))
		json_object_set(json_child_object(config, name), "default", value);
	if (!cloud)
		return true;
	JSON_EACH_KEY (name, value, model_defaults_at(c->tx, row_id(cloud), ""))
		json_object_set(json_child_object(config, name), "controller", value);

	STRINGS_EACH (region, cloud_regions(c->arena, row_json(c->arena, cloud, "definition")))
		JSON_EACH_KEY (name, value, model_defaults_at(c->tx, row_id(cloud), region))
			json_push(json_child_array(json_child_object(config, name), "regions"),
				  json_pack("{s:s, s:O}", "region-name", region, "value", value));
	return true;
}

struct change_params {
	const char *cloud, *region;
	json_t *config;
	struct strings keys;
};

static const struct field set_fields[] = {
	{ "cloud-tag", AT(struct change_params, cloud) },
	{ "cloud-region", AT(struct change_params, region) },
	{ "config", AT(struct change_params, config) },
	{ 0 },
};

static const struct field unset_fields[] = {
	{ "cloud-tag", AT(struct change_params, cloud) },
	{ "cloud-region", AT(struct change_params, region) },
	{ "keys", AT(struct change_params, keys) },
	{ 0 },
};

static bool change_defaults(struct call *c, struct err *e)
{
	const struct change_params *p = c->params;
	const char *name = cloud_name(c, p->cloud, e);
	const struct row *cloud = name ? cloud_find_or_offer(c->tx, name, e) : NULL;
	json_t *values = json_keep(c->arena, json_object());
	json_t *warnings = json_keep(c->arena, json_array());

	json_object_update(values, p->config);
	STRINGS_EACH (key, p->keys)
		json_put(values, key, json_null());
	if (!cloud || !model_defaults_set(c->tx, cloud, str_or(p->region, ""), values, warnings, e))
		return false;
	call_warn(c, model_get(c->tx, controller_model_id(c->tx)), warnings);
	return true;
}

const struct method model_defaults_methods[] = {
	{ "ModelManager", "ModelDefaultsForClouds", ACCESS_SUPERUSER, get_defaults, ENTITIES },
	{ "ModelManager", "SetModelDefaults", ACCESS_SUPERUSER, change_defaults,
	  PARAMS(struct change_params, set_fields), .items = "config" },
	{ "ModelManager", "UnsetModelDefaults", ACCESS_SUPERUSER, change_defaults,
	  PARAMS(struct change_params, unset_fields), .items = "keys" },
	{ 0 },
};
