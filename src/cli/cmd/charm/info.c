/* info: one charm or bundle on the hub, and its releases. */

#include "base/yaml.h"
#include "cli/client/hub_access.h"
#include "cli/cmd/charm/hub_package.h"
#include "cli/command_list.h"
#include "cli/render/output.h"
#include "cli/render/reshape.h"
#include "spec/charm/config.h"

#define ALL_ARCHITECTURES "amd64 arm64 ppc64el riscv64 s390x"

struct info_options {
	struct hub_options hub;
	const char *unicode;
	bool config;
};

/* Charmhub sends a charm's files as text. One that cannot be read is left out. */
static const struct yaml_node *embedded_yaml(struct arena *a, const json_t *revision,
					     const char *key)
{
	const char *text = json_get_or(revision, key, "");
	struct err ignored;

	return yaml_read(a, (struct yaml_input){ key, text, strlen(text), .last_key_wins = true },
			 &ignored);
}

/* Juju's JSON has these in capitals and its YAML does not. */
static void describe_options(struct invocation *in, const json_t *options, json_t *into)
{
	JSON_EACH_KEY (name, option, reshape_alphabetical(in->arena, options)) {
		const char *type = json_get_or(option, "type", "");
		const char *description = json_get_or(option, "description", "");
		json_t *fallback = json_object_get(option, "default");
		json_t *config = json_child_object(into, "config");

		if (str_eq(in->format, "json"))
			json_put(json_child_object(config, "Options"), name,
				 json_pack("{s:s, s:s, s:O?}", "Type", type, "Description",
					   description, "Default", fallback));
		json_put(json_child_object(config, "options"), name,
			 json_pack("{s:s, s:s*, s:O*}", "type", type, "description",
				   str_or(description, NULL), "default",
				   json_is_null(fallback) ? NULL : fallback));
	}
}

static void describe_charm(struct invocation *in, const json_t *package, json_t *into)
{
	struct arena *a = in->arena;
	const json_t *revision = package_default_revision(package);
	const json_t *read = json_object_get(revision, "charm"); /* by a directory */
	const struct yaml_node *metadata = embedded_yaml(a, revision, "metadata-yaml");
	const struct yaml_node *config = embedded_yaml(a, revision, "config-yaml");
	const json_t *meta = json_object_get(read, "meta") ?: metadata ? metadata->value : NULL;
	struct err ignored;

	describe_options(in,
			 yaml_is_null(config) ? json_object_get(read, "config")
					      : config_read_options(a, config, &ignored),
			 into);
	STRINGS_EACH (role, STRINGS_OF("provides", "requires"))
		JSON_EACH_KEY (name, endpoint, reshape_alphabetical(a, json_object_get(meta, role)))
			json_put_text(
				json_child_object(json_child_object(into, "relations"), role), name,
				json_get_or(endpoint, "interface", json_string_value(endpoint)));
	json_put_bool(into, "subordinate", json_get_bool(meta, "subordinate"));
	json_set_unless_empty(into, "used-by",
			      json_object_get(json_object_get(package, "result"), "used-by"));
}

/* Charmhub lists a release once for each of its bases. Here it comes once, and the newest first. */
static void describe_release(struct arena *a, const json_t *entry, const char *track,
			     json_t *channels)
{
	const json_t *channel = json_object_get(entry, "channel");
	const json_t *revision = json_object_get(entry, "revision");
	const char *risk = json_get_or(channel, "risk", "stable");
	const char *time = json_get_or(channel, "released-at", "");
	json_t *releases = json_child_array(json_child_object(channels, track), risk);
	struct strings architectures = revision_base_values(a, revision, "architecture");
	size_t newer = 0;

	JSON_EACH (earlier, releases) {
		if (json_get_int(earlier, "revision") == json_get_int(revision, "revision"))
			return;
		newer += strcmp(json_get_or(earlier, "released-at", ""), time) >= 0;
	}
	if (strings_contain(architectures, "all"))
		architectures = strings_split(a, ALL_ARCHITECTURES, " ");

	json_t *release = json_pack("{s:s, s:s}", "track", track, "risk", risk);
	json_put_text(release, "version", json_get_text(revision, "version"));
	json_put_int(release, "revision", json_get_int(revision, "revision"));
	json_put_text(release, "released-at", time);
	json_put_int(release, "size", json_get_int(json_object_get(revision, "download"), "size"));
	json_put(release, "architectures", json_from_strings(architectures));
	json_object_set(release, "bases", revision_bases(a, revision));
	json_array_insert_new(releases, newer, release);
}

static void describe_channels(struct arena *a, const json_t *package, struct release_query query,
			      json_t *shown)
{
	json_t *channels = json_keep(a, json_object());
	struct strings tracks = { 0 };

	JSON_EACH (entry, json_object_get(package, "channel-map")) {
		const char *track =
			str_or(json_get_text(json_object_get(entry, "channel"), "track"), "latest");

		strings_add_once(a, &tracks, track);
		if (release_runs_on(a, json_object_get(entry, "revision"), query))
			describe_release(a, entry, track, channels);
	}
	JSON_EACH_KEY (track, risks, channels)
		json_object_set(channels, track, reshape_alphabetical(a, risks));
	json_object_set(shown, "channels", reshape_alphabetical(a, channels));
	reshape_put(shown, "tracks", json_from_strings(tracks));
}

static json_t *describe_info(struct invocation *in, const json_t *package,
			     struct release_query query)
{
	struct arena *a = in->arena;
	const json_t *about = json_object_get(package, "result");
	json_t *shown = json_keep(a, json_object());

	package_put(a, package, "type id name description publisher summary", shown);
	json_set_unless_empty(shown, "supports",
			      revision_bases(a, package_default_revision(package)));
	if (str_eq(in->format, "json"))
		json_child_array(shown, "supports");
	package_put(a, package, "store-url", shown);
	JSON_EACH (category, json_object_get(about, "categories"))
		json_push(json_child_array(shown, "tags"),
			  json_from_text(json_get_text(category, "name")));
	if (str_eq(json_get_text(package, "type"), "charm"))
		describe_charm(in, package, json_child_object(shown, "charm"));
	else
		json_child_object(shown, "bundle");
	JSON_EACH (charm, json_object_get(about, "contains-charms"))
		json_push(json_child_array(json_child_object(shown, "bundle"), "charms"),
			  json_pack("{s:s}", "name", json_get_or(charm, "name", "")));
	describe_channels(a, package, query, shown);
	return shown;
}

static void print_info(struct invocation *in, const json_t *shown, struct release_query query)
{
	struct arena *a = in->arena;
	const struct info_options *o = in->options;
	const json_t *charm = json_object_get(shown, "charm");
	const json_t *relations = json_object_get(charm, "relations");
	json_t *options = json_object_get(json_object_get(charm, "config"), "options");
	json_t *page = json_keep(a, json_object());

	reshape_copy(page, shown, "name publisher summary description");
	json_put_nonempty(page, "store-url", charm ? json_get_text(shown, "store-url") : NULL);
	json_put_nonempty(page, charm ? "charm-id" : "bundle-id", json_get_text(shown, "id"));
	json_put_nonempty(page, "supports",
			  bases_text(a, json_object_get(shown, "supports"), ", "));
	json_put_nonempty(
		page, "tags",
		strings_join(a, json_to_strings(a, json_object_get(shown, "tags")), ", "));
	json_object_set(page, "subordinate", json_object_get(charm, "subordinate"));
	if (relations)
		json_object_update(json_put(page, "relations",
					    json_pack("{s:{}, s:{}}", "provides", "requires")),
				   (json_t *)relations);
	json_put_nonempty(page, "channels", info_channels_text(in, shown, query, o->unicode));
	if (o->config && options)
		json_object_set(json_child_object(page, "config"), "settings", options);
	output_printf(in, "%s", yaml_format(a, page, YAML_AS_INSERTED));
}

static bool info(struct invocation *in, struct err *e)
{
	const struct info_options *o = in->options;
	struct release_channel channel;
	struct release_query query;
	struct charmhub hub;

	if (!str_has_word("auto never always", str_or(o->unicode, "auto")))
		return err_set(e, ERR_USAGE,
			       "unexpected unicode flag value \"%s\", expected <auto|never|always>",
			       o->unicode);
	if (!hub_query_from_args(in, &o->hub, &query, e) ||
	    !release_channel_parse(in->arena, query.channel, &channel, e) ||
	    !hub_open(in, &o->hub, &hub, e))
		return false;

	const char *wanted = query.channel ? release_channel_format(in->arena, channel) : NULL;
	json_t *package = charmhub_info(in->arena, &hub, query.name, wanted, e);
	if (!package && e->code == ERR_NOT_FOUND)
		return err_set(e, ERR_NOT_FOUND,
			       "No information found for charm or bundle with the name \"%s\"",
			       in->args.items[0]);
	if (!package)
		return false;

	json_t *shown = describe_info(in, package, query);
	if (output_is_structured(in))
		output_value(in, shown);
	else
		print_info(in, shown, query);
	return true;
}

#define OPTION(member) AT(struct info_options, member)

static const struct flag info_flags[] = {
	HUB_RELEASE_FLAGS(struct info_options),
	{ "config", 0, "Show the charm's options too", OPTION(config) },
	{ "unicode", 0, "Mark closed channels in Unicode: auto, never or always", OPTION(unicode) },
	HUB_URL_FLAG(struct info_options),
	{ 0 },
};

const struct command cmd_info = {
	.name = "info",
	.usage = "<charm or bundle>",
	.summary = "Show a charm or a bundle on Charmhub, and its releases.",
	.help = "Example:\n"
		"    geas info postgresql --base ubuntu@22.04\n",
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct info_options, info_flags),
	.run = info,
};
