#include "jujudata/clouds.h"

#include "base/suggest.h"
#include "jujudata/files.h"
#include "spec/settings/arguments.h"

#define CLOUDS_FILE "clouds.yaml"

/* Juju knows these without being told. */
static const char unbuilt_clouds[] =
	"aws aws-china aws-gov azure azure-china google microk8s openstack oracle vsphere";

bool cloud_is_built_in(const char *name)
{
	for (size_t i = 0; name && cloud_types[i]; i++)
		if (str_eq(cloud_types[i]->built_in.name, name))
			return true;
	return false;
}

bool cloud_is_unbuilt(const char *name)
{
	return str_has_word(unbuilt_clouds, name);
}

const char *cloud_canonical_name(const json_t *clouds, const char *name)
{
	return json_object_get(clouds, name) ? name
					     : str_or(cloud_type_get(name)->built_in.name, name);
}

static bool read_regions(const struct yaml_node *regions, json_t *cloud, struct err *e)
{
	json_t *list = json_put(cloud, "regions", json_array());

	if (!yaml_expect_mapping(regions, e))
		return false;
	YAML_EACH (region, regions) {
		json_t *entry = json_push(list, json_object());

		if (!yaml_to_text_map(region, entry, e))
			return false;
		json_put_text(entry, "name", region->key);
	}
	return true;
}

static bool add_cloud(struct arena *a, const char *name, const struct yaml_node *node,
		      json_t *clouds, struct err *e)
{
	if (!yaml_expect_mapping(node, e))
		return false;

	json_t *cloud = json_keep(a, json_object());
	json_object_update(cloud, node->value);
	if (!read_regions(yaml_get(node, "regions"), cloud, e))
		return false;

	const struct cloud_type *type =
		cloud_type_get(cloud_type_resolve_alias(json_get_text(cloud, "type")));
	if (type->own_endpoint && str_empty(json_get_text(cloud, "endpoint")))
		json_put_text(cloud, "endpoint", type->own_endpoint(a));

	json_t *checked = cloud_check(a, name, cloud, e);
	json_object_set(clouds, name, checked);
	return checked || yaml_locate(node, e);
}

static bool read_clouds(struct arena *a, const struct yaml_node *root, json_t *clouds,
			struct err *e)
{
	const struct yaml_node *list = yaml_get(root, "clouds");

	if (!yaml_expect_mapping(root, e) || !yaml_expect_mapping(list, e))
		return false;
	YAML_EACH (node, list)
		if (!add_cloud(a, node->key, node, clouds, e))
			return false;
	return true;
}

json_t *client_clouds(struct arena *a, struct err *e)
{
	const struct yaml_node *root = client_document_read(a, CLOUDS_FILE, e);
	json_t *clouds = json_keep(a, json_object());

	for (size_t i = 0; cloud_types[i]; i++)
		if (cloud_types[i]->built_in.name)
			json_put(clouds, cloud_types[i]->built_in.name,
				 cloud_type_built_in(a, cloud_types[i]));
	return root && read_clouds(a, root, clouds, e) ? clouds : NULL;
}

static json_t *detect(struct arena *a)
{
	json_t *found = json_keep(a, json_object());

	for (size_t i = 0; cloud_types[i]; i++)
		if (cloud_types[i]->detect)
			json_object_update_missing(found, cloud_types[i]->detect(a));
	return found;
}

json_t *client_detected_clouds(struct arena *a)
{
	json_t *clouds = json_keep(a, json_object());
	struct err bad_name;

	JSON_EACH_KEY (name, entry, detect(a))
		json_put(clouds, name,
			 json_incref(cloud_check(a, name, json_object_get(entry, "definition"),
						 &bad_name)));
	return clouds;
}

const json_t *client_detected_credential(struct arena *a, const char *name, const json_t *cloud)
{
	const json_t *entry = json_object_get(detect(a), name);
	const char *endpoint = json_get_text(json_object_get(entry, "definition"), "endpoint");

	return str_eq(endpoint, json_get_text(cloud, "endpoint"))
		       ? json_object_get(entry, "credential")
		       : NULL;
}

json_t *client_cloud_find(struct arena *a, const json_t *clouds, const char *name, struct err *e)
{
	json_t *cloud =
		json_object_get(clouds, name) ?: json_object_get(client_detected_clouds(a), name);

	if (cloud)
		return cloud;
	if (cloud_is_unbuilt(name))
		return err_null(e, ERR_NOT_IMPLEMENTED,
				"cloud \"%s\" is not built yet; Geas has %s", name,
				cloud_type_names(a));
	if (cloud_type_get(name)->needs_endpoint)
		return err_null(e, ERR_NOT_FOUND,
				"unknown cloud \"%s\"; define it with \"geas add-cloud\"", name);
	return err_null(e, ERR_NOT_FOUND, "unknown cloud \"%s\"%s", name,
			suggest_hint(a, name, json_sorted_keys(a, clouds)));
}

const json_t *client_cloud_find_for_credentials(struct arena *a, const json_t *clouds,
						const char *name, struct err *e)
{
	const json_t *cloud = client_cloud_find(a, clouds, name, e);

	if (cloud)
		return cloud;
	if (cloud_is_unbuilt(name))
		return json_keep(a, json_pack("{s:s}", "type", name));
	return err_null(e, ERR_NOT_VALID, "cloud %s not valid%s", name,
			str_or(suggest_hint(a, name, json_sorted_keys(a, clouds)),
			       "; define it with \"geas add-cloud\""));
}

json_t *clouds_read_file(struct arena *a, const char *path, const char *name, struct err *e)
{
	struct yaml_input input = settings_yaml_input(a, path, e);
	const struct yaml_node *root = input.bytes ? yaml_read(a, input, e) : NULL;
	json_t *clouds = json_keep(a, json_object());

	if (!root || !read_clouds(a, root, clouds, e))
		return NULL;
	if (name && !yaml_get(root, "clouds") && yaml_get(root, "type") &&
	    !add_cloud(a, name, root, clouds, e))
		return NULL;
	if (json_object_size(clouds) > 0)
		return clouds;
	return err_null(e, ERR_NOT_VALID,
			"%s has no clouds: they go under a top-level key \"clouds\"", path);
}

json_t *cloud_to_yaml(struct arena *a, const json_t *cloud)
{
	json_t *written = json_keep(a, json_deep_copy(cloud));
	json_t *regions = json_keep(a, json_object());

	JSON_EACH (region, json_object_get(cloud, "regions"))
		json_object_del(
			json_put(regions, json_get_or(region, "name", ""), json_deep_copy(region)),
			"name");
	json_object_del(written, "is-controller-cloud");
	json_object_del(written, "regions");
	json_set_unless_empty(written, "regions", regions);
	return written;
}

bool client_cloud_put(struct arena *a, const char *name, const json_t *cloud, struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	const struct yaml_node *root =
		client_edit_begin(a, &edit, e) ? client_document_read(a, CLOUDS_FILE, e) : NULL;

	if (!root || !read_clouds(a, root, json_keep(a, json_object()), e))
		return false;

	json_t *document = json_keep(a, json_object());
	json_t *clouds = json_keep(a, json_object());
	json_object_update(document, root->value);
	json_object_update(clouds, json_object_get(document, "clouds"));
	json_object_set(document, "clouds", clouds);
	if (cloud)
		json_object_set(clouds, name, cloud_to_yaml(a, cloud));
	else
		json_object_del(clouds, name);
	return client_document_write(&edit, CLOUDS_FILE, document, e);
}

/* manual/HOST is a cloud of that one host. */
static bool resolve_host(struct arena *a, const char *type, const char *host,
			 struct cloud_spec *cloud, struct err *e)
{
	json_t *definition = json_keep(a, json_pack("{s:s}", "type", type));
	const char *region;

	if (str_empty(host))
		return err_set(e, ERR_USAGE, "the %s cloud needs a host: %s/[USER@]HOST", type,
			       type);
	json_put_text(definition, "endpoint", host);
	definition = cloud_check(a, type, definition, e);
	if (!definition || !cloud_choose_region(a, type, definition, NULL, &region, e))
		return false;
	*cloud = cloud_spec_make(a, type, definition, region, NULL, NULL);
	return true;
}

bool client_cloud_resolve(struct arena *a, const char *place, const char *credential,
			  struct cloud_spec *cloud, struct err *e)
{
	const json_t *clouds = client_clouds(a, e);
	const json_t *credentials = clouds ? client_credentials(a, e) : NULL;
	const char *name = place;
	const char *region = NULL;

	if (!credentials)
		return false;
	str_cut(a, place, '/', &name, &region);
	name = cloud_canonical_name(clouds, name);

	const struct cloud_type *type = cloud_type_get(cloud_type_resolve_alias(name));
	if (!json_object_get(clouds, name) && type->uses_existing_hosts)
		return resolve_host(a, type->name, region, cloud, e);

	const json_t *definition = client_cloud_find(a, clouds, name, e);
	const char *chosen;
	json_t *content;
	region =
		str_or(region, json_get_text(json_object_get(credentials, name), "default-region"));
	if (!definition || !cloud_type_check(json_get_text(definition, "type"), e) ||
	    !cloud_choose_region(a, name, definition, region, &region, e) ||
	    !client_credential_choose(a, name, definition, credential, &chosen, &content, e))
		return false;
	if (credential && !content)
		return err_set(e, ERR_NOT_FOUND, "credential \"%s\" not found for cloud \"%s\"",
			       credential, name);
	*cloud = cloud_spec_make(a, name, definition, region, chosen, content);
	return cloud_spec_check_credential(cloud, e);
}
