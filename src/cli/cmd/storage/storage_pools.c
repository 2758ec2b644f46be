/* Storage pools. */
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "spec/settings/arguments.h"

#define PROVIDER_KEY "type"

struct pool_options {
	struct strings names, providers;
};

static bool send_pool(struct invocation *in, const char *method, const char *provider,
		      json_t *attributes, struct err *e)
{
	struct session *s = session_open_model(in, e);
	json_t *pool = json_keep(in->arena, json_object());

	json_put_text(pool, "name", in->args.items[0]);
	json_put_text(pool, "provider", provider);
	json_set_unless_empty(pool, "attrs", attributes);
	return session_call_one(s, method, json_pack("{s:[O]}", "pools", pool), e);
}

static bool create_pool(struct invocation *in, struct err *e)
{
	if (strchr(in->args.items[0], '=') || strchr(in->args.items[1], '='))
		return err_set(e, ERR_USAGE,
			       "pool creation requires names and provider type before optional"
			       " attributes for configuration");

	json_t *attributes = settings_from_pairs(in->arena, args_from(in, 2), e);
	return attributes && send_pool(in, "Storage.CreatePool", in->args.items[1], attributes, e);
}

static bool update_pool(struct invocation *in, struct err *e)
{
	json_t *attributes = settings_from_pairs(in->arena, args_from(in, 1), e);
	const char *provider = arena_strdup(in->arena, json_get_text(attributes, PROVIDER_KEY));

	json_object_del(attributes, PROVIDER_KEY);
	return attributes && send_pool(in, "Storage.UpdatePool", provider, attributes, e);
}

static bool remove_pool(struct invocation *in, struct err *e)
{
	if (send_pool(in, "Storage.RemovePool", NULL, NULL, e))
		return true;
	if (e->code != ERR_NOT_FOUND || in->muted || in->quiet)
		return false;
	output_info(in, "removing storage pool %s failed: %s", in->args.items[0], e->msg);
	return err_set(e, ERR_NOT_FOUND, "%s", "");
}

static void print_pools(struct invocation *in, const json_t *pools)
{
	struct arena *a = in->arena;
	struct table t = table_new(in, "Name|Provider|Attributes");

	JSON_EACH_KEY (name, pool, reshape_alphabetical(a, pools)) {
		struct strings pairs = { 0 };

		JSON_EACH_KEY (key, value, json_object_get(pool, "attrs"))
			strings_add(a, &pairs,
				    arena_printf(a, "%s=%s", key,
						 json_string_value(value) ?: json_text(a, value)));
		table_row(&t);
		table_cell(&t, name);
		table_cell(&t, json_get_text(pool, "provider"));
		table_cell(&t, strings_join(a, pairs, " "));
	}
	table_print(&t);
}

static bool list_pools(struct invocation *in, struct err *e)
{
	const struct pool_options *options = in->options;
	struct session *s = session_open_model(in, e);
	json_t *params =
		json_pack("{s:[{s:o, s:o}]}", "filters", "names", json_from_strings(options->names),
			  "providers", json_from_strings(options->providers));
	const json_t *result = session_call_one(s, "Storage.ListPools", params, e);
	if (!result)
		return false;

	json_t *pools = json_keep(in->arena, json_object());
	JSON_EACH (pool, json_object_get(result, "storage-pools"))
		reshape_copy(json_child_object(pools, json_get_or(pool, "name", "")), pool,
			     "provider attrs");

	if (json_object_size(pools) == 0)
		output_info(in, "No storage pools to display.");
	if (output_is_structured(in))
		output_value(in, reshape_sorted(in->arena, pools));
	else if (json_object_size(pools))
		print_pools(in, pools);
	return true;
}

static const struct flag pool_flags[] = {
	{ "name", 0, "Only the pool of this name", AT(struct pool_options, names) },
	{ "provider", 0, "Only this provider's pools", AT(struct pool_options, providers) },
	{ 0 },
};

const struct command cmd_storage_pools = {
	.name = "storage-pools",
	.aliases = "list-storage-pools",
	.summary = "List the pools that storage can come from.",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct pool_options, pool_flags),
	.run = list_pools,
};

const struct command cmd_create_storage_pool = {
	.name = "create-storage-pool",
	.usage = "<name> <provider> [<key>=<value> ...]",
	.summary = "Name a storage provider with its settings.",
	.help = "Example:\n"
		"    geas create-storage-pool fast lxd lxd-pool=nvme driver=zfs\n",
	.min_args = 2,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing =
		"pool creation requires names, provider type and optional attributes for configuration",
	.run = create_pool,
};

const struct command cmd_update_storage_pool = {
	.name = "update-storage-pool",
	.usage = "<name> [<key>=<value> ...]",
	.summary = "Replace a pool's settings, for storage that is added afterwards.",
	.help = "The key type changes its provider.\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing = "pool update requires name and configuration attributes",
	.run = update_pool,
};

const struct command cmd_remove_storage_pool = {
	.name = "remove-storage-pool",
	.usage = "<name>",
	.summary = "Remove a pool that nothing uses.",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing = "pool removal requires storage pool name",
	.run = remove_pool,
};
