/* Adding, attaching, removing and listing storage. */
#include "spec/storage.h"

#include "cli/cmd/storage/view.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/removal.h"
#include "cli/render/reshape.h"
#include "spec/settings/arguments.h"

struct storage_options {
	struct removal_options removal;
	bool no_destroy, filesystems, volumes;
};

/* Sends the items under `key` as one transaction. Gives the results, which may hold errors. */
static json_t *send_items(struct invocation *in, const char *method, const char *key, json_t *items,
			  struct err *e)
{
	json_t *params = json_pack("{s:o, s:b}", key, items, "all-or-nothing", true);

	return session_call_bulk(session_open_model(in, e), method, params, json_array_size(items),
				 e);
}

/* What a command does to each of several things, for its messages. */
struct deed {
	const char *verb;     /* attach */
	const char *doing;    /* attaching; NULL if success is told otherwise */
	struct strings names; /* one for each result */
	const char *unit;     /* may be NULL */
};

/* One failure undoes the whole call, so no success is told beside it. */
static bool report(struct invocation *in, const json_t *results, struct deed deed, struct err *e)
{
	const char *to = deed.unit ? arena_printf(in->arena, " to %s", deed.unit) : "";
	bool ok = results && results_check(results, e);

	if (!results || in->muted || in->quiet)
		return ok;
	JSON_EACH (result, results) {
		const char *name = deed.names.items[result_index];

		if (!rpc_item_ok(result, e))
			output_info(in, "failed to %s %s%s: %s", deed.verb, name, to, e->msg);
		else if (ok && deed.doing)
			output_info(in, "%s %s%s", deed.doing, name, to);
	}
	return ok || err_set(e, ERR_NOT_VALID, "%s", "");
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
	struct arena *a = in->arena;
	struct deed deed = { "add storage", .unit = in->args.items[0] };

	if (!unit_name_valid(deed.unit))
		return err_set(e, ERR_USAGE, "unit name \"%s\" not valid", deed.unit);

	const json_t *directives = storage_directives_parse(a, args_from(in, 1), e);
	if (!directives)
		return false;

	json_t *items = json_array();
	STRINGS_EACH (store, json_sorted_keys(a, directives)) {
		strings_add(a, &deed.names, arena_printf(a, "\"%s\"", store));
		json_push(items,
			  json_pack("{s:s, s:s, s:O}", "unit", tag_format(a, TAG_UNIT, deed.unit),
				    "name", store, "storage", json_object_get(directives, store)));
	}

	const json_t *results = send_items(in, "Storage.AddToUnit", "storages", items, e);
	if (!report(in, results, deed, e))
		return false;
	JSON_EACH (result, results)
		JSON_EACH (tag, json_object_get(json_object_get(result, "result"), "storage-tags"))
			output_info(in, "added storage %s to %s",
				    str_or(storage_untag(a, "storage", json_string_value(tag)), ""),
				    deed.unit);
	return true;
}

static bool attach_storage(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct deed deed = { "attach", "attaching", settings_keys(a, args_from(in, 1)),
			     in->args.items[0] };
	const json_t *tags =
		unit_name_valid(deed.unit)
			? storage_tags(a, deed.names, e)
			: err_null(e, ERR_NOT_VALID, "unit ID \"%s\" not valid", deed.unit);

	if (!tags)
		return err_wrap(e, "could not attach storage [%s]",
				strings_join(a, deed.names, " "));

	json_t *items = items_of(a, tags, "storage-tag", deed.unit);
	return report(in, send_items(in, "Storage.Attach", "ids", items, e), deed, e);
}

static bool detach_storage(struct invocation *in, struct err *e)
{
	const struct storage_options *options = in->options;
	struct deed deed = { "detach", "detaching", settings_keys(in->arena, in->args) };
	const json_t *tags = storage_tags(in->arena, deed.names, e);
	if (!tags || !removal_options_check(&options->removal, e))
		return false;

	json_t *params = json_pack("{s:{s:o}, s:b, s:b}", "ids", "ids",
				   items_of(in->arena, tags, "storage-tag", NULL), "force",
				   options->removal.force, "all-or-nothing", true);
	if (options->removal.no_wait)
		json_put_int(params, "max-wait", 0);
	const json_t *results = session_call_bulk(
		session_open_model(in, e), "Storage.DetachStorage", params, deed.names.count, e);
	return report(in, results, deed, e);
}

static bool show_removal_plan(struct invocation *in, struct strings names, json_t *items,
			      struct err *e)
{
	const struct storage_options *options = in->options;
	struct removal removal = {
		.question = ASK_NOTHING,
		.kind = "storage",
		.names = names,
		.method = "Storage.Remove",
		.params = json_pack("{s:o}", "storage", items),
		.items_key = "storage",
	};

	return removal_run_in_model(in, &removal, &options->removal, e);
}

static bool remove_storage(struct invocation *in, struct err *e)
{
	struct storage_options *options = in->options;
	struct deed deed = { "remove", "removing", settings_keys(in->arena, in->args) };
	const json_t *tags = storage_tags(in->arena, deed.names, e);

	options->removal.destroy_storage = !options->no_destroy;
	if (!tags || !removal_options_check(&options->removal, e))
		return false;

	json_t *items = items_of(in->arena, tags, "tag", NULL);
	if (in->dry_run)
		return show_removal_plan(in, deed.names, items, e);
	JSON_EACH (item, items) {
		json_put_bool(item, "destroy-storage", !options->no_destroy);
		json_put_bool(item, "force", options->removal.force);
		if (options->removal.no_wait)
			json_put_int(item, "max-wait", 0);
	}

	const json_t *results = send_items(in, "Storage.Remove", "storage", items, e);
	bool removed = report(in, results, deed, e), any_attached = false;
	JSON_EACH (result, results) {
		const char *name = deed.names.items[result_index];
		const json_t *removes = json_object_get(json_object_get(result, "plan"), "removes");
		const char *reason = json_get_text(json_array_get(removes, 0), "reason");
		struct err failure;

		any_attached |=
			!rpc_item_ok(result, &failure) && failure.code == ERR_STORAGE_ATTACHED;
		if (removed && options->no_destroy && reason)
			output_printf(in, "%s: %s\n", name, reason);
		if (removed && json_array_size(removes) == 0)
			output_printf(in, "storage %s is already removed\n", name);
	}
	if (any_attached)
		output_info(in, "\nUse the --force option to remove attached storage, or use\n"
				"\"geas detach-storage\" to explicitly detach the storage\n"
				"before removing.");
	return removed;
}

/* Listing */

/* The arguments are machines. */
static bool fetch(struct session *s, const char *method, json_t *lists, const char *key,
		  struct err *e)
{
	json_t *filter = json_object();

	reshape_put(filter, "machines", entity_tags(s->in->arena, TAG_MACHINE, s->in->args));

	const json_t *listing =
		session_call_one(s, method, json_pack("{s:[o]}", "filters", filter), e);
	json_put(lists, key, json_incref(json_object_get(listing, "result")));
	return listing != NULL;
}

static bool list_storage(struct invocation *in, struct err *e)
{
	const struct storage_options *options = in->options;
	json_t *lists = json_keep(in->arena, json_object());
	bool all = !options->filesystems && !options->volumes;

	if (all && in->args.count)
		return err_set(
			e, ERR_USAGE,
			"specifying IDs only supported with --filesystem and --volume options");
	if (in->args.count && !entities_check(TAG_MACHINE, in->args, e))
		return false;

	struct session *s = session_open_model(in, e);
	if (!s || (all && !fetch(s, "Storage.ListStorageDetails", lists, "storage", e)) ||
	    ((all || options->filesystems) &&
	     !fetch(s, "Storage.ListFilesystems", lists, "filesystems", e)) ||
	    ((all || options->volumes) && !fetch(s, "Storage.ListVolumes", lists, "volumes", e)))
		return false;

	const json_t *view = json_keep(in->arena, storage_view_make(in->arena, lists, false));
	storage_view_spell(in, view);
	if (output_is_structured(in)) {
		output_value(in, view);
	} else if (json_object_size(view) == 0) {
		output_info(in, "No storage to display.");
	} else if (all) {
		storage_table_print(in, view, false);
	} else {
		JSON_EACH_KEY (kind, backings, view)
			storage_table_print_backings(in, backings, str_eq(kind, "volumes"));
	}
	return true;
}

static bool show_storage(struct invocation *in, struct err *e)
{
	struct strings names = settings_keys(in->arena, in->args);

	STRINGS_EACH (name, names)
		if (!storage_name_valid(name))
			return err_set(e, ERR_NOT_VALID, "invalid storage ID %s", name);

	json_t *items = items_of(in->arena, storage_tags(in->arena, names, e), "tag", NULL);
	const json_t *results = send_items(in, "Storage.StorageDetails", "entities", items, e);
	json_t *lists = json_keep(in->arena, json_object());

	if (!results || !results_check(results, e))
		return false;
	JSON_EACH (result, results)
		json_array_append(json_child_array(lists, "storage"),
				  json_object_get(result, "result"));

	json_t *view = json_keep(in->arena, storage_view_make(in->arena, lists, false));
	output_value(in, json_child_object(view, "storage"));
	return true;
}

#define OPTION(member) AT(struct storage_options, member)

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

const struct command cmd_add_storage = {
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
	.missing = "add-storage requires a unit and a storage directive",
	.run = add_storage,
};

const struct command cmd_attach_storage = {
	.name = "attach-storage",
	.usage = "<unit> <storage> [...]",
	.summary = "Attach detached storage to a unit.",
	.help = "Only a cloud's volume can move to another machine.\n",
	.min_args = 2,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing = "attach-storage requires a unit ID and at least one storage ID",
	.run = attach_storage,
};

const struct command cmd_detach_storage = {
	.name = "detach-storage",
	.usage = "<storage> [...]",
	.summary = "Detach storage from its unit, and keep its data.",
	.help = "The unit runs its storage-detaching hook first.\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct storage_options, detach_flags),
	.missing = "detach-storage requires at least one storage ID",
	.run = detach_storage,
};

const struct command cmd_remove_storage = {
	.name = "remove-storage",
	.usage = "<storage> [...]",
	.summary = "Destroy detached storage, with its data.",
	.help = "With --force, attached storage is detached first.\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	OPTIONS(struct storage_options, remove_flags),
	.missing = "remove-storage requires at least one storage ID",
	.run = remove_storage,
};

const struct command cmd_storage = {
	.name = "storage",
	.aliases = "list-storage",
	.usage = "[<machine> ...]",
	.summary = "List the model's storage.",
	.help = "With --filesystem or --volume, machines narrow the list.\n",
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	OPTIONS(struct storage_options, list_flags),
	.run = list_storage,
};

const struct command cmd_show_storage = {
	.name = "show-storage",
	.usage = "<storage> [...]",
	.summary = "Show storage in detail.",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	.missing = "must specify storage ID(s)",
	.run = show_storage,
};
