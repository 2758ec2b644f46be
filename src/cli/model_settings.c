#include "cli/model_settings.h"

#include "cli/settings.h"

static const char *const read_only_keys[] = { "agent-version", "charmhub-url", "name", "type",
					      "uuid" };

const char *model_setting_text(struct arena *a, const json_t *value)
{
	if (!value || json_is_null(value))
		return "";
	return json_is_string(value) ? json_string_value(value) : json_text(a, value);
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
	struct strings reset = settings_keys(in->arena, options->reset);
	json_t *values = json_keep(in->arena, json_object());
	json_t *given = settings_from_pairs(in->arena, pairs, e);

	if (!given)
		return NULL;
	for (size_t i = 0; i < options->files.count; i++) {
		const json_t *file = settings_read_yaml(in->arena, options->files.items[i], e);

		if (!file)
			return NULL;
		JSON_EACH_KEY (key, entry, file)
			json_object_set(values, key, unwrap(entry));
	}
	json_object_update(values, given);
	for (size_t i = 0; i < reset.count; i++) {
		if (json_object_get(given, reset.items[i])) {
			err_set(e, ERR_USAGE, "cannot set and reset key \"%s\" simultaneously",
				reset.items[i]);
			return NULL;
		}
		json_put(values, reset.items[i], json_null());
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

	for (size_t i = 0; i < in->args.count; i++)
		strings_add(in->arena, strchr(in->args.items[i], '=') ? &pairs : &keys,
			    in->args.items[i]);
	*request = (struct model_settings){ .key = keys.count ? keys.items[0] : NULL };

	if (!pairs.count && !options->files.count && !options->reset.count)
		return keys.count <= 1 ||
		       err_set(e, ERR_USAGE, "cannot specify multiple keys to get");
	if (request->key)
		return err_set(
			e, ERR_USAGE,
			"cannot get and set values simultaneously: \"%s\" has no =", request->key);
	request->values = gather_values(in, options, pairs, e);
	return request->values != NULL;
}
