/* model-config: a model's settings. */

#include "base/suggest.h"
#include "cli/families.h"
#include "cli/session.h"
#include "cli/settings.h"
#include "cli/table.h"

struct model_config_options {
	struct strings files, reset;
	bool ignore_read_only;
};

static const char *const read_only_keys[] = { "agent-version", "charmhub-url", "name", "type",
					      "uuid" };

static const char *value_text(struct arena *a, const json_t *value)
{
	if (!value || json_is_null(value))
		return "";
	return json_is_string(value) ? json_string_value(value) : json_text(a, value);
}

/* Juju capitalises the two keys in JSON, and clients rely on it. */
static void print_structured(struct invocation *in, const json_t *config, struct strings keys)
{
	bool capitals = str_eq(in->format, "json");
	json_t *listing = json_keep(in->arena, json_object());

	for (size_t i = 0; i < keys.count; i++) {
		const json_t *setting = json_object_get(config, keys.items[i]);
		json_t *value = json_object_get(setting, "value");
		json_t *entry = json_child_object(listing, keys.items[i]);

		json_object_set(entry, capitals ? "Value" : "value", value ? value : json_null());
		json_put_text(entry, capitals ? "Source" : "source",
			      json_get_text(setting, "source"));
	}
	output_value(in, listing);
}

static void print_table(struct invocation *in, const json_t *config, struct strings keys)
{
	struct table t = table_new(in, "Attribute|From|Value");

	for (size_t i = 0; i < keys.count; i++) {
		const json_t *setting = json_object_get(config, keys.items[i]);

		table_row(&t);
		table_cell(&t, keys.items[i]);
		table_cell(&t, json_get_text(setting, "source"));
		table_cell(&t, str_or(value_text(in->arena, json_object_get(setting, "value")),
				      "\"\""));
	}
	table_print(&t);
}

static void print_bare(struct invocation *in, const json_t *value)
{
	const char *text = value_text(in->arena, value);

	/* As Juju spells them here, and only here. */
	if (json_is_boolean(value))
		text = json_is_true(value) ? "True" : "False";
	output_exact(in, text, strlen(text));
	if (*text)
		output_exact(in, "\n", 1);
}

static bool show(struct invocation *in, struct strings wanted, struct err *e)
{
	struct session *s = session_open_model(in, e);
	const json_t *response = s ? session_call(s, "ModelConfig.ModelGet", NULL, e) : NULL;
	const json_t *config = json_object_get(response, "config");
	struct strings all = json_sorted_keys(in->arena, config);
	const json_t *setting = wanted.count ? json_object_get(config, wanted.items[0]) : NULL;

	if (!response)
		return false;
	if (wanted.count && !setting)
		return err_set(e, ERR_NOT_FOUND, "key \"%s\" not found in model \"%s\"%s",
			       wanted.items[0], s->target.model,
			       suggest_hint(in->arena, wanted.items[0], all));

	if (output_is_structured(in))
		print_structured(in, config, setting ? wanted : all);
	else if (setting)
		print_bare(in, json_object_get(setting, "value"));
	else
		print_table(in, config, all);
	return true;
}

/* A file may be this command's own listing, in either format. */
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

static json_t *gather_values(struct invocation *in, struct strings pairs, struct strings reset,
			     struct err *e)
{
	const struct model_config_options *options = in->options;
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

/* One call, in which null resets, so that a bad value changes nothing. */
static bool change(struct invocation *in, struct strings pairs, struct err *e)
{
	const struct model_config_options *options = in->options;
	json_t *values = gather_values(in, pairs, settings_keys(in->arena, options->reset), e);
	struct session *s = values ? session_open_model(in, e) : NULL;

	if (!s)
		return false;

	const json_t *response =
		session_call(s, "ModelConfig.ModelSet", json_pack("{s:O}", "config", values), e);

	result_warn(in, response);
	return response != NULL;
}

static bool model_config(struct invocation *in, struct err *e)
{
	const struct model_config_options *options = in->options;
	struct strings pairs = { 0 };
	struct strings keys = { 0 };

	for (size_t i = 0; i < in->args.count; i++)
		strings_add(in->arena, strchr(in->args.items[i], '=') ? &pairs : &keys,
			    in->args.items[i]);

	bool changing = pairs.count || options->files.count || options->reset.count;

	if (changing && keys.count)
		return err_set(
			e, ERR_USAGE,
			"cannot get and set values simultaneously: \"%s\" has no =", keys.items[0]);
	if (keys.count > 1)
		return err_set(e, ERR_USAGE, "cannot specify multiple keys to get");
	return changing ? change(in, pairs, e) : show(in, keys, e);
}

#define OPTION(member) AT(struct model_config_options, member)

static const struct flag model_config_flags[] = {
	{ "file", 0, "Set values from a YAML file; - is stdin", OPTION(files) },
	{ "reset", 0, "Keys to return to their defaults: a,b", OPTION(reset) },
	{ "ignore-read-only-fields", 0, "Skip keys that cannot change, such as uuid",
	  OPTION(ignore_read_only) },
	{ 0 },
};

const struct command model_config_commands[] = {
	{
		.name = "model-config",
		.usage = "[<key> | <key>=<value> ...]",
		.summary = "Show, set or reset a model's settings.",
		.help = "With no key it lists every setting, and with one it prints that value alone.\n"
			"A key that Geas does not know is kept, with a warning. All changes are made\n"
			"together, or none is.\n"
			"\n"
			"Examples:\n"
			"    geas model-config update-status-hook-interval=30s\n"
			"    geas model-config --reset logging-config\n",
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.formats = "tabular json yaml",
		.flags = model_config_flags,
		OPTIONS(struct model_config_options),
		.run = model_config,
	},
	{ 0 },
};
