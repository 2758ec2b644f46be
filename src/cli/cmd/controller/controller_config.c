/* controller-config: a controller's settings. */

#include "base/suggest.h"
#include "cli/client/session.h"
#include "cli/cmd/model/settings.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/settings/controller_keys.h"

struct config_options {
	struct model_settings_options settings;
	bool ignore_read_only;
};

/* As in Juju, a text of several lines goes on below its row, and the columns start afresh. */
static void print_table(struct invocation *in, const json_t *config)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Attribute|Value");

	JSON_EACH_KEY (name, value, config) {
		const char *text = json_string_value(value);
		bool is_block = text && strchr(text, '\n');

		table_row(&t);
		table_cell(&t, name);
		if (!is_block) {
			table_cell(&t, setting_cell(a, json_array_size(value) == 1
							       ? json_array_get(value, 0)
							       : value));
			continue;
		}

		const char *marker, *lines;
		if (str_cut(a, yaml_format(a, value, YAML_SORTED), '\n', &marker, &lines))
			table_cell(&t, marker);
		table_print(&t);
		output_printf(in, "%s", lines);
		t = (struct table){ in };
	}
	table_print(&t);
}

static bool show(struct session *s, const char *key, struct err *e)
{
	struct invocation *in = s->in;
	const json_t *response = session_call(s, "Controller.ControllerConfig", NULL, e);
	const json_t *config = reshape_sorted(in->arena, json_object_get(response, "config"));
	const json_t *value = key ? json_object_get(config, key) : config;

	if (!response)
		return false;
	if (!value)
		return err_set(e, ERR_NOT_FOUND, "key \"%s\" not found in controller \"%s\"%s", key,
			       s->target.controller,
			       suggest_hint(in->arena, key, json_sorted_keys(in->arena, config)));
	if (output_is_structured(in))
		output_value(in, value);
	else if (key)
		setting_print(in, value);
	else
		print_table(in, config);
	return true;
}

static bool drop_read_only(struct invocation *in, json_t *values, struct err *e)
{
	const struct config_options *options = in->options;
	struct strings dropped = { 0 };

	STRINGS_EACH (name, json_sorted_keys(in->arena, values)) {
		const struct setting *key = setting_find(controller_keys, name);

		if (key && !key->fixed)
			continue;
		strings_add(in->arena, &dropped, name);
		json_object_del(values, name);
	}
	if (dropped.count == 0)
		return true;

	const char *list = strings_join(in->arena, dropped, " ");
	if (!options->ignore_read_only)
		return err_set(
			e, ERR_NOT_VALID,
			"invalid or read-only controller config values cannot be updated: [%s]",
			list);
	output_warning(in, "invalid or read-only controller config values ignored: [%s]", list);
	return true;
}

/* Here as well as on the controller, since Juju's command words these without a code. */
static bool check_values(struct arena *a, const json_t *values, struct err *e)
{
	JSON_EACH_KEY (name, value, values)
		if (!json_is_null(value) &&
		    !json_keep(a, setting_coerce(a, setting_find(controller_keys, name), value, e)))
			return false;
	return true;
}

static bool controller_config(struct invocation *in, struct err *e)
{
	const struct config_options *options = in->options;
	struct model_settings request;

	if (!model_settings_read(in, &options->settings, &request, e) ||
	    !drop_read_only(in, request.values, e) || !check_values(in->arena, request.values, e))
		return false;

	struct session *s = session_open_controller(in, NULL, e);
	if (!s)
		return false;
	if (!request.values)
		return show(s, request.key, e);
	return session_call(s, "Controller.ConfigSet", json_pack("{s:O}", "config", request.values),
			    e) != NULL;
}

#define OPTION(member) AT(struct config_options, member)

static const struct flag config_flags[] = {
	{ "file", 0, "Set values from a YAML file; - is stdin", OPTION(settings.files) },
	{ "reset", 0, "Keys to return to their defaults: a,b", OPTION(settings.reset) },
	{ "ignore-read-only-fields", 0, "Skip keys that cannot change, such as api-port",
	  OPTION(ignore_read_only) },
	{ 0 },
};

const struct command cmd_controller_config = {
	.name = "controller-config",
	.usage = "[<key> | <key>=<value> ...]",
	.summary = "Show, set or reset a controller's settings.",
	.help = "With no key it lists every setting, and with one it prints that value alone.\n"
		"A value that Geas has not built is refused by name.\n"
		"\n"
		"Examples:\n"
		"    geas controller-config api-port\n"
		"    geas controller-config audit-log-exclude-methods='[Action.Run]'\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.formats = "tabular json yaml",
	OPTIONS(struct config_options, config_flags),
	.run = controller_config,
};
