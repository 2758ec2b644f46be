#include "agent/tools/table.h"
#include "spec/names.h"

struct relation_options {
	bool app;
	const char *file;
};

static bool relation_ids(struct tool_call *call, struct err *e)
{
	const char *endpoint = call->args.count ? tool_arg(call, 0) : call->facts->endpoint;
	if (!endpoint)
		return err_set(e, ERR_USAGE, "no endpoint name specified");
	return tool_print_list(call, context_relation_ids(call->context, call->arena, endpoint));
}

const struct tool tool_relation_ids = {
	.name = "relation-ids",
	.usage = "[<endpoint>]",
	.summary = "List the relations of an endpoint, by default the hook's.",
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = relation_ids,
};

static const struct flag list_flags[] = {
	{ "app", 0, "Print the remote application instead", AT(struct relation_options, app) },
	{ 0 },
};

static bool relation_list(struct tool_call *call, UNUSED struct err *e)
{
	const struct relation_options *options = call->options;
	if (options->app)
		return tool_print_text(call, call->relation.remote_application);
	return tool_print_list(
		call, context_relation_units(call->context, call->arena, call->relation.id));
}

const struct tool tool_relation_list = {
	.name = "relation-list",
	.summary = "List the remote units of a relation.",
	.flags = list_flags,
	.options_size = sizeof(struct relation_options),
	.output = OUTPUT_SMART,
	.relation = RELATION_REQUIRED,
	.run = relation_list,
};

static const struct flag get_flags[] = {
	{ "app", 0, "Read an application's data", AT(struct relation_options, app) },
	{ 0 },
};

/* Whose data the caller means: a unit's or an application's name. NULL on failure. */
static const char *data_owner(const struct tool_call *call, bool app, struct err *e)
{
	const char *given = tool_arg(call, 1);
	if (!given && !app && !str_empty(call->facts->remote_unit))
		return call->facts->remote_unit;
	if (!given && !str_empty(call->facts->remote_application))
		return call->facts->remote_application;
	if (!given)
		return err_null(e, ERR_USAGE, "no unit or application specified");

	if (unit_name_valid(given))
		return app ? unit_application(call->arena, given) : given;
	if (!application_name_valid(given))
		return err_null(e, ERR_USAGE, "invalid %s name \"%s\"",
				app ? "application" : "unit", given);
	if (!app)
		return err_null(e, ERR_USAGE, "expected unit name, got application name \"%s\"",
				given);
	return given;
}

static void print_fetched(struct tool_call *call, const json_t *response)
{
	tool_print_member(call, DECODE(data_doc, response).data.object, tool_arg(call, 0));
}

static bool relation_get(struct tool_call *call, struct err *e)
{
	const struct relation_options *options = call->options;
	const char *owner = data_owner(call, options->app, e);
	if (!owner)
		return false;
	int64_t id = call->relation.id;
	if (context_must_fetch_unit_data(call->context, id, owner)) {
		context_fetch_unit_data(call->context, id, owner, tool_await(call, print_fetched));
		return true;
	}
	const json_t *relation_data =
		unit_name_valid(owner) ? context_unit_data(call->context, id, owner, e)
				       : context_application_data(call->context, id, owner, e);
	return relation_data && tool_print_member(call, relation_data, tool_arg(call, 0));
}

const struct tool tool_relation_get = {
	.name = "relation-get",
	.usage = "[<key> | -] [<unit> | <application>]",
	.summary = "Print relation data, by default that of the hook's remote unit.",
	.flags = get_flags,
	.options_size = sizeof(struct relation_options),
	.max_args = 2,
	.output = OUTPUT_SMART,
	.relation = RELATION_REQUIRED,
	.run = relation_get,
};

static const struct flag set_flags[] = {
	{ "app", 0, "Write the application's data, as its leader",
	  AT(struct relation_options, app) },
	{ "file", 0, "Read settings from a YAML or JSON file, or - for stdin",
	  AT(struct relation_options, file) },
	{ 0 },
};

static bool relation_set(struct tool_call *call, struct err *e)
{
	const struct relation_options *options = call->options;
	const json_t *changes = tool_settings(call, options->file, e);
	return changes &&
	       context_relation_set(call->context, call->relation.id, options->app, changes, e);
}

const struct tool tool_relation_set = {
	.name = "relation-set",
	.usage = "<key>=<value> [...]",
	.summary = "Write relation data when the hook succeeds. An empty value deletes its key.",
	.flags = set_flags,
	.options_size = sizeof(struct relation_options),
	.max_args = ANY_NUMBER,
	.output = OUTPUT_NO_LONGER,
	.relation = RELATION_REQUIRED,
	.run = relation_set,
};

static bool relation_model_get(struct tool_call *call, UNUSED struct err *e)
{
	json_t *model = json_keep(call->arena, json_object());

	json_put_text(model, "uuid",
		      context_relation_model(call->context, call->relation.id)
			      ?: call->facts->model_uuid);
	return tool_print(call, model);
}

const struct tool tool_relation_model_get = {
	.name = "relation-model-get",
	.summary = "Print the UUID of the model at the other end of a relation.",
	.output = OUTPUT_SMART,
	.relation = RELATION_REQUIRED,
	.run = relation_model_get,
};
