/* info and find. */

#include "base/yaml.h"
#include "cli/families.h"
#include "cli/hub_access.h"
#include "cli/table.h"
#include "spec/os_base.h"

struct search_options {
	struct hub_options hub;
	const char *category, *type, *publisher, *columns;
	const char *unicode;
	bool config;
};

static void add_once(json_t *list, json_t *item)
{
	JSON_EACH (other, list) {
		if (json_equal(other, item)) {
			json_decref(item);
			return;
		}
	}
	json_push(list, item);
}

/* Adds a revision's bases to two lists: of {name, channel}, and of architectures. */
static void add_bases(const json_t *revision, json_t *bases, json_t *architectures)
{
	JSON_EACH (base, json_object_get(revision, "bases")) {
		if (!json_is_object(base))
			continue;
		add_once(bases, json_pack("{s:s, s:s}", "name", json_get_or(base, "name", ""),
					  "channel", json_get_or(base, "channel", "")));
		add_once(architectures, json_from_text(json_get_text(base, "architecture")));
	}
}

static const char *bases_text(struct arena *a, const json_t *bases)
{
	struct strings texts = { 0 };

	JSON_EACH (base, bases)
		strings_add(a, &texts,
			    arena_printf(a, "%s@%s", json_get_or(base, "name", ""),
					 json_get_or(base, "channel", "")));
	return strings_join(a, texts, ", ");
}

static const char *list_text(struct arena *a, const json_t *list)
{
	return strings_join(a, json_to_strings(a, list), ", ");
}

static const json_t *default_revision(const json_t *package)
{
	return json_object_get(json_object_get(package, "default-release"), "revision");
}

/* What info and find both show. */
static json_t *describe_package(struct arena *a, const json_t *package)
{
	const json_t *about = json_object_get(package, "result");
	json_t *shown = json_keep(a, json_object());

	json_put_text(shown, "type", json_get_text(package, "type"));
	json_put_text(shown, "id", json_get_text(package, "id"));
	json_put_text(shown, "name", json_get_text(package, "name"));
	json_put_text(shown, "publisher",
		      json_get_text(json_object_get(about, "publisher"), "display-name"));
	json_put_text(shown, "summary", json_get_text(about, "summary"));
	json_put_text(shown, "store-url", json_get_text(about, "store-url"));
	return shown;
}

/* Charmhub sends a charm's files as text. One that cannot be read is left out. */
static json_t *embedded_yaml(struct arena *a, const json_t *revision, const char *key)
{
	const char *text = json_get_or(revision, key, "");
	struct err ignored;
	const struct yaml_node *root =
		yaml_read(a, (struct yaml_input){ key, text, strlen(text) }, &ignored);

	return root ? root->value : NULL;
}

static void describe_charm(struct arena *a, const json_t *revision, json_t *into)
{
	static const char *const roles[] = { "provides", "requires" };
	const json_t *read = json_object_get(revision, "charm"); /* by a directory */
	const json_t *meta =
		read ? json_object_get(read, "meta") : embedded_yaml(a, revision, "metadata-yaml");
	json_t *options =
		read ? json_object_get(read, "config")
		     : json_object_get(embedded_yaml(a, revision, "config-yaml"), "options");

	if (json_object_size(options))
		json_object_set(json_child_object(into, "config"), "options", options);
	for (size_t i = 0; i < COUNT_OF(roles); i++)
		JSON_EACH_KEY (name, endpoint, json_object_get(meta, roles[i]))
			json_put_text(
				json_child_object(json_child_object(into, "relations"), roles[i]),
				name,
				json_get_or(endpoint, "interface", json_string_value(endpoint)));
	json_put_bool(into, "subordinate", json_get_bool(meta, "subordinate"));
}

static bool runs_on(struct arena *a, const json_t *revision, struct release_query query)
{
	JSON_EACH (base, json_object_get(revision, "bases")) {
		const char *architecture = json_get_or(base, "architecture", "all"), *text = NULL;
		struct err ignored;

		if ((!query.architecture || str_eq(architecture, "all") ||
		     str_eq(architecture, query.architecture)) &&
		    (!query.base ||
		     (base_from_json(a, base, &text, &ignored) && str_eq(text, query.base))))
			return true;
	}
	return json_array_size(json_object_get(revision, "bases")) == 0;
}

/* Charmhub lists a release once for each of its bases. */
static void describe_release(const json_t *entry, json_t *shown)
{
	const json_t *channel = json_object_get(entry, "channel");
	const json_t *revision = json_object_get(entry, "revision");
	const char *track = json_get_or(channel, "track", "latest");
	const char *risk = json_get_or(channel, "risk", "stable");
	json_t *releases = json_child_array(
		json_child_object(json_child_object(shown, "channels"), track), risk);

	JSON_EACH (earlier, releases)
		if (json_get_int(earlier, "revision") == json_get_int(revision, "revision"))
			return;

	json_t *release =
		json_push(releases, json_pack("{s:s, s:s}", "track", track, "risk", risk));
	json_put_text(release, "version", json_get_text(revision, "version"));
	json_put_int(release, "revision", json_get_int(revision, "revision"));
	json_put_text(release, "released-at", json_get_text(channel, "released-at"));
	json_put_int(release, "size", json_get_int(json_object_get(revision, "download"), "size"));

	json_t *architectures = json_child_array(release, "architectures");
	add_bases(revision, json_child_array(release, "bases"), architectures);
	add_once(json_child_array(shown, "tracks"), json_string(track));
}

static json_t *describe_info(struct arena *a, const json_t *package, struct release_query query,
			     struct release_channel wanted)
{
	const json_t *about = json_object_get(package, "result");
	json_t *shown = describe_package(a, package);
	json_t *architectures = json_keep(a, json_array());

	json_put_text(shown, "description", json_get_text(about, "description"));
	JSON_EACH (category, json_object_get(about, "categories"))
		json_push(json_child_array(shown, "tags"),
			  json_from_text(json_get_text(category, "name")));
	JSON_EACH (charm, json_object_get(about, "contains-charms"))
		json_push(json_child_array(json_child_object(shown, "bundle"), "charms"),
			  json_pack("{s:s}", "name", json_get_or(charm, "name", "")));
	if (str_eq(json_get_text(package, "type"), "charm"))
		describe_charm(a, default_revision(package), json_child_object(shown, "charm"));

	json_child_object(shown, "channels");
	JSON_EACH (entry, json_object_get(package, "channel-map")) {
		const json_t *channel = json_object_get(entry, "channel");
		const json_t *revision = json_object_get(entry, "revision");

		if (!runs_on(a, revision, query) ||
		    (query.channel && !str_eq(json_get_text(channel, "risk"), wanted.risk)) ||
		    (wanted.track && !str_eq(json_get_text(channel, "track"), wanted.track)))
			continue;
		describe_release(entry, shown);
		add_bases(revision, json_child_array(shown, "supports"), architectures);
	}
	return shown;
}

static void print_channels(struct invocation *in, const json_t *channels)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Channel|Version|Released|>Rev|>Size|Architectures|Bases");

	JSON_EACH_KEY (track, risks, channels) {
		JSON_EACH_KEY (risk, releases, risks) {
			JSON_EACH (release, releases) {
				const char *time = json_get_or(release, "released-at", "");

				table_row(&t);
				table_cellf(&t, "%s/%s", track, risk);
				table_cell(&t, json_get_text(release, "version"));
				table_cellf(&t, "%.*s", (int)strcspn(time, "T"), time);
				table_cellf(&t, "%lld",
					    (long long)json_get_int(release, "revision"));
				table_cellf(&t, "%.1fMB",
					    (double)json_get_int(release, "size") / 1e6);
				table_cell(&t,
					   list_text(a, json_object_get(release, "architectures")));
				table_cell(&t, bases_text(a, json_object_get(release, "bases")));
			}
		}
	}
	output_printf(in, "\n");
	table_print(&t);
}

static void print_info(struct invocation *in, const json_t *shown)
{
	static const char *const plain[] = { "name", "publisher", "summary", "description",
					     "store-url" };
	struct arena *a = in->arena;
	const struct search_options *o = in->options;
	const json_t *charm = json_object_get(shown, "charm");
	json_t *page = json_keep(a, json_object());

	for (size_t i = 0; i < COUNT_OF(plain); i++)
		json_put_nonempty(page, plain[i], json_get_text(shown, plain[i]));
	json_put_nonempty(page, "supports", bases_text(a, json_object_get(shown, "supports")));
	json_put_nonempty(page, "tags", list_text(a, json_object_get(shown, "tags")));
	json_object_set(page, "subordinate", json_object_get(charm, "subordinate"));
	json_object_set(page, "relations", json_object_get(charm, "relations"));
	json_object_set(page, "bundle", json_object_get(shown, "bundle"));
	if (o->config)
		json_object_set(page, "config", json_object_get(charm, "config"));
	output_printf(in, "%s", yaml_format(a, page, YAML_AS_INSERTED));
	print_channels(in, json_object_get(shown, "channels"));
}

static bool info(struct invocation *in, struct err *e)
{
	const struct search_options *o = in->options;
	struct release_channel channel;
	struct release_query query;
	struct charmhub hub;

	if (!hub_query_from_args(in, &o->hub, &query, e) ||
	    !release_channel_parse(in->arena, query.channel, &channel, e) ||
	    !hub_open(in, &o->hub, &hub, e))
		return false;

	json_t *package = charmhub_info(in->arena, &hub, query.name, e);
	if (!package)
		return false;

	json_t *shown = describe_info(in->arena, package, query, channel);
	if (output_is_structured(in))
		output_value(in, shown);
	else
		print_info(in, shown);
	return true;
}

static const struct column {
	char letter;
	const char *heading, *key;
} columns[] = {
	{ 'n', "Name", "name" },       { 'b', "Bundle", "type" },
	{ 'v', "Version", "version" }, { 'p', "Publisher", "publisher" },
	{ 's', "Summary", "summary" }, { 'a', "Architectures", "architectures" },
	{ 'o', "OS", "os" },           { 'S', "Supports", "supports" },
};

static const struct column *find_column(char letter)
{
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		if (columns[i].letter == letter)
			return &columns[i];
	return NULL;
}

static const char *cell_of(struct arena *a, const json_t *shown, const struct column *column)
{
	const json_t *value = json_object_get(shown, column->key);

	if (column->letter == 'b')
		return str_eq(json_string_value(value), "bundle") ? "Y" : "-";
	if (column->letter == 'S')
		return bases_text(a, value);
	return json_is_array(value) ? list_text(a, value)
				    : str_trim(a, str_or(json_string_value(value), ""));
}

static void print_found(struct invocation *in, const json_t *found, const char *letters)
{
	struct strings headings = { 0 };

	for (const char *letter = letters; *letter; letter++)
		strings_add(in->arena, &headings, find_column(*letter)->heading);

	struct table t = table_new(in, strings_join(in->arena, headings, "|"));
	JSON_EACH (shown, found) {
		table_row(&t);
		for (const char *letter = letters; *letter; letter++)
			table_cell(&t, cell_of(in->arena, shown, find_column(*letter)));
	}
	table_print(&t);
}

static json_t *describe_found(struct arena *a, const json_t *answer)
{
	json_t *found = json_keep(a, json_array());

	JSON_EACH (package, json_object_get(answer, "results")) {
		const json_t *revision = default_revision(package);
		json_t *shown = describe_package(a, package);
		json_t *bases = json_child_array(shown, "supports");

		json_put_text(shown, "version", json_get_text(revision, "version"));
		add_bases(revision, bases, json_child_array(shown, "architectures"));
		JSON_EACH (base, bases)
			add_once(json_child_array(shown, "os"),
				 json_from_text(json_get_text(base, "name")));
		json_array_append(found, shown);
	}
	return found;
}

static bool find(struct invocation *in, struct err *e)
{
	const struct search_options *o = in->options;
	const char *text = in->args.count ? in->args.items[0] : "";
	const char *letters = str_or(o->columns, "nbvps");
	json_t *filters = json_keep(in->arena, json_object());
	struct charmhub hub;

	for (const char *letter = letters; *letter; letter++)
		if (!find_column(*letter) || strchr(letter + 1, *letter))
			return err_set(e, ERR_USAGE,
				       "--columns takes each of the letters nbvpsaoS at most once");
	if (o->type && !str_eq(o->type, "charm") && !str_eq(o->type, "bundle"))
		return err_set(e, ERR_USAGE, "--type is charm or bundle, not \"%s\"", o->type);
	json_put_nonempty(filters, "category", o->category);
	json_put_nonempty(filters, "channel", o->hub.channel);
	json_put_nonempty(filters, "publisher", o->publisher);
	json_put_nonempty(filters, "type", o->type);

	json_t *answer = hub_open(in, &o->hub, &hub, e)
				 ? charmhub_find(in->arena, &hub, text, filters, e)
				 : NULL;
	if (!answer)
		return false;

	json_t *found = describe_found(in->arena, answer);
	if (output_is_structured(in))
		output_value(in, found);
	else if (json_array_size(found))
		print_found(in, found, letters);
	else
		output_info(in, "No matching charms or bundles for \"%s\"", text);
	return true;
}

#define OPTION(member) AT(struct search_options, member)

static const struct flag info_flags[] = {
	HUB_RELEASE_FLAGS(struct search_options),
	{ "config", 0, "Show the charm's options too", OPTION(config) },
	{ "unicode", 0, "Choose how closed channels are marked", OPTION(unicode), .unbuilt = true },
	HUB_URL_FLAG(struct search_options),
	{ 0 },
};

static const struct flag find_flags[] = {
	{ "category", 0, "Only those in this category", OPTION(category) },
	{ "channel", 0, "Only those in this channel", OPTION(hub.channel) },
	{ "publisher", 0, "Only this publisher's", OPTION(publisher) },
	{ "type", 0, "Only of this type: charm or bundle", OPTION(type) },
	{ "columns", 0, "Letters from nbvpsaoS (default nbvps)", OPTION(columns) },
	HUB_URL_FLAG(struct search_options),
	{ 0 },
};

const struct command hub_commands[] = {
	{
		.name = "info",
		.usage = "<charm or bundle>",
		.summary = "Show a charm or a bundle on Charmhub, and its releases.",
		.help = "Example:\n"
			"    geas info postgresql --base ubuntu@22.04\n",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		.flags = info_flags,
		OPTIONS(struct search_options),
		.run = info,
	},
	{
		.name = "find",
		.usage = "[<text>]",
		.summary = "Search Charmhub for charms and bundles.",
		.help = "The columns are name, bundle, version, publisher, summary, architectures, OS\n"
			"and Supports.\n"
			"\n"
			"Example:\n"
			"    geas find database --type charm\n",
		.max_args = 1,
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		.flags = find_flags,
		OPTIONS(struct search_options),
		.run = find,
	},
	{ 0 },
};
