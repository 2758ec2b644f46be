/* add-cloud, update-cloud, remove-cloud, clouds and show-cloud. */

#include "cli/cloud_scope.h"
#include "cli/families.h"
#include "cli/table.h"
#include "spec/names.h"

/* From the file if one was given, and otherwise the client's own. NULL on failure. */
static json_t *wanted_cloud(struct invocation *in, const struct cloud_scope *scope,
			    const char **name, struct err *e)
{
	const struct cloud_options *options = in->options;
	const char *path = in->args.count > 1 ? in->args.items[1] : options->file;
	struct arena *a = in->arena;

	*name = in->args.count ? in->args.items[0] : NULL;
	if (!path && (!*name || !scope->controller)) {
		err_set(e, ERR_USAGE,
			"give the cloud's definition with -f FILE, or name a cloud and"
			" a controller to copy it to");
		return NULL;
	}
	if (!path) {
		*name = cloud_canonical_name(scope->client_clouds, *name);
		return client_cloud_find(a, scope->client_clouds, *name, e);
	}

	const json_t *clouds = clouds_read_file(a, path, *name, e);
	struct strings names = json_sorted_keys(a, clouds);
	if (!clouds)
		return NULL;
	if (!*name && names.count == 1)
		*name = names.items[0];
	if (*name && json_object_get(clouds, *name))
		return json_object_get(clouds, *name);
	err_set(e, ERR_NOT_FOUND, "name one of the clouds in %s: %s", path,
		strings_join(a, names, ", "));
	return NULL;
}

static bool check_not_built_in(const char *name, struct err *e)
{
	return !cloud_is_built_in(name) ||
	       err_set(e, ERR_NOT_VALID, "\"%s\" is the name of a built-in cloud", name);
}

static bool add_to_controller(struct invocation *in, struct session *s, const char *name,
			      json_t *cloud, struct err *e)
{
	const struct cloud_options *options = in->options;
	struct credential_id id = { name, s->target.user };
	json_t *credential = NULL;

	/* With several credentials and no default, add-model is told which. */
	if (!client_credential_choose(in->arena, name, cloud, options->credential, &id.name,
				      &credential, e) &&
	    options->credential)
		return false;
	if (options->credential && !credential)
		return err_set(e, ERR_NOT_FOUND, "credential \"%s\" not found for cloud \"%s\"",
			       options->credential, name);
	if (!session_call(s, "Cloud.AddCloud",
			  json_pack("{s:s, s:O}", "name", name, "cloud", cloud), e))
		return false;
	output_info(in, "Cloud \"%s\" added to controller \"%s\".", name, s->target.controller);
	if (!credential)
		return true;
	if (!credential_upload(s, id, credential, e))
		return false;
	output_info(in, "Credential \"%s\" added to controller \"%s\".", id.name,
		    s->target.controller);
	return true;
}

static bool add_cloud(struct invocation *in, struct err *e)
{
	struct cloud_scope scope;
	const char *name;
	json_t *cloud =
		cloud_scope_for_change(in, &scope, e) ? wanted_cloud(in, &scope, &name, e) : NULL;
	if (!cloud)
		return false;

	const json_t *namesake = json_object_get(scope.client_clouds, name);
	if (scope.client && !json_equal(namesake, cloud)) {
		if (!check_not_built_in(name, e))
			return false;
		if (namesake)
			return err_set(
				e, ERR_ALREADY_EXISTS,
				"cloud \"%s\" already exists on this client; use update-cloud",
				name);
	}
	if (scope.controller && !add_to_controller(in, scope.controller, name, cloud, e))
		return false;
	if (scope.client && !namesake && !client_cloud_put(in->arena, name, cloud, e))
		return false;
	if (scope.client)
		output_info(in, "Cloud \"%s\" added to this client.", name);
	if (!cloud_type_check(json_get_text(cloud, "type"), e))
		output_warning(in, "it is stored, but %s", e->msg);
	return true;
}

static bool update_cloud(struct invocation *in, struct err *e)
{
	struct cloud_scope scope;
	const char *name;
	json_t *cloud =
		cloud_scope_for_change(in, &scope, e) ? wanted_cloud(in, &scope, &name, e) : NULL;

	if (!cloud ||
	    (scope.client && (!check_not_built_in(name, e) ||
			      !client_cloud_find(in->arena, scope.client_clouds, name, e))))
		return false;
	if (scope.controller) {
		json_t *params =
			json_pack("{s:[{s:s, s:O}]}", "clouds", "name", name, "cloud", cloud);

		if (!session_call_one(scope.controller, "Cloud.UpdateCloud", params, e))
			return false;
		output_info(in, "Cloud \"%s\" updated on controller \"%s\".", name,
			    scope.controller->target.controller);
	}
	if (scope.client && !client_cloud_put(in->arena, name, cloud, e))
		return false;
	if (scope.client)
		output_info(in, "Cloud \"%s\" updated on this client.", name);
	return true;
}

static bool remove_cloud(struct invocation *in, struct err *e)
{
	const char *name = in->args.items[0];
	struct cloud_scope scope;

	if (!cloud_scope_for_change(in, &scope, e) ||
	    (scope.client && (!check_not_built_in(name, e) ||
			      !client_cloud_find(in->arena, scope.client_clouds, name, e))))
		return false;
	if (scope.controller) {
		name = cloud_canonical_name(scope.controller_clouds, name);
		if (!session_call_one(scope.controller, "Cloud.RemoveClouds",
				      params_entity(tag_format(in->arena, TAG_CLOUD, name)), e))
			return false;
		output_info(in, "Cloud \"%s\" removed from controller \"%s\".", name,
			    scope.controller->target.controller);
	}
	if (scope.client && !client_cloud_put(in->arena, name, NULL, e))
		return false;
	if (scope.client)
		output_info(in, "Cloud \"%s\" removed from this client.", name);
	return true;
}

/* `credentials` is the client's, or NULL for a controller's cloud. */
static json_t *shape_cloud(struct arena *a, const char *name, const json_t *cloud,
			   const json_t *credentials)
{
	const json_t *own = json_object_get(credentials, name);
	size_t count = json_object_size(json_object_get(own, "credentials"));
	json_t *shaped = json_keep(a, json_object());

	json_put_text(shaped, "defined",
		      !credentials              ? "public"
		      : cloud_is_built_in(name) ? "built-in"
						: "local");
	json_object_update(shaped, cloud_to_yaml(a, cloud));
	json_put_nonempty(shaped, "default-region", json_get_text(own, "default-region"));
	if (count)
		json_put_int(shaped, "credential-count", (int64_t)count);
	return shaped;
}

static void print_clouds(struct invocation *in, const json_t *clouds, const json_t *credentials)
{
	struct arena *a = in->arena;
	struct strings names = json_sorted_keys(a, clouds);
	struct table t =
		table_new(in, credentials ? "Cloud|Regions|Default|Type|Credentials|Source|"
					    "Description"
					  : "Cloud|Regions|Default|Type");

	output_printf(in, "\nClouds available on the %s:\n", credentials ? "client" : "controller");
	for (size_t i = 0; i < names.count; i++) {
		const json_t *cloud = json_object_get(clouds, names.items[i]);
		const json_t *shaped = shape_cloud(a, names.items[i], cloud, credentials);
		struct strings regions = cloud_regions(a, cloud);

		table_row(&t);
		table_cell(&t, names.items[i]);
		table_cellf(&t, "%zu", regions.count);
		table_cell(&t, json_get_or(shaped, "default-region",
					   regions.count ? regions.items[0] : ""));
		table_cell(&t, json_get_text(cloud, "type"));
		if (!credentials)
			continue;
		table_cellf(&t, "%lld", (long long)json_get_int(shaped, "credential-count"));
		table_cell(&t, json_get_text(shaped, "defined"));
		table_cell(&t, json_get_text(cloud, "description"));
	}
	table_print(&t);
}

static bool list_clouds(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct cloud_scope scope;
	const json_t *credentials =
		cloud_scope_for_listing(in, &scope, e) ? client_credentials(a, e) : NULL;
	json_t *all = json_keep(a, json_object());

	if (!credentials)
		return false;
	if (!output_is_structured(in)) {
		if (scope.controller)
			print_clouds(in, scope.controller_clouds, NULL);
		if (scope.client)
			print_clouds(in, scope.client_clouds, credentials);
		return true;
	}
	JSON_EACH_KEY (name, cloud, scope.client ? scope.client_clouds : NULL)
		json_object_set(all, name, shape_cloud(a, name, cloud, credentials));
	JSON_EACH_KEY (name, cloud, scope.controller_clouds)
		json_object_set(all, name, shape_cloud(a, name, cloud, NULL));
	output_value(in, all);
	return true;
}

static void add_view(struct arena *a, json_t *views, const char *name, const char *summary,
		     json_t *shaped)
{
	json_t *view = json_push(views, json_object());

	json_put_text(view, "name", name);
	json_put_text(view, "summary", arena_printf(a, "Cloud \"%s\" %s", name, summary));
	json_object_update(view, shaped);
}

static void print_views(struct invocation *in, json_t *views)
{
	if (str_eq(in->format, "json")) {
		output_value(in, views);
		return;
	}
	JSON_EACH (view, views) {
		if (view_index > 0)
			output_printf(in, "%s\n", str_eq(in->format, "yaml") ? "---" : "");
		if (!str_eq(in->format, "yaml")) {
			output_printf(in, "%s:\n\n", json_get_text(view, "summary"));
			json_object_del(view, "name");
			json_object_del(view, "summary");
		}
		output_value(in, view);
	}
}

static bool show_cloud(struct invocation *in, struct err *e)
{
	struct arena *a = in->arena;
	struct cloud_scope scope;
	const json_t *credentials =
		cloud_scope_for_listing(in, &scope, e) ? client_credentials(a, e) : NULL;
	if (!credentials)
		return false;

	const char *name = cloud_canonical_name(scope.client_clouds, in->args.items[0]);
	const json_t *theirs = json_object_get(scope.controller_clouds, name);
	const json_t *ours = scope.client ? json_object_get(scope.client_clouds, name) : NULL;
	json_t *views = json_keep(a, json_array());

	if (!theirs && !ours)
		return scope.client ? client_cloud_find(a, scope.client_clouds, name, e)
				    : controller_cloud_named(scope.controller,
							     scope.controller_clouds, name, e);
	if (theirs)
		add_view(a, views, name,
			 arena_printf(a, "from controller \"%s\"",
				      scope.controller->target.controller),
			 shape_cloud(a, name, theirs, NULL));
	if (ours)
		add_view(a, views, name, "from this client",
			 shape_cloud(a, name, ours, credentials));
	print_views(in, views);
	return true;
}

/* clang-format off */
#define FILE_FLAG { "file", 'f', "A YAML file of clouds", AT(struct cloud_options, file) }
/* clang-format on */

static const struct flag add_flags[] = {
	CLIENT_FLAG,
	FILE_FLAG,
	{ "credential", 0, "This client's credential to add to the controller with it",
	  AT(struct cloud_options, credential) },
	{ "force", 0, "Allow a type other than the controller's; none is refused",
	  AT(struct cloud_options, force) },
	{ "target-controller", .unbuilt = true },
	{ 0 },
};

static const struct flag update_flags[] = { CLIENT_FLAG, FILE_FLAG, { 0 } };
static const struct flag remove_flags[] = { CLIENT_FLAG, { 0 } };
static const struct flag show_flags[] = { CLIENT_FLAG,
					  { "include-config", .unbuilt = true },
					  { 0 } };

static const struct flag list_flags[] = {
	CLIENT_FLAG,
	{ "all", 0, "Include clouds without credentials; none is hidden",
	  AT(struct cloud_options, all) },
	{ 0 },
};

const struct command cloud_commands[] = {
	{
		.name = "add-cloud",
		.usage = "<cloud> [<file>]",
		.summary = "Add a cloud to this client or to a controller.",
		.help = "The file has the form of clouds.yaml. Without one, a cloud that this client knows\n"
			"is copied to the controller, with its credential.\n"
			"\n"
			"    clouds:\n"
			"      rack:\n"
			"        type: lxd\n"
			"        endpoint: https://10.0.0.2:8443\n"
			"\n"
			"Examples:\n"
			"    geas add-cloud rack -f clouds.yaml --client\n"
			"    geas add-cloud lxd --controller local\n",
		.max_args = 2,
		.shared = WITH_CONTROLLER,
		.flags = add_flags,
		OPTIONS(struct cloud_options),
		.run = add_cloud,
	},
	{
		.name = "update-cloud",
		.usage = "<cloud>",
		.summary = "Replace a cloud's definition.",
		.help = "Without a file, the controller gets this client's definition. Whatever was failing\n"
			"on the cloud is tried again at once.\n",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_CONTROLLER,
		.flags = update_flags,
		OPTIONS(struct cloud_options),
		.run = update_cloud,
	},
	{
		.name = "remove-cloud",
		.usage = "<cloud>",
		.summary = "Remove a cloud from this client or from a controller.",
		.help = "A controller refuses while a model uses the cloud, and otherwise drops its\n"
			"credentials too. This client's credentials stay.\n",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_CONTROLLER,
		.flags = remove_flags,
		OPTIONS(struct cloud_options),
		.run = remove_cloud,
	},
	{
		.name = "clouds",
		.aliases = "list-clouds",
		.summary = "List the clouds of this client and of the current controller.",
		.shared = WITH_CONTROLLER,
		.formats = "tabular json yaml",
		.yaml = { .inline_lists = "auth-types" },
		.flags = list_flags,
		OPTIONS(struct cloud_options),
		.run = list_clouds,
	},
	{
		.name = "show-cloud",
		.usage = "<cloud>",
		.summary = "Show a cloud in detail.",
		.min_args = 1,
		.max_args = 1,
		.shared = WITH_CONTROLLER,
		.formats = "display json yaml",
		.yaml = { .inline_lists = "auth-types" },
		.flags = show_flags,
		OPTIONS(struct cloud_options),
		.run = show_cloud,
	},
	{ 0 },
};
