/* Users' secrets, and the listing of all secrets. */
#include "base/file.h"
#include "base/utf8.h"
#include "cli/client/session.h"
#include "cli/command_list.h"
#include "cli/entity_args.h"
#include "cli/named_file.h"
#include "cli/render/reshape.h"
#include "cli/render/table.h"
#include "cli/render/times.h"
#include "spec/secret.h"
#include "spec/settings/arguments.h"

#define MODEL_OWNER "<model>"

struct secret_options {
	const char *file, *info, *name, *owner;
	const char *auto_prune;
	bool reveal, revisions;
	int64_t revision;
};

#define OPTION(member) AT(struct secret_options, member)
#define NO_REVISION INT64_MIN

static const struct secret_options defaults = { .revision = NO_REVISION };

static bool revision_check(const struct secret_options *options, struct err *e)
{
	return options->revision == NO_REVISION || options->revision > 0 ||
	       err_set(e, ERR_USAGE, "revision must be a positive integer");
}

/* Juju takes a word for an ID if it is the encoding of one, and otherwise for a name. */
static bool is_uri(const char *word)
{
	const char *id = secret_id_of(word);

	return id && (str_after(word, "secret:") ||
		      (!strpbrk(id, "wxyz") && (str_ends_with(id, "0") || str_ends_with(id, "g"))));
}

/* Params that name the first argument, which belong to the arena. */
static json_t *name_secret(struct invocation *in, const char *name_key)
{
	json_t *params = json_keep(in->arena, json_object());
	const char *word = in->args.items[0];

	json_put_text(params, is_uri(word) ? "uri" : name_key, word);
	return params;
}

static json_t *send_one(struct invocation *in, const char *method, json_t *item, struct err *e)
{
	return session_call_one(session_open_model(in, e), method,
				json_pack("{s:[O]}", "args", item), e);
}

/* Writing */

static const char *read_file(void *arena, const char *path, size_t *length, struct err *e)
{
	return named_file_check("open", path, e)
		       ? file_read(arena, path, 2 * SECRET_CONTENT_MAX, length, e)
		       : NULL;
}

static bool read_change(struct invocation *in, json_t *item, bool needs_content, struct err *e)
{
	const struct secret_options *options = in->options;
	struct strings pairs = args_from(in, 1);
	json_t *content = json_child_object(json_child_object(item, "content"), "data");

	if (strchr(in->args.items[0], '='))
		return err_set(e, ERR_USAGE, "the secret's name must come before its values");
	if (!utf8_check("--info", options->info, e) || !utf8_check("the name", options->name, e))
		return false;
	json_put_nonempty(item, "description", options->info);
	if (!secret_content_from_words(in->arena, content, pairs,
				       (struct secret_file_reader){ in->arena, read_file }, e))
		return false;
	if (options->file) {
		if (!str_eq(options->file, "-") && !named_file_check("open", options->file, e))
			return false;

		struct yaml_input file = settings_yaml_input(in->arena, options->file, e);
		if (!file.bytes || !secret_content_from_file(in->arena, content, file, e))
			return false;
	}
	return !(needs_content || options->file || pairs.count) || secret_content_check(content, e);
}

static bool put_change(struct invocation *in, json_t *item, bool needs_content, struct err *e)
{
	if (read_change(in, item, needs_content, e))
		return true;
	e->code = ERR_USAGE;
	return false;
}

static bool name_check(const char *name, struct err *e)
{
	return (*name && !is_uri(name)) ||
	       err_set(e, ERR_USAGE, "a secret's name cannot be empty, or look like an ID");
}

static bool add_secret(struct invocation *in, struct err *e)
{
	json_t *item = name_secret(in, "label");

	if (!name_check(in->args.items[0], e) || !put_change(in, item, true, e))
		return false;

	const json_t *result = send_one(in, "Secrets.CreateSecrets", item, e);
	if (result)
		output_printf(in, "%s\n", json_get_or(result, "result", ""));
	return result != NULL;
}

static bool update_secret(struct invocation *in, struct err *e)
{
	const struct secret_options *options = in->options;
	json_t *item = name_secret(in, "existing-label");
	bool prune = false;

	if (!str_empty(options->name) && !name_check(options->name, e))
		return false;
	json_put_nonempty(item, "label", options->name);
	if (options->auto_prune && !str_to_bool(options->auto_prune, &prune))
		return err_set(e, ERR_USAGE, "--auto-prune takes true or false");
	if (options->auto_prune)
		json_put_bool(item, "auto-prune", prune);
	return put_change(in, item, false, e) && send_one(in, "Secrets.UpdateSecrets", item, e);
}

static bool remove_secret(struct invocation *in, struct err *e)
{
	const struct secret_options *options = in->options;
	json_t *item = name_secret(in, "label");

	if (options->revision != NO_REVISION)
		json_push(json_child_array(item, "revisions"), json_integer(options->revision));
	return revision_check(options, e) && send_one(in, "Secrets.RemoveSecrets", item, e);
}

static bool change_access(struct invocation *in, const char *method, struct err *e)
{
	struct strings applications = strings_split(in->arena, in->args.items[1], ",");
	if (!entities_check(TAG_APPLICATION, applications, e))
		return false;

	struct session *s = session_open_model(in, e);
	json_t *params = name_secret(in, "label");
	json_put(params, "applications", json_from_strings(applications));
	json_put_bool(params, "all-or-nothing", true);

	json_t *results = session_call_bulk(s, method, json_incref(params), applications.count, e);
	struct strings failures = { 0 };
	JSON_EACH (result, results)
		if (!rpc_item_ok(result, e))
			strings_add(in->arena, &failures, arena_strdup(in->arena, e->msg));
	if (failures.count)
		return err_set(e, e->code, "failed to grant/revoke secret: %s",
			       strings_join(in->arena, failures, ", "));
	return results != NULL;
}

static bool grant_secret(struct invocation *in, struct err *e)
{
	return change_access(in, "Secrets.GrantSecret", e);
}

static bool revoke_secret(struct invocation *in, struct err *e)
{
	return change_access(in, "Secrets.RevokeSecret", e);
}

/* Reading */

static const char *owner_name(struct arena *a, const json_t *secret)
{
	const char *tag = json_get_or(secret, "owner-tag", ""), *name;
	enum tag_kind kind;
	struct err e;

	if (!tag_parse_any(a, tag, &kind, &name, &e))
		return tag;
	return kind == TAG_MODEL ? MODEL_OWNER : name;
}

static const char *id_of(const json_t *secret)
{
	return str_or(secret_id_of(json_get_text(secret, "uri")), "");
}

static json_t *summarise(struct arena *a, const json_t *secret)
{
	const char *owner = owner_name(a, secret);
	json_t *view = json_object();

	reshape_copy(view, secret,
		     "revision=latest-revision checksum=latest-revision-checksum "
		     "expires=latest-expire-time rotation=rotate-policy "
		     "rotates=next-rotate-time");
	json_put_text(view, "owner", owner);
	reshape_copy(view, secret, "description");
	reshape_copy(view, secret, str_eq(owner, MODEL_OWNER) ? "name=label" : "label");
	reshape_copy(view, secret, "created=create-time updated=update-time");
	return view;
}

static json_t *list(struct invocation *in, json_t *filter, struct err *e)
{
	const struct secret_options *options = in->options;
	json_t *params = json_pack("{s:b, s:O}", "show-secrets", options->reveal, "filter", filter);
	json_t *response =
		session_call(session_open_model(in, e), "Secrets.ListSecrets", params, e);

	return response ? json_child_array(response, "results") : NULL;
}

/* Then the most revised first, and then the oldest. */
static int by_owner(const void *left, const void *right, void *views)
{
	const json_t *a = json_object_get(views, *(const char *const *)left);
	const json_t *b = json_object_get(views, *(const char *const *)right);
	int64_t ahead = json_get_int(a, "revision") - json_get_int(b, "revision");

	return strcmp(json_get_or(a, "owner", ""), json_get_or(b, "owner", ""))
		       ?: (ahead < 0) - (ahead > 0)
		       ?: strcmp(json_get_or(a, "created", ""), json_get_or(b, "created", ""));
}

static void print_table(struct invocation *in, const json_t *views)
{
	struct table t = table_new(in, "ID|Name|Owner|Rotation|>Revision|Last updated");
	struct strings ids = json_sorted_keys(in->arena, views);

	if (ids.count)
		qsort_r(ids.items, ids.count, sizeof *ids.items, by_owner, (void *)views);
	STRINGS_EACH (id, ids) {
		const json_t *view = json_object_get(views, id);

		table_row(&t);
		table_cell(&t, id);
		table_cell(&t, json_get_or(view, "name", "-"));
		table_cell(&t, json_get_text(view, "owner"));
		table_cell(&t, json_get_or(view, "rotation", "never"));
		table_cellf(&t, "%lld", (long long)json_get_int(view, "revision"));
		table_cell(&t, time_display_age(in->arena, json_get_text(view, "updated")));
	}
	table_print(&t);
}

/* Juju wants a tag. A plain name is taken too. */
static const char *owner_tag(struct arena *a, const char *owner)
{
	if (unit_name_valid(owner))
		return tag_format(a, TAG_UNIT, owner);
	return *tag_name(a, owner) ? owner : tag_format(a, TAG_APPLICATION, owner);
}

static bool list_secrets(struct invocation *in, struct err *e)
{
	const struct secret_options *options = in->options;
	json_t *filter = json_keep(in->arena, json_object());
	json_t *views = json_keep(in->arena, json_object());

	if (!str_empty(options->owner))
		json_put_text(filter, "owner-tag", owner_tag(in->arena, options->owner));

	const json_t *secrets = list(in, filter, e);
	if (!secrets)
		return false;
	JSON_EACH (secret, secrets)
		json_put(views, id_of(secret), summarise(in->arena, secret));
	if (output_is_structured(in))
		output_value(in, views);
	else
		print_table(in, views);
	return true;
}

static bool print_secret(struct invocation *in, const json_t *secret, struct err *e)
{
	const struct secret_options *options = in->options;
	const json_t *value = json_object_get(secret, "value");
	json_t *views = json_keep(in->arena, json_object());
	json_t *view = json_put(views, id_of(secret), summarise(in->arena, secret));

	if (value && !rpc_item_ok(value, e))
		return false;
	if (value) {
		json_t *content = secret_content_decode(in->arena, json_object_get(value, "data"));
		const char *warning =
			secret_content_warning(in->arena, json_object_get(value, "data"), NULL);

		if (warning)
			output_warning(in, "%s", warning);
		/* Only Juju's JSON has this extra level, and jubilant reads it. */
		if (str_eq(in->format, "json"))
			content = json_pack("{s:o}", "Data", content);
		json_put(view, "content", content);
	}
	if (options->revisions || options->revision != NO_REVISION)
		reshape_put(view, "revisions",
			    reshape_each(json_object_get(secret, "revisions"),
					 "revision backend=backend-name created=create-time "
					 "updated=update-time expires=expire-time"));
	reshape_put(view, "access",
		    reshape_each(json_object_get(secret, "access"),
				 "target=target-tag scope=scope-tag role"));
	output_value(in, views);
	return true;
}

static bool show_secret(struct invocation *in, struct err *e)
{
	const struct secret_options *options = in->options;
	json_t *filter = name_secret(in, "label");

	if (!revision_check(options, e))
		return false;
	if (options->revisions && (options->reveal || options->revision != NO_REVISION))
		return err_set(e, ERR_USAGE, "specify either --revisions or %s but not both",
			       options->reveal ? "--reveal" : "--revision");
	if (options->revision != NO_REVISION)
		json_put_int(filter, "revision", options->revision);

	const json_t *secrets = list(in, filter, e);
	if (!secrets)
		return false;
	/* A user's name outranks the labels of charms, which need not be unique. */
	JSON_EACH (secret, secrets)
		if (json_array_size(secrets) == 1 ||
		    str_eq(owner_name(in->arena, secret), MODEL_OWNER))
			return print_secret(in, secret, e);
	if (json_array_size(secrets))
		return err_set(e, ERR_NOT_VALID,
			       "several secrets have the label \"%s\"; give an ID",
			       in->args.items[0]);
	return err_set(e, ERR_NOT_FOUND, "secret \"%s\" not found",
		       secret_id_of(json_get_text(filter, "uri")) ?: in->args.items[0]);
}

static const struct flag add_flags[] = {
	{ "file", 0, "A YAML or JSON file of keys and values; - for stdin", OPTION(file) },
	{ "info", 0, "What the secret is for", OPTION(info) },
	{ 0 },
};

static const struct flag update_flags[] = {
	{ "file", 0, "A YAML or JSON file of keys and values; - for stdin", OPTION(file) },
	{ "info", 0, "What the secret is for", OPTION(info) },
	{ "name", 0, "Its new name", OPTION(name) },
	{ "auto-prune", 0, "Remove revisions as soon as no unit tracks them", OPTION(auto_prune),
	  .implied = "true" },
	{ 0 },
};

static const struct flag remove_flags[] = {
	{ "revision", 0, "Remove only this revision", OPTION(revision) },
	{ 0 },
};

static const struct flag list_flags[] = {
	{ "owner", 0, "Only those of this application or unit", OPTION(owner) },
	{ 0 },
};

static const struct flag show_flags[] = {
	{ "reveal", 0, "Show the content; for the model's admins", OPTION(reveal) },
	{ "revisions", 0, "List the revisions", OPTION(revisions) },
	{ "revision", 'r', "Show this revision instead of the latest", OPTION(revision) },
	{ 0 },
};

#define SECRET_OPTIONS(table) OPTIONS(struct secret_options, table), .defaults = &defaults

const struct command cmd_add_secret = {
	.name = "add-secret",
	.usage = "<name> [<key>[#base64|#file]=<value> ...]",
	.summary = "Add a secret, and print its URI.",
	.help = "Other users of this host can see a command's arguments, so prefer --file or\n"
		"<key>#file=<path>. A charm can read the secret once it is granted.\n"
		"\n"
		"Example:\n"
		"    uri=$(geas add-secret api-token token#file=token.txt)\n"
		"    geas grant-secret api-token web\n"
		"    geas config web token=$uri\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	SECRET_OPTIONS(add_flags),
	.missing = "secret name needs to be supplied as the first argument",
	.run = add_secret,
};

const struct command cmd_update_secret = {
	.name = "update-secret",
	.usage = "<ID>|<name> [<key>[#base64|#file]=<value> ...]",
	.summary = "Change a secret's content, name or description.",
	.help = "New content replaces the old whole, as a new revision. Units that have read\n"
		"the secret run secret-changed.\n",
	.min_args = 1,
	.max_args = ANY_NUMBER,
	.shared = WITH_MODEL | WITH_PREVIEW,
	SECRET_OPTIONS(update_flags),
	.missing = "missing secret URI",
	.run = update_secret,
};

const struct command cmd_remove_secret = {
	.name = "remove-secret",
	.usage = "<ID>|<name>",
	.summary = "Remove a secret, or one of its revisions.",
	.help = "A charm's secrets can be removed only by that charm.\n",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_MODEL | WITH_PREVIEW,
	SECRET_OPTIONS(remove_flags),
	.missing = "missing secret URI",
	.run = remove_secret,
};

const struct command cmd_grant_secret = {
	.name = "grant-secret",
	.usage = "<ID>|<name> <application>[,<application>...]",
	.summary = "Let applications read a secret.",
	.help = "This runs no hook. Give the charm the secret's URI afterwards, in its config.\n",
	.min_args = 2,
	.max_args = 2,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing = "missing secret URI or application name",
	.run = grant_secret,
};

const struct command cmd_revoke_secret = {
	.name = "revoke-secret",
	.usage = "<ID>|<name> <application>[,<application>...]",
	.summary = "Stop applications from reading a secret.",
	.help = "A charm may have kept what it read, so change the secret's content too.\n",
	.min_args = 2,
	.max_args = 2,
	.shared = WITH_MODEL | WITH_PREVIEW,
	.missing = "missing secret URI or application name",
	.run = revoke_secret,
};

const struct command cmd_secrets = {
	.name = "secrets",
	.aliases = "list-secrets",
	.summary = "List the model's secrets, without their content.",
	.help = "The owner <model> marks a secret that a user added.\n",
	.shared = WITH_MODEL,
	.formats = "tabular json yaml",
	.yaml = { .times = "created updated expires rotates" },
	SECRET_OPTIONS(list_flags),
	.run = list_secrets,
};

const struct command cmd_show_secret = {
	.name = "show-secret",
	.usage = "<ID>|<name>",
	.summary = "Show a secret's details, and who may read it.",
	.help = "Example:\n"
		"    geas show-secret api-token --reveal\n",
	.min_args = 1,
	.max_args = 1,
	.shared = WITH_MODEL,
	.formats = "yaml json",
	.yaml = { .times = "created updated expires rotates" },
	SECRET_OPTIONS(show_flags),
	.missing = "secret ID is required",
	.run = show_secret,
};
