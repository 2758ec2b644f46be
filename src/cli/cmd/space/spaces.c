/* spaces, show-space and subnets. */
#include "cli/client/session.h"
#include "cli/cmd/space/args.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/network.h"

struct spaces_options {
	bool names_only;
};

struct subnets_options {
	const char *space, *zone;
};

/* {CIDR: what is listed of it}. Without `with_space`, as `spaces` lists them. */
static json_t *by_cidr(struct invocation *in, const json_t *subnets, bool with_space)
{
	struct arena *a = in->arena;
	json_t *all = json_keep(a, json_object());

	JSON_EACH (subnet, subnets) {
		const char *cidr = json_get_or(subnet, "cidr", "");
		json_t *shown = json_child_object(all, cidr);

		json_put_text(shown, "type", strchr(cidr, ':') ? "ipv6" : "ipv4");
		reshape_copy(shown, subnet,
			     with_space ? "provider-id provider-network-id" : "provider-id");
		json_put_text(shown, "status", "in-use");
		if (with_space)
			json_put_text(shown, "space", reshape_untag(subnet, "space-tag"));
		json_array_extend(json_child_array(shown, "zones"),
				  json_object_get(subnet, "zones"));
		if (str_eq(in->format, "json") && reshape_is_empty(json_object_get(shown, "zones")))
			json_put(shown, "zones", json_null());
	}
	return reshape_sorted(a, all);
}

static void print_names(struct invocation *in, const json_t *spaces)
{
	struct strings names = { 0 };

	JSON_EACH (space, spaces)
		strings_add(in->arena, &names, json_get_or(space, "name", ""));
	if (output_is_structured(in)) {
		output_value(in, json_keep(in->arena,
					   json_pack("{s:o}", "spaces", json_from_strings(names))));
		return;
	}
	strings_sort(names);
	output_printf(in, "Space\n%s\n", strings_join(in->arena, names, "\n"));
}

static void print_table(struct invocation *in, const json_t *spaces)
{
	struct table table = table_new(in, "Name|Space ID|Subnets");

	JSON_EACH (space, spaces) {
		struct strings cidrs =
			json_sorted_keys(in->arena, json_object_get(space, "subnets"));

		for (size_t i = 0; i == 0 || i < cidrs.count; i++) {
			table_row(&table);
			table_cells(&table, i == 0 ? space : NULL, "name id");
			table_cell(&table, cidrs.count ? cidrs.items[i] : NULL);
		}
	}
	table_print(&table);
}

static bool spaces(struct invocation *in, struct err *e)
{
	const struct spaces_options *o = in->options;
	struct session *s = session_open_model(in, e);
	const json_t *response = session_call(s, "Spaces.ListSpaces", NULL, e);

	if (!response)
		return s && err_wrap(e, "cannot list spaces");

	json_t *shown = json_keep(in->arena, json_object());
	json_t *list = json_child_array(shown, "spaces");
	JSON_EACH (space, json_object_get(response, "results")) {
		json_t *entry = json_push(list, json_object());

		reshape_texts(entry, space, "id name");
		json_object_set(entry, "subnets",
				by_cidr(in, json_object_get(space, "subnets"), false));
	}
	if (o->names_only)
		print_names(in, list);
	else if (output_is_structured(in))
		output_value(in, shown);
	else
		print_table(in, list);
	return true;
}

static bool show_space(struct invocation *in, struct err *e)
{
	if (in->args.count != 1)
		return err_set(e, ERR_USAGE, "expected exactly 1 space name, got %zu arguments",
			       in->args.count);

	const char *name = in->args.items[0];
	struct session *s = space_arg_check(name, e) ? session_open_model(in, e) : NULL;
	const json_t *result = session_call_one(s, "Spaces.ShowSpace",
						params_entity(space_tag(in->arena, name)), e);
	if (!result)
		return s && space_failed(e, "retrieve", name);

	const json_t *space = json_object_get(result, "space");
	json_t *shown = json_keep(in->arena, json_object());
	json_t *own = json_child_object(shown, "space");
	reshape_texts(own, space, "id name");

	json_t *subnets = json_child_array(own, "subnets");
	JSON_EACH (subnet, json_object_get(space, "subnets")) {
		json_t *entry = json_push(subnets, json_object());

		reshape_copy(entry, subnet, "cidr provider-id provider-network-id");
		json_put_int(entry, "vlan-tag", json_get_int(subnet, "vlan-tag"));
		reshape_copy(entry, subnet, "zones");
	}
	json_object_set(shown, "applications", json_object_get(result, "applications"));
	json_put_int(shown, "machine-count", json_get_int(result, "machine-count"));
	output_value(in, shown);
	return true;
}

static bool subnets(struct invocation *in, struct err *e)
{
	const struct subnets_options *o = in->options;

	if (o->space && !space_name_valid(o->space))
		return err_set(e, ERR_USAGE, "\"%s\" is not a valid space name", o->space);

	struct session *s = session_open_model(in, e);
	const json_t *response = session_call(
		s, "Subnets.ListSubnets",
		json_pack("{s:s*, s:s*}", "space-tag",
			  o->space ? space_tag(in->arena, o->space) : NULL, "zone", o->zone),
		e);
	if (!response)
		return s && err_wrap(e, "cannot list subnets");

	json_t *found = by_cidr(in, json_object_get(response, "results"), true);
	if (json_object_size(found))
		output_value(in, json_keep(in->arena, json_pack("{s:O}", "subnets", found)));
	else if (o->space || o->zone)
		output_info(in, "No subnets found matching requested criteria.");
	else
		output_info(in, "No subnets to display.");
	return true;
}

static const struct flag spaces_flags[] = {
	{ "short", 0, "Only their names", AT(struct spaces_options, names_only) },
	{ 0 },
};

const struct command cmd_spaces = {
	.name = "spaces",
	.aliases = "list-spaces",
	.summary = "List the network spaces, with their subnets.",
	.help = "A subnet is in one space, which at first is alpha. An endpoint that is bound to a\n"
		"space uses its machine's address there: see `geas help bind`.\n",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct spaces_options, spaces_flags),
	.run = spaces,
};

const struct command cmd_show_space = {
	.name = "show-space",
	.usage = "<name>",
	.summary = "Show a network space.",
	.help = "With its subnets, the applications that are bound to it, and how many machines have\n"
		"an address in it.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	.run = show_space,
};

static const struct flag subnets_flags[] = {
	{ "space", 0, "Only those in this space", AT(struct subnets_options, space) },
	{ "zone", 0, "Only those in this zone", AT(struct subnets_options, zone) },
	{ 0 },
};

const struct command cmd_subnets = {
	.name = "subnets",
	.aliases = "list-subnets",
	.summary = "List the subnets that the model knows.",
	.help = "They come from the cloud, or from the agents of existing hosts.\n",
	.shared = WITH_MODEL,
	.formats = "yaml json",
	OPTIONS(struct subnets_options, subnets_flags),
	.run = subnets,
};
