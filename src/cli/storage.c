/* Storage and its pools. */
#include "spec/storage.h"

#include "cli/entity_args.h"
#include "cli/families.h"
#include "cli/removal.h"
#include "cli/reshape.h"
#include "cli/settings.h"
#include "cli/storage_view.h"
#include "cli/table.h"

struct storage_options {
	struct removal_options removal;
	bool no_destroy, filesystems, volumes;
	struct strings names, providers;
};

static struct strings args_from(const struct invocation *in, size_t first)
{
	return (struct strings){ in->args.items + first, in->args.count - first };
}

/* Sends the items under `key` as one transaction. Gives the results, or NULL if any failed. */
static json_t *send_items(struct invocation *in, const char *method, const char *key, json_t *items,
			  struct err *e)
{
	json_t *params =
		json_keep(in->arena, json_pack("{s:o, s:b}", key, items, "all-or-nothing", true));
	struct session *s = session_open_model(in, e);
	json_t *results =
		s ? session_call_bulk(s, method, json_incref(params), json_array_size(items), e)
		  : NULL;

	return results && results_check(results, e) ? results : NULL;
}

/* A new array of {key: TAG}, with the unit's tag too if there is one. */
static json_t *items_of(struct arena *a, const json_t *tags, const char *key, const char *unit)
{
	json_t *items = json_array();

	JSON_EACH (tag, tags) {
		json_t *item = json_push(items, json_pack("{s:O}", key, tag));

		if (unit)
			json_put_text(item, "unit-tag", tag_format(a, TAG_UNIT, unit));
	}
	return items;
}

static bool add_storage(struct invocation *in, struct err *e)
{
	const char *unit = in->args.items[0];
	const json_t *directives = storage_directives_parse(in->arena, args_from(in, 1), e);
	if (!directives || !entity_check(TAG_UNIT, unit, e))
		return false;

	json_t *items = json_array();
	JSON_EACH_KEY (store, directive, directives)
		json_push(items, json_pack("{s:s, s:s, s:O}", "unit",
					   tag_format(in->arena, TAG_UNIT, unit), "name", store,
					   "storage", directive));

	const json_t *results = send_items(in, "Storage.AddToUnit", "storages", items, e);
	JSON_EACH (result, results)
		JSON_EACH (tag, json_object_get(json_object_get(result, "result"), "storage-tags"))
			output_info(
				in, "added storage %s to %s",
				str_or(storage_untag(in->arena, "storage", json_string_value(tag)),
				       ""),
				unit);
	return results != NULL;
}

static bool attach_storage(struct invocation *in, struct err *e)
{
	const char *unit = in->args.items[0];
	const json_t *tags = storage_tags(in->arena, args_from(in, 1), e);

	if (!tags || !entity_check(TAG_UNIT, unit, e) ||
	    !send_items(in, "Storage.Attach", "ids", items_of(in->arena, tags, "storage-tag", unit),
			e))
		return false;
	for (size_t i = 1; i < in->args.count; i++)
		output_info(in, "attaching %s to %s", in->args.items[i], unit);
	return true;
}

static bool detach_storage(struct invocation *in, struct err *e)
{
	const struct storage_options *options = in->options;
	const json_t *tags = storage_tags(in->arena, in->args, e);
	struct session *s = tags && removal_options_check(&options->removal, e)
				    ? session_open_model(in, e)
				    : NULL;
	if (!s)
		return false;

	json_t *params = json_pack("{s:{s:o}, s:b, s:b}", "ids", "ids",
				   items_of(in->arena, tags, "storage-tag", NULL), "force",
				   options->removal.force, "all-or-nothing", true);
	if (options->removal.no_wait)
		json_put_int(params, "max-wait", 0);

	const json_t *results =
		session_call_bulk(s, "Storage.DetachStorage", params, json_array_size(tags), e);
	if (!results || !results_check(results, e))
		return false;
	for (size_t i = 0; i < in->args.count; i++)
		output_info(in, "detaching %s", in->args.items[i]);
	return true;
}

static bool remove_storage(struct invocation *in, struct err *e)
{
	struct storage_options *options = in->options;
	const json_t *tags = storage_tags(in->arena, in->args, e);
	if (!tags)
		return false;

	struct removal removal = {
		.options = &options->removal,
		.question = ASK_NOTHING, /* Juju does not ask, so no script says --no-prompt */
		.kind = "storage",
		.names = settings_keys(in->arena, in->args),
		.method = "Storage.Remove",
		.params = json_keep(in->arena, json_pack("{s:o}", "storage",
							 items_of(in->arena, tags, "tag", NULL))),
		.items_key = "storage",
	};
	options->removal.destroy_storage = !options->no_destroy;
	if (!removal_options_check(&options->removal, e))
		return false;
	removal.session = session_open_model(in, e);
	return removal.session && removal_run(&removal, e);
}

/* Listing */

static bool fetch(struct session *s, const char *method, json_t *lists, const char *key,
		  struct err *e)
{
	const json_t *listing = session_call_one(s, method, json_pack("{s:[{}]}", "filters"), e);

	json_put(lists, key, json_incref(json_object_get(listing, "result")));
	return listing != NULL;
}

static bool list_storage(struct invocation *in, struct err *e)
{
	const struct storage_options *options = in->options;
	json_t *lists = json_keep(in->arena, json_object());
	bool all = !options->filesystems && !options->volumes;
	struct session *s = session_open_model(in, e);

	if (!s || (all && !fetch(s, "Storage.ListStorageDetails", lists, "storage", e)) ||
	    ((all || options->filesystems) &&
	     !fetch(s, "Storage.ListFilesystems", lists, "filesystems", e)) ||
	    ((all || options->volumes) && !fetch(s, "Storage.ListVolumes", lists, "volumes", e)))
		return false;

	const json_t *view = json_keep(in->arena, storage_view_make(in->arena, lists, false));
	if (output_is_structured(in))
		output_value(in, view);
	else if (json_object_size(view))
		storage_view_print(in, view);
	else
		output_info(in, "No storage to display.");
	return true;
}

static bool show_storage(struct invocation *in, struct err *e)
{
	const json_t *tags = storage_tags(in->arena, in->args, e);
	const json_t *results = tags ? send_items(in, "Storage.StorageDetails", "entities",
						  items_of(in->arena, tags, "tag", NULL), e)
				     : NULL;
	json_t *lists = json_keep(in->arena, json_object());

	if (!results)
		return false;
	JSON_EACH (result, results)
		json_array_append(json_child_array(lists, "storage"),
				  json_object_get(result, "result"));

	const json_t *view = json_keep(in->arena, storage_view_make(in->arena, lists, false));
	output_value(in, json_object_get(view, "storage"));
	return true;
}

/* Pools */

static bool send_pool(struct invocation *in, const char *method, bool with_provider, struct err *e)
{
	json_t *attributes =
		settings_from_pairs(in->arena, args_from(in, with_provider ? 2 : 1), e);
	if (!attributes)
		return false;

	json_t *pool = json_pack("{s:O}", "attrs", attributes);
	json_put_text(pool, "name", in->args.items[0]);
	json_put_text(pool, "provider", with_provider ? in->args.items[1] : "");
	return send_items(in, method, "pools", json_pack("[o]", pool), e) != NULL;
}

static bool create_pool(struct invocation *in, struct err *e)
{
	return send_pool(in, "Storage.CreatePool", true, e);
}

static bool update_pool(struct invocation *in, struct err *e)
{
	return send_pool(in, "Storage.UpdatePool", false, e);
}

static bool remove_pool(struct invocation *in, struct err *e)
{
	return send_pool(in, "Storage.RemovePool", false, e);
}

static void print_pools(struct invocation *in, const json_t *pools)
{
	struct table t = table_new(in, "Name|Provider|Attributes");

	JSON_EACH_KEY (name, pool, pools) {
		struct strings pairs = { 0 };

		JSON_EACH_KEY (key, value, json_object_get(pool, "attrs"))
			strings_add(in->arena, &pairs,
				    arena_printf(in->arena, "%s=%s", key,
						 str_or(json_string_value(value), "")));
		table_row(&t);
		table_cell(&t, name);
		table_cell(&t, json_get_text(pool, "provider"));
		table_cell(&t, strings_join(in->arena, pairs, " "));
	}
	table_print(&t);
}

static bool list_pools(struct invocation *in, struct err *e)
{
	static const struct key_copy keys[] = { { "provider" }, { "attrs" }, { 0 } };
	const struct storage_options *options = in->options;
	json_t *filters = json_pack("[{s:o, s:o}]", "names", json_from_strings(options->names),
				    "providers", json_from_strings(options->providers));
	const json_t *results = send_items(in, "Storage.ListPools", "filters", filters, e);
	json_t *pools = json_keep(in->arena, json_object());

	if (!results)
		return false;
	JSON_EACH (pool, json_object_get(json_array_get(results, 0), "storage-pools"))
		reshape_copy(json_child_object(pools, json_get_or(pool, "name", "")), pool, keys);
	if (output_is_structured(in))
		output_value(in, pools);
	else
		print_pools(in, pools);
	return true;
}

#define OPTION(member) AT(struct storage_options, member)
#define STORAGE_OPTIONS(table) .flags = (table), OPTIONS(struct storage_options)

static const struct flag detach_flags[] = {
	{ "force", 0, "Detach even if the charm needs it, or its hook fails",
	  OPTION(removal.force) },
	{ "no-wait", 0, "With --force, give the hook no time to run", OPTION(removal.no_wait) },
	{ 0 },
};

static const struct flag remove_flags[] = {
	REMOVAL_FLAGS(struct storage_options),
	{ "no-destroy", 0, "Leave the volume in the cloud", OPTION(no_destroy) },
	{ 0 },
};

static const struct flag list_flags[] = {
	{ "filesystem", 0, "List only filesystems", OPTION(filesystems) },
	{ "volume", 0, "List only block devices", OPTION(volumes) },
	{ 0 },
};

static const struct flag pool_flags[] = {
	{ "name", 0, "Only the pool of this name", OPTION(names) },
	{ "provider", 0, "Only this provider's pools", OPTION(providers) },
	{ 0 },
};

const struct command storage_commands[] = {
	{
		.name = "add-storage",
		.usage = "<unit> <store>[=<pool>,<count>,<size>] [...]",
		.summary = "Add storage to a unit.",
		.help = "The pool and size default to those that the application was deployed with.\n"
			"\n"
			"Example:\n"
			"    geas add-storage db/0 logs=tmpfs,2,100M\n",
		.min_args = 2,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.run = add_storage,
	},
	{
		.name = "attach-storage",
		.usage = "<unit> <storage> [...]",
		.summary = "Attach detached storage to a unit.",
		.help = "Only a cloud's volume can move to another machine.\n",
		.min_args = 2,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.run = attach_storage,
	},
	{
		.name = "detach-storage",
		.usage = "<storage> [...]",
		.summary = "Detach storage from its unit, and keep its data.",
		.help = "The unit runs its storage-detaching hook first.\n",
		.min_args = 1,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		STORAGE_OPTIONS(detach_flags),
		.run = detach_storage,
	},
	{
		.name = "remove-storage",
		.usage = "<storage> [...]",
		.summary = "Destroy detached storage, with its data.",
		.help = "With --force, attached storage is detached first.\n",
		.min_args = 1,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		STORAGE_OPTIONS(remove_flags),
		.run = remove_storage,
	},
	{
		.name = "storage",
		.aliases = "list-storage",
		.summary = "List the model's storage.",
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		STORAGE_OPTIONS(list_flags),
		.run = list_storage,
	},
	{
		.name = "show-storage",
		.usage = "<storage> [...]",
		.summary = "Show storage in detail.",
		.min_args = 1,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL,
		.formats = "yaml json",
		.run = show_storage,
	},
	{
		.name = "storage-pools",
		.aliases = "list-storage-pools",
		.summary = "List the pools that storage can come from.",
		.shared = WITH_MODEL,
		.formats = "tabular json yaml",
		STORAGE_OPTIONS(pool_flags),
		.run = list_pools,
	},
	{
		.name = "create-storage-pool",
		.usage = "<name> <provider> [<key>=<value> ...]",
		.summary = "Name a storage provider with its settings.",
		.help = "Example:\n"
			"    geas create-storage-pool fast lxd lxd-pool=nvme driver=zfs\n",
		.min_args = 2,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.run = create_pool,
	},
	{
		.name = "update-storage-pool",
		.usage = "<name> [<key>=<value> ...]",
		.summary = "Replace a pool's settings, for storage that is added afterwards.",
		.min_args = 1,
		.max_args = ANY_NUMBER,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.run = update_pool,
	},
	{
		.name = "remove-storage-pool",
		.usage = "<name>",
		.summary = "Remove a pool that nothing uses.",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_MODEL | WITH_PREVIEW,
		.run = remove_pool,
	},
	{ 0 },
};
