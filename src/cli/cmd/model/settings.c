#include "cli/cmd/model/settings.h"

#include "cli/render/output.h"
#include "spec/settings/arguments.h"
#include "spec/settings/setting.h"

static const char *const read_only_keys[] = { "agent-version", "charmhub-url", "name", "type",
					      "uuid" };

const char *setting_cell(struct arena *a, const json_t *value)
{
	const char *text = str_trim(a, yaml_format(a, value, YAML_SORTED));

	return strchr(text, '\n') || json_is_array(value) ? json_text(a, value) : text;
}

void setting_print(struct invocation *in, const json_t *value)
{
	const char *text = setting_text(in->arena, value);

	if (json_is_object(value) || json_is_array(value)) {
		output_value(in, value);
		return;
	}
	/* As Juju spells them here, and only here. */
	if (json_is_boolean(value))
		text = json_is_true(value) ? "True" : "False";
	output_exact(in, text, strlen(text));
	if (*text)
		output_exact(in, "\n", 1);
}

bool model_settings_check_version(const json_t *values, struct err *e)
{
	return !json_object_get(values, "agent-version") ||
	       err_set(e, ERR_NOT_VALID, "\"agent-version\" must be set via \"upgrade-model\"");
}

bool settings_check_reset(const char *key, const json_t *given, struct err *e)
{
	if (strchr(key, '='))
		return err_set(e, ERR_USAGE,
			       "--reset accepts a comma delimited set of keys \"a,b,c\", received:"
			       " \"%s\"",
			       key);
	return !json_object_get(given, key) ||
	       err_set(e, ERR_USAGE, "cannot set and reset key \"%s\" simultaneously", key);
}

static bool refuse_mixture(struct arena *a, const struct model_settings_options *options, bool sets,
			   struct err *e)
{
	struct strings actions = { 0 };

	if (options->files.count)
		strings_add(a, &actions, "use --file flag");
	if (options->reset.count)
		strings_add(a, &actions, "use --reset flag");
	if (sets)
		strings_add(a, &actions, "get value");
	return err_set(e, ERR_USAGE, "cannot %s and %s simultaneously",
		       strings_join(a, actions, ", "), sets ? "set key=value pairs" : "get value");
}

/* A file may be model-config's own listing, in either format. */
static json_t *unwrap(json_t *entry)
{
	if (json_object_size(entry) != 2)
		return entry;
	if (json_object_get(entry, "source") && json_object_get(entry, "value"))
		return json_object_get(entry, "value");
	if (json_object_get(entry, "Source") && json_object_get(entry, "Value"))
		return json_object_get(entry, "Value");
	return entry;
}

static json_t *gather_values(struct invocation *in, const struct model_settings_options *options,
			     struct strings pairs, struct err *e)
{
	json_t *values = json_keep(in->arena, json_object());
	json_t *given = settings_from_pairs(in->arena, pairs, e);

	if (!given)
		return NULL;
	STRINGS_EACH (path, options->files) {
		const json_t *file = settings_read_yaml(in->arena, path, e);

		if (!file)
			return NULL;
		JSON_EACH_KEY (key, entry, file)
			json_object_set(values, key, unwrap(entry));
	}
	json_object_update(values, given);
	STRINGS_EACH (name, settings_keys(in->arena, options->reset)) {
		if (str_eq(name, "agent-version"))
			return err_null(e, ERR_USAGE, "\"agent-version\" cannot be reset");
		if (!settings_check_reset(name, given, e))
			return NULL;
		json_put(values, name, json_null());
	}
	for (size_t i = 0; options->ignore_read_only && i < COUNT_OF(read_only_keys); i++)
		json_object_del(values, read_only_keys[i]);
	return values;
}

bool model_settings_read(struct invocation *in, const struct model_settings_options *options,
			 struct model_settings *request, struct err *e)
{
	struct strings pairs = { 0 };
	struct strings keys = { 0 };

	STRINGS_EACH (arg, in->args)
		strings_add(in->arena, strchr(arg, '=') ? &pairs : &keys, arg);
	*request = (struct model_settings){ .key = keys.count ? keys.items[0] : NULL };

	if (!pairs.count && !options->files.count && !options->reset.count)
		return keys.count <= 1 ||
		       err_set(e, ERR_USAGE, "cannot specify multiple keys to get");
	if (request->key)
		return refuse_mixture(in->arena, options, pairs.count > 0, e);
	request->values = gather_values(in, options, pairs, e);
	return request->values != NULL;
}
