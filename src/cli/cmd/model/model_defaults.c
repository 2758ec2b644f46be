/* model-defaults: the settings that new models start with. */

#include "base/suggest.h"
#include "cli/client/session.h"
#include "cli/cmd/cloud/scope.h"
#include "cli/cmd/model/settings.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/names.h"
#include "spec/settings/model_keys.h"

struct defaults_options {
	struct model_settings_options settings;
	const char *cloud, *region;
};

struct place {
	const char *cloud_tag;
	const char *region; /* NULL for the whole cloud */
};

static bool choose_place(struct session *s, struct place *place, struct err *e)
{
	const struct defaults_options *options = s->in->options;
	struct arena *a = s->in->arena;
	const char *cloud = options->cloud;

	place->region = options->region;
	if (options->region && str_cut(a, options->region, '/', &cloud, &place->region) &&
	    options->cloud)
		return err_set(
			e, ERR_USAGE,
			"cannot specify cloud using both --cloud and --region flags; use either\n"
			"    --cloud=<cloud> --region=<region>\n"
			"    --region=<cloud>/<region>");

	const json_t *clouds = controller_clouds_fetch(s, e);
	struct strings names = json_sorted_keys(a, clouds);
	if (!clouds)
		return false;
	if (!cloud && names.count > 1)
		return err_set(e, ERR_NOT_VALID,
			       "the controller has several clouds; choose with --cloud: %s",
			       strings_join(a, names, ", "));
	cloud = str_or(cloud, names.count ? names.items[0] : "");
	place->cloud_tag = tag_format(a, TAG_CLOUD, cloud);

	const json_t *definition = controller_cloud_offered(s, clouds, cloud);
	if (!definition)
		return err_set(e, ERR_NOT_FOUND, "cloud %s not found%s", cloud,
			       suggest_hint(a, cloud, names));
	return !place->region || strings_contain(cloud_regions(a, definition), place->region) ||
	       err_set(e, ERR_NOT_FOUND, "invalid region specified: \"%s\"", place->region);
}

/* {default?, controller?, regions?: [{name, value}]}, as Juju prints it. */
static json_t *describe(const json_t *levels, const char *only_region)
{
	json_t *entry = json_object();

	json_object_set(entry, "default", json_object_get(levels, "default"));
	json_object_set(entry, "controller", json_object_get(levels, "controller"));
	JSON_EACH (region, json_object_get(levels, "regions")) {
		const char *name = json_get_text(region, "region-name");

		if (!only_region || str_eq(name, only_region))
			json_push(json_child_array(entry, "regions"),
				  json_pack("{s:s, s:O}", "name", name, "value",
					    json_object_get(region, "value")));
	}
	return entry;
}

static void value_cell(struct table *t, const json_t *value)
{
	table_cell(t, value ? str_or(setting_text(t->in->arena, value), "\"\"") : "-");
}

static void print_table(struct invocation *in, const json_t *listing)
{
	struct table t = table_new(in, "Attribute|Default|Controller");

	JSON_EACH_KEY (key, entry, listing) {
		const struct setting *setting = setting_find(model_keys, key);

		if (setting && setting->unlisted && json_object_size(entry) == 1 &&
		    json_object_size(listing) > 1)
			continue;
		table_row(&t);
		table_cell(&t, key);
		value_cell(&t, json_object_get(entry, "default"));
		value_cell(&t, json_object_get(entry, "controller"));
		JSON_EACH (region, json_object_get(entry, "regions")) {
			table_row(&t);
			table_cellf(&t, "  %s", json_get_or(region, "name", ""));
			value_cell(&t, json_object_get(region, "value"));
			value_cell(&t, NULL);
		}
	}
	table_print(&t);
}

static bool show(struct session *s, struct place place, const char *wanted, struct err *e)
{
	struct invocation *in = s->in;
	struct arena *a = in->arena;
	const json_t *result = session_call_one(s, "ModelManager.ModelDefaultsForClouds",
						params_entity(place.cloud_tag), e);
	const json_t *config = json_object_get(result, "config");
	struct strings keys = json_sorted_keys(a, config);
	json_t *listing = json_keep(a, json_object());

	if (!result)
		return false;
	JSON_EACH_KEY (key, levels, reshape_alphabetical(a, config)) {
		json_t *entry = json_keep(a, describe(levels, place.region));

		if ((!wanted || str_eq(wanted, key)) &&
		    (!place.region || json_object_get(entry, "regions")))
			json_object_set(listing, key, entry);
	}
	if (json_object_size(listing) == 0)
		return err_set(
			e, ERR_NOT_FOUND, "there are no default model values%s%s%s",
			wanted ? arena_printf(a, " for \"%s\"", wanted) : "",
			place.region ? arena_printf(a, " in region \"%s\"", place.region) : "",
			wanted && !json_object_get(config, wanted) ? suggest_hint(a, wanted, keys)
								   : "");
	if (output_is_structured(in))
		output_value(in, listing);
	else
		print_table(in, listing);
	return true;
}

/* A file may be this command's own listing. What it shows as built in is left so. */
static json_t *from_listing(const json_t *entry, const char *region)
{
	JSON_EACH (regional, json_object_get(entry, "regions"))
		if (str_eq(json_get_text(regional, "name"), region))
			return json_object_get(regional, "value");
	return region ? NULL : json_object_get(entry, "controller");
}

static bool change(struct session *s, struct place place, const json_t *values, struct err *e)
{
	json_t *item = json_object();
	json_t *config = json_child_object(item, "config");

	JSON_EACH_KEY (key, value, values) {
		bool listed = json_object_get(value, "default") ||
			      json_object_get(value, "controller") ||
			      json_object_get(value, "regions");

		json_object_set(config, key, listed ? from_listing(value, place.region) : value);
	}
	json_put_text(item, "cloud-tag", place.cloud_tag);
	json_put_nonempty(item, "cloud-region", place.region);

	const json_t *result = session_call_one(s, "ModelManager.SetModelDefaults",
						json_pack("{s:[o]}", "config", item), e);
	result_warn(s->in, result);
	return result != NULL;
}

static bool model_defaults(struct invocation *in, struct err *e)
{
	const struct defaults_options *options = in->options;
	struct model_settings request;
	struct place place = { 0 };

	if (!model_settings_read(in, &options->settings, &request, e) ||
	    !model_settings_check_version(request.values, e))
		return false;

	struct session *s = session_open_controller(in, NULL, e);
	if (!s || !choose_place(s, &place, e))
		return false;
	return request.values ? change(s, place, request.values, e)
			      : show(s, place, request.key, e);
}

#define OPTION(member) AT(struct defaults_options, member)

static const struct flag defaults_flags[] = {
	{ "cloud", 0, "The cloud, if the controller has several", OPTION(cloud) },
	{ "region", 0, "Only this region: [cloud/]region", OPTION(region) },
	{ "file", 0, "Set values from a YAML file; - is stdin", OPTION(settings.files) },
	{ "reset", 0, "Keys to unset: a,b", OPTION(settings.reset) },
	{ "ignore-read-only-fields", 0, "Skip keys that cannot change, such as uuid",
	  OPTION(settings.ignore_read_only) },
	{ 0 },
};

const struct command cmd_model_defaults = {
	.name = "model-defaults",
	.aliases = "model-default",
	.usage = "[<key> | <key>=<value> ...]",
	.summary = "Show, set or reset the settings that new models start with.",
	.help = "A region's value outranks its cloud's. A model that exists takes a new default\n"
		"only through \"geas model-config --reset\".\n"
		"\n"
		"Examples:\n"
		"    geas model-defaults juju-http-proxy=http://10.0.0.1:3128\n"
		"    geas model-defaults --region maas/west --reset juju-http-proxy\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_CONTROLLER | WITH_PREVIEW,
	.formats = "tabular json yaml",
	OPTIONS(struct defaults_options, defaults_flags),
	.run = model_defaults,
};
