/* metadata.yaml. Unknown keys are ignored, as tools other than Juju keep theirs here. */
#include "spec/charm/parts.h"
#include "spec/names.h"
#include "spec/version.h"

bool charm_name_reserved(const char *charm, const char *name)
{
	return !str_after(charm, "juju-") && (str_eq(name, "juju") || str_after(name, "juju-"));
}

static bool check_format(const struct yaml_node *root, struct err *e)
{
	const struct yaml_node *old = NULL;
	STRINGS_EACH (key, STRINGS_OF("series", "deployment", "min-juju-version"))
		old = old ?: yaml_get(root, key);
	STRINGS_EACH (key, STRINGS_OF("assumes", "containers", "charm-user"))
		if (old && yaml_get(root, key))
			return yaml_fail(
				old, e,
				"\"%s\" belongs to the old charm format, and cannot be used "
				"with \"%s\"",
				old->key, key);
	return true;
}

static bool add_identity(const struct yaml_node *root, json_t *meta, struct err *e)
{
	const char *name;
	const char *summary = "";
	const char *description = "";
	bool subordinate = false;
	if (!yaml_require_text(root, "name", &name, e) ||
	    !yaml_to_text(yaml_get(root, "summary"), &summary, e) ||
	    !yaml_to_text(yaml_get(root, "description"), &description, e) ||
	    !yaml_to_bool(yaml_get(root, "subordinate"), &subordinate, e))
		return false;
	if (!application_name_valid(name))
		return yaml_fail(yaml_get(root, "name"), e,
				 "invalid charm name \"%s\"; use lower-case letters, digits and "
				 "hyphens, with a letter first and in each part",
				 name);
	json_put_text(meta, "name", name);
	json_put_text(meta, "summary", summary);
	json_put_text(meta, "description", description);
	json_put_bool(meta, "subordinate", subordinate);
	return true;
}

static bool add_lists(struct arena *a, const struct yaml_node *root, json_t *meta, struct err *e)
{
	STRINGS_EACH (key, STRINGS_OF("series", "tags", "categories", "terms")) {
		struct strings list = { 0 };
		if (!yaml_to_strings(a, yaml_get(root, key), &list, e))
			return false;
		if (list.count)
			json_put(meta, key, json_from_strings(list));
	}
	YAML_EACH (series, yaml_get(root, "series"))
		if (!application_name_valid(series->text))
			return yaml_fail(series, e, "invalid series \"%s\"; write it like jammy",
					 str_or(series->text, ""));
	return true;
}

static bool add_minimum_version(const struct yaml_node *node, json_t *meta, struct err *e)
{
	const char *text = NULL;
	struct version version;
	if (!yaml_to_text(node, &text, e))
		return false;
	if (text && !version_parse(text, &version, e))
		return yaml_locate(node, e);
	json_put_nonempty(meta, "min-juju-version", text);
	return true;
}

static bool add_user(const struct yaml_node *node, json_t *meta, struct err *e)
{
	const char *user = NULL;
	if (!yaml_to_choice(node, "root sudoer non-root", &user, e))
		return false;
	json_put_nonempty(meta, "charm-user", user);
	return true;
}

/* Only Kubernetes charms have one. It is kept so that they can be told apart. */
static bool add_deployment(const struct yaml_node *node, json_t *meta, struct err *e)
{
	if (!yaml_expect_mapping(node, e))
		return false;
	if (yaml_is_null(node))
		return true;
	STRINGS_EACH (key, STRINGS_OF("type", "mode", "service", "min-version")) {
		const char *text = "";
		if (!yaml_to_text(yaml_get(node, key), &text, e))
			return false;
		json_put_text(json_child_object(meta, "deployment"), key, text);
	}
	return true;
}

json_t *charm_read_metadata(struct arena *a, const struct yaml_node *root, struct err *e)
{
	json_t *meta = json_keep(a, json_object());
	bool valid = yaml_expect_mapping(root, e) && add_identity(root, meta, e) &&
		     check_format(root, e) && charm_add_endpoints(root, meta, e) &&
		     charm_add_needs(root, meta, e) && charm_add_assumes(a, root, meta, e) &&
		     add_lists(a, root, meta, e) &&
		     add_minimum_version(yaml_get(root, "min-juju-version"), meta, e) &&
		     add_user(yaml_get(root, "charm-user"), meta, e) &&
		     add_deployment(yaml_get(root, "deployment"), meta, e);
	return valid ? meta : NULL;
}
