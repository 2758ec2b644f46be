#include "cloud/cloud_spec.h"

#include <ctype.h>

#include "base/fields.h"
#include "cloud/type.h"
#include "spec/names.h"

#define TAG_PREFIX "cloudcred-"
#define ESCAPED_UNDERSCORE "%5f"

/* Any other attribute is a secret, so that a type we do not know gives nothing away. */
static const char *const public_attributes[] = {
	"access-key",  "application-id", "client-cert", "client-email",    "client-id",
	"domain-name", "project-id",     "server-cert", "subscription-id", "tenant-id",
	"tenant-name", "user",           "username",    "version",
};

struct cloud_spec cloud_spec_make(struct arena *a, const char *name, const json_t *definition,
				  const char *region, const char *credential_name,
				  const json_t *credential)
{
	struct cloud_spec cloud = {
		.name = arena_strdup(a, name),
		.region = arena_strdup(a, region),
		.definition = json_keep(a, json_deep_copy(definition)),
		.credential_name = arena_strdup(a, credential_name),
		.credential = json_keep(a, json_deep_copy(credential)),
	};

	cloud.type = json_get_or(cloud.definition, "type", "");
	cloud.endpoint = json_get_text(cloud.definition, "endpoint");
	JSON_EACH (entry, json_object_get(cloud.definition, "regions"))
		if (str_eq(json_get_text(entry, "name"), region))
			cloud.endpoint = str_or(json_get_text(entry, "endpoint"), cloud.endpoint);
	return cloud;
}

json_t *cloud_spec_to_json(const struct cloud_spec *cloud)
{
	json_t *object = json_object();

	json_put_text(object, "name", cloud->name);
	json_put_nonempty(object, "region", cloud->region);
	json_put_nonempty(object, "project", cloud->project);
	json_object_set(object, "definition", cloud->definition);
	json_put_nonempty(object, "credential-name", cloud->credential_name);
	json_object_set(object, "credential", cloud->credential);
	json_set_unless_empty(object, "settings", cloud->settings);
	return object;
}

struct cloud_spec cloud_spec_from_json(struct arena *a, const json_t *object)
{
	struct cloud_spec cloud = cloud_spec_make(
		a, json_get_or(object, "name", ""), json_object_get(object, "definition"),
		json_get_text(object, "region"), json_get_text(object, "credential-name"),
		json_object_get(object, "credential"));

	cloud.project = arena_strdup(a, json_get_text(object, "project"));
	cloud.settings = json_keep(a, json_deep_copy(json_object_get(object, "settings")));
	return cloud;
}

const char *cloud_spec_attribute(const struct cloud_spec *cloud, const char *key)
{
	return json_get_text(json_object_get(cloud->credential, "attrs"), key);
}

json_t *cloud_spec_config(struct arena *a, const struct cloud_spec *cloud)
{
	json_t *by_region = json_object_get(cloud->definition, "region-config");
	json_t *config = json_keep(a, json_object());

	json_object_update(config, json_object_get(cloud->definition, "config"));
	json_object_update(config, json_object_get(by_region, str_or(cloud->region, "")));
	return config;
}

const char *cloud_project(const char *type, const json_t *config)
{
	const char *project = str_or(json_get_text(config, "project"), "default");

	return cloud_type_get(type)->has_projects && !str_eq(project, "default") ? project : NULL;
}

bool cloud_spec_check_credential(const struct cloud_spec *cloud, struct err *e)
{
	const struct cloud_type *type = cloud_type_get(cloud->type);
	bool on_socket = str_empty(cloud->endpoint) || str_after(cloud->endpoint, UNIX_ENDPOINT);

	if (cloud->credential || !type->attributes || on_socket)
		return true;
	if (cloud->credential_name)
		return err_set(
			e, ERR_UNAUTHORIZED,
			"credential \"%s\" of cloud \"%s\" was removed, or the controller's key does"
			" not decrypt it; add it again with \"geas add-credential %s\"",
			cloud->credential_name, cloud->name, cloud->name);
	return err_set(e, ERR_NOT_VALID,
		       "cloud \"%s\" needs a credential; add one with \"geas add-credential %s\"",
		       cloud->name, cloud->name);
}

struct definition {
	const char *type, *endpoint;
	struct strings auth_types, ca_certificates;
	struct json_list regions;
	json_t *config, *region_config;
};

static const struct field definition_fields[] = {
	{ "type", AT(struct definition, type), .required = true },
	{ "endpoint", AT(struct definition, endpoint) },
	{ "auth-types", AT(struct definition, auth_types) },
	{ "ca-certificates", AT(struct definition, ca_certificates) },
	{ "regions", AT(struct definition, regions) },
	{ "config", AT(struct definition, config) },
	{ "region-config", AT(struct definition, region_config) },
	{ 0 },
};

static bool check_definition(struct arena *a, json_t *definition, struct err *e)
{
	struct definition d = { 0 };
	if (!fields_decode(a, definition, definition_fields, &d, e))
		return false;

	const struct cloud_type *type = cloud_type_get(d.type);
	bool reachable = !str_empty(d.endpoint);
	if (str_empty(d.type))
		return err_set(e, ERR_NOT_VALID, "it has no type");
	JSON_EACH (region, d.regions.items) {
		if (str_empty(json_get_text(region, "name")))
			return err_set(e, ERR_NOT_VALID, "a region has no name");
		reachable |= !str_empty(json_get_text(region, "endpoint"));
	}
	if (!type->name)
		return true;
	if (type->needs_endpoint && !reachable)
		return err_set(e, ERR_NOT_VALID, "a cloud of type %s needs an endpoint", d.type);
	if (d.auth_types.count == 0)
		json_put(definition, "auth-types", json_pack("[s]", type->auth_type));
	if (json_array_size(d.regions.items) == 0)
		json_put(definition, "regions", json_pack("[{s:s}]", "name", type->region));
	return true;
}

json_t *cloud_check(struct arena *a, const char *name, const json_t *definition, struct err *e)
{
	json_t *checked = json_keep(a, json_object());

	if (!controller_name_valid(name))
		return err_null(e, ERR_NOT_VALID, "\"%s\" is not a valid cloud name", name);
	JSON_EACH_KEY (key, value, definition)
		if (!json_is_null(value) && !str_eq(key, "is-controller-cloud"))
			json_put(checked, key, json_deep_copy(value));
	json_put_nonempty(checked, "type",
			  cloud_type_resolve_alias(json_get_text(definition, "type")));
	if (check_definition(a, checked, e))
		return checked;
	err_wrap(e, "cloud \"%s\"", name);
	return NULL;
}

json_t *cloud_regions_in_full(const json_t *definition)
{
	static const char *const keys[] = { "endpoint", "identity-endpoint", "storage-endpoint" };
	json_t *regions = json_deep_copy(json_object_get(definition, "regions"));

	JSON_EACH (region, regions)
		for (size_t i = 0; i < COUNT_OF(keys); i++)
			if (str_empty(json_get_text(region, keys[i])))
				json_put_nonempty(region, keys[i],
						  json_get_text(definition, keys[i]));
	return regions;
}

struct strings cloud_regions(struct arena *a, const json_t *definition)
{
	struct strings names = { 0 };

	JSON_EACH (region, json_object_get(definition, "regions"))
		strings_add(a, &names, json_get_or(region, "name", ""));
	return names;
}

bool cloud_choose_region(struct arena *a, const char *name, const json_t *definition,
			 const char *wanted, const char **region, struct err *e)
{
	struct strings regions = cloud_regions(a, definition);

	*region = regions.count ? regions.items[0] : NULL;
	if (str_empty(wanted))
		return true;
	*region = strings_contain(regions, wanted) ? wanted : NULL;
	for (size_t i = 0; !*region && i < regions.count; i++)
		if (strcasecmp(regions.items[i], wanted) == 0)
			*region = regions.items[i];
	if (*region)
		return true;
	strings_sort(regions);
	if (regions.count == 0)
		return err_set(e, ERR_NOT_FOUND,
			       "region \"%s\" not found (cloud %s has no regions)", wanted, name);
	return err_set(e, ERR_NOT_FOUND, "region \"%s\" not found (expected one of [\"%s\"])",
		       wanted, strings_join(a, regions, "\" \""));
}

static bool credential_name_valid(const char *name)
{
	return str_made_of(name, ALPHANUMERIC ".@_+-") && isalnum((unsigned char)*name) &&
	       strlen(name) <= NAME_MAX_LENGTH;
}

static bool check_attributes(struct arena *a, const json_t *definition, const char *auth_type,
			     const json_t *attributes, struct err *e)
{
	const struct cloud_type *type = cloud_type_get(json_get_text(definition, "type"));

	if (str_empty(auth_type))
		return err_set(e, ERR_NOT_VALID, "it has no auth-type");
	JSON_EACH_KEY (key, value, attributes)
		if (!json_is_string(value))
			return err_set(e, ERR_NOT_VALID, "%s must be text", key);

	struct strings needed = strings_split(a, str_or(type->attributes, ""), " ");
	for (size_t i = 0; i < needed.count; i++)
		if (str_empty(json_get_text(attributes, needed.items[i])))
			return err_set(e, ERR_NOT_VALID, "it has no %s", needed.items[i]);
	return true;
}

static bool check_auth_type(struct arena *a, const json_t *definition, struct credential_id id,
			    const char *auth_type, struct err *e)
{
	const struct cloud_type *type = cloud_type_get(json_get_text(definition, "type"));
	struct strings allowed =
		type->name ? strings_split(a, type->auth_type, " ")
			   : json_to_strings(a, json_object_get(definition, "auth-types"));

	return str_empty(auth_type) || allowed.count == 0 || strings_contain(allowed, auth_type) ||
	       err_set(e, ERR_REFUSED,
		       "credential \"%s\" contains invalid auth type \"%s\", valid auth types for"
		       " cloud \"%s\" are [%s]",
		       id.name, auth_type, id.cloud, strings_join(a, allowed, " "));
}

json_t *credential_check(struct arena *a, const json_t *definition, struct credential_id id,
			 const json_t *credential, struct err *e)
{
	const char *name = id.name;
	const char *auth_type = json_get_text(credential, "auth-type");
	const json_t *attributes = json_object_get(credential, "attrs");

	if (!credential_name_valid(name))
		return err_null(e, ERR_NOT_VALID, "\"%s\" is not a valid credential name", name);
	if (!check_auth_type(a, definition, id, auth_type, e))
		return NULL;
	if (!check_attributes(a, definition, auth_type, attributes, e)) {
		err_wrap(e, "credential \"%s\"", name);
		return NULL;
	}

	json_t *checked = json_keep(a, json_pack("{s:s}", "auth-type", auth_type));
	json_put(checked, "attrs",
		 json_is_object(attributes) ? json_deep_copy(attributes) : json_object());
	return checked;
}

json_t *credential_redact(struct arena *a, const json_t *credential)
{
	json_t *redacted = json_keep(a, json_pack("{s:{}}", "attrs"));

	json_put_text(redacted, "auth-type", json_get_text(credential, "auth-type"));
	JSON_EACH_KEY (key, value, json_object_get(credential, "attrs")) {
		if (str_index(public_attributes, COUNT_OF(public_attributes), key) >= 0)
			json_object_set(json_object_get(redacted, "attrs"), key, value);
		else
			json_push(json_child_array(redacted, "redacted"), json_string(key));
	}
	return redacted;
}

char *credential_tag_format(struct arena *a, struct credential_id id)
{
	return arena_printf(a, TAG_PREFIX "%s_%s_%s",
			    str_replace(a, id.cloud, "_", ESCAPED_UNDERSCORE),
			    str_replace(a, id.owner, "_", ESCAPED_UNDERSCORE),
			    str_replace(a, id.name, "_", ESCAPED_UNDERSCORE));
}

bool credential_tag_parse(struct arena *a, const char *tag, struct credential_id *id, struct err *e)
{
	const char *cloud, *owner, *name;
	const char *rest = str_after(tag, TAG_PREFIX);

	if (!rest || !str_cut(a, rest, '_', &cloud, &rest) || !str_cut(a, rest, '_', &owner, &name))
		return err_set(e, ERR_REFUSED, "\"%s\" is not a valid cloudcred tag",
			       str_or(tag, ""));
	*id = (struct credential_id){
		.cloud = str_replace(a, cloud, ESCAPED_UNDERSCORE, "_"),
		.owner = str_replace(a, owner, ESCAPED_UNDERSCORE, "_"),
		.name = str_replace(a, name, ESCAPED_UNDERSCORE, "_"),
	};
	return true;
}
