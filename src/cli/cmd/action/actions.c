/* actions and show-action: what a charm can be asked to do. */
#include "base/suggest.h"
#include "cli/client/session.h"
#include "cli/cmd/action/task_output.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/names.h"

/* {NAME: {description, params}} of the application that the first argument names. */
static json_t *fetch_specs(struct invocation *in, struct err *e)
{
	const char *name = in->args.items[0];

	if (!application_name_valid(name))
		return err_null(e, ERR_USAGE, "invalid application name \"%s\"", name);

	struct session *s = session_open_model(in, e);
	json_t *result =
		session_call_one(s, "Action.ApplicationsCharmsActions",
				 params_entity(tag_format(in->arena, TAG_APPLICATION, name)), e);
	return result ? json_child_object(result, "actions") : NULL;
}

static void print_descriptions(struct invocation *in, const json_t *descriptions)
{
	struct table table = table_new(in, "Action|Description");

	STRINGS_EACH (action, reshape_ordered_keys(in->arena, descriptions)) {
		const char *name = action, *line;
		const char *rest = str_trim(in->arena, json_get_or(descriptions, name, ""));

		for (bool more = true; more; name = NULL) {
			line = rest;
			more = str_cut(in->arena, rest, '\n', &line, &rest);
			table_row(&table);
			table_cell(&table, name);
			table_cell(&table, line);
		}
	}
	table_print(&table);
}

struct actions_options {
	bool schema;
};

static bool list_actions(struct invocation *in, struct err *e)
{
	const struct actions_options *options = in->options;

	if (options->schema && str_eq(in->format, "tabular"))
		return err_set(e, ERR_USAGE, "full schema not compatible with tabular output");
	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "no application name specified");

	const json_t *specs = fetch_specs(in, e);
	json_t *shown = json_keep(in->arena, json_object());
	if (!specs)
		return false;
	JSON_EACH_KEY (name, spec, specs)
		json_object_set(shown, name,
				json_object_get(spec, options->schema ? "params" : "description"));

	if (options->schema || output_is_structured(in))
		output_value(in, json_keep(in->arena, sorted_copy(in->arena, shown)));
	else if (json_object_size(shown) == 0)
		output_info(in, "No actions defined for %s.", in->args.items[0]);
	else
		print_descriptions(in, shown);
	return true;
}

static const struct flag actions_flags[] = {
	{ "schema", 0, "Show each action's whole schema", AT(struct actions_options, schema) },
	{ 0 },
};

static bool show_action(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;

	if (in->args.count < 2)
		return err_set(e, ERR_USAGE, "no %s specified",
			       in->args.count ? "action" : "application");

	const char *name = in->args.items[1];
	const json_t *specs = fetch_specs(in, e);
	const json_t *spec = json_object_get(specs, name);
	if (!specs)
		return false;
	if (!spec) {
		output_info(in, "unknown action \"%s\"%s", name,
			    suggest_hint(a, name, json_sorted_keys(a, specs)));
		return err_set(e, ERR_NOT_FOUND, "%s", "");
	}

	const json_t *properties = json_object_get(json_object_get(spec, "params"), "properties");
	json_t *arguments = json_keep(a, json_object());
	JSON_EACH_KEY (key, property, json_keep(a, sorted_copy(a, properties))) {
		json_t *argument = json_child_object(arguments, key);

		json_object_set(argument, "type", json_object_get(property, "type") ?: json_null());
		json_object_set(argument, "description",
				json_object_get(property, "description") ?: json_null());
		json_object_set(argument, "default", json_object_get(property, "default"));
	}
	output_printf(in, "%s\n\nArguments\n%s\n", json_get_or(spec, "description", ""),
		      yaml_format(a, arguments, YAML_AS_INSERTED));
	return true;
}

const struct command cmd_actions = {
	.name = "actions",
	.aliases = "list-actions",
	.usage = "<application>",
	.summary = "List an application's actions.",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "default tabular json yaml",
	OPTIONS(struct actions_options, actions_flags),
	.run = list_actions,
};

const struct command cmd_show_action = {
	.name = "show-action",
	.usage = "<application> <action>",
	.summary = "Describe an action and its parameters.",
	.max_args = 2,
	.shared = WITH_MODEL,
	.run = show_action,
};
