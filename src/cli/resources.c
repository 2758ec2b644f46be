/* attach-resource, resources and charm-resources. */

#include "base/base64.h"
#include "cli/charm_source.h"
#include "cli/entity_args.h"
#include "cli/families.h"
#include "cli/machine_args.h"
#include "cli/resource_args.h"
#include "cli/rolling.h"
#include "cli/table.h"

struct resource_options {
	struct rolling_options rolling;
	bool details;
	const char *channel, *base;
};

static json_t *list_resources(struct session *s, const char *application, struct err *e)
{
	return session_call_one(
		s, "Resources.ListResources",
		params_entity(tag_format(s->in->arena, TAG_APPLICATION, application)), e);
}

/* The controller checks too, but only once the files have come. */
static bool check_attachable(struct session *s, const json_t *params, struct err *e)
{
	json_t *trial = json_copy((json_t *)params);

	json_put_bool(trial, "dry-run", true);
	return session_call(s, "Geas.AttachResources", trial, e) != NULL;
}

static bool attach_resource(struct invocation *in, struct err *e)
{
	const struct resource_options *o = in->options;
	const char *application = in->args.items[0];
	struct strings pairs = { in->args.items + 1, in->args.count - 1 };

	if (!entity_check(TAG_APPLICATION, application, e))
		return false;

	json_t *named = resources_from_args(in->arena, pairs, e);
	json_t *choices = named ? resources_describe(in->arena, named, NULL, e) : NULL;
	if (!choices)
		return false;

	json_t *params = json_keep(in->arena, json_pack("{s:s, s:O}", "application", application,
							"resource-ids", choices));
	struct session *s = rolling_put(&o->rolling, params, e) ? session_open_model(in, e) : NULL;
	if (!s || (!in->dry_run && !check_attachable(s, params, e)) ||
	    !resources_upload(s, application, named, choices, e))
		return false;

	json_t *result = session_call(s, "Geas.AttachResources", json_incref(params), e);
	return result && rolling_follow(s, &o->rolling, application, result, e);
}

static bool is_supplied(const json_t *wire)
{
	return !str_empty(json_get_text(wire, "username"));
}

static bool is_from_hub(const json_t *wire)
{
	return str_eq(json_get_text(wire, "origin"), "store");
}

/* The hub's number, or the minute of the upload. */
static const char *revision_text(struct arena *a, const json_t *wire)
{
	if (is_from_hub(wire))
		return arena_printf(a, "%lld", (long long)json_get_int(wire, "revision"));
	if (!is_supplied(wire))
		return "-";
	return arena_printf(a, "%.*s", (int)strlen("2006-01-02T15:04"),
			    json_get_or(wire, "timestamp", ""));
}

/* A new reference. */
static json_t *format_charm_resource(struct arena *a, const json_t *wire)
{
	size_t length = 0;
	const char *fingerprint = base64_decode(a, json_get_or(wire, "fingerprint", ""), &length);
	json_t *shown = json_object();

	json_put_text(shown, "name", json_get_text(wire, "name"));
	json_put_text(shown, "type", json_get_text(wire, "type"));
	json_put_text(shown, "path", json_get_text(wire, "path"));
	json_put_nonempty(shown, "description", json_get_text(wire, "description"));
	json_put_int(shown, "revision", json_get_int(wire, "revision"));
	json_put_text(shown, "fingerprint", fingerprint ? str_hex(a, fingerprint, length) : "");
	json_put_int(shown, "size", json_get_int(wire, "size"));
	json_put_text(shown, "origin", json_get_text(wire, "origin"));
	return shown;
}

static json_t *format_resource(struct arena *a, const json_t *wire)
{
	json_t *shown = format_charm_resource(a, wire);

	json_put_text(shown, "resourceid", json_get_text(wire, "id"));
	json_put_text(shown, "applicationId", json_get_text(wire, "application"));
	json_put_text(shown, "revision", is_from_hub(wire) ? revision_text(a, wire) : "-");
	json_put_bool(shown, "used", is_supplied(wire));
	json_put_text(shown, "timestamp", json_get_text(wire, "timestamp"));
	json_put_nonempty(shown, "username", json_get_text(wire, "username"));
	return shown;
}

static const json_t *named_like(const json_t *wire, const json_t *list)
{
	JSON_EACH (other, list)
		if (json_equal(json_object_get(other, "name"), json_object_get(wire, "name")))
			return other;
	return NULL;
}

static void show_plain(struct invocation *in, const json_t *resources, bool of_unit)
{
	struct arena *a = in->arena;
	struct table t =
		table_new(in, of_unit ? "Resource|Revision" : "Resource|Supplied by|Revision");
	json_t *list = json_keep(a, json_array());

	JSON_EACH (wire, resources) {
		bool uploaded = is_supplied(wire) && !is_from_hub(wire);

		json_push(list, format_resource(a, wire));
		table_row(&t);
		table_cell(&t, json_get_text(wire, "name"));
		if (!of_unit)
			table_cell(&t, json_get_text(wire, uploaded ? "username" : "origin"));
		table_cell(&t, revision_text(a, wire));
	}
	if (output_is_structured(in))
		output_value(in,
			     of_unit ? list : json_keep(a, json_pack("{s:O}", "resources", list)));
	else
		table_print(&t);
}

/* `only` is a unit's tag, or NULL. */
static void show_details(struct invocation *in, const json_t *listed, const char *only)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Unit|Resource|Revision|Expected");
	json_t *list = json_keep(a, json_array());

	JSON_EACH (unit, json_object_get(listed, "unit-resources")) {
		const char *tag = json_get_text(unit, "tag"), *name;
		struct err ignored;

		if ((only && !str_eq(only, tag)) || !tag_parse(a, tag, TAG_UNIT, &name, &ignored))
			continue;
		JSON_EACH (expected, json_object_get(listed, "resources")) {
			const json_t *own =
				named_like(expected, json_object_get(unit, "resources"));

			json_push(list, json_pack("{s:s, s:o, s:o}", "unitID", name, "unit",
						  format_resource(a, own), "expected",
						  format_resource(a, expected)));
			table_row(&t);
			table_cell(&t, name);
			table_cell(&t, json_get_text(expected, "name"));
			table_cell(&t, revision_text(a, own));
			table_cell(&t, revision_text(a, expected));
		}
	}
	if (output_is_structured(in))
		output_value(in, only ? list : json_keep(a, json_pack("{s:O}", "resources", list)));
	else
		table_print(&t);
}

static const json_t *find_unit(const json_t *listed, const char *tag)
{
	JSON_EACH (unit, json_object_get(listed, "unit-resources"))
		if (str_eq(json_get_text(unit, "tag"), tag))
			return unit;
	return NULL;
}

static bool resources(struct invocation *in, struct err *e)
{
	const struct resource_options *o = in->options;
	const char *name = in->args.items[0];
	const char *unit = unit_name_valid(name) ? tag_format(in->arena, TAG_UNIT, name) : NULL;
	const char *application = unit ? unit_application(in->arena, name) : name;
	struct session *s =
		entity_check(TAG_APPLICATION, application, e) ? session_open_model(in, e) : NULL;
	const json_t *listed = s ? list_resources(s, application, e) : NULL;

	if (!listed)
		return false;

	const json_t *holder = unit ? find_unit(listed, unit) : listed;
	if (!holder)
		return err_set(e, ERR_NOT_FOUND, "unit \"%s\" not found", name);

	const json_t *own = json_object_get(holder, "resources");
	if (json_array_size(own) == 0 && !output_is_structured(in))
		output_info(in, "No resources to display.");
	else if (o->details)
		show_details(in, listed, unit);
	else
		show_plain(in, own, unit != NULL);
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
	json_t *results = session_call_bulk(s, "Charms.ListCharmResources", params, 1, e);
	if (!results)
		return false;

	struct table t = table_new(in, "Resource|Revision");
	json_t *list = json_keep(in->arena, json_array());
	JSON_EACH (wire, json_array_get(results, 0)) {
		json_push(list, format_charm_resource(in->arena, wire));
		table_row(&t);
		table_cell(&t, json_get_text(wire, "name"));
		table_cell(&t, revision_text(in->arena, wire));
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

const struct command resource_commands[] = {
	{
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
		.min_args = 2,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.flags = attach_flags,
		OPTIONS(struct resource_options),
		.run = attach_resource,
	},
	{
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
		.flags = list_flags,
		OPTIONS(struct resource_options),
		.missing = "missing application or unit name",
		.run = resources,
	},
	{
		.name = "charm-resources",
		.aliases = "list-charm-resources",
		.usage = "<charm>",
		.summary = "Show the resources that Charmhub has released with a charm.",
		.help = "Example:\n"
			"    geas charm-resources postgresql --channel 14/stable\n",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		.flags = charm_flags,
		OPTIONS(struct resource_options),
		.run = charm_resources,
	},
	{ 0 },
};
