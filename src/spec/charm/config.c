#include "spec/charm/config.h"

#include <math.h>

#include "base/suggest.h"

/* Each gives a new reference, or NULL if the value does not fit. */
static json_t *as_string(const json_t *value)
{
	return json_is_string(value) ? json_incref((json_t *)value) : NULL;
}

static json_t *as_int(const json_t *value)
{
	int64_t number = json_integer_value(value);
	bool fits = json_is_integer(value) || str_to_int(json_string_value(value), &number);
	return fits ? json_integer(number) : NULL;
}

static json_t *as_float(const json_t *value)
{
	if (json_is_number(value))
		return json_real(json_number_value(value));
	const char *text = json_string_value(value);
	if (!str_made_of(text, DIGITS "+-.eE"))
		return NULL;
	char *end;
	double number = strtod(text, &end);
	return *end || !isfinite(number) ? NULL : json_real(number);
}

static json_t *as_boolean(const json_t *value)
{
	bool flag = json_is_true(value);
	bool fits = json_is_boolean(value) || str_to_bool(json_string_value(value), &flag);
	return fits ? json_boolean(flag) : NULL;
}

static json_t *as_secret(const json_t *value)
{
	const char *text = json_string_value(value);
	return str_eq(text, "") || !str_empty(str_after(text, "secret:")) ? as_string(value) : NULL;
}

static const struct option_type {
	const char *name;
	json_t *(*convert)(const json_t *value);
} types[] = {
	{ "string", as_string },   { "int", as_int },       { "float", as_float },
	{ "boolean", as_boolean }, { "secret", as_secret },
};

static const struct option_type *find_type(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (str_eq(types[i].name, name))
			return &types[i];
	return NULL;
}

static const char *type_of(const json_t *options, const char *name)
{
	return json_get_or(json_object_get(options, name), "type", "string");
}

static json_t *mismatch(struct arena *a, const char *name, const char *type, const json_t *value,
			struct err *e)
{
	/* What was given in place of a secret's URI may well be the secret. */
	if (str_eq(type, "secret"))
		return err_null(e, ERR_NOT_VALID,
				"option \"%s\" expected a URI that starts with secret:", name);
	return err_null(e, ERR_NOT_VALID, "option \"%s\" expected %s, got %.80s%s", name, type,
			json_text(a, value), str_eq(type, "string") ? "; put it in quotes" : "");
}

json_t *config_coerce(struct arena *a, const json_t *options, const char *name, const json_t *value,
		      struct err *e)
{
	if (!json_object_get(options, name))
		return err_null(e, ERR_NOT_VALID, "unknown option \"%s\"%s", name,
				suggest_hint(a, name, json_sorted_keys(a, options)));
	if (!value || json_is_null(value))
		return json_null();
	const struct option_type *type = find_type(type_of(options, name));
	json_t *converted = type ? type->convert(value) : NULL;
	return json_keep(a, converted) ?: mismatch(a, name, type_of(options, name), value, e);
}

json_t *config_coerce_yaml(struct arena *a, const json_t *options, const char *name,
			   const struct yaml_node *node, struct err *e)
{
	const json_t *value = node->value;
	if (node->text && str_eq(type_of(options, name), "string"))
		value = json_keep(a, json_from_text(node->text));
	json_t *coerced = config_coerce(a, options, name, value, e);
	if (!coerced)
		yaml_locate(node, e);
	return coerced;
}

static bool read_option(struct arena *a, const struct yaml_node *node, json_t *options,
			struct err *e)
{
	const char *type = "string";
	const char *description = "";
	if (!yaml_expect_mapping(node, e) || !yaml_to_text(yaml_get(node, "type"), &type, e) ||
	    !yaml_to_text(yaml_get(node, "description"), &description, e))
		return false;
	if (!find_type(type))
		return yaml_fail(yaml_get(node, "type"), e,
				 "option \"%s\" has unknown type \"%s\"; use string, int, float, "
				 "boolean or secret",
				 node->key, type);

	json_t *option = json_child_object(options, node->key);
	json_put_text(option, "type", type);
	json_put_text(option, "description", description);
	const struct yaml_node *given = yaml_get(node, "default");
	if (yaml_is_null(given))
		return true;
	json_t *value = config_coerce_yaml(a, options, node->key, given, e);
	return json_put(option, "default", json_incref(value)) != NULL;
}

json_t *config_read_options(struct arena *a, const struct yaml_node *root, struct err *e)
{
	const struct yaml_node *declared = yaml_get(root, "options");
	if (!declared) {
		yaml_fail(root, e, "\"options\" is required; it may be empty");
		return NULL;
	}
	if (!yaml_expect_mapping(declared, e))
		return NULL;
	json_t *options = json_keep(a, json_object());
	YAML_EACH (option, declared)
		if (!read_option(a, option, options, e))
			return NULL;
	return options;
}

json_t *config_from_yaml(struct arena *a, struct yaml_input input, const char *application,
			 const json_t *options, struct err *e)
{
	const struct yaml_node *root = yaml_read(a, input, e);
	if (!root || !yaml_expect_mapping(root, e))
		return NULL;
	bool is_listing = yaml_get(root, "settings") && yaml_get(root, "charm");
	const struct yaml_node *settings = yaml_get(root, is_listing ? "settings" : application);
	if (!settings) {
		yaml_fail(root, e, "no settings found for \"%s\"; put them under \"%s:\"",
			  application, application);
		return NULL;
	}
	if (!yaml_expect_mapping(settings, e))
		return NULL;

	json_t *values = json_keep(a, json_object());
	YAML_EACH (setting, settings) {
		if (is_listing && !yaml_expect_mapping(setting, e))
			return NULL;
		const struct yaml_node *node = is_listing ? yaml_get(setting, "value") : setting;
		if (!node)
			continue;
		json_t *value = config_coerce_yaml(a, options, setting->key, node, e);
		if (!json_put(values, setting->key, json_incref(value)))
			return NULL;
	}
	return values;
}

json_t *config_effective(struct arena *a, const json_t *options, const json_t *values)
{
	json_t *effective = json_keep(a, json_object());
	JSON_EACH_KEY (name, option, options) {
		json_t *value = json_object_get(values, name);
		if (!value || json_is_null(value))
			value = json_object_get(option, "default");
		json_object_set(effective, name, value ? value : json_null());
	}
	return effective;
}
