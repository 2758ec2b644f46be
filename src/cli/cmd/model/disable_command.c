/* disable-command, enable-command, disabled-commands and enable-destroy-controller. */
#include "base/utf8.h"
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/block.h"
#include "spec/names.h"

static bool switch_block(struct invocation *in, const char *method, struct err *e)
{
	if (in->args.count == 0)
		return err_set(e, ERR_USAGE, "missing command set (" BLOCK_SETS ")");

	const struct block_kind *kind = block_kind_find(in->args.items[0], e);
	if (!kind)
		return err_set(e, ERR_USAGE, "%s", e->msg);

	const char *message = strings_join(in->arena, args_from(in, 1), " ");
	struct session *s =
		utf8_check("the message", message, e) ? session_open_model(in, e) : NULL;

	json_t *params = json_pack("{s:s, s:o}", "type", kind->wire_name, "message",
				   json_from_text(message));
	return session_call(s, method, params, e);
}

static bool disable_command(struct invocation *in, struct err *e)
{
	return switch_block(in, "Block.SwitchBlockOn", e);
}

static bool enable_command(struct invocation *in, struct err *e)
{
	return switch_block(in, "Block.SwitchBlockOff", e);
}

static bool enable_destroy_controller(struct invocation *in, struct err *e)
{
	struct session *s = session_open_controller(in, NULL, e);
	return session_call(s, "Controller.RemoveBlocks", json_pack("{s:b}", "all", true), e);
}

static const char *set_name(const char *wire_name)
{
	struct err unknown;
	const struct block_kind *kind = block_kind_find(str_or(wire_name, ""), &unknown);

	return kind ? kind->name : wire_name;
}

static bool list_for_model(struct invocation *in, json_t *list, struct table *t, struct err *e)
{
	struct session *s = session_open_model(in, e);
	json_t *response = session_call(s, "Block.List", NULL, e);

	*t = table_new(in, "Disabled commands|Message");
	JSON_EACH (item, json_object_get(response, "results")) {
		const json_t *block = json_object_get(item, "result");
		json_t *entry = json_push(list, json_object());

		json_put_text(entry, "command-set", set_name(json_get_text(block, "type")));
		json_put_nonempty(entry, "message", json_get_text(block, "message"));
		table_row(t);
		table_cells(t, entry, "command-set message");
	}
	return response != NULL;
}

static bool list_for_controller(struct invocation *in, json_t *list, struct table *t, struct err *e)
{
	struct session *s = session_open_controller(in, NULL, e);
	json_t *response = session_call(s, "Controller.ListBlockedModels", NULL, e);

	*t = table_new(in, "Name|Model UUID|Owner|Disabled commands");
	JSON_EACH (model, json_object_get(response, "models")) {
		json_t *entry = json_push(list, json_object());
		struct strings sets = { 0 };
		const char *owner;

		if (!tag_parse(in->arena, json_get_text(model, "owner-tag"), TAG_USER, &owner, e))
			return false;
		JSON_EACH (block, json_object_get(model, "blocks"))
			strings_add(in->arena, &sets, set_name(json_string_value(block)));
		strings_sort(sets);
		reshape_texts(entry, model, "name model-uuid");
		json_put_text(entry, "owner", owner);
		json_put(entry, "disabled-commands", json_from_strings(sets));
		table_row(t);
		table_cells(t, entry, "name model-uuid owner");
		table_cell(t, strings_join(in->arena, sets, ", "));
	}
	return response != NULL;
}

struct list_options {
	bool all;
};

static bool disabled_commands(struct invocation *in, struct err *e)
{
	const struct list_options *options = in->options;
	json_t *list = json_keep(in->arena, json_array());
	struct table t;

	if (!(options->all ? list_for_controller : list_for_model)(in, list, &t, e))
		return false;
	if (output_is_structured(in))
		output_value(in, list);
	else if (json_array_size(list))
		table_print(&t);
	else
		output_info(in, "No commands are currently disabled.");
	return true;
}

static const struct flag list_flags[] = {
	{ "all", 0, "For every model of the controller; needs a superuser",
	  AT(struct list_options, all) },
	{ 0 },
};

const struct command cmd_disable_command = {
	.name = "disable-command",
	.usage = "<set> [<message> ...]",
	.summary = "Guard a model against accidents.",
	.help = "The sets are:\n"
		"\n"
		"    destroy-model  destroying the model, or its controller\n"
		"    remove-object  that, and removing applications, units, machines or relations\n"
		"    all            every change, except to users and their access\n"
		"\n"
		"Whoever is stopped sees the message. --force does not pass a block.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = disable_command,
};

const struct command cmd_enable_command = {
	.name = "enable-command",
	.usage = "<set>",
	.summary = "Undo disable-command.",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = enable_command,
};

const struct command cmd_disabled_commands = {
	.name = "disabled-commands",
	.aliases = "list-disabled-commands",
	.summary = "List the sets of commands that are disabled.",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct list_options, list_flags),
	.run = disabled_commands,
};

const struct command cmd_enable_destroy_controller = {
	.name = "enable-destroy-controller",
	.summary = "Undo disable-command in every model.",
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.run = enable_destroy_controller,
};
