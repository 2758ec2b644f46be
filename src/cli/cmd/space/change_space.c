/* add-space, rename-space, move-to-space and reload-spaces. */
#include "cli/client/session.h"
#include "cli/cmd/space/args.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/network.h"

static bool add_space(struct invocation *in, struct err *e)
{
	const char *name = in->args.items[0];
	struct strings cidrs = { 0 };
	struct session *s = space_args_read(in, &cidrs, e) ? session_open_model(in, e) : NULL;

	if (!s)
		return false;

	const json_t *result = session_call_one(s, "Spaces.CreateSpaces",
						json_pack("{s:[{s:s, s:o}]}", "spaces", "space-tag",
							  space_tag(in->arena, name), "cidrs",
							  json_from_strings(cidrs)),
						e);
	if (!result)
		return space_failed(e, "add", name);
	if (json_get_text(result, "cidr"))
		strings_add(in->arena, &cidrs, json_get_text(result, "cidr"));
	output_info(in, "added space \"%s\" with %s%s", name,
		    cidrs.count ? "subnets " : "no subnets", strings_join(in->arena, cidrs, ", "));
	return true;
}

static bool rename_space(struct invocation *in, struct err *e)
{
	if (in->args.count < 2)
		return err_set(e, ERR_USAGE, "invalid arguments specified: %s-name is required",
			       in->args.count ? "new" : "old");

	const char *from = in->args.items[0], *to = in->args.items[1];
	if (!space_arg_check(from, e) || !space_arg_check(to, e))
		return false;
	if (str_eq(from, to))
		return err_set(e, ERR_USAGE,
			       "invalid arguments specified: old-name and new-name are the same");

	struct session *s = session_open_model(in, e);
	if (!s)
		return false;
	if (!session_call_one(s, "Spaces.RenameSpace",
			      json_pack("{s:[{s:s, s:s}]}", "changes", "from-space-tag",
					space_tag(in->arena, from), "to-space-tag",
					space_tag(in->arena, to)),
			      e))
		return space_failed(e, "rename", from);
	output_info(in, "renamed space \"%s\" to \"%s\"", from, to);
	return true;
}

struct move_options {
	bool force;
};

static json_t *subnet_tags(struct session *s, struct strings cidrs, struct err *e)
{
	const json_t *results = session_call_bulk(
		s, "Subnets.SubnetsByCIDR", json_pack("{s:o}", "cidrs", json_from_strings(cidrs)),
		cidrs.count, e);

	if (!results || !results_check(results, e))
		return NULL;

	json_t *tags = json_keep(s->arena, json_array());
	JSON_EACH (result, results) {
		const char *id =
			json_get_text(json_array_get(json_object_get(result, "subnets"), 0), "id");

		if (!id)
			return err_null(e, ERR_NOT_FOUND,
					"error getting subnet tags for %s; see geas subnets",
					cidrs.items[result_index]);
		json_push(tags, json_sprintf(SUBNET_TAG_PREFIX "%s", id));
	}
	return tags;
}

static void print_moves(struct invocation *in, const json_t *moves)
{
	struct table table = table_new(in, "Space From|Space To|CIDR");

	JSON_EACH (move, moves) {
		table_row(&table);
		table_cells(&table, move, "from to cidr");
		if (str_eq(in->format, "human"))
			output_printf(in, "Subnet %s moved from %s to %s\n",
				      json_get_or(move, "cidr", ""), json_get_or(move, "from", ""),
				      json_get_or(move, "to", ""));
	}
	if (str_eq(in->format, "tabular"))
		table_print(&table);
	else if (output_is_structured(in))
		output_value(in, moves);
}

static bool move_to_space(struct invocation *in, struct err *e)
{
	const struct move_options *o = in->options;
	const char *name = in->args.items[0];
	struct strings cidrs = { 0 };

	if (!space_args_read(in, &cidrs, e))
		return false;
	if (cidrs.count == 0)
		return err_set(e, ERR_USAGE,
			       "invalid arguments specified: CIDRs required but not provided");

	struct session *s = session_open_model(in, e);
	json_t *tags = subnet_tags(s, cidrs, e);
	if (!tags)
		return false;

	const json_t *result = session_call_one(s, "Spaces.MoveSubnets",
						json_pack("{s:[{s:s, s:O, s:b}]}", "args",
							  "space-tag", space_tag(in->arena, name),
							  "subnets", tags, "force", o->force),
						e);
	if (!result)
		return space_failed(e, "update", name);

	json_t *moves = json_keep(in->arena, json_array());
	JSON_EACH (moved, json_object_get(result, "moved-subnets"))
		json_push(moves,
			  json_pack("{s:s, s:s, s:s}", "from", reshape_untag(moved, "old-space"),
				    "to", name, "cidr", json_get_or(moved, "cidr", "")));
	print_moves(in, moves);
	return true;
}

static bool reload_spaces(struct invocation *in, struct err *e)
{
	struct session *s = session_open_model(in, e);

	if (!s)
		return false;
	return (session_call(s, "Spaces.ReloadSpaces", NULL, e) &&
		session_call(s, "Geas.WaitSpacesReloaded", NULL, e)) ||
	       err_wrap(e, "could not reload spaces");
}

const struct command cmd_add_space = {
	.name = "add-space",
	.usage = "<name> [<CIDR> ...]",
	.summary = "Add a network space.",
	.help = "The subnets must be ones that `geas subnets` lists, except on the system cloud,\n"
		"which makes a bridge for each new one, and picks one if none is given. On MAAS,\n"
		"spaces are made in MAAS.\n"
		"\n"
		"Examples:\n"
		"    geas add-space storage 10.20.0.0/24\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "invalid arguments specified: space name is required",
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = add_space,
};

const struct command cmd_rename_space = {
	.name = "rename-space",
	.usage = "<old-name> <new-name>",
	.summary = "Rename a network space.",
	.help = "Bindings, constraints, exposure and default-space follow.\n",
	.max_args = 2,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.run = rename_space,
};

static const struct flag move_flags[] = {
	{ "force", 0, "Even if units lose a space that they need", AT(struct move_options, force) },
	{ 0 },
};

const struct command cmd_move_to_space = {
	.name = "move-to-space",
	.usage = "<name> <CIDR> [...]",
	.summary = "Move subnets into a network space.",
	.help = "Each leaves the space that it was in. No machine's addresses change.\n"
		"\n"
		"Examples:\n"
		"    geas move-to-space storage 10.20.0.0/24 10.21.0.0/24\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.missing = "invalid arguments specified: space name is required",
	.shared = WITH_MODEL | WITH_PREVIEW,
	.formats = "human tabular json yaml",
	OPTIONS(struct move_options, move_flags),
	.run = move_to_space,
};

const struct command cmd_reload_spaces = {
	.name = "reload-spaces",
	.summary = "Read the subnets and spaces from the cloud again.",
	.help = "A new model reads them once. Run this after changing the networks of LXD or MAAS.\n",
	.shared = WITH_MODEL,
	.run = reload_spaces,
};
