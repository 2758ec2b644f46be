/* model-config: a model's settings. */

#include "base/suggest.h"
#include "cli/client/session.h"
#include "cli/cmd/model/settings.h"
#include "cli/command_list.h"
#include "cli/render/table.h"
#include "spec/settings/model_keys.h"
#include "spec/settings/user_data.h"

/* Juju capitalises the two keys in JSON, and clients rely on it. */
static void print_structured(struct invocation *in, const json_t *config, struct strings keys)
{
	bool capitals = str_eq(in->format, "json");
	json_t *listing = json_keep(in->arena, json_object());

	STRINGS_EACH (key, keys) {
		const json_t *setting = json_object_get(config, key);
		json_t *value = json_object_get(setting, "value");
		json_t *entry = json_child_object(listing, key);

		json_object_set(entry, capitals ? "Value" : "value", value ? value : json_null());
		json_put_text(entry, capitals ? "Source" : "source",
			      json_get_text(setting, "source"));
	}
	output_value(in, listing);
}

/* Juju's table has none of these. Each can still be asked for. */
static const char unlisted[] = "authorized-keys name type uuid";

static bool is_listed(const char *name, const json_t *setting)
{
	const struct setting *key = setting_find(model_keys, name);

	return !str_has_word(unlisted, name) &&
	       !(key && key->unlisted && str_eq(json_get_text(setting, "source"), "default"));
}

static void print_table(struct invocation *in, const json_t *config, struct strings keys)
{
	struct table t = table_new(in, "Attribute|From|Value");

	STRINGS_EACH (key, keys) {
		const json_t *setting = json_object_get(config, key);
		const json_t *value = json_object_get(setting, "value");

		if (!is_listed(key, setting))
			continue;
		table_row(&t);
		table_cell(&t, key);
		table_cell(&t, json_get_text(setting, "source"));
		if (str_eq(key, USER_DATA_KEY) && json_string_length(value))
			table_cell(&t, "<value set, see geas model-config " USER_DATA_KEY ">");
		else
			table_cell(&t, setting_cell(in->arena, value));
	}
	table_print(&t);
}

static bool show(struct invocation *in, struct strings wanted, struct err *e)
{
	struct session *s = session_open_model(in, e);
	const json_t *response = session_call(s, "ModelConfig.ModelGet", NULL, e);
	const json_t *config = json_object_get(response, "config");
	struct strings all = json_sorted_keys(in->arena, config);
	const json_t *setting = wanted.count ? json_object_get(config, wanted.items[0]) : NULL;

	if (!response)
		return false;
	if (wanted.count && !setting)
		return err_set(e, ERR_NOT_FOUND,
			       "\"%s\" is not a key of the currently targeted model: \"%s\"%s",
			       wanted.items[0], s->target.model,
			       suggest_hint(in->arena, wanted.items[0], all));

	if (output_is_structured(in))
		print_structured(in, config, setting ? wanted : all);
	else if (setting)
		setting_print(in, json_object_get(setting, "value"));
	else
		print_table(in, config, all);
	return true;
}

/* One call, in which null resets, so that a bad value changes nothing. */
static bool change(struct invocation *in, json_t *values, struct err *e)
{
	struct session *s = session_open_model(in, e);
	const json_t *response =
		session_call(s, "ModelConfig.ModelSet", json_pack("{s:O}", "config", values), e);

	if (!response && str_after(e->msg, "agent-version"))
		return model_settings_check_version(values, e);
	result_warn(in, response);
	return response != NULL;
}

static bool model_config(struct invocation *in, struct err *e)
{
	struct model_settings request;

	if (!model_settings_read(in, in->options, &request, e))
		return false;
	if (request.values)
		return change(in, request.values, e);
	return show(in, (struct strings){ &request.key, request.key ? 1 : 0 }, e);
}

#define OPTION(member) AT(struct model_settings_options, member)

static const struct flag model_config_flags[] = {
	{ "file", 0, "Set values from a YAML file; - is stdin", OPTION(files) },
	{ "reset", 0, "Keys to return to their defaults: a,b", OPTION(reset) },
	{ "ignore-read-only-fields", 0, "Skip keys that cannot change, such as uuid",
	  OPTION(ignore_read_only) },
	{ 0 },
};

const struct command cmd_model_config = {
	.name = "model-config",
	.usage = "[<key> | <key>=<value> ...]",
	.summary = "Show, set or reset a model's settings.",
	.help = "With no key it lists every setting, and with one it prints that value alone.\n"
		"A key that Geas does not know or has not built is kept, with a warning. All\n"
		"changes are made together, or none is.\n"
		"\n"
		"Examples:\n"
		"    geas model-config update-status-hook-interval=30s\n"
		"    geas model-config --reset logging-config\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.formats = "tabular json yaml",
	OPTIONS(struct model_settings_options, model_config_flags),
	.run = model_config,
};
