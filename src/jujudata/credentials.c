/* credentials.yaml. */

#include "base/file.h"
#include "jujudata/clouds.h"
#include "jujudata/files.h"
#include "spec/settings/arguments.h"

#define CREDENTIALS_FILE "credentials.yaml"
#define PEM_START "-----BEGIN"

static const char *const defaults[] = { "default-credential", "default-region" };

static bool is_default(const char *key)
{
	return str_index(defaults, COUNT_OF(defaults), key) >= 0;
}

/* Every value is text as it was spelled: a password may look like a number. */
static bool read_entry(const struct yaml_node *node, json_t *entry, struct err *e)
{
	json_t *credentials = json_child_object(entry, "credentials");

	if (!yaml_expect_mapping(node, e))
		return false;
	YAML_EACH (member, node) {
		if (is_default(member->key)) {
			json_put_nonempty(entry, member->key, member->text);
			continue;
		}
		/* yaml_to_text_map would quote the value, which may be a misplaced secret. */
		if (member->text)
			return yaml_fail(member, e, "expected a credential's name above \"%s\"",
					 member->key);

		json_t *credential = json_child_object(credentials, member->key);
		json_t *attributes = json_child_object(credential, "attrs");
		if (!yaml_to_text_map(member, attributes, e))
			return false;
		json_put_text(credential, "auth-type", json_get_text(attributes, "auth-type"));
		json_object_del(attributes, "auth-type");
	}
	return true;
}

static json_t *read_all(struct arena *a, const struct yaml_node *root, struct err *e)
{
	const struct yaml_node *clouds = yaml_get(root, "credentials");
	json_t *all = json_keep(a, json_object());

	if (!root || !yaml_expect_mapping(root, e) || !yaml_expect_mapping(clouds, e))
		return NULL;
	YAML_EACH (cloud, clouds)
		if (!read_entry(cloud, json_child_object(all, cloud->key), e))
			return NULL;
	return all;
}

json_t *client_credentials(struct arena *a, struct err *e)
{
	return read_all(a, client_document_read(a, CREDENTIALS_FILE, e), e);
}

const char *client_cloud_default(struct arena *a, const char *cloud, const char *key)
{
	struct err unreadable;

	return json_get_text(json_object_get(client_credentials(a, &unreadable), cloud), key);
}

json_t *credentials_read_file(struct arena *a, const char *path, struct err *e)
{
	struct yaml_input input = settings_yaml_input(a, path, e);
	json_t *all = input.bytes ? read_all(a, yaml_read(a, input, e), e) : NULL;

	if (!all || json_object_size(all) > 0)
		return all;
	return err_null(e, ERR_NOT_VALID,
			"%s has no credentials: they go under a top-level key \"credentials\"",
			path);
}

static bool read_if_path(struct arena *a, json_t *attributes, const char *key, struct err *e)
{
	const char *path = json_get_text(attributes, key);

	if (str_empty(path) || strstr(path, PEM_START))
		return true;
	if (str_after(path, "~/"))
		path = path_join(a, str_or(getenv("HOME"), ""), str_after(path, "~/"));
	/* If it is no path it may be a key, so the error does not quote it. */
	if (!file_exists(path))
		return err_set(e, ERR_NOT_VALID, "%s is neither PEM text nor the path of a file",
			       key);

	const char *text = settings_read_file(a, path, &(size_t){ 0 }, e);
	json_put_text(attributes, key, text);
	return text != NULL;
}

bool credential_needs_enrolling(const json_t *cloud, const json_t *credential)
{
	const char *keys = cloud_type_get(json_get_text(cloud, "type"))->one_time_attributes;
	const json_t *attributes = json_object_get(credential, "attrs");

	/* Juju leaves a password beside a certificate that it has enrolled by other means. */
	if (!keys || (str_eq(json_get_text(credential, "auth-type"), "certificate") &&
		      json_object_get(attributes, "server-cert")))
		return false;
	JSON_EACH_KEY (key, value, attributes)
		if (str_has_word(keys, key) && json_string_length(value))
			return true;
	return false;
}

static bool read_paths(struct arena *a, const struct cloud_type *type, json_t *credential,
		       struct err *e)
{
	STRINGS_EACH (key, strings_split(a, type->attributes_are_pem ? type->attributes : "", " "))
		if (!read_if_path(a, json_object_get(credential, "attrs"), key, e))
			return false;
	return true;
}

json_t *credential_complete(struct arena *a, const json_t *cloud, struct credential_id id,
			    const json_t *credential, struct err *e)
{
	const struct cloud_type *type = cloud_type_get(json_get_text(cloud, "type"));

	if (credential_needs_enrolling(cloud, credential)) {
		struct strings regions = cloud_regions(a, cloud);
		struct cloud_spec spec =
			cloud_spec_make(a, id.cloud, cloud, regions.count ? regions.items[0] : NULL,
					id.name, credential);

		credential =
			read_paths(a, type, spec.credential, e) ? type->enrol(a, &spec, e) : NULL;
	}

	json_t *checked = credential ? credential_check(a, cloud, id, credential, e) : NULL;
	if (credential && (!checked || read_paths(a, type, checked, e)))
		return checked;
	err_wrap(e, "credential \"%s\"", id.name);
	return NULL;
}

static json_t *entry_to_yaml(const json_t *entry)
{
	json_t *written = json_object();

	for (size_t i = 0; i < COUNT_OF(defaults); i++)
		json_put_nonempty(written, defaults[i], json_get_text(entry, defaults[i]));
	JSON_EACH_KEY (name, credential, json_object_get(entry, "credentials")) {
		json_t *flat = json_child_object(written, name);

		json_put_nonempty(flat, "auth-type", json_get_text(credential, "auth-type"));
		json_object_update(flat, json_object_get(credential, "attrs"));
	}
	return written;
}

static void merge_entry(json_t *into, const json_t *entry)
{
	json_t *credentials = json_child_object(into, "credentials");

	for (size_t i = 0; i < COUNT_OF(defaults); i++) {
		json_put_nonempty(into, defaults[i], json_get_text(entry, defaults[i]));
		if (json_is_null(json_object_get(entry, defaults[i])))
			json_object_del(into, defaults[i]);
	}
	JSON_EACH_KEY (name, credential, json_object_get(entry, "credentials")) {
		if (!json_is_null(credential)) {
			json_object_set(credentials, name, credential);
			continue;
		}
		json_object_del(credentials, name);
		if (str_eq(json_get_text(into, "default-credential"), name))
			json_object_del(into, "default-credential");
	}
}

bool client_credentials_merge(struct arena *a, const char *cloud, const json_t *entry,
			      struct err *e)
{
	SCOPED(client_edit_end) struct client_edit edit = { 0 };
	const struct yaml_node *root = client_edit_begin(a, &edit, e)
					       ? client_document_read(a, CREDENTIALS_FILE, e)
					       : NULL;
	json_t *all = read_all(a, root, e);

	if (!all)
		return false;
	merge_entry(json_child_object(all, cloud), entry);

	json_t *document = json_keep(a, json_object());
	json_object_update(document, root->value);
	json_t *clouds = json_put(document, "credentials", json_object());
	JSON_EACH_KEY (name, merged, all)
		if (json_object_size(json_put(clouds, name, entry_to_yaml(merged))) == 0)
			json_object_del(clouds, name);
	return client_document_write(&edit, CREDENTIALS_FILE, document, e);
}

bool client_credential_choose(struct arena *a, const char *cloud_name, const json_t *cloud,
			      const char *wanted, const char **name, json_t **credential,
			      struct err *e)
{
	const json_t *all = client_credentials(a, e);
	const json_t *entry = json_object_get(all, cloud_name);
	const json_t *credentials = json_object_get(entry, "credentials");
	struct strings names = json_sorted_keys(a, credentials);

	*name = NULL;
	*credential = NULL;
	if (!all)
		return false;
	wanted = str_or(wanted, json_get_text(entry, "default-credential"));
	if (!wanted && names.count > 1)
		return err_set(e, ERR_NOT_VALID,
			       "cloud \"%s\" has several credentials (%s); choose one with"
			       " --credential",
			       cloud_name, strings_join(a, names, ", "));
	if (!wanted && names.count == 1)
		wanted = names.items[0];

	const json_t *held = wanted ? json_object_get(credentials, wanted) : NULL;
	if (!held && str_eq(str_or(wanted, cloud_name), cloud_name)) {
		wanted = cloud_name;
		held = client_detected_credential(a, cloud_name, cloud);
	}
	if (!held)
		return true;
	*name = wanted;
	*credential = credential_complete(
		a, cloud, (struct credential_id){ cloud_name, .name = wanted }, held, e);
	if (!*credential || !credential_needs_enrolling(cloud, held))
		return *credential != NULL;

	/* Its token has been spent. */
	const json_t *change =
		json_keep(a, json_pack("{s:{s:O}}", "credentials", wanted, *credential));
	return client_credentials_merge(a, cloud_name, change, e);
}
