/* actions.yaml. */
#include "spec/charm/parts.h"
#include "spec/names.h"

#define SCHEMA_TYPES "string integer number boolean array object null"

/* The keys of an action that are not copied into its schema as they stand. */
#define OWN_KEYS "description params parallel execution-group"

/* A reference would have the controller fetch a schema from anywhere. */
static bool refuse_references(const struct yaml_node *node, struct err *e)
{
	if (str_eq(node->key, "$ref") || str_eq(node->key, "$schema"))
		return yaml_fail(node, e, "an action's schema cannot use \"%s\"", node->key);
	YAML_EACH (child, node)
		if (!refuse_references(child, e))
			return false;
	return true;
}

static bool check_type(const struct yaml_node *type, struct err *e)
{
	const char *name;
	if (!type || !json_is_array(type->value))
		return yaml_to_choice(type, SCHEMA_TYPES, &name, e);
	YAML_EACH (item, type)
		if (!yaml_to_choice(item, SCHEMA_TYPES, &name, e))
			return false;
	return true;
}

static bool check_properties(const struct yaml_node *properties, struct err *e)
{
	if (!yaml_expect_mapping(properties, e))
		return false;
	YAML_EACH (schema, properties)
		if (!yaml_expect_mapping(schema, e) || !check_type(yaml_get(schema, "type"), e) ||
		    !check_properties(yaml_get(schema, "properties"), e))
			return false;
	return true;
}

static json_t *schema_of(const struct yaml_node *node, const char *description,
			 struct strings required)
{
	const struct yaml_node *params = yaml_get(node, "params");
	json_t *schema = json_object();
	json_put_text(schema, "type", "object");
	json_put_text(schema, "title", node->key);
	json_put_text(schema, "description", description);
	json_put(schema, "properties",
		 yaml_is_null(params) ? json_object() : json_incref(params->value));
	YAML_EACH (member, node)
		if (!str_has_word(OWN_KEYS, member->key) && !yaml_is_null(member))
			json_object_set(schema, member->key, member->value);
	/* As they were spelled, like the keys that they name: YAML reads a bare n as false. */
	if (required.count)
		json_put(schema, "required", json_from_strings(required));
	return schema;
}

static bool read_action(struct arena *a, const struct yaml_node *node, json_t *spec, struct err *e)
{
	const char *description = "No description";
	const char *group = "";
	bool parallel = false;
	struct strings required = { 0 };
	if (!yaml_expect_mapping(node, e) || !refuse_references(node, e) ||
	    !yaml_to_text(yaml_get(node, "description"), &description, e) ||
	    !yaml_to_text(yaml_get(node, "execution-group"), &group, e) ||
	    !yaml_to_bool(yaml_get(node, "parallel"), &parallel, e) ||
	    !yaml_to_strings(a, yaml_get(node, "required"), &required, e) ||
	    !check_properties(yaml_get(node, "params"), e))
		return false;
	json_put_text(spec, "description", description);
	json_put(spec, "params", schema_of(node, description, required));
	json_put_bool(spec, "parallel", parallel);
	json_put_text(spec, "execution-group", group);
	return true;
}

static bool check_name(const struct yaml_node *node, const char *charm, struct err *e)
{
	if (!action_name_valid(node->key))
		return yaml_fail(node, e,
				 "invalid action name \"%s\"; use lower-case letters and digits, "
				 "joined by hyphens",
				 node->key);
	return !charm_name_reserved(charm, node->key) ||
	       yaml_fail(node, e, "action name \"%s\" is reserved", node->key);
}

json_t *charm_read_actions(struct arena *a, const struct yaml_node *root, const char *charm,
			   struct err *e)
{
	if (!yaml_expect_mapping(root, e))
		return NULL;
	json_t *actions = json_keep(a, json_object());
	json_t *specs = json_child_object(actions, "specs");
	YAML_EACH (node, root)
		if (!check_name(node, charm, e) ||
		    !read_action(a, node, json_child_object(specs, node->key), e))
			return NULL;
	return actions;
}
