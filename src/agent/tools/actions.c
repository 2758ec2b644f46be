#include "agent/tools/table.h"
#include "base/utf8.h"
#include "spec/names.h"

static bool in_action(const struct tool_call *call, struct err *e)
{
	return call->facts->action || err_set(e, ERR_NOT_VALID, "not running an action");
}

static bool action_get(struct tool_call *call, struct err *e)
{
	if (!in_action(call, e))
		return false;

	const json_t *value = call->facts->parameters;
	STRINGS_EACH (key, strings_split(call->arena, str_or(tool_arg(call, 0), ""), "."))
		value = json_object_get(value, key);
	/* Only the lists that tools make themselves are printed a line each. */
	if (json_is_array(value) && str_eq(call->format, "smart"))
		call->format = "yaml";
	return tool_print(call, value);
}

const struct tool tool_action_get = {
	.name = "action-get",
	.usage = "[<key>[.<key>...]]",
	.summary = "Print the action's parameters, or one of them.",
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = action_get,
};

struct result {
	struct strings path;
	const char *value;
};

static bool parse_result(struct arena *a, const char *word, struct result *result, struct err *e)
{
	const char *rest, *key;

	if (!str_cut(a, word, '=', &rest, &result->value))
		return err_set(e, ERR_USAGE, "argument \"%s\" must be of the form key...=value",
			       word);
	while (str_cut(a, rest, '.', &key, &rest))
		strings_add(a, &result->path, key);
	strings_add(a, &result->path, rest);

	for (size_t i = 0; i < result->path.count; i++) {
		key = result->path.items[i];
		if (!action_name_valid(key))
			return err_set(
				e, ERR_USAGE,
				"key \"%s\" must start and end with lowercase alphanumeric, and"
				" contain only lowercase alphanumeric, hyphens and periods",
				key);
		if (i == 0 && str_has_word("stdout stdout-encoding stderr stderr-encoding", key))
			return err_set(e, ERR_USAGE, "cannot set reserved action key \"%s\"", key);
	}
	return true;
}

static bool action_set(struct tool_call *call, struct err *e)
{
	struct result *results = arena_array(call->arena, call->args.count, sizeof *results);

	for (size_t i = 0; i < call->args.count; i++)
		if (!parse_result(call->arena, call->args.items[i], &results[i], e))
			return false;
	if (!in_action(call, e))
		return false;
	for (size_t i = 0; i < call->args.count; i++) {
		if (!context_action_set(call->context, results[i].path, results[i].value, e))
			return false;
		/* Charms set it, and Juju lets them. */
		if (str_eq(results[i].path.items[0], "return-code"))
			tool_warn(call, "the action's own exit status will replace return-code");
	}
	return true;
}

const struct tool tool_action_set = {
	.name = "action-set",
	.usage = "<key>[.<key>...]=<value> [...]",
	.summary = "Add to the action's results.",
	.max_args = ANY_NUMBER,
	.run = action_set,
};

static bool action_log(struct tool_call *call, struct err *e)
{
	if (!in_action(call, e))
		return false;
	if (!context_action_log(call->context, strings_join(call->arena, call->args, " ")))
		tool_warn(call, "the action's log is full, so this line and later ones are lost");
	return true;
}

const struct tool tool_action_log = {
	.name = "action-log",
	.usage = "<message>",
	.summary = "Tell whoever waits for the action how it is going.",
	.if_no_args = "no message specified",
	.max_args = ANY_NUMBER,
	.run = action_log,
};

static bool action_fail(struct tool_call *call, struct err *e)
{
	if (!in_action(call, e))
		return false;

	const char *message = str_or(tool_arg(call, 0),
				     "action failed without reason given, check action for errors");

	/* Whatever is wrong with its message, the action must not pass for a success. */
	context_action_fail(call->context, utf8_escape(call->arena, message));
	return utf8_check("the message", message, e);
}

const struct tool tool_action_fail = {
	.name = "action-fail",
	.usage = "[<message>]",
	.summary = "Mark the action as failed. It goes on running.",
	.max_args = 1,
	.takes_bytes = true,
	.run = action_fail,
};
