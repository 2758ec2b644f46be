#include "spec/storage.h"

#include "agent/tools/table.h"

static bool storage_list(struct tool_call *call, UNUSED struct err *e)
{
	const char *store = tool_arg(call, 0);
	const char *prefix = str_empty(store) ? "" : arena_printf(call->arena, "%s/", store);
	struct strings names = { 0 };

	JSON_EACH_KEY (name, storage, context_storage(call->context))
		if (str_after(name, prefix))
			strings_add(call->arena, &names, name);
	strings_sort_natural(names);
	return tool_print_list(call, names);
}

const struct tool tool_storage_list = {
	.name = "storage-list",
	.usage = "[<store>]",
	.summary = "List the storage that is attached to this unit.",
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = storage_list,
};

struct get_options {
	const char *name;
};

static const struct flag get_flags[] = {
	{ NULL, 's', "The storage, such as data/0; by default the hook's",
	  AT(struct get_options, name) },
	{ 0 },
};

static bool storage_get(struct tool_call *call, struct err *e)
{
	const struct get_options *options = call->options;
	const char *name = str_or(options->name, call->facts->storage), *key = tool_arg(call, 0);

	if (!name)
		return err_set(e, ERR_USAGE, "no storage instance specified");

	const json_t *storage = json_object_get(context_storage(call->context), name);
	if (!storage_name_valid(name))
		return err_set(e, ERR_USAGE,
			       "invalid value \"%s\" for option -s: invalid storage ID \"%s\"",
			       name, name);
	if (!storage)
		return err_set(
			e, ERR_USAGE,
			"invalid value \"%s\" for option -s: storage attachment %s:%s not found",
			name, name, call->facts->unit);
	if (!str_empty(key) && !json_object_get(storage, key))
		return err_set(e, ERR_NOT_VALID, "invalid storage attribute \"%s\"", key);
	return tool_print_member(call, storage, key);
}

const struct tool tool_storage_get = {
	.name = "storage-get",
	.usage = "[kind | location]",
	.summary = "Print what a storage is, and where.",
	.flags = get_flags,
	.options_size = sizeof(struct get_options),
	.max_args = 1,
	.output = OUTPUT_SMART,
	.run = storage_get,
};

static bool storage_add(struct tool_call *call, struct err *e)
{
	const json_t *directives = storage_directives_parse(call->arena, call->args, e);

	JSON_EACH_KEY (store, directive, directives) {
		if (json_object_get(directive, "pool") || json_object_get(directive, "size"))
			return err_set(e, ERR_USAGE, "only count can be specified for \"%s\"",
				       store);
		if (json_object_size(directive) && json_get_int(directive, "count") < 1)
			return err_set(
				e, ERR_USAGE,
				"cannot parse constraints for storage \"%s\": cannot parse count:"
				" count must be greater than zero, got \"0\"",
				store);
	}
	JSON_EACH_KEY (store, directive, directives)
		context_add_storage(call->context, store,
				    max_i64(json_get_int(directive, "count"), 1));
	return directives != NULL;
}

const struct tool tool_storage_add = {
	.name = "storage-add",
	.usage = "<store>[=<count>] [...]",
	.summary = "Add storage to this unit when the hook succeeds.",
	.if_no_args = "storage add requires a storage directive",
	.max_args = ANY_NUMBER,
	.run = storage_add,
};
