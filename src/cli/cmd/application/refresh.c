/* refresh: another charm for a deployed application. */

#include "base/file.h"
#include "cli/cmd/application/bindings.h"
#include "cli/cmd/application/config_changes.h"
#include "cli/cmd/application/rolling.h"
#include "cli/cmd/charm/source.h"
#include "cli/cmd/resource/args.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/machine_args.h"
#include "cli/render/output.h"
#include "spec/charm/charm.h"
#include "spec/os_base.h"
#include "spec/storage.h"

struct refresh_options {
	const char *parts;
	const char *path, *other_charm, *channel, *base, *bind;
	int64_t revision;
	struct strings config, resources, storage;
	bool force, force_base, force_units;
	const char *trust; /* NULL leaves it as it is */
	struct rolling_options rolling;
};

/* 3.6.100 does not give it with the origin. NULL on failure. */
static const char *charm_name_of(struct session *s, const json_t *current, struct err *e)
{
	const char *name = json_get_text(current, "name");
	if (name)
		return name;

	json_t *params = json_pack("{s:s}", "application", s->in->args.items[0]);
	return json_get_text(session_call(s, "Application.Get", params, e), "charm");
}

static bool open_path(struct session *s, const json_t *current, struct charm_source *source,
		      struct err *e)
{
	struct arena *a = s->in->arena;
	const struct refresh_options *o = s->in->options;
	const char *path =
		o->path[0] == '/' || o->path[0] == '.' ? o->path : arena_printf(a, "./%s", o->path);

	if (!file_exists(path) && !dir_exists(path))
		return err_set(e, ERR_NOT_FOUND, "\"%s\": file does not exist", o->path);

	const char *name = charm_name_of(s, current, e);
	return name && charm_source_open(s, path, NULL, source, e) &&
	       (str_eq(charm_source_name(source), name) ||
		err_set(e, ERR_NOT_VALID,
			"cannot refresh \"%s\" to \"%s\"; use --switch for another charm", name,
			charm_source_name(source)));
}

/* A risk alone stays on the application's track. NULL on failure. */
static const char *choose_channel(struct invocation *in, const json_t *origin, struct err *e)
{
	const struct refresh_options *o = in->options;
	struct release_channel own = hub_origin_channel(o->other_charm ? NULL : origin);
	struct release_channel wanted = own;

	if (o->channel && !release_channel_parse(in->arena, o->channel, &wanted, e))
		return NULL;
	wanted.track = str_or(wanted.track, own.track);
	return release_channel_format(in->arena, wanted);
}

static bool open_charm(struct session *s, const json_t *current, struct charm_source *source,
		       struct err *e)
{
	struct invocation *in = s->in;
	const struct refresh_options *o = in->options;
	const json_t *origin = json_object_get(current, "charm-origin");
	const char *url = json_get_or(current, "url", "");
	struct hub_choice choice = {
		.channel = choose_channel(in, origin, e),
		.revision = o->revision,
		.architecture = json_get_text(origin, "architecture"),
		.force = o->force || o->force_base,
		.unambiguous = !o->other_charm,
	};
	struct charm_url parts;

	if (o->path)
		return open_path(s, current, source, e);
	if (!choice.channel || !base_from_args(in, o->base, NULL, &choice.base, e) ||
	    (!choice.base &&
	     !base_from_json(in->arena, json_object_get(origin, "base"), &choice.base, e)))
		return false;
	if (o->other_charm)
		return charm_source_open(s, o->other_charm, &choice, source, e);
	if (charm_url_is_local(url))
		return err_set(e, ERR_NOT_VALID,
			       "refreshing a local charm requires either --path or --switch");
	return charm_url_parse(in->arena, url, &parts, e) &&
	       charm_source_open(s, parts.name, &choice, source, e);
}

static bool put_resources(struct session *s, const struct charm_source *source, json_t *params,
			  struct err *e)
{
	struct invocation *in = s->in;
	const struct refresh_options *o = in->options;
	json_t *named = resources_from_args(in->arena, o->resources, e);
	json_t *choices = named ? resources_describe(in->arena, named, source->charm, e) : NULL;

	json_object_set(params, "resource-ids", choices);
	json_put_bool(params, "update-resources", true);
	return choices && resources_upload(s, in->args.items[0], named, choices, e);
}

/* Gives the lines to report. Without --bind, the controller keeps what the new charm still has. */
static bool put_bindings(struct session *s, const json_t *current,
			 const struct charm_source *source, json_t *params, struct strings *lines,
			 struct err *e)
{
	const struct refresh_options *o = s->in->options;
	const json_t *before = json_object_get(current, "endpoint-bindings");
	struct rebinding merged;

	if (!bindings_put(s->arena, o->bind, params, e))
		return false;

	const json_t *asked = json_object_get(params, "endpoint-bindings");
	if (!bindings_check_spaces(s, asked, e) ||
	    !bindings_merge(s->arena, charm_bindable_endpoints(s->arena, source->charm), before,
			    asked, &merged, e))
		return false;
	if (asked)
		json_object_set(params, "endpoint-bindings", merged.bindings);
	if (before) /* 3.6.100 does not say what was bound */
		*lines = merged.lines;
	return true;
}

static bool check_options(const struct refresh_options *o, struct err *e)
{
	bool is_local = o->path || (o->other_charm && charm_reference_is_local(o->other_charm));

	if (o->path && o->other_charm)
		return err_set(e, ERR_USAGE, "--switch and --path are mutually exclusive");
	if (o->path && o->revision >= 0)
		return err_set(e, ERR_USAGE, "--path and --revision are mutually exclusive");
	if (is_local && o->revision >= 0)
		return err_set(e, ERR_USAGE, "--switch and --revision are mutually exclusive");
	if (is_local && o->base)
		return err_set(e, ERR_USAGE, "--base is only for Charmhub");
	return true;
}

/* SetCharm has its own name for config given as text. */
static bool put_config(struct invocation *in, const struct charm_source *source, json_t *params,
		       struct err *e)
{
	const struct refresh_options *o = in->options;
	struct config_changes changes = config_changes_from_options(in->arena, o->config);

	changes.context = "parsing config settings";
	if (!config_changes_put(in->arena, &changes, json_object_get(source->charm, "config"),
				params, e))
		return false;
	if (o->trust)
		json_put_text(json_child_object(params, "config"), "trust", o->trust);
	json_object_set(params, "config-settings", json_object_get(params, "config"));
	json_object_del(params, "config");
	return true;
}

static void report(struct invocation *in, const json_t *before, const struct charm_source *source,
		   struct strings rebound)
{
	struct arena *a = in->arena;
	const struct refresh_options *o = in->options;
	const char *channel = release_channel_format(a, hub_origin_channel(source->origin));
	const char *earlier = release_channel_format(
		a, hub_origin_channel(json_object_get(before, "charm-origin")));

	if (!source->origin || !str_eq(source->url, json_get_text(before, "url"))) {
		output_info(in, "Added %s, to the model", charm_source_title(a, source));
	} else {
		output_info(in, "charm \"%s\"%s: already up-to-date", charm_source_name(source),
			    o->revision >= 0
				    ? arena_printf(a, ", revision %lld", (long long)o->revision)
				    : "");
		if (!str_eq(channel, earlier))
			output_info(in, "Note: all future refreshes will now use channel \"%s\"",
				    channel);
		if (o->resources.count)
			output_info(in, "resources to be upgraded");
		else if (str_eq(channel, earlier) && !o->bind)
			return;
	}
	STRINGS_EACH (line, rebound)
		output_info(in, "%s", line);
}

static bool refresh(struct invocation *in, struct err *e)
{
	const struct refresh_options *o = in->options;
	const char *application = in->args.items[0];
	struct strings rebound = { 0 };
	struct charm_source source;

	if (!check_options(o, e) || !charm_build_check_parts(o->parts, e) ||
	    !entity_check(TAG_APPLICATION, application, e))
		return false;

	json_t *params =
		json_keep(in->arena, json_pack("{s:s, s:b, s:b, s:b}", "application", application,
					       "force", o->force, "force-base", o->force_base,
					       "force-units", o->force_units));
	struct session *s = rolling_put(&o->rolling, params, e) ? session_open_model(in, e) : NULL;
	json_t *current = session_call_plain(s, "Application.GetCharmURLOrigin",
					     json_pack("{s:s}", "application", application), e);
	if (!current || !open_charm(s, current, &source, e) ||
	    !charm_build_follow(in->arena, &source.build, current, e) ||
	    !put_bindings(s, current, &source, params, &rebound, e) ||
	    !put_config(in, &source, params, e) || !put_resources(s, &source, params, e))
		return false;
	source.build.parts = o->parts;
	if (!charm_source_put(s, &source, params, e))
		return false;

	if (!json_put(params, "storage-constraints",
		      json_incref(storage_directives_parse(in->arena, o->storage, e))))
		return false;

	json_t *result = session_call(s, "Application.SetCharm", json_incref(params), e);
	if (!result)
		return false;
	charm_source_taken(&source, result);
	if (!in->dry_run)
		report(in, current, &source, rebound);
	return rolling_follow(s, &o->rolling, application, result, e);
}

#define OPTION(member) AT(struct refresh_options, member)

static const struct flag refresh_flags[] = {
	{ "path", 0, "A newer copy of the same charm", OPTION(path) },
	{ "parts", 0, PARTS_FLAG_HELP, OPTION(parts) },
	{ "switch", 0, "A different charm", OPTION(other_charm) },
	{ "config", 0, "key=value, key=@FILE or a YAML file", OPTION(config) },
	{ "trust", 0, "Mark the application as trusted", OPTION(trust), .implied = "true" },
	{ "force", 0, "Overlook the charm's bases, assumptions and limits", OPTION(force) },
	{ "force-base", 0, "Overlook the charm's bases", OPTION(force_base) },
	{ "force-series", 0, NULL, OPTION(force_base) },
	{ "force-units", 0, "Reach units that are in error too", OPTION(force_units) },
	ROLLING_FLAGS(struct refresh_options),
	{ "base", 0, "The base of the charm to fetch", OPTION(base) },
	{ "channel", 0, "The Charmhub channel to follow from now on", OPTION(channel) },
	{ "revision", 0, "A Charmhub revision", OPTION(revision) },
	{ "resource", 0, "name=FILE, or name=REVISION on Charmhub", OPTION(resources) },
	{ "storage", 0, "Storage for each unit: STORE=POOL,COUNT,SIZE", OPTION(storage) },
	{ "bind", 0, "Spaces for its endpoints: [SPACE] [ENDPOINT=SPACE ...]", OPTION(bind) },
	{ 0 },
};

const struct command cmd_refresh = {
	.name = "refresh",
	.aliases = "upgrade-charm",
	.usage = "<application>",
	.summary = "Change an application's charm.",
	.help = "Each unit unpacks the new charm over the old, keeping the files that its hooks\n"
		"wrote, and runs upgrade-charm and config-changed. Settings that the new charm\n"
		"lacks are dropped. A charm that would break a relation is refused.\n"
		"\n"
		"A Charmhub charm moves to its channel's release, and so do its resources,\n"
		"except those that were uploaded.\n"
		"\n"
		"With --rolling or --canary, units change in batches, the leader last. If a\n"
		"batch fails or is not active in time, the changed units go back.\n"
		"\n"
		"Examples:\n"
		"    geas refresh postgresql --channel candidate\n"
		"    geas refresh web --path ./web\n"
		"    geas refresh web --path ./web --canary --rolling=5\n",
	.min_args = 1,
	.missing = "no application specified",
	.max_args = 1,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct refresh_options, refresh_flags),
	.defaults = &(const struct refresh_options){ .revision = ANY_REVISION },
	.run = refresh,
};
