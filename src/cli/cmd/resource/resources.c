/* attach-resource, resources and charm-resources. */

#include "cli/cmd/application/rolling.h"
#include "cli/cmd/charm/source.h"
#include "cli/cmd/resource/args.h"
#include "cli/cmd/resource/view.h"
#include "cli/command_list.h"
#include "cli/machine_args.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/names.h"

struct resource_options {
	struct rolling_options rolling;
	bool details;
	const char *channel, *base;
};

/* The controller checks too, but only once the files have come. */
static bool check_attachable(struct session *s, const json_t *params, struct err *e)
{
	json_t *trial = json_copy((json_t *)params);

	json_put_bool(trial, "dry-run", true);
	return session_call(s, "Geas.AttachResources", trial, e) != NULL;
}

/* Gives the controller's answer, or NULL. */
static json_t *send_resources(struct session *s, const char *application, const json_t *named,
			      json_t *params, struct err *e)
{
	json_t *choices = resources_describe(s->in->arena, named, NULL, e);

	json_object_set(params, "resource-ids", choices);
	if (!choices || (!s->in->dry_run && !check_attachable(s, params, e)) ||
	    !resources_upload(s, application, named, choices, e))
		return NULL;
	return session_call(s, "Geas.AttachResources", json_incref(params), e);
}

static bool attach_resource(struct invocation *in, struct err *e)
{
	const struct resource_options *o = in->options;
	const char *application = in->args.items[0];
	struct strings pairs = args_from(in, 1);

	if (pairs.count == 0)
		return err_set(e, ERR_USAGE, "no resource specified");
	if (!application_name_valid(application))
		return err_set(e, ERR_USAGE, "application \"%s\" not valid", application);

	json_t *named = resources_from_args(in->arena, pairs, e);
	json_t *params = json_keep(in->arena, json_pack("{s:s}", "application", application));
	struct session *s =
		named && rolling_put(&o->rolling, params, e) ? session_open_model(in, e) : NULL;
	if (!s)
		return false;

	json_t *result = send_resources(s, application, named, params, e);
	if (!result)
		return err_wrap(
			e, "failed to upload resource \"%s\"",
			strings_join(in->arena, json_sorted_keys(in->arena, named), "\", \""));
	return rolling_follow(s, &o->rolling, application, result, e);
}

static bool resources(struct invocation *in, struct err *e)
{
	const struct resource_options *o = in->options;
	const char *name = in->args.items[0];
	const char *unit = unit_name_valid(name) ? tag_format(in->arena, TAG_UNIT, name) : NULL;
	const char *application = unit ? unit_application(in->arena, name) : name;

	if (!application_name_valid(application))
		return err_set(e, ERR_NOT_VALID, "\"%s\" is neither an application nor a unit",
			       name);

	struct session *s = session_open_model(in, e);
	json_t *params = params_entity(tag_format(in->arena, TAG_APPLICATION, application));
	const json_t *listed = session_call_one(s, "Resources.ListResources", params, e);
	if (!listed)
		return false;

	const json_t *holder =
		unit ? reshape_find(json_object_get(listed, "unit-resources"), "tag", unit) : NULL;
	if (unit && !holder)
		return err_set(e, ERR_NOT_FOUND, "unit \"%s\" not found", name);
	if (o->details)
		resource_view_print_details(in, listed, holder);
	else
		resource_view_print(in, listed, holder);
	return true;
}

static bool charm_resources(struct invocation *in, struct err *e)
{
	const struct resource_options *o = in->options;
	struct hub_choice choice = { o->channel, ANY_REVISION };
	json_t *origin = base_from_args(in, o->base, NULL, &choice.base, e)
				 ? hub_choice_origin(in->arena, in->args.items[0], &choice, e)
				 : NULL;
	struct session *s = origin ? session_open_model(in, e) : NULL;
	if (!s)
		return false;

	json_t *params = json_pack("{s:[{s:s, s:O}]}", "entities", "charm-url", in->args.items[0],
				   "charm-origin", origin);
	json_t *results = json_object_get(
		session_call_plain(s, "Charms.ListCharmResources", params, e), "results");
	if (!results)
		return false;

	struct table t = table_new(in, "Resource|Revision");
	json_t *list = json_keep(in->arena, json_array());
	JSON_EACH (wire, json_array_get(results, 0)) {
		json_push(list, resource_view_of_charm(in->arena, wire));
		table_row(&t);
		table_cell(&t, json_get_text(wire, "name"));
		table_cellf(&t, "%lld", (long long)json_get_int(wire, "revision"));
	}
	if (output_is_structured(in))
		output_value(in, list);
	else if (json_array_size(list))
		table_print(&t);
	else
		output_info(in, "No resources to display.");
	return true;
}

static const struct flag attach_flags[] = { ROLLING_FLAGS(struct resource_options), { 0 } };

static const struct flag list_flags[] = {
	{ "details", 0, "Show each unit's beside the application's",
	  AT(struct resource_options, details) },
	{ 0 },
};

static const struct flag charm_flags[] = {
	{ "channel", 0, "The charm's channel (default stable)",
	  AT(struct resource_options, channel) },
	{ "base", 0, "The base that it is for", AT(struct resource_options, base) },
	{ 0 },
};

const struct command cmd_attach_resource = {
	.name = "attach-resource",
	.usage = "<application> <name>=<file or revision> [...]",
	.summary = "Give an application another version of a resource.",
	.help = "Each unit runs upgrade-charm and config-changed, and resource-get then gives\n"
		"the new file. Attaching the same content again changes nothing. A number is a\n"
		"revision on Charmhub; for a file with such a name, write ./3.\n"
		"\n"
		"Examples:\n"
		"    geas attach-resource web site=./site.tar.gz\n"
		"    geas attach-resource web site=12 --rolling\n",
	.min_args = 1,
	.missing = "missing application name",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct resource_options, attach_flags),
	.run = attach_resource,
};

const struct command cmd_resources = {
	.name = "resources",
	.aliases = "list-resources",
	.usage = "<application or unit>",
	.summary = "Show the resources of an application or a unit.",
	.help = "A unit's are those that resource-get would give it now. They differ from its\n"
		"application's only during a rollout.\n",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.yaml = { .times = "timestamp" },
	OPTIONS(struct resource_options, list_flags),
	.missing = "missing application or unit name",
	.run = resources,
};

const struct command cmd_charm_resources = {
	.name = "charm-resources",
	.aliases = "list-charm-resources",
	.usage = "<charm>",
	.summary = "Show the resources that Charmhub has released with a charm.",
	.help = "Example:\n"
		"    geas charm-resources postgresql --channel 14/stable\n",
	.min_args = 1,
	.missing = "missing charm",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct resource_options, charm_flags),
	.run = charm_resources,
};
